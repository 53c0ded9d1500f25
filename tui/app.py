"""The app, with the keys that work everywhere: the menu, help and the palette."""

from functools import partial

from chartsift.tui.groups import HOME
from chartsift.tui.keys import Key
from chartsift.tui.palette import Palette
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.help import Help
from chartsift.tui.shell import Shell


class Chartsift(Shell):
    TITLE = "chartsift"
    CSS_PATH = "app.tcss"
    COMMANDS = {Palette}
    BINDINGS = [
        Key.MENU.to("menu", "Menu: go to any screen", "menu"),
        Key.PALETTE.to("command_palette", "Palette: every screen and action, by name", "more", priority=True),
        Key.HELP.to("help", "Help: the keys of this screen", "help"),
        Key.THEME.to("toggle_dark", "Switch between light and dark"),
        Key.CANCEL.to("cancel_job", "Stop the work in the background"),
        Key.QUIT.to("quit", "Quit. Labels are already saved", "quit", priority=True),
    ]

    def action_menu(self) -> None:
        home = Choice(partial(self.action_go, HOME.id), HOME.title, HOME.purpose, "0")
        groups = [
            Choice(partial(self.action_group, number), group.title, group.purpose, str(number))
            for number, group in self.groups.items()
        ]
        self.push_screen(Choose("Go to", [home, *groups], lambda go: go()))

    def action_group(self, number: int) -> None:
        if group := self.groups.get(number):
            places = [Choice(to.id, to.title, to.purpose) for to in group.destinations]
            self.push_screen(Choose(group.title, places, self.action_go))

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
