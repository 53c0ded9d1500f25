"""Fonts that draw other characters than those written: in Wingdings, `þ` is a ticked box."""

import re
from collections.abc import Iterator

_PRIVATE_USE = 0xF000
"""Word also writes such a font's characters at this offset."""

_PICTURES = dict.fromkeys(range(0x21, 0x100), "\ufffd") | {0xA0: " "}
_SYMBOL = str.maketrans("abcdefghiklmnopqrstuwxyzDFGLPQSW", "αβχδεφγηικλµνοπθρστυωξψζΔΦΓΛΠΘΣΩ")
_SYMBOL |= str.maketrans("£³´¸¹»¬\xad®¯·Ö¥¢²@", "≤≥×÷≠≈←↑→↓•√∞′″≅")
_FONTS = {
    "symbol": {code: chr(code) for code in range(0x21, 0x100)} | {code: chr(sign) for code, sign in _SYMBOL.items()},
    "wingdings": _PICTURES
    | dict(zip("¨opqrxýþûü¡m¤ln§Øvßàáâ".encode("latin-1"), "☐☐☐☐☐☒☒☑✗✓○○◉●■•••←→↑↓", strict=True)),
    "wingdings 2": _PICTURES | dict(zip("£*QSTROP".encode("latin-1"), "☐☐☒☒☒☑✗✓", strict=True)),
    "wingdings 3": _PICTURES,
    "webdings": _PICTURES | dict(zip(b"car", "☐✓✗", strict=True)),
}
_GLYPHS = {
    font: glyphs | {_PRIVATE_USE + code: glyph for code, glyph in (glyphs | {0x20: " "}).items()}
    for font, glyphs in _FONTS.items()
}

_OF_ANY_FONT = {
    chr(_PRIVATE_USE + code): glyph
    for font in ("symbol", "wingdings 2", "wingdings")
    for code, glyph in _FONTS[font].items()
    if glyph not in ("\ufffd", chr(code)) or glyph in "°±"
}
_PRIVATE = re.compile(r"[\uf021-\uf0ff]")
_MICRO_OR_AT_MOST = re.compile(r"\uf06d(?=[glL]\b|mol)|\uf0a3(?= ?\d)")


def pasted_glyphs(text: str) -> Iterator[tuple[int, int, str]]:
    """Plain text keeps such characters without their font. Two are a box in one font and a sign in another."""
    pasted = list(_PRIVATE.finditer(text))
    has_ticks = any("\uf050" <= found[0] <= "\uf054" for found in pasted)
    for found in pasted:
        if _MICRO_OR_AT_MOST.match(text, found.start()) and not (has_ticks and found[0] == "\uf0a3"):
            yield *found.span(), _GLYPHS["symbol"][ord(found[0])]
        elif glyph := _OF_ANY_FONT.get(found[0]):
            yield *found.span(), glyph


def glyphs_of(font: str) -> dict[int, str]:
    """A table for `str.translate`, which is empty for an ordinary font. Of a list of fonts, the first counts."""
    return _GLYPHS.get(re.sub(r"""["']|[,-].*|MT$""", "", font).strip().lower(), {})
