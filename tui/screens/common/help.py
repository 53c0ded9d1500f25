"""Help for the screen at hand, made from its own bindings."""

from collections import defaultdict
from typing import Any

from rich.table import Table
from textual.binding import Binding
from textual.screen import Screen

from chartsift.tui.display import plain
from chartsift.tui.screens.common.message import Message


class Help(Message):
    def __init__(self, screen: Screen[Any]) -> None:
        keys: defaultdict[str, list[str]] = defaultdict(list)
        for active in screen.active_bindings.values():
            if active.binding.tooltip:
                keys[active.binding.tooltip].append(screen.app.get_key_display(active.binding))
        table = Table.grid(padding=(0, 2))
        table.add_column(style="key", justify="right")
        for purpose, names in keys.items():
            table.add_row(plain(" ".join(names)), purpose)
        super().__init__("Help", f"{screen.HELP or ''}\n", table, "", getattr(screen, "LEGEND", ""))

    @staticmethod
    def keys_of(screen: Screen[Any]) -> list[Binding]:
        """One binding for each thing that can be done on a screen."""
        bindings = [active.binding for active in screen.active_bindings.values()]
        return list({binding.tooltip: binding for binding in bindings if binding.tooltip}.values())
