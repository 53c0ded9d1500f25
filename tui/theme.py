"""The light and dark themes. Text names its style, such as "met" or "negated", and the theme gives the colour."""

from rich.theme import Theme as TextStyles
from textual.color import Color
from textual.theme import Theme

DARK = Theme(
    name="chartsift-dark",
    dark=True,
    background="#14181f",
    surface="#1a2029",
    panel="#232b37",
    foreground="#d9dfe8",
    primary="#62b0e8",
    secondary="#b9a0f0",
    accent="#f0c05a",
    success="#6fd09a",
    warning="#f0a35a",
    error="#f58a8a",
    variables={"footer-key-foreground": "#62b0e8", "block-cursor-background": "#2c4760"},
)
LIGHT = Theme(
    name="chartsift-light",
    dark=False,
    background="#fdfcf9",
    surface="#f4f2ec",
    panel="#e7e4db",
    foreground="#22272e",
    primary="#1663a5",
    secondary="#6b42b8",
    accent="#d99a00",
    success="#17703f",
    warning="#a04f00",
    error="#b92534",
    variables={"footer-key-foreground": "#1663a5", "block-cursor-background": "#c9def2"},
)
for _theme in (DARK, LIGHT):
    _theme.variables |= {"block-cursor-foreground": str(_theme.foreground), "block-cursor-text-style": "bold"}


def text_styles(theme: Theme) -> TextStyles:
    def tint(colour: str | None, strength: float) -> str:
        return Color.parse(str(theme.background)).blend(Color.parse(str(colour)), strength).hex

    muted = tint(theme.foreground, 0.68)
    return TextStyles(
        {
            "strong": "bold",
            "emphasis": "italic",
            "muted": muted,
            "faint": tint(theme.foreground, 0.25),
            "heading": f"bold {muted}",
            "accent": theme.primary,
            "key": f"bold {theme.primary}",
            "cursor": f"on {theme.variables['block-cursor-background']}",
            "good": str(theme.success),
            "bad": f"bold {theme.error}",
            "caution": str(theme.warning),
            # Values
            "met": f"bold {theme.success}",
            "not_met": "none",
            "grade": f"bold {theme.primary}",
            "not_reported": muted,
            "unknown": f"italic {theme.warning}",
            "failed": f"bold {theme.error}",
            # Evidence: each kind differs in its type as well as its colour.
            "deciding": f"bold on {tint(theme.accent, 0.27)}",
            "supporting": f"on {tint(theme.primary, 0.16)}",
            "negated": f"on {tint(theme.error, 0.16)}",
            "family": f"italic on {tint(theme.secondary, 0.2)}",
            "out_of_window": f"underline {muted} on {tint(theme.foreground, 0.09)}",
            "set_aside": f"italic {muted} on {tint(theme.foreground, 0.09)}",
            "term": f"bold on {tint(theme.primary, 0.22)}",
            "marked": f"underline on {tint(theme.success, 0.22)}",
            "found": "reverse",
        }
    )


TERMINAL_STYLES = TextStyles(
    {
        **dict.fromkeys(text_styles(DARK).styles, "none"),
        **{"strong": "bold", "emphasis": "italic"},
        **{"muted": "dim", "faint": "dim", "heading": "bold", "good": "green", "bad": "red", "caution": "yellow"},
    }
)
"""For commands, which cannot know the terminal's background."""
