"""Fonts that draw other characters than those written: in Wingdings, `þ` is a ticked box."""

import re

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


def glyphs_of(font: str) -> dict[int, str]:
    """A table for `str.translate`, which is empty for an ordinary font. Of a list of fonts, the first counts."""
    return _GLYPHS.get(re.sub(r"""["']|[,-].*|MT$""", "", font).strip().lower(), {})
