"""A review queue: the cases of one question that pass a filter, in an order that never varies."""

import json
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from chartsift.store.answers import StoredAnswer, get_answer
from chartsift.store.project import Project
from chartsift.store.questions import Question
from chartsift.store.relations import answers_of, is_stale, same_case, subjects_of
from chartsift.store.sources import Source

PAGE = 200


class Show(StrEnum):
    ALL = "all cases"
    DISAGREEMENTS = "disagreements"
    UNLABELLED = "unlabelled"
    STALE = "stale labels"
    SCORED = "scored cases"


class Case(NamedTuple):
    patient_id: str
    note_id: str | None


class CaseFilter(Struct, frozen=True):
    show: Show = Show.ALL
    predicted: str | None = None
    gold: str | None = None
    only: tuple[Case, ...] | None = None
    """The cases behind some figure, worked out elsewhere."""
    title: str = ""

    def __str__(self) -> str:
        parts = [f"{side} {value}" for side, value in (("predicted", self.predicted), ("gold", self.gold)) if value]
        return self.title or ", ".join(parts) or self.show.value


class CaseValues(NamedTuple):
    predicted: str | None
    gold: str | None
    mine: str | None
    stale: bool


class CaseAnswers(NamedTuple):
    prediction: StoredAnswer | None
    gold: StoredAnswer | None
    mine: StoredAnswer | None


class Queue:
    """Cases load a page at a time and then keep their place, so labelling one never moves the others."""

    def __init__(
        self,
        project: Project,
        question: Question,
        *,
        source: Source | None,
        against: Source,
        reviewer: Source,
        case_filter: CaseFilter,
        blind: bool = False,
    ) -> None:
        self.project, self.question, self.reviewer, self.case_filter = project, question, reviewer, case_filter
        # A blind queue cannot leak, in its values, its order or its size: its queries name no one else's answers.
        self.source, self.against = (None, reviewer) if blind else (source, against)
        self._parameters = {"question": question.id, "predicted": case_filter.predicted, "gold": case_filter.gold}
        self._parameters["only"] = json.dumps(case_filter.only)
        self._cases: list[Case] = []
        self._length = project.count(f"select count(*) from {self._passing()[0]}", self._parameters)

    def __len__(self) -> int:
        return self._length

    def case(self, index: int) -> Case | None:
        if len(self._cases) <= index < self._length:
            self._load(index + PAGE - len(self._cases))
        return self._cases[index] if 0 <= index < len(self._cases) else None

    def values(self, case: Case) -> CaseValues:
        sql = f"""
            select said.value, truth.value, mine.value, {is_stale("truth", self.question, self.against)}
            from {subjects_of(self.question)} subject
            {self._join("said", self.source)} {self._join("truth", self.against)} {self._join("mine", self.reviewer)}
            where subject.patient_id = :patient and subject.note_id = :note
        """
        row = self.project.execute(sql, self._at(case)).fetchone() or (None, None, None, False)
        return CaseValues(row[0], row[1], row[2], bool(row[3]))

    def answers(self, case: Case) -> CaseAnswers:
        sources = self.source, self.against, self.reviewer
        return CaseAnswers(*(get_answer(self.project, source, self.question, *case) for source in sources))

    def _load(self, count: int) -> None:
        passing, first = self._passing()
        key = f"{first}.patient_id, {first}.note_id" if self.question.per_note else f"{first}.patient_id"
        after = "(:patient, :note)" if self.question.per_note else ":patient"
        sql = f"select subject.patient_id, subject.note_id from {passing} and ({key}) > {after} order by {key}"
        rows = self.project.execute(f"{sql} limit {count}", self._at(self._cases[-1] if self._cases else Case("", "")))
        loaded = [Case(patient_id, note_id or None) for patient_id, note_id in rows]
        self._cases += loaded
        # Someone else's labels, or a run under way, can change what passes after it was counted.
        self._length = len(self._cases) if len(loaded) < count else max(self._length, len(self._cases))

    def _passing(self) -> tuple[str, str]:
        """The tables and conditions of the filter, and the table that leads: the smallest that it needs."""
        stale_label = is_stale("truth", self.question, self.against)
        classes = ", ".join(f"'{value}'" for value in self.question.classes)
        scored = f"truth.value in ({classes}) and said.value is not null"
        scored += f" and not {stale_label} and not {is_stale('said', self.question, self.source)}"
        show = self.case_filter.show
        conditions = [
            {
                Show.ALL: "true",
                Show.DISAGREEMENTS: f"{scored} and said.value != truth.value",
                Show.UNLABELLED: "truth.value is null and mine.value is null",
                Show.STALE: stale_label,
                Show.SCORED: scored,
            }[show]
        ]
        if self.case_filter.predicted:
            conditions.append("said.value = :predicted")
        if self.case_filter.gold:
            conditions.append("truth.value = :gold")
        if self.case_filter.only is not None:
            listed = (
                "select json_extract(value, '$[0]'), coalesce(json_extract(value, '$[1]'), '') from json_each(:only)"
            )
            conditions.append(f"(subject.patient_id, subject.note_id) in ({listed})")
        where = " and ".join(conditions)
        subjects = f"{subjects_of(self.question)} subject"
        sources = {"said": self.source, "truth": self.against, "mine": self.reviewer}
        first, tables = "subject", subjects
        if self.case_filter.gold or show not in (Show.ALL, Show.UNLABELLED):
            first = "truth"
            tables = f"{answers_of(sources.pop(first))} truth cross join {subjects} on {same_case('subject', 'truth')}"
        joins = " ".join(self._join(name, source) for name, source in sources.items() if f"{name}." in where)
        return f"{tables} {joins} where {where}", first

    def _at(self, case: Case) -> dict[str, object]:
        return {**self._parameters, "patient": case.patient_id, "note": case.note_id or ""}

    @staticmethod
    def _join(name: str, source: Source | None) -> str:
        return f"left join {answers_of(source)} {name} on {same_case(name, 'subject')}"
