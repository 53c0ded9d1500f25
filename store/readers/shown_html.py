"""A page cut down to what its reader saw: no struck or hidden text, and symbols as characters."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from chartsift.engine.text.symbol_fonts import glyphs_of

_NOT_FOR_SCREEN = re.compile(r"/\*.*?\*/|<!--|-->|@media(?!\s*(?:screen|all)\s*\{)[^{}]*\{(?:[^{}]*\{[^{}]*\})*", re.S)
_RULE = re.compile(r"(?:^|(?<=[{}]))([^{}]+)\{([^{}]*)\}")
_PROPERTY = re.compile(r"(?<![\w-])(display|visibility|text-decoration|font-family)(?:-line)?\s*:([^;!]*)")
_HIDES = re.compile(r"display: none|visibility: (?:hidden|collapse)|text-decoration: .*line-through")
_BROWSER_RULES = [
    ("s, strike, del", "text-decoration: line-through"),
    ("[hidden], input[type=hidden], select:has([selected]) option:not([selected])", "display: none"),
    ("select:not(:has([selected])) option:not(:first-child)", "display: none"),
]


def keep_shown(page: LexborHTMLParser) -> bool:
    """Whether that changed anything."""
    styles = _styles(page)
    fonts = {node: glyphs_of(style["font-family"]) for node, style in styles.items() if "font-family" in style}
    drawn: dict[LexborNode, dict[int, str]] = {}
    for node in page.css("*") if any(fonts.values()) else ():
        drawn[node] = fonts.get(node, drawn.get(node.parent or node, {}))
        for text in [child for child in node.iter(include_text=True) if child.tag == "-text" and drawn[node]]:
            text.replace_with((text.text_content or "").translate(drawn[node]))
    unseen = [node for node, style in styles.items() if any(_HIDES.match(": ".join(each)) for each in style.items())]
    for node in unseen:
        # An emptied cell keeps the cells after it under their own headings.
        for part in list(node.iter(include_text=True)) if node.tag in ("td", "th", "body", "html") else [node]:
            part.decompose(recursive=False)
    return bool(unseen or drawn)


def _styles(page: LexborHTMLParser) -> dict[LexborNode, dict[str, str]]:
    """Later rules win, and an element's own style wins over all."""
    sheet = _NOT_FOR_SCREEN.sub("", "".join(style.text() for style in page.css("style")))
    declared = [(node, f"font-family: {node.attributes['face']}") for node in page.css("font[face]")]
    for selector, declarations in [*_BROWSER_RULES, *_RULE.findall(sheet)]:
        with suppress(SelectolaxError):
            declared += [(node, declarations) for node in page.css(selector.strip())]
    declared += [(node, node.attributes["style"] or "") for node in page.css("[style]")]
    styles: dict[LexborNode, dict[str, str]] = {}
    for node, declarations in declared:
        for name, value in _PROPERTY.findall(declarations.lower()):
            styles.setdefault(node, {})[name] = value.strip()
    return styles
