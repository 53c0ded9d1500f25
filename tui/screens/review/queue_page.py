"""The part of the review screen that enters a queue, saves, and draws the case at hand or the finished screen."""

from collections.abc import Callable

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Case
from chartsift.store.corpus.search_words import SearchWords
from chartsift.store.review.cases import CaseFilter
from chartsift.store.workflows.review.form import form_values
from chartsift.store.workflows.review.request import Plan, ReviewRequest
from chartsift.store.workflows.review.worklist import Worklist
from chartsift.tui.display import bar, plain
from chartsift.tui.screens.review.blind_terms import BlindTerms
from chartsift.tui.screens.review.chart_page import ReadingPage
from chartsift.tui.widgets.case_list import CaseList
from chartsift.tui.widgets.evidence_looks import highlights
from chartsift.tui.widgets.form_list import FormList

SECONDS_BETWEEN_RELOADS = 1


class QueuePage(ReadingPage):
    cases = getters.query_one(CaseList)
    form = getters.query_one(FormList)

    def __init__(self, request: ReviewRequest | None = None, at: Case | None = None) -> None:
        super().__init__()
        self.worklist = Worklist(self.app.project, self.app.reviewer, request or ReviewRequest(), blind=self.app.blind)
        self._start = at
        self._terms = BlindTerms(self, self._terms_found)
        self._drawn: tuple[str, Case] | None = None
        self._finding = self._finished = False
        self._left: Plan | None = None
        self._keyed = self.worklist.view

    def compose_body(self) -> ComposeResult:
        yield CaseList()
        yield FormList()
        yield Static(id="finished")
        yield from super().compose_body()

    def on_mount(self) -> None:
        self.set_interval(SECONDS_BETWEEN_RELOADS, self._keep_up)
        self._enter(self.worklist.plan, self._start)
        if self.worklist.greeting:
            self.app.tell(self.worklist.greeting)

    def on_screen_suspend(self) -> None:
        self._remember()

    def on_unmount(self) -> None:
        self._remember()

    def reload(self) -> None:
        try:
            self.worklist.refresh()
        except ChartsiftError as error:
            self.app.tell(error, "warning")
        self._draw()

    def _enter(self, plan: Plan, at: Case | None = None) -> None:
        def found(cases: list[str] | None) -> None:
            self._finding = False
            self.worklist.enter(plan, cases, at)
            self._draw()

        self._stop_loading()
        if plan.is_quick:
            found(plan.find(self.app.project))
        else:
            found([])
            self._finding = True
            self._draw()
            self.load(plan.find, found)

    def _stop_loading(self) -> None:
        self.workers.cancel_group(self, "load")
        self._terms.forget()
        self._finding = False
        self._resume()

    def _save_and_move_on(self, change: Callable[[], object]) -> bool:
        last = self.worklist.case and self.worklist.is_at_end
        if (saved := self._save(change)) and last:
            self._finish("That was the last case", *self.worklist.what_is_left())
        return saved

    def _finish(self, what: str, advice: str, left: Plan | None = None) -> None:
        """The case leaves the screen, so that one key too many cannot label it again."""
        self._finished, self._left = True, left
        keys = ("z", "key"), " undoes your last change, and ", ("↑", "key"), " goes back to the case."
        said = Text.assemble((f"✓ Saved. {what}.", "good"), "\n\n", plain(f"{advice}.", "bold"), "\n\n", *keys)
        self.query_one("#finished", Static).update(said)
        self.add_class("-finished").refresh_bindings()

    def _resume(self) -> None:
        if self._finished:
            self._finished = False
            self.remove_class("-finished").refresh_bindings()
            self.reader.view.call_after_refresh(self.gate.close())

    def _save(self, change: Callable[[], object]) -> bool:
        self._resume()
        try:
            change()
        except ChartsiftError as error:
            self.app.tell(f"Not saved. {error}", "error")
            return False
        self._draw()
        return True

    def _draw(self) -> None:
        worklist, view, case = self.worklist, self.worklist.view, self.worklist.case
        request = worklist.plan.request
        self.set_class(view.adjudicating, "-adjudicating").set_class(view.blind, "-blind")
        self.set_title(
            view.question.id,
            showing=request.case_filter != CaseFilter() and request.case_filter,
            sample=request.scope.sample,
            split=request.scope.split,
            cohort=request.scope.cohort,
            run=view.source and view.source.name,
            reviewer=view.reviewer.name + (", blind" if view.blind else ""),
        )
        place = min(worklist.index + 1, len(worklist.queue))
        progress = bar(place / (len(worklist.queue) or 1), 20 if self.has_class("-wide") else 6)
        self.corner.update(Text.assemble(f"{place:,} of {len(worklist.queue):,} ", progress))
        terms = self._terms.of(view.question, case) if case and (case.sealed or view.adjudicating) else ()
        shown = highlights(case.evidence, terms, case.marks) if case else []
        self.set_class(request.form, "-form").set_class(view.question.type.is_open and not view.blind, "-typed")
        if request.form:
            values = form_values(worklist.project, worklist.plan, case.case) if case else {}
            self.form.show((case.case.note_id or case.case.patient_id) if case else "", view, values)
        else:
            self.cases.show(worklist.queue, worklist.index)
        self.verdict.show(view, case, shown, "Finding the cases…" if self._finding else worklist.why_empty())
        self.reader.open(case.notes if case else (), shown, case and case.now)
        if view != self._keyed:
            self._keyed = view
            self.refresh_bindings()
        drawn = case and (view.question.id, case.case)
        if drawn != self._drawn:
            self._drawn = drawn
            self.stop_typing()
            self._go_to_start()
            self.reader.view.call_after_refresh(self.gate.close())
        self.verdict.point_at(self.reader.highlight_index)
        self.cases.rows.call_after_refresh(self._remember)

    def _go_to_start(self) -> None:
        self.reader.start()
        if words := self.worklist.plan.request.case_filter.found_by:
            self.reader.search(SearchWords(words).find)

    def _terms_found(self) -> None:
        undisturbed = self.reader.sentence is None and not self.reader.view.scroll_y
        self._draw()
        if undisturbed:
            self._go_to_start()

    def _remember(self) -> None:
        try:
            self.worklist.remember()
        except ChartsiftError as error:
            self.app.tell(error, "error")

    def _keep_up(self) -> None:
        self._remember()
        if self.app.jobs and self.is_active:
            self.reload()
