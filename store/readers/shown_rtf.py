"""RTF rewritten to hold what its reader saw: no struck or hidden text, and boxes and symbols as characters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import destinations, specialchars

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.text.symbol_fonts import glyphs_of
from chartsift.store.readers.limits import DEEPEST_NESTING, TOO_DEEP

_DOCUMENT = re.compile(r"(?<!\\)(?=\{\\rtf)")
_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\.?|[{}]|(?P<text>[^\\{}]+)", re.S
)
_FONT = re.compile(r"\\f(\d+)(?:\s*\\[a-z]+(?![a-z])-?\d*|\s*\{\\\*[^{}]*\}){0,20}\s*([A-Za-z][\w ]*)")
_TEXT_BOX = re.compile(r"(?<=\{)(?:\\\*)?\\(?:shp|shpgrp|shpinst|(shptxt|footnote))(?![a-z]) ?")
_SYMBOL_FIELD = re.compile(r'SYMBOL (\d{1,5}) .*?\\\\f "([^"]+)"')
_FORM_SETTING = re.compile(r"\\ff(type|res|defres)(\d{1,4})")
_FORM_CHOICE = re.compile(r"\\ffl ([^{}]*)")
_CHECK_BOX, _DROP_DOWN, _AS_DEFAULT = 1, 2, 25
_HIDING = frozenset({"strike", "striked", "deleted", "mvf", "v"})
_LAYOUT = frozenset({"par", "line", "sect", "page", "row", "cell", "nestcell"})


@dataclass
class _Group:
    font: int | None = None
    hidden_by: frozenset[str] = frozenset()
    is_text: bool = True
    """False in a font table, a picture and the like."""
    field_start: int = 0


def shown_documents(rtf: str) -> list[str]:
    """Each of the documents that were joined, with its braces balanced."""
    opened = _TEXT_BOX.sub(lambda box: r"\par " if box[1] else "", rtf)
    return ["".join(_shown(part.rstrip("\0 \t\r\n"))) for part in _DOCUMENT.split(opened) if part.strip()]


def _shown(rtf: str) -> Iterator[str]:
    glyphs = {int(number): glyphs_of(name) for number, name in reversed(_FONT.findall(rtf))}
    groups, default_font, position = [_Group()], None, 0
    closed = groups[0]
    while token := _TOKEN.match(rtf, position):
        group, word, position = groups[-1], token["word"], token.end()
        number = int(token["number"] or 1)
        if token[0] == "{":
            groups.append(replace(group, field_start=0))
            if len(groups) > DEEPEST_NESTING:
                raise ChartsiftError(f"its RTF is {TOO_DEEP}")
        elif token[0] == "}":
            # Whatever follows the document's own closing brace would be dropped.
            closed = groups.pop() if groups[2:] else groups[0]
            yield "" if closed is groups[0] else "}"
            if closed.field_start and not closed.hidden_by and (shown := _field(rtf[closed.field_start : position])):
                groups[-1].hidden_by |= {"field"}
                yield shown
            continue
        elif word == "bin":
            position += max(number, 0)
            continue
        elif word in destinations or token[0] == r"\*":
            group.is_text = False
            group.field_start = position if word == "fldinst" else group.field_start
        elif word in _HIDING:
            group.hidden_by = group.hidden_by | {word} if number else group.hidden_by - {word}
        elif word == "plain":
            group.font, group.hidden_by = default_font, group.hidden_by - _HIDING
        elif word in ("f", "deff"):
            group.font, default_font = number, number if word == "deff" else default_font
        elif group.is_text and (word in (None, "u") or word in specialchars) and word not in _LAYOUT:
            yield "" if group.hidden_by else _drawn(token, glyphs.get(group.font or 0, {}))
            continue
        yield token[0]
    if any(group.hidden_by or not group.is_text for group in (closed, *groups[2:])):
        raise ChartsiftError("its RTF lacks a closing brace, so text may be lost")
    yield "}" * (len(groups) - 1)


def _drawn(token: re.Match[str], glyphs: dict[int, str]) -> str:
    if not glyphs:
        return token[0]
    if token["word"] == "u" and (glyph := glyphs.get(int(token["number"] or 0) % 0x10000)):
        return rf"\u{ord(glyph)} "
    if token["byte"] and not (drawn := glyphs.get(int(token["byte"], 16), "")).isascii():
        return drawn
    return token[0].translate(glyphs) if token["text"] else token[0]


def _field(instruction: str) -> str:
    """What a check box, a drop-down list or a symbol shows. Word leaves their results empty."""
    if symbol := _SYMBOL_FIELD.search(instruction):
        return glyphs_of(symbol[2]).get(int(symbol[1]), "")
    form = {name: int(value) for name, value in _FORM_SETTING.findall(instruction)}
    chosen = form.get("defres", 0) if form.get("res", _AS_DEFAULT) == _AS_DEFAULT else form["res"]
    if form.get("type") == _DROP_DOWN:
        return "".join(_FORM_CHOICE.findall(instruction)[chosen : chosen + 1])
    return "☐☒"[bool(chosen)] if form.get("type") == _CHECK_BOX else ""
