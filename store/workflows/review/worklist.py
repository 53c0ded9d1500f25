"""A reviewer's worklist: a queue, a place in it, and changes that can be undone."""

from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import structs

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.plurals import counted
from chartsift.engine.questions.question import Question
from chartsift.engine.records import Answer, Basis, Case, Evidence
from chartsift.store.answers.log import add_label, retract_label
from chartsift.store.answers.questions import get_question
from chartsift.store.answers.sources import SourceKind, claim_source, list_sources
from chartsift.store.project import Project
from chartsift.store.review.blinding import last_answer_id, mind_revision, reviewers_labels
from chartsift.store.review.bookmarks import get_bookmarks, put_bookmark
from chartsift.store.review.cases import CaseFilter, Show, Viewpoint, find_cases
from chartsift.store.review.history import PastLabel, label_history
from chartsift.store.review.packets import cover_of
from chartsift.store.review.queue import Queue
from chartsift.store.review.remarks import Remarks, put_remarks
from chartsift.store.review.samples import get_sample
from chartsift.store.workflows.review.form import form_questions
from chartsift.store.workflows.review.open_case import OpenCase, open_case
from chartsift.store.workflows.review.request import Plan, ReviewRequest, plan_review


class _Change(NamedTuple):
    plan: Plan
    queue: Queue
    case: Case
    label: int | None
    remarks_before: Remarks


