"""The app, with the keys that work everywhere: the menu, help and the palette."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from textual.app import SystemCommand
from textual.binding import Binding
from textual.screen import Screen

from chartsift.tui.menu import HOME
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.help import Help
from chartsift.tui.shell import Shell


class Chartsift(Shell):
    TITLE = "chartsift"
    CSS_PATH = "app.tcss"
    BINDINGS = [
        Binding("m", "menu", "menu", id="menu", tooltip="Go to any screen"),
        Binding("question_mark", "help", "help", id="help", tooltip="Show this screen's keys"),
        Binding("ctrl+t", "toggle_dark", "theme", show=False, id="theme", tooltip="Switch between light and dark"),
        Binding("ctrl+x", "cancel_job", "cancel", show=False, id="cancel", tooltip="Stop the work in the background"),
    ]

    def action_menu(self) -> None:
        places = [Choice(place.id, place.title, place.purpose, place.key) for place in (HOME, *self.destinations)]
        self.push_screen(Choose("Go to", places, self.action_go))

    def action_help(self) -> None:
        self.push_screen(Help(self.screen))

    def action_toggle_dark(self) -> None:
        self.preferences.dark = not self.preferences.dark
        self.preferences.save()
        self._wear_theme()

    def action_cancel_job(self) -> None:
        self.jobs[-1].cancel()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"cancel_job": bool(self.jobs), "menu": bool(self._path)}.get(action, True)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for place in self.destinations:
            yield SystemCommand(place.title, place.purpose, partial(self.action_go, place.id))
        for binding in Help.keys_of(screen):
            if binding.description:
                run = partial(self.simulate_key, binding.key)
                yield SystemCommand(binding.tooltip, f"Key: {self.get_key_display(binding)}", run)
        yield SystemCommand("Quit", "Labels are already saved", self.action_quit)
