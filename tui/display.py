"""Users' text on a terminal. Whatever came from a file or a keyboard is shown through here, never as markup."""

from rich.text import Text

_STYLED = ("met", "not met", "not reported", "unknown", "failed")
_CONTROL_PICTURES = 0x2400
_INVISIBLE = (*range(0x7F, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_STAND_INS: dict[int, int | str] = {
    **{code: _CONTROL_PICTURES + code for code in range(0x20) if chr(code) != "\n"},
    **dict.fromkeys(map(ord, "\t\r"), " "),
    **dict.fromkeys(_INVISIBLE, "�"),
}


def printable(text: str) -> str:
    """Swaps control characters one for one, so that offsets into the text still hold."""
    return text.translate(_STAND_INS)


def plain(text: object, style: str = "") -> Text:
    # Textual resolves a named style in a span, and not as the base style.
    return Text.styled(printable(str(text)), style)


def one_line(text: object, style: str = "") -> Text:
    line = plain(" ".join(str(text).split()), style)
    line.no_wrap, line.overflow = True, "ellipsis"
    return line


def value_text(value: str | None, *, short: bool = False) -> Text:
    if value is None:
        return Text("")
    style = value.replace(" ", "_") if value in _STYLED else "grade"
    return plain("not rep." if short and value == "not reported" else value, style)


def bar(share: float, width: int) -> Text:
    filled = round(min(share, 1) * width)
    return Text.assemble(("━" * filled, "accent"), ("─" * (width - filled), "faint"))
