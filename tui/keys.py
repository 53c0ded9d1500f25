"""Key bindings, each with the id and the tooltip that help and the palette need."""

from textual.binding import Binding


def binding(
    screen: str, keys: str, action: str, name: str, tooltip: str, *, show: bool = False, key_display: str | None = None
) -> Binding:
    return Binding(keys, action, name, show=show, key_display=key_display, id=f"{screen}.{action}", tooltip=tooltip)
