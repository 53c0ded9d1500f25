"""The performance-status study: its headline, and the way to each of its parts."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.study.quality import Measure
from chartsift.store.report.sections.quality import headline, provenance
from chartsift.store.workflows.study.answer_notes import answer_notes
from chartsift.store.workflows.study.outcome import Outcome
from chartsift.store.workflows.study.quality import Quality, measure
from chartsift.tui.display import plain
from chartsift.tui.screens.common.choose import Choice, ChoiceList
from chartsift.tui.screens.study.page import StudyPage
from chartsift.tui.screens.study.phrases import PhrasesScreen
from chartsift.tui.screens.study.tables import DisparitiesScreen, QualityScreen
from chartsift.tui.screens.study.timeline import TimelineScreen

GAUGE_WIDTH = 61


class PerformanceScreen(StudyPage):
    HELP = (
        "Each part follows the study's cohort and settings. A note counts by its gold label, else by the run's answer,"
        " else by what the rules read now."
    )
    DEFAULT_CSS = """
    PerformanceScreen {
        #body { padding: 1 2; }
        ChoiceList, ChoiceList:focus { height: auto; margin-bottom: 1; }
        #headline { max-width: 100; padding-left: 1; border-left: outer $primary; }
    }
    """

    headline = getters.query_one("#headline", Static)

    def compose_body(self) -> ComposeResult:
        parts: list[tuple[Callable[[], StudyPage], str, str]] = [
            (TimelineScreen, "Timeline", "Each patient's scores over time"),
            (PhrasesScreen, "Phrase tree", "How scores are written, and where none was read"),
            (QualityScreen, "Quality measure", "Who has a score soon after diagnosis, and who has not"),
            (DisparitiesScreen, "Disparities", "Characteristics, odds ratios and forest plot"),
        ]
        choices = [Choice(partial(self._open, screen), title, about) for screen, title, about in parts]
        choices.append(Choice(self._answer, "Answer notes", "Run the rules on every note, to review them"))
        yield ChoiceList(choices, lambda chosen: chosen())
        yield Static("Counting…", id="headline")

    def reload(self) -> None:
        self.set_title("Study" if self.plan.outcome else "ECOG study", cohort=self.plan.cohort)
        self.load(partial(measure, plan=self.plan), self._show, lambda error: self.headline.update(plain(error)))

    def _open(self, screen: Callable[[], StudyPage]) -> None:
        self.app.push_screen(screen())

    def _answer(self) -> None:
        try:
            self.app.start_job("Performance status", answer_notes)
        except ChartsiftError as error:
            self.app.tell(error, "warning")

    def _show(self, quality: Outcome) -> None:
        parts = [plain(headline(quality))]
        if isinstance(quality, Quality):
            parts += _gauge(quality.measure, GAUGE_WIDTH), plain(provenance(quality), "muted")
        self.headline.update(Text("\n\n").join(filter(None, parts)))


def _gauge(measure: Measure, width: int) -> Text:
    """The share and its interval on a line from 0 to 100%, under a mark at the target."""
    if measure.share is None or not measure.interval:
        return Text()
    low, high, share, target = (round(x * (width - 1)) for x in (*measure.interval, measure.share, measure.target))
    style = "good" if measure.meets_target else "bad"
    line = Text.assemble(
        ("─" * low, "faint"),
        ("━" * (share - low) + "●" + "━" * (high - share), style),
        ("─" * (width - high - 1), "faint"),
    )
    mark = Text(
        f"target {measure.target * 100:g}% ▾".rjust(target + 4) if target > 12 else f"{'▾':>{target + 4}} target"
    )
    return Text("\n").join([mark, Text.assemble(("0% ", "muted"), line, (" 100%", "muted"))])
