"""Review: the note with its evidence, and the prediction beside gold."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from textual import on

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.sources import list_runs
from chartsift.store.workflows.review.form import form_questions
from chartsift.store.workflows.review.request import Plan
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.review.keys import ACTIONS_WHEN_FINISHED, KEYS, LEGEND
from chartsift.tui.screens.review.queue_page import QueuePage
from chartsift.tui.widgets.row_list import RowList


class ReviewScreen(QueuePage, inherit_bindings=False):
    # As CSS_PATH, it would have Textual parse every stylesheet again before the first case.
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text("utf-8")
    HELP = "A label key saves, then goes to the next case."
    LEGEND = LEGEND
    BINDINGS = KEYS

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
        return not (action in ("run", "scope") and (view.blind or view.adjudicating))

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

    def action_scope(self) -> None:
        from chartsift.tui.screens.review.scopes import scope_choices

        plan_for = partial(self.worklist.plan_with, "scope")
        self.load(
            scope_choices, lambda choices: self._choose("Keep to", choices, self.worklist.plan.request.scope, plan_for)
        )

    @on(RowList.Clicked, "#cases")
    def _case_clicked(self, event: RowList.Clicked) -> None:
        self.action_jump(event.index)

    @on(RowList.Clicked, "#form")
    def _question_clicked(self, event: RowList.Clicked) -> None:
        self.action_turn_question(event.index - form_questions(self.worklist.plan).index(self.worklist.view.question))

    def _choose(self, title: str, choices: list[Choice], current: object, plan_for: Callable[[Any], Plan]) -> None:
        def chosen(value: object) -> None:
            try:
                self._enter(plan_for(value))
            except ChartsiftError as error:
                self.app.tell(error, "warning")

        self.app.push_screen(Choose(title, choices, chosen, current))