class Worklist:
    """Its queue is empty until `enter` is given the cases, which a screen may have to find in the background."""

    def __init__(self, project: Project, reviewer: str, request: ReviewRequest, *, blind: bool = False) -> None:
        self.project, self._blind = project, blind
        self.reviewer = claim_source(project, reviewer, SourceKind.REVIEWER)
        self._last_answer_before = last_answer_id(project)
        self._changes: list[_Change] = []
        self._bookmarked: tuple[str, Case] | None = None
        self.case: OpenCase | None = None
        self.index = 0
        self.plan = self._plan(request)
        self.queue = Queue(project, self.view, [])

    @property
    def view(self) -> Viewpoint:
        return self.plan.view

    @property
    def can_undo(self) -> bool:
        return bool(self._changes)

    @property
    def is_at_end(self) -> bool:
        has_more = self.plan.request.form and self.view.question != form_questions(self.plan)[-1]
        return self.index + 1 >= len(self.queue) and not has_more

    @property
    def greeting(self) -> str:
        """For someone with no label yet, who may have given another name last time."""
        names = [source.name for source in list_sources(self.project) if source.kind is SourceKind.REVIEWER]
        if not names or self.reviewer.name in names:
            return ""
        return f"{self.reviewer.name} is a new reviewer. Labels so far are by {', '.join(names)}"

    def plan_with(self, field: str, value: Any) -> Plan:
        request = replace(self.plan.request, **{field: value})
        if field == "scope" and value.sample and not get_sample(self.project, value.sample).asks(self.view.question):
            request = replace(request, question=None, case_filter=CaseFilter())
        return self._plan(request)

    def plan_for_question(self, id_: str) -> Plan:
        """One question's values mean nothing to another, so only some of a filter carries over."""
        old = self.plan.request.case_filter
        same_unit = get_question(self.project, id_).unit is self.view.question.unit
        kept = old if old.found_by and same_unit else CaseFilter(old.show, rival=old.rival)
        return self._plan(replace(self.plan.request, question=id_, case_filter=kept))

    def why_empty(self) -> str:
        if self.view.adjudicating:
            return "Nothing here to settle. Press q for another question."
        if self.plan.request.case_filter.only:
            return "These cases are held back until their double review is done, or are no longer in the project."
        return "No case passes this filter. Press f."

    def what_is_left(self) -> tuple[str, Plan | None]:
        """For the end of a queue, which is not always the end of a sample. The plan is for the next cases to do."""
        if not self.plan.sample:
            return "Press q for another question, or f to filter", None
        left = CaseFilter(Show.DISPUTED if self.view.adjudicating else Show.UNLABELLED)
        here = self.view.question
        for question in sorted(self.plan.questions, key=lambda question: question.id != here.id):
            view = structs.replace(self.view, question=question)
            if count := len(find_cases(self.project, view, left, self.plan.request.scope)):
                # Only the whole queue keeps the reviewer's place.
                cases = CaseFilter() if count == self.plan.sample.size and not view.adjudicating else left
                plan = self._plan(replace(self.plan.request, question=question.id, case_filter=cases))
                return f"{question.id} still has {counted(count, 'case')} to do. Press Enter to go on", plan
        if self.view.adjudicating:
            return "Nothing is left to settle", None
        return "You have finished this sample" + ". Quit, and send this file back" * bool(cover_of(self.project)), None

    def enter(self, plan: Plan, found: list[str] | None, at: Case | None = None) -> None:
        """Start on the case given, else where the reviewer stopped in this sample, else on the first."""
        self.queue.exposure.save()
        self.plan, self.queue = plan, Queue(self.project, plan.view, found)
        if plan.sample and plan.request.case_filter == CaseFilter() and not at:
            at = get_bookmarks(self.project, plan.sample, self.reviewer).get(plan.view.question.id)
        self.go((at and self.queue.index_of(at)) or 0)

    def go(self, index: int) -> None:
        self.index = max(0, min(index, len(self.queue) - 1))
        self.case = open_case(self.queue, self.index, self.case)

    def refresh(self) -> None:
        """Take in what has changed in the project: a new run, a new version of the question, other people's labels."""
        self._return_to(self.plan, self.queue, self.case.case if self.case else None)

    def remember(self) -> None:
        """Store what has been shown, and the place in a sample."""
        self.queue.exposure.save()
        place = self.case and (self.view.question.id, self.case.case)
        if place and place != self._bookmarked and self.plan.sample and self.plan.request.case_filter == CaseFilter():
            put_bookmark(self.project, self.plan.sample, self.reviewer, self.view.question, place[1])
            self._bookmarked = place

    def label(self, value: str) -> None:
        """The value may be as it was typed."""
        self._change(self.view.question.type.parse(value), skipped=False)
        self._move_on()

    def skip(self) -> None:
        self._change(None, skipped=True)
        self._move_on()

    def toggle_form(self) -> None:
        self.plan = self.plan_with("form", not self.plan.request.form)

    def turn_to(self, question: Question) -> None:
        """In a form the cases stay as they are, whichever question they were found for."""
        self.plan = self.plan_with("question", question.id)
        self.queue = self.queue.seen_from(self.view)
        self.go(self.index)

    def toggle_flag(self) -> None:
        self._change(None, flagged=not (self.case and self.case.remarks.flagged))
        self.go(self.index)

    def comment(self, text: str) -> None:
        self._annotate(comment=text.strip())

    def toggle_mark(self, sentence: Evidence) -> None:
        mark = Evidence(sentence.note_id, sentence.start, sentence.end, cited=True, revision=sentence.revision)
        marks = self.case.remarks.marks if self.case else ()
        self._annotate(marks=tuple(other for other in marks if other != mark) if mark in marks else (*marks, mark))

    def undo(self) -> None:
        """Take back the last change, and return to its case, in the queue where it was made."""
        change = self._changes[-1]
        with self.project.transaction():
            self.queue.exposure.save()
            if change.label:
                retract_label(self.project, change.label)
            put_remarks(self.project, self.reviewer, change.plan.view.question, change.case, change.remarks_before)
        self._changes.pop()
        self._return_to(change.plan, change.queue, change.case)

    def history(self) -> list[PastLabel]:
        if not self.case:
            return []
        labels = label_history(
            self.project, self.view.question, self.case.case, self.reviewer if self.case.sealed else None
        )
        self.queue.exposure.add(self.case.case, label=any(label.source != self.reviewer.name for label in labels))
        return labels

    def _move_on(self) -> None:
        questions = form_questions(self.plan) if self.plan.request.form else [self.view.question]
        following = questions[questions.index(self.view.question) + 1 :]
        if following:
            self.turn_to(following[0])
        elif len(questions) > 1 and not self.is_at_end:
            self.index += 1
            self.turn_to(questions[0])
        else:
            self.go(self.index + 1)

    def _return_to(self, plan: Plan, queue: Queue, case: Case | None) -> None:
        self.plan = self._plan(plan.request)
        self.queue = queue.seen_from(self.view)
        moved = case and self.queue.case(self.index) != case
        self.go((self.queue.index_of(case) or 0) if case and moved else self.index)

    def _plan(self, request: ReviewRequest) -> Plan:
        return plan_review(self.project, self.reviewer, request, blind=self._blind)

    def _annotate(self, **remarks: Any) -> None:
        """A label already given is given again, to carry the change. A stale one waits for its second look."""
        mine = self.case and self.case.answers.mine
        self._change(mine.answer.value if mine and not mine.stale else None, **remarks)
        self.go(self.index)

    def _mind_independence(self, case: Case) -> None:
        if self.view.adjudicating and self.reviewer.id in reviewers_labels(self.project, self.view.question, case):
            raise ChartsiftError("You reviewed this case, so someone else must settle it")
        mind_revision(self.project, self.reviewer, self.view.question, case, self._last_answer_before)

    def _change(self, value: str | None, **changes: Any) -> None:
        if not self.case:
            return
        case, question, before = self.case.case, self.view.question, self.case.remarks
        remarks, label_id = structs.replace(before, **changes), None
        with self.project.transaction():
            if remarks != before:
                put_remarks(self.project, self.reviewer, question, case, remarks)
            if value:
                self._mind_independence(case)
                self.queue.exposure.save()
                label_id = add_label(
                    self.project,
                    self.view.author,
                    question,
                    Answer(question.id, *case, value, Basis.REVIEWER, evidence=remarks.marks),
                    reviewer=self.reviewer.name,
                    saw_prediction=self.queue.exposure.saw_prediction(case),
                    comment=remarks.comment,
                    read=self.case.fingerprint,
                )
        self._changes.append(_Change(self.plan, self.queue, case, label_id, before))
