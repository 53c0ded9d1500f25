"""The exact prompt and reply behind an answer."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from chartsift.store.models.exchanges import StoredExchange, get_exchange
from chartsift.tui.display import plain
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.page import Page
from chartsift.tui.views.exchange import exchange_text

LINES_IN_BLOCK = 200


class _Transcript(VerticalScroll):
    BINDINGS = [Key.DOWN.to("scroll_down"), Key.UP.to("scroll_up")]


class ExchangeScreen(Page):
    HELP = "What the model was sent and what it replied, word for word. End jumps to the reply."
    DEFAULT_CSS = "ExchangeScreen _Transcript { padding: 1 2 0 2; }"

    def __init__(self, exchange: str) -> None:
        super().__init__()
        self._exchange = exchange

    def compose_body(self) -> ComposeResult:
        yield _Transcript()

    def reload(self) -> None:
        self.set_title("Prompt and reply")
        self.load(partial(get_exchange, id_=self._exchange), self._show, lambda error: self._fill(Static(plain(error))))

    def _show(self, exchange: StoredExchange) -> None:
        self.set_title("Prompt and reply", patient=exchange.patient_id)
        # A whole chart in one widget would be drawn whole; blocks are drawn as they scroll into view.
        lines = list(exchange_text(exchange).split(allow_blank=True))
        blocks = (lines[start : start + LINES_IN_BLOCK] for start in range(0, len(lines), LINES_IN_BLOCK))
        self._fill(*(Static(plain("\n").join(block)) for block in blocks))

    def _fill(self, *blocks: Static) -> None:
        transcript = self.query_one(_Transcript)
        transcript.remove_children()
        transcript.mount(*blocks)
