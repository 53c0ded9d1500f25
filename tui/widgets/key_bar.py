"""The footer: as many keys as fit whole, and always help, which lists the rest."""

from textual.app import ComposeResult
from textual.widgets import Footer
from textual.widgets._footer import FooterKey


class KeyBar(Footer):
    DEFAULT_CSS = "KeyBar { padding-left: 1; }"

    def compose(self) -> ComposeResult:
        keys = [key for key in super().compose() if isinstance(key, FooterKey)]
        keys.sort(key=lambda key: (key.action == "help", key.action == "quit"))
        while len(keys) > 1 and sum(len(key.key_display + key.description) + 2 for key in keys) > self.app.size.width:
            del keys[-2]
        yield from keys

    def on_resize(self) -> None:
        self.bindings_changed(self.screen)
