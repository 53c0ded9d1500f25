"""RTF and HTML as text. A table row stays one line with ` | ` between its cells, and bold is marked `**so**`.

Both are first turned into text with marks, in code points that Unicode keeps for a program's own use.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.limits import DEEPEST_NESTING, TOO_DEEP

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

ALL_STRUCK = "[All of this note is struck out or hidden]"

_BOLD, _PLAIN, _ROW, _CELL_END, _ROW_END, _BLOCK = map(chr, range(0xFDD0, 0xFDD6))
_BOLD_RUN = re.compile(f"{_BOLD}([^{_PLAIN}]*){_PLAIN}?")
_WORDS = re.compile(rf"[^\s{_ROW}-{_ROW_END}](?:[^\n{_ROW}-{_ROW_END}]*[^\s{_ROW}-{_ROW_END}])?")
_TABLE_ROW = re.compile(f"{_ROW}([^{_ROW_END}]*){_ROW_END}?")
_BLOCK_EDGE = re.compile(f"\n?(?<! ) *{_BLOCK}[ {_BLOCK}]*")

_RTF_START = re.compile(r"\s*\{\\rtf")
_RTF_TOKEN = re.compile(r"\\[\\{}]|[{}]|\\(b|plain|trowd|intbl|cell|row|nestrow)(?![a-z])(-?\d*) ?|HYPERLINK")
_HTML_START = re.compile(
    r"\s*<(?:[!?]|(?:html|head|meta|style|body|div|p|pre|table|h\d|[uo]l|span|font|b|strong|s|strike|del)\b)", re.I
)
_HTML_LAYOUT = re.compile(
    r"<br\s*/?>|<(?:p|html|body)>|</(?:p|pre|div|table|li|h\d|span|font|s|strike|del|body|html)>", re.I
)
_HTML_CONTAINER = re.compile(
    r"<(/?)(?:div|table|[uo]l|blockquote|section|span|font|[abisu]|em|strong|small|big)\b", re.I
)
_MOST_OPEN_TAGS = 5 * DEEPEST_NESTING
_HTML_SPACE = re.compile(r"[ \t\r\n\f]+")
_WEIGHT = re.compile(r"font(?:-weight)?\s*:\s*(?:(bold|[6-9]00\b)|normal|[1-5]00\b)", re.I)
_BOLD_CLASS = re.compile(r"\.([\w-]+)\s*\{[^{}]*font-weight\s*:\s*(?:bold|[6-9]00)", re.I)
_UNSEEN = frozenset({"head", "script", "style", "template", "-comment"})
_BLOCKS = re.compile(
    r"p|div|h\d|li|[uod]l|d[td]|table|caption|tr|t[dh]|pre|hr|blockquote|section|article|header|footer"
)


class VisibleText(NamedTuple):
    text: str
    misread: str
    """The text with all that is struck out or hidden, as projects of format 1 hold it."""


def read_body(body: str) -> VisibleText:
    """A note that is neither RTF nor HTML is left exactly as it is."""
    if _RTF_START.match(body):
        return read_rtf(body)
    return read_html(body) if _is_html(body) else VisibleText(body, body)


def read_rtf(rtf: str) -> VisibleText:
    from chartsift.store.readers.shown_rtf import shown_documents

    documents = shown_documents(rtf)
    text = "\n\n".join(filter(None, map(_rtf_text, documents)))
    return _reading(text, text if documents == [rtf.rstrip()] else _rtf_text(rtf))


def read_html(html: str) -> VisibleText:
    from selectolax.lexbor import LexborHTMLParser

    from chartsift.store.readers.shown_html import keep_shown

    # The parser's time grows with the square of the depth, so it is not shown what is far past the limit.
    # Nearer to it, only the parser can tell: sloppy HTML leaves tags open that the end of a cell closes.
    if max(accumulate(-1 if end else 1 for end in _HTML_CONTAINER.findall(html)), default=0) > _MOST_OPEN_TAGS:
        raise ChartsiftError(f"its HTML is {TOO_DEEP}")
    page = LexborHTMLParser(html)
    whole = _html_text(page)
    return _reading(_html_text(page) if keep_shown(page) else whole, whole)


def _reading(text: str, misread: str) -> VisibleText:
    return VisibleText(text or (misread and ALL_STRUCK), misread)


def _is_html(body: str) -> bool:
    """A plain note may well quote a tag."""
    if _HTML_START.match(body):
        return bool(_HTML_LAYOUT.search(body))
    return "\n" not in body and "<" in body and len(_HTML_LAYOUT.findall(body)) > 1


def _rtf_text(rtf: str) -> str:
    from striprtf.striprtf import rtf_to_text

    bold, in_row = [False], False

    def mark(token: re.Match[str]) -> str:
        """The library drops formatting, so what matters of it is written into the text first."""
        nonlocal in_row
        match token[1] or token[0]:
            case "{":
                bold.append(bold[-1])
                if len(bold) > DEEPEST_NESTING:
                    raise ChartsiftError(f"its RTF is {TOO_DEEP}")
            case "}" if bold[1:] and bold.pop() != bold[-1]:
                return "}" + (_BOLD if bold[-1] else _PLAIN)
            case "b" | "plain":
                bold[-1] = token[1] == "b" and token[2] != "0"
                return _BOLD if bold[-1] else _PLAIN
            case "trowd" | "intbl" if not in_row:
                in_row = True
                return _ROW
            case "cell":
                return _CELL_END
            case "row":
                in_row = False
                return _ROW_END
            case "nestrow":
                return r"\line "
            case "HYPERLINK" if "fldinst" in rtf[max(0, token.start() - 100) : token.start()]:
                return ""
        return token[0]

    try:
        text: str = rtf_to_text(_RTF_TOKEN.sub(mark, rtf), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, LookupError, OverflowError):
        raise ChartsiftError("its RTF is damaged") from None
    # RTF writes a character beyond U+FFFF as its two UTF-16 halves.
    return _laid_out(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _html_text(page: "LexborHTMLParser") -> str:
    bold_classes = {name for style in page.css("style") for name in _BOLD_CLASS.findall(style.text())}

    def marked(node: "LexborNode", depth: int, bold: bool, verbatim: bool) -> Iterator[str]:
        tag = node.tag or ""
        if depth > DEEPEST_NESTING:
            raise ChartsiftError(f"its HTML is {TOO_DEEP}")
        if tag == "-text":
            text = (node.text_content or "") if verbatim else _HTML_SPACE.sub(" ", node.text_content or "")
            yield f"{_BOLD}{text}{_PLAIN}" if bold and text.strip() else text
        elif tag == "br":
            yield "\n"
        elif tag == "input":
            ticked = "[x] " if "checked" in node.attributes else "[ ] "
            yield ticked if node.attributes.get("type") in ("checkbox", "radio") else node.attributes.get("value") or ""
        elif tag not in _UNSEEN and not tag.startswith("-"):
            style = node.attributes.get("style") or ""
            bold |= tag in ("b", "strong") or not bold_classes.isdisjoint((node.attributes.get("class") or "").split())
            bold = bool(weight[1]) if (weight := _WEIGHT.search(style)) else bold
            before, after = _edges(node)
            yield before
            for child in node.iter(include_text=True):
                yield from marked(child, depth + 1, bold, verbatim or tag == "pre" or "pre-wrap" in style)
            yield after

    text = "".join(marked(page.body, 0, False, False)) if page.body else ""
    lines = _laid_out(_BLOCK_EDGE.sub("\n", re.sub(r"(?<=\n) (?=\S)", "", text)))
    return lines.replace("\xa0", " ")


def _edges(node: "LexborNode") -> tuple[str, str]:
    """What stands before and after an element's text. A table that holds tables is only page layout."""
    row = node if node.tag == "tr" else node.parent if node.tag in ("td", "th") else None
    if row and not row.css_first("table"):
        return (_BLOCK + _ROW, _ROW_END + _BLOCK) if node.tag == "tr" else ("", _CELL_END)
    if node.tag == "sup" and node.text().isdigit():
        return "^", ""
    return (_BLOCK, _BLOCK) if _BLOCKS.fullmatch(node.tag or "") else ("", "")


def _laid_out(marked: str) -> str:
    def starred(run: re.Match[str]) -> str:
        return _WORDS.sub(r"**\g<0>**", run[1].replace(_BOLD, ""))

    def line(row: re.Match[str]) -> str:
        cells = row[1].rstrip().removesuffix(_CELL_END).split(_CELL_END)
        text = " | ".join(" ".join(cell.split()) for cell in cells) if cells[1:] else cells[0]
        starts_line = with_bold[row.start() - 1 : row.start()] in ("", "\n", _ROW_END)
        ends_line = with_bold[row.end() : row.end() + 1] == "\n"
        return ("" if starts_line else "\n") + text.strip() + ("" if ends_line else "\n")

    joined = re.sub(f"{_PLAIN}( ?){_BOLD}", r"\1", marked)
    with_bold = _BOLD_RUN.sub(starred, joined).replace(_PLAIN, "")
    text = _TABLE_ROW.sub(line, with_bold).replace(_CELL_END, " | ").replace(_ROW_END, "\n")
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()
