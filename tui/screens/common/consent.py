"""Agreeing, once for each project, that note text may go to a host."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.endpoint import Endpoint, is_this_machine
from chartsift.engine.llm.route import Route, offered_route
from chartsift.store.models.setup import agreed_hosts, set_agreed_hosts
from chartsift.tui.display import plain
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.form import Form, tick_field
from chartsift.tui.shell import Shell


def with_consent(app: Shell, endpoint: Endpoint, then: Callable[[list[str]], object]) -> None:
    """Calls `then` with the endpoint's hosts, having asked if they are not yet agreed to."""
    route, agreed = offered_route(endpoint), agreed_hosts(app.project)
    if set(route.needs_consent) <= set(agreed):
        then(route.needs_consent)
    else:
        app.push_screen(Consent(route, endpoint.is_encrypted or is_this_machine(endpoint.host), then))


class Consent(Form):
    TITLE = "Note text would leave this machine"
    VERB = "Agree"
    HELP = "Agree only if your privacy office has approved this host for patient data. This project will not ask again."
    AUTO_FOCUS = "Checkbox"
    # Enter would tick the box, and a held key must not give consent.
    BINDINGS = [Key.OPEN.to("submit", priority=True)]
    DEFAULT_CSS = "Consent #route { margin-bottom: 1; }"

    def __init__(self, route: Route, is_encrypted: bool, then: Callable[[list[str]], object]) -> None:
        super().__init__()
        self._route, self._is_encrypted, self._then = route, is_encrypted, then

    def fields(self) -> ComposeResult:
        where = plain(f"Runs will send note text, with its dates and any names in it, to {self._route}.")
        where.highlight_words(self._route.needs_consent, "key")
        if not self._is_encrypted:
            where.append(" The connection is not encrypted.", "bad")
        yield Static(where, id="route")
        yield tick_field("agreed", "Note text may go there")

    def action_submit(self) -> None:
        self.on_button_pressed()

    def submit(self) -> None:
        if not self.ticked("agreed"):
            raise ChartsiftError("Tick the box with Space to agree, or press Escape")
        set_agreed_hosts(self.app.project, [*agreed_hosts(self.app.project), *self._route.needs_consent])
        self.close()
        self._then(self._route.needs_consent)
