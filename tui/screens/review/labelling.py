"""Review: the note with its evidence, and the prediction beside gold."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Case
from chartsift.store.answers.sources import list_runs
from chartsift.store.corpus.search_words import SearchWords
from chartsift.store.review.cases import CaseFilter
from chartsift.store.workflows.review.form import form_questions, form_values
from chartsift.store.workflows.review.request import Plan, ReviewRequest
from chartsift.store.workflows.review.worklist import Worklist
from chartsift.tui.display import bar, plain
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.review.blind_terms import BlindTerms
from chartsift.tui.screens.review.chart_page import ReadingPage
from chartsift.tui.screens.review.keys import ACTIONS_WHEN_FINISHED, KEYS, LEGEND
from chartsift.tui.widgets.case_list import CaseList
from chartsift.tui.widgets.evidence_looks import highlights
from chartsift.tui.widgets.form_list import FormList
from chartsift.tui.widgets.row_list import RowList

SECONDS_BETWEEN_RELOADS = 1


class ReviewScreen(ReadingPage, inherit_bindings=False):
    # As CSS_PATH, it would have Textual parse every stylesheet again before the first case.
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text("utf-8")
    HELP = "A label key saves, then goes to the next case."
    LEGEND = LEGEND
    BINDINGS = KEYS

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

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        view = self.worklist.view
        if action == "go_on":
            return self._finished and self._left is not None
        if self._finished:
            return action in ACTIONS_WHEN_FINISHED
        if self._save_typed and action in ("label_by", "search"):
            return False
        if action == "label_by":
            return parameters[0] in view.question.type.keys
        if action == "type_value":
            return view.question.type.is_open or len(view.question.type.keys) < len(view.question.type.classes)
        if action == "other_values":
            return view.question.type.is_open and view.source is not None
        if action == "toggle_form":
            return not view.adjudicating
        if action in ("accept", "exchange"):
            return view.source is not None
        if action == "add_term":
            return view.question.is_criterion and not (view.blind or view.adjudicating)
        return not (action == "run" and (view.blind or view.adjudicating))

    def action_label_by(self, key: str) -> None:
        self.action_label(self.worklist.view.question.type.keys[key])

    def action_label(self, value: str) -> bool:
        return self._save_and_move_on(partial(self.worklist.label, value))

    def action_go_on(self) -> None:
        if self._left:
            self._enter(self._left)

    def begins_value(self, digit: str) -> bool:
        if begins := self.worklist.view.question.type.is_open and not self._finished:
            self.action_type_value(digit)
        return begins

    def action_type_value(self, typed: str = "") -> None:
        if case := self.worklist.case:
            type_, known = self.worklist.view.question.type, (case.answers.mine, case.answers.prediction)
            given = next((each.answer.value for each in known if each and type_.is_finding(each.answer.value)), "")
            self.start_typing(f"Type {type_.described}", typed or given, self.action_label, replaces=not typed)

    def action_other_values(self) -> None:
        from chartsift.tui.screens.review.dialogs import value_choices

        if choices := value_choices(self.worklist):
            self.app.push_screen(Choose("Values in the chart", choices, self.action_label))
        else:
            self.app.tell("No value was found in this chart", "warning")

    def action_toggle_form(self) -> None:
        self.worklist.toggle_form()
        self._draw()

    def action_accept(self) -> None:
        prediction = self.worklist.case and self.worklist.case.answers.prediction
        if prediction and self.worklist.view.question.type.is_value(prediction.answer.value):
            self.action_label(prediction.answer.value)
        else:
            self.app.tell("There is no prediction to accept", "warning")

    def action_skip(self) -> None:
        self._save_and_move_on(self.worklist.skip)

    def action_flag(self) -> None:
        self._save(self.worklist.toggle_flag)

    def action_mark(self) -> None:
        if sentence := self.reader.sentence:
            self._save(partial(self.worklist.toggle_mark, sentence))
        else:
            self.app.tell("Point at a sentence first, with . and ,", "warning")

    def action_undo(self) -> None:
        if self.worklist.can_undo:
            self._stop_loading()
            self._save(self.worklist.undo)
        else:
            self.app.tell("Nothing to undo", "warning")

    def action_comment(self) -> None:
        from chartsift.tui.screens.review.dialogs import Comment

        if self.worklist.case:
            self.app.push_screen(Comment(self.worklist.case.remarks.comment, self.worklist.comment))

    def action_history(self) -> None:
        from chartsift.tui.screens.review.dialogs import history

        self.app.push_screen(history(self.worklist.history()))

    def action_exchange(self) -> None:
        from chartsift.tui.screens.review.exchange import ExchangeScreen

        predictions = (
            (self.worklist.case.answers.prediction, self.worklist.case.answers.rival) if self.worklist.case else ()
        )
        if exchanges := [each.answer.trace.exchange for each in predictions if each and each.answer.trace.exchange]:
            self.app.push_screen(ExchangeScreen(exchanges[0]))
        else:
            self.app.tell("There is no model call to show for this case", "warning")

    def action_add_term(self) -> None:
        from chartsift.tui.screens.questions.add_term import AddTerm

        case, sentence = self.worklist.case, self.reader.sentence
        if case and case.sealed:
            self.app.tell("A criterion is not edited from a case that is read blind", "warning")
            return
        try:
            self.app.push_screen(
                AddTerm(self.worklist.view.question.id, case.quote(sentence) if case and sentence else "")
            )
        except ChartsiftError as error:
            self.app.tell(error, "warning")

    def action_move(self, by: int) -> None:
        if self._finished and by > 0:
            return
        # From the finished screen, one step back is the last case.
        self.worklist.go(self.worklist.index + by + (self._finished and by == -1))
        self._resume()
        self._draw()

    def action_jump(self, index: int) -> None:
        self._resume()
        self.action_move(index % (len(self.worklist.queue) or 1) - self.worklist.index)

    def action_turn_question(self, by: int) -> None:
        questions = form_questions(self.worklist.plan)
        question = questions[(questions.index(self.worklist.view.question) + by) % len(questions)]
        if self.worklist.plan.request.form:
            self._save(partial(self.worklist.turn_to, question))
        else:
            self._enter(self.worklist.plan_for_question(question.id), self.worklist.case and self.worklist.case.case)

    def action_filter(self) -> None:
        from chartsift.tui.screens.review.dialogs import filter_choices

        plan_for = partial(self.worklist.plan_with, "case_filter")
        self._choose("Show", filter_choices(self.worklist), self.worklist.plan.request.case_filter, plan_for)

    def action_question(self) -> None:
        choices = [Choice(question.id, question.id, question.wording) for question in self.worklist.plan.questions]
        self._choose("Question", choices, self.worklist.view.question.id, self.worklist.plan_for_question)

    def action_run(self) -> None:
        choices = [Choice(run.name, run.name, run.settings.method) for run in list_runs(self.app.project)]
        source = self.worklist.view.source
        self._choose("Run", choices, source and source.name, partial(self.worklist.plan_with, "source"))

    @on(RowList.Clicked, "#cases")
    def _case_clicked(self, event: RowList.Clicked) -> None:
        self.action_jump(event.index)

    @on(RowList.Clicked, "#form")
    def _question_clicked(self, event: RowList.Clicked) -> None:
        self.action_turn_question(event.index - form_questions(self.worklist.plan).index(self.worklist.view.question))

    def _choose(self, title: str, choices: list[Choice], current: object, plan_for: Callable[[Any], Plan]) -> None:
        self.app.push_screen(Choose(title, choices, lambda value: self._enter(plan_for(value)), current))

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
