"""What was sent to models, and the hosts that the project may send to."""

from textual import getters
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.store.models.setup import agreed_hosts, set_agreed_hosts
from chartsift.store.models.usage import list_patients_sent, list_transfers
from chartsift.tui.display import plain
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.page import Page
from chartsift.tui.views.grid import Grid
from chartsift.tui.views.sent import patients_sent_grid, transfers_grid
from chartsift.tui.widgets.grid_view import GridView


class SentScreen(Page):
    HELP = "A row for each time that a run sent text to a model, or for each patient whose text it was."
    DEFAULT_CSS = "SentScreen { #caption { padding: 1; } GridView { height: 1fr; } }"
    BINDINGS = [
        Key.VIEW.to("view", "View it by patient, or by run", "by patient"),
        Key.REMOVE.to("take_back", "Remove consent to every host", "take back consent"),
    ]

    view = getters.query_one(GridView)
    _is_by_patient = False

    def compose_body(self) -> ComposeResult:
        yield Static(id="caption")
        yield GridView(cursor_type="row")

    def reload(self) -> None:
        self.set_title("What was sent")
        if self._is_by_patient:
            self.load(list_patients_sent, lambda sent: self._show(patients_sent_grid(sent)))
        else:
            self.load(list_transfers, lambda transfers: self._show(transfers_grid(transfers)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "take_back" or bool(agreed_hosts(self.app.project))

    def action_view(self) -> None:
        self._is_by_patient = not self._is_by_patient
        self.reload()

    def action_take_back(self) -> None:
        set_agreed_hosts(self.app.project, ())
        self.reload()

    def _show(self, grid: Grid) -> None:
        hosts = ", ".join(agreed_hosts(self.app.project)) or "none"
        self.query_one("#caption", Static).update(plain(f"Hosts agreed to in the app: {hosts}. {grid.caption}"))
        self.view.show(grid)
        self.refresh_bindings()
