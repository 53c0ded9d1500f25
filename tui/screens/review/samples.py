"""Samples: drawing one, reviewing it, and sending it to another computer."""

from textual import getters
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.store.review.samples import Sample, delete_sample
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.store.workflows.review.samples import SampleStatus, sample_statuses
from chartsift.tui.keys import Key, in_palette
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.review.agreement import AgreementScreen
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.screens.review.sample_forms import DrawSample, MakePacket, MergePacket, SuggestSize
from chartsift.tui.views.samples import describe_sample, sample_table
from chartsift.tui.widgets.grid_view import GridView


class SamplesScreen(Page):
    HELP = "Enter reviews a sample from where you stopped. A double-review sample always opens blind."
    DEFAULT_CSS = """
    SamplesScreen {
        #body { padding-top: 1; }
        GridView { height: 1fr; }
        #about { padding: 1 2; background: $surface; max-height: 60%; }
    }
    """
    BINDINGS = [
        Key.REVIEW.to("review", "Review this sample", "review"),
        Key.ADD.to("draw", "Add a sample, drawn at random", "draw"),
        Key.VIEW.to("agreement", "View the reviewers' agreement on this sample", "agreement"),
        Key.EXPORT.to("packet", "Export a packet for a reviewer on another computer", "packet"),
        Key.IMPORT.to("merge", "Import a packet, and merge its labels", "merge"),
        Key.REMOVE.to("delete", "Remove this sample, and keep its labels"),
        in_palette("review(True)", "Review this sample blind"),
        in_palette("suggest", "Suggest a sample's size"),
    ]

    view = getters.query_one(GridView)

    def __init__(self) -> None:
        super().__init__()
        self._statuses: list[SampleStatus] = []

    @property
    def sample(self) -> Sample:
        return self._statuses[self.view.cursor_row].sample

    def compose_body(self) -> ComposeResult:
        yield GridView(cursor_type="row")
        yield Static(id="about")

    def reload(self) -> None:
        self.set_title("Samples", reviewer=self.app.reviewer + (", blind" if self.app.blind else ""))
        self.load(sample_statuses, self._show)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.app.blind and action in ("draw", "suggest", "agreement", "packet", "merge", "delete"):
            return False
        return bool(self._statuses) or action not in ("review", "agreement", "packet", "delete")

    def on_data_table_row_selected(self) -> None:
        self.action_review()

    def on_data_table_row_highlighted(self) -> None:
        about = self.query_one("#about", Static)
        if not self._statuses:
            about.update("There are no samples yet." + ("" if self.app.blind else " Press + to draw one."))
            return
        status = self._statuses[self.view.cursor_row]
        under_way = status.sample.is_double and sum(done >= status.cases for done in status.labelled.values()) < 2
        about.update(describe_sample(status, with_design=not (self.app.blind or under_way)))

    def action_review(self, blind: bool = False) -> None:
        self.app.push_screen(ReviewScreen(ReviewRequest(scope=Scope(self.sample.name), blind=blind)))

    def action_draw(self) -> None:
        self.app.push_screen(DrawSample())

    def action_suggest(self) -> None:
        self.app.push_screen(SuggestSize())

    def action_agreement(self) -> None:
        self.app.push_screen(AgreementScreen(self.sample.name))

    def action_packet(self) -> None:
        self.app.push_screen(MakePacket(self.sample.name))

    def action_merge(self) -> None:
        self.app.push_screen(MergePacket())

    def action_delete(self) -> None:
        def decided(sample: Sample | None) -> None:
            if sample:
                delete_sample(self.app.project, sample)

        effect = "Its labels stay" + (", and one alone then makes gold" if self.sample.is_double else "")
        choices = [Choice(None, "Keep it"), Choice(self.sample, f"Delete {self.sample.name}", effect)]
        self.app.push_screen(Choose("Delete the sample?", choices, decided))

    def _show(self, statuses: list[SampleStatus]) -> None:
        grew = 0 < len(self._statuses) < len(statuses)
        self._statuses = statuses
        self.view.show(sample_table(statuses))
        if grew:
            self.view.move_cursor(row=len(statuses) - 1)
        self.refresh_bindings()
        self.on_data_table_row_highlighted()
