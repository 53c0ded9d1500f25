"""A review queue: cases that keep their places, so that labelling one never moves the others."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from chartsift.engine.questions.question import Unit
from chartsift.engine.records import Case
from chartsift.store.answers.gold import reviewers_of, same_case, subjects_of
from chartsift.store.answers.log import StoredAnswer, get_answer
from chartsift.store.answers.sources import Source
from chartsift.store.corpus.notes import corpus_size
from chartsift.store.project import Project
from chartsift.store.review.blinding import Exposure
from chartsift.store.review.cases import Viewpoint

PAGE = 200


class CaseValues(NamedTuple):
    predicted: str | None = None
    gold: str | None = None
    mine: str | None = None
    stale: bool = False
    sealed: bool = False
    flagged: bool = False
    skipped: bool = False
    labels: tuple[str, ...] = ()
    """The reviewers' values, for an adjudicator."""


class CaseAnswers(NamedTuple):
    prediction: StoredAnswer | None
    gold: StoredAnswer | None
    mine: StoredAnswer | None
    rival: StoredAnswer | None


class Queue:
    """Whatever it hands out of other people's answers is noted in `exposure`."""

    def __init__(self, project: Project, view: Viewpoint, found: Sequence[str] | None) -> None:
        """`found` is from `find_cases`. Without it the queue holds every case, and reads them a page at a time."""
        self.project, self.view, self._found = project, view, found
        self.exposure = Exposure(project, view.reviewer, view.question)
        self._length = corpus_size(project)[view.question.unit is Unit.NOTE] if found is None else len(found)
        self._page = lru_cache(maxsize=8)(self._read_page)
        self._values_sql = _values_sql(view)
        self._key = "patient_id, note_id" if view.question.unit is Unit.NOTE else "patient_id"

    def __len__(self) -> int:
        return self._length

    def seen_from(self, view: Viewpoint) -> "Queue":
        """The same cases, with a later viewpoint's answers. A queue of every case takes in new notes."""
        if view == self.view and (
            self._found is not None or corpus_size(self.project)[view.question.unit is Unit.NOTE] == len(self)
        ):
            return self
        self.exposure.save()
        return Queue(self.project, view, self._found)

    def case(self, index: int) -> Case | None:
        if not 0 <= index < self._length:
            return None
        if self._found is not None:
            return Case(*json.loads(self._found[index]))
        page = self._page(index // PAGE)
        return page[index % PAGE] if index % PAGE < len(page) else None

    def index_of(self, case: Case) -> int | None:
        if Unit.of(case.note_id) is not self.view.question.unit:
            return None
        if self._found is None:
            sql = f"select count(*) from {subjects_of(self.view.question)} where (patient_id, note_id) < (?, ?)"
            return min(self.project.count(sql, (case.patient_id, case.note_id or "")), self._length - 1)
        key = self.project.execute("select json_array(?, ?)", case).fetchone()[0]
        return self._found.index(key) if key in self._found else None

    def values(self, case: Case) -> CaseValues:
        parameters = {"question": self.view.question.id, "patient": case.patient_id, "note": case.note_id or ""}
        row = self.project.execute(self._values_sql, parameters).fetchone()
        if not row:
            return CaseValues()
        predicted, gold, mine, stale, sealed, flagged, skipped, labels, prediction_shown, label_shown = row
        self.exposure.add(case, prediction=bool(prediction_shown), label=bool(label_shown or labels))
        flags = bool(stale), bool(sealed), bool(flagged), bool(skipped)
        return CaseValues(predicted, gold, mine, *flags, tuple(labels.split("\n")) if labels else ())

    def answers(self, case: Case, *, sealed: bool) -> CaseAnswers:
        def answer_of(source: Source | None) -> StoredAnswer | None:
            if source and (not sealed or source.id == self.view.author.id):
                return get_answer(self.project, source, self.view.question, *case)
            return None

        return CaseAnswers(*map(answer_of, self.view.sides.values()))

    def _read_page(self, number: int) -> list[Case]:
        sql = f"select patient_id, nullif(note_id, '') from {subjects_of(self.view.question)} order by {self._key}"
        return [Case(*row) for row in self.project.execute(f"{sql} limit {PAGE} offset {number * PAGE}")]


def _values_sql(view: Viewpoint) -> str:
    others = "said", "truth", "rival"
    a_prediction = " or ".join(f"{side}.value is not null and {side}.rank is null" for side in others)
    anothers_label = " or ".join(f"{side}.rank and {side}.source != {view.reviewer.id}" for side in others)
    by_name = f"select value from {reviewers_of('subject')} order by (select name from sources where id = source)"
    labels = (
        f"(select group_concat(value, char(10)) from ({by_name}) where not {view.sealed})"
        if view.adjudicating
        else "null"
    )
    return f"""
        select said.value, truth.value, mine.value, {view.stale("truth")} or {view.stale("mine")}, {view.sealed},
               remarks.flagged, remarks.skipped, {labels}, {a_prediction}, {anothers_label}
        from {subjects_of(view.question)} subject {" ".join(map(view.join, view.sides))}
        left join remarks on remarks.question = :question and {same_case("remarks", "subject")}
                         and remarks.source = {view.reviewer.id}
        where subject.patient_id = :patient and subject.note_id = :note
    """
