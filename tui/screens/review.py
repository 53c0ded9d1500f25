"""Review: the note with its evidence, and the prediction beside gold."""

from dataclasses import replace
from typing import Any, cast

from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.widgets import Input

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import ECOG_GRADES, MET, NOT_MET, NOT_REPORTED, UNKNOWN
from chartsift.store.cases import CaseFilter, Show
from chartsift.store.sources import list_runs
from chartsift.store.workflows.review import OpenCase, Review, ReviewRequest
from chartsift.tui.display import bar
from chartsift.tui.screens.choose import Choice, Choose
from chartsift.tui.screens.page import Page
from chartsift.tui.widgets.case_list import CaseList
from chartsift.tui.widgets.chart_reader import ChartReader
from chartsift.tui.widgets.evidence_looks import LOOKS
from chartsift.tui.widgets.row_list import RowList
from chartsift.tui.widgets.verdict import Verdict

SECONDS_BETWEEN_RELOADS = 1


def _key(keys: str, action: str, name: str, tooltip: str, *, show: bool = False, display: str | None = None) -> Binding:
    return Binding(keys, action, name, show=show, key_display=display, id=f"review.{action}", tooltip=tooltip)


class ReviewScreen(Page):
    CSS_PATH = "review.tcss"
    AUTO_FOCUS = ""
    HELP = "A label key saves, then goes to the next case."
    LEGEND = Text("\n").join(
        [
            *(Text.assemble((f"{look.sign} ", "key"), (look.meaning, look.style)) for look in LOOKS),
            Text("\n✓ agrees  ✗ differs  ! stale  ? not settled  • you labelled it"),
        ]
    )
    BINDINGS = [
        _key("y", f"label('{MET}')", "met", "Label it met", show=True),
        _key("n", f"label('{NOT_MET}')", "not met", "Label it not met", show=True),
        _key("0", "label('0')", "ECOG", "Label it with an ECOG grade", show=True, display="0-5"),
        *(Binding(grade, f"label('{grade}')", show=False) for grade in ECOG_GRADES[1:]),
        _key("minus", f"label('{NOT_REPORTED}')", "none", "Label it not reported", show=True),
        _key("u", f"label('{UNKNOWN}')", "unknown", "Label it unknown", show=True),
        _key("a", "accept", "accept", "Accept the prediction", show=True),
        _key("z", "undo", "undo", "Undo your last label", show=True),
        _key("j,down", "move(1)", "next", "Next case"),
        _key("k,up", "move(-1)", "previous", "Previous case"),
        _key("home", "jump(0)", "first", "First case"),
        _key("end", "jump(-1)", "last", "Last case"),
        _key("right_square_bracket", "step(1)", "evidence", "Next evidence, or search hit", show=True),
        _key("left_square_bracket", "step(-1)", "back", "Previous evidence, or search hit"),
        _key("right", "turn(1)", "later", "Next note"),
        _key("left", "turn(-1)", "earlier", "Previous note"),
        _key("space,pagedown", "page(1)", "down", "Scroll the note down"),
        _key("b,pageup", "page(-1)", "up", "Scroll the note up"),
        _key("slash", "search", "search", "Search this chart", show=True),
        _key("f", "filter", "filter", "Filter the cases"),
        _key("q", "question", "question", "Choose a question"),
        _key("r", "run", "run", "Choose a run"),
        _key("m", "app.menu", "menu", "Go to any screen"),
        _key("escape", "back", "back", "End the search, or go back"),
    ]

    cases = getters.query_one(CaseList)
    reader = getters.query_one(ChartReader)
    verdict = getters.query_one(Verdict)
    search_box = getters.query_one(Input)

    def __init__(self, request: ReviewRequest | None = None) -> None:
        super().__init__()
        self.index = 0
        self.case: OpenCase | None = None
        self._begin(request or ReviewRequest())

    def compose_body(self) -> ComposeResult:
        yield CaseList()
        with Container(id="reading"):
            yield Verdict()
            yield ChartReader()
            yield Input(placeholder="Search this chart", compact=True, disabled=True)

    def on_mount(self) -> None:
        self.set_interval(SECONDS_BETWEEN_RELOADS, self._follow_jobs)

    def reload(self) -> None:
        queue = self.review.queue
        if not queue.source and not self.review.blind and list_runs(self.app.project):
            self._begin(self.review.request)
            queue = self.review.queue
        self.case = self.review.open(self.index)
        self.set_title(
            queue.question.id,
            showing=queue.case_filter != CaseFilter() and queue.case_filter,
            run=queue.source and queue.source.name,
            reviewer=queue.reviewer.name + (", blind" if self.review.blind else ""),
        )
        place = min(self.index + 1, len(queue))
        progress = bar(place / (len(queue) or 1), 20 if self.has_class("-wide") else 6)
        self.corner.update(Text.assemble(f"{place:,} of {len(queue):,} ", progress))
        self.cases.show(queue, self.index)
        self.verdict.show(queue, self.case)
        self.reader.open(*((self.case.notes, self.case.evidence) if self.case else ((), ())))
        self.verdict.point_at(self.reader.evidence_index)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "label":
            return parameters[0] in self.review.queue.question.label_values
        return not (self.review.blind and action in ("accept", "run"))

    def action_label(self, value: str) -> None:
        if not self.case:
            return
        try:
            self.review.label(self.index, self.case, value)
        except ChartsiftError as error:
            self.app.tell(f"Not saved. {error}", "error")
            return
        if self.index + 1 == len(self.review.queue):
            self.app.tell("Saved. That was the last case: q opens another question")
        self.action_move(1)

    def action_accept(self) -> None:
        prediction = self.case.answers.prediction if self.case else None
        if prediction and prediction.answer.value in self.review.queue.question.classes:
            self.action_label(prediction.answer.value)
        else:
            self.app.tell("There is no prediction to accept", "warning")

    def action_undo(self) -> None:
        index = self.review.undo()
        if index is None:
            self.app.tell("Nothing to undo in this queue", "warning")
        else:
            self.action_jump(index)

    def action_move(self, by: int) -> None:
        self.action_jump(max(0, min(self.index + by, len(self.review.queue) - 1)))

    def action_jump(self, index: int) -> None:
        self.index = index % (len(self.review.queue) or 1)
        self.reload()

    def action_step(self, by: int) -> None:
        self.reader.step(by)
        self.verdict.point_at(self.reader.evidence_index)

    def action_turn(self, by: int) -> None:
        self.reader.turn(by)

    def action_page(self, by: int) -> None:
        self.reader.view.scroll_relative(y=by * max(1, self.reader.view.size.height - 2), animate=False)

    def action_search(self) -> None:
        self.search_box.disabled = False
        self.set_focus(self.search_box)

    def action_back(self) -> None:
        if not self.search_box.disabled or self.reader.is_searching:
            self.search_box.disabled = True
            self.reader.search("")
        else:
            super().action_back()

    def action_filter(self) -> None:
        shows = [Show.ALL, Show.UNLABELLED, Show.STALE]
        filters = [CaseFilter(show) for show in shows]
        if not self.review.blind:
            question = self.review.queue.question
            filters.insert(1, CaseFilter(Show.DISAGREEMENTS))
            filters += [CaseFilter(predicted=value) for value in (*question.label_values, "failed")]
            filters += [CaseFilter(gold=value) for value in question.classes]
        self._choose("Show", "case_filter", [Choice(each, str(each).capitalize()) for each in filters])

    def action_question(self) -> None:
        self._choose("Question", "question", [Choice(q.id, q.id, q.wording) for q in self.review.questions])

    def action_run(self) -> None:
        runs = list_runs(self.app.project)
        self._choose("Run", "source", [Choice(run.name, run.name, run.settings.method) for run in runs])

    @on(Input.Submitted)
    def _search(self, event: Input.Submitted) -> None:
        self.search_box.disabled = True
        if not self.reader.search(event.value) and event.value.strip():
            self.app.tell(f"This chart has no {event.value!r}", "warning")

    @on(RowList.Clicked, "#cases")
    def _case_clicked(self, event: RowList.Clicked) -> None:
        self.action_jump(event.index)

    @on(RowList.Clicked, "#evidence")
    def _evidence_clicked(self, event: RowList.Clicked) -> None:
        self.reader.show_evidence(event.index)
        self.verdict.point_at(event.index)

    def _begin(self, request: ReviewRequest) -> None:
        self.review = Review(self.app.project, self.app.reviewer, request, blind=self.app.blind)

    def _choose(self, title: str, field: str, choices: list[Choice]) -> None:
        request, queue = self.review.request, self.review.queue

        def chosen(value: object) -> None:
            changes = {field: cast(Any, value)}
            if field == "question":
                # One question's values mean nothing to another.
                changes["case_filter"] = CaseFilter(request.case_filter.show)
            self._begin(replace(request, **changes))
            self.refresh_bindings()
            self.action_jump(0)

        current = {"question": queue.question.id, "source": queue.source and queue.source.name}
        self.app.push_screen(Choose(title, choices, chosen, current.get(field, request.case_filter)))

    def _follow_jobs(self) -> None:
        if self.app.jobs and self.is_active:
            self.reload()
