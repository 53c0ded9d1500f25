"""What was sent to models, and the hosts that the project may send to."""

from textual import getters
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.store.models.setup import agreed_hosts, set_agreed_hosts
from chartsift.store.models.usage import Transfer, list_transfers
from chartsift.tui.display import plain
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.page import Page
from chartsift.tui.views.sent import transfers_grid
from chartsift.tui.widgets.grid_view import GridView


class SentScreen(Page):
    HELP = "A row for each time that a run sent text to a model. `chartsift sent PROJECT --patients` lists whose."
    DEFAULT_CSS = "SentScreen { #caption { padding: 1; } GridView { height: 1fr; } }"
    BINDINGS = [Key.REMOVE.to("take_back", "Remove consent to every host", "take back consent")]

    view = getters.query_one(GridView)

    def compose_body(self) -> ComposeResult:
        yield Static(id="caption")
        yield GridView(cursor_type="row")

    def reload(self) -> None:
        self.set_title("What was sent")
        self.load(list_transfers, self._show)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "take_back" or bool(agreed_hosts(self.app.project))

    def action_take_back(self) -> None:
        set_agreed_hosts(self.app.project, ())
        self.reload()

    def _show(self, transfers: list[Transfer]) -> None:
        grid, hosts = transfers_grid(transfers), ", ".join(agreed_hosts(self.app.project)) or "none"
        self.query_one("#caption", Static).update(plain(f"Hosts agreed to in the app: {hosts}. {grid.caption}"))
        self.view.show(grid)
        self.refresh_bindings()
