"""The answers that are being exported, as writers read them."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import groupby

from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import Answer, Evidence, Note
from chartsift.store.answers.log import StoredAnswer, iter_answers
from chartsift.store.answers.sources import Source
from chartsift.store.corpus.notes import get_note
from chartsift.store.project import Project
from chartsift.store.results.exported import Subject, subjects_in_scope
from chartsift.store.review.scope import Scope


class Selection:
    def __init__(
        self,
        project: Project,
        source: Source,
        questions: Sequence[Question],
        scope: Scope,
        *,
        with_text: bool,
        on_answer: Callable[[StoredAnswer], object],
    ) -> None:
        self.project, self.source, self.questions, self.with_text = project, source, questions, with_text
        self.left_out: Counter[str] = Counter()
        """How many answers the format could not hold, by why."""
        self.remarks: list[str] = []
        self.note = lru_cache(maxsize=16)(partial(get_note, project))
        self._scope, self._on_answer = scope, on_answer
        self._subjects = cache(self._find_subjects)

    def covers(self, subject: Subject) -> bool:
        return not self._scope or subject in self._subjects(Unit.of(subject[1]))

    def by_question(self) -> Iterator[StoredAnswer]:
        return (stored for question in self.questions for stored in self._answers(question))

    def by_subject(self) -> Iterator[tuple[Subject, dict[str, StoredAnswer]]]:
        """Each patient's criteria, then that patient's notes."""
        merged = heapq.merge(*map(self._answers, self.questions), key=_subject)
        for subject, answers in groupby(merged, _subject):
            yield subject, {stored.answer.question: stored for stored in answers}

    def note_under(self, answer: Answer, evidence: Evidence) -> Note:
        """With the text that it had when the evidence was found."""
        return self.note(answer.patient_id, evidence.note_id, evidence.revision)

    def _answers(self, question: Question) -> Iterator[StoredAnswer]:
        for stored in iter_answers(self.project, self.source, question):
            if self.covers(_subject(stored)):
                self._on_answer(stored)
                yield stored

    def _find_subjects(self, unit: Unit) -> set[Subject]:
        question = next(question for question in self.questions if question.unit is unit)
        return subjects_in_scope(self.project, self._scope, question)


def _subject(stored: StoredAnswer) -> Subject:
    return stored.answer.patient_id, stored.answer.note_id or ""
