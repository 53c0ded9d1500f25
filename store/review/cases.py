"""Which cases of a question pass a filter, as far as one reviewer may know."""

import json
from enum import StrEnum

from msgspec import Struct

from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import Case
from chartsift.store.answers.gold import (
    agrees,
    answers_of,
    differ,
    is_disputed,
    is_sealed,
    is_stale,
    is_value,
    same_case,
    subjects_of,
    visible_answers_of,
)
from chartsift.store.answers.sources import ADJUDICATED, Source, SourceKind, get_source
from chartsift.store.corpus.cohorts import get_cohort
from chartsift.store.project import Project
from chartsift.store.review.samples import get_sample
from chartsift.store.review.scope import Scope, in_scope


class Show(StrEnum):
    ALL = "all cases"
    DISAGREEMENTS = "disagreements"
    UNLABELLED = "unlabelled"
    STALE = "stale labels"
    SCORED = "scored cases"
    FLAGGED = "flagged"
    SKIPPED = "skipped"
    DISPUTED = "to adjudicate"
    SETTLED = "adjudicated"


class CaseFilter(Struct, frozen=True):
    show: Show = Show.ALL
    predicted: str | None = None
    gold: str | None = None
    only: tuple[Case, ...] | None = None
    """The cases behind some figure, worked out elsewhere. They keep this order."""
    title: str = ""
    rival: str | None = None
    """Only the cases that this other run answers differently."""
    found_by: str = ""
    """The search that gave `only`. No other list is safe to open blind: being on it may tell an answer."""

    def __str__(self) -> str:
        sides = ("predicted", self.predicted), ("gold", self.gold), ("differs from", self.rival)
        return self.title or ", ".join(f"{side} {value}" for side, value in sides if value) or self.show.value

    @property
    def tells_answers(self) -> bool:
        own = Show.ALL, Show.UNLABELLED, Show.STALE, Show.FLAGGED, Show.SKIPPED
        listed = self.only is not None and not self.found_by
        return bool(self.show not in own or self.predicted or self.gold or self.rival or listed)


class Viewpoint(Struct, frozen=True):
    """Whose answers a reviewer is shown. A blind viewpoint names no one else, so no query made from it can leak."""

    question: Question
    reviewer: Source
    against: Source
    source: Source | None = None
    rival: Source | None = None
    blind: bool = False
    adjudicating: bool = False

    @property
    def author(self) -> Source:
        """Whose labels the keys give."""
        return self.against if self.adjudicating else self.reviewer

    @property
    def sealed(self) -> str:
        """An SQL condition: `subject` must be read blind."""
        return "true" if self.blind else is_sealed("subject", None if self.adjudicating else self.reviewer)

    @property
    def sides(self) -> dict[str, Source | None]:
        return {"said": self.source, "truth": self.against, "mine": self.author, "rival": self.rival}

    def table(self, side: str) -> str:
        return f"{visible_answers_of(self.sides[side], self.author)} {side}"

    def join(self, side: str) -> str:
        return f"left join {self.table(side)} on {same_case(side, 'subject')}"

    def stale(self, side: str) -> str:
        return is_stale(side, self.question, self.sides[side])


def find_cases(project: Project, view: Viewpoint, case_filter: CaseFilter, scope: Scope) -> list[str]:
    """In an order that never varies. Each case is one JSON string, which keeps a million of them small."""
    conditions = [_shown(project, view, case_filter.show), in_scope(project, scope, view.question)]
    if case_filter.tells_answers or (scope.cohort and view.question.id in get_cohort(project, scope.cohort).questions):
        conditions.append(f"not {view.sealed}")
    if case_filter.predicted:
        conditions.append("said.value = :predicted")
    if case_filter.gold:
        conditions.append("truth.value = :gold")
    if case_filter.rival:
        conditions.append(f"{differ('said.value', 'rival.value')} and 'failed' not in (said.value, rival.value)")
        conditions.append(f"not {view.stale('said')} and not {view.stale('rival')}")
    where = " and ".join(f"({condition})" for condition in conditions)
    lead, order = _lead(project, view, case_filter, scope)
    tables = f"{subjects_of(view.question)} subject"
    if lead:
        tables = f"{lead} lead cross join {tables} on {same_case('subject', 'lead')}"
    joins = " ".join(view.join(side) for side in view.sides if f"{side}.value" in where)
    sql = f"""
        select json_array(subject.patient_id, nullif(subject.note_id, '')) from {tables} {joins}
        where {where} order by {order}
    """
    parameters = {"predicted": case_filter.predicted, "gold": case_filter.gold, "question": view.question.id}
    parameters["only"] = json.dumps(list(dict.fromkeys(case_filter.only or ())))
    return [key for (key,) in project.execute(sql, parameters)]


def _shown(project: Project, view: Viewpoint, show: Show) -> str:
    scored = f"{is_value('truth.value', view.question)} and said.value is not null"
    scored += f" and not {view.stale('truth')} and not {view.stale('said')}"
    remark = f"select 1 from remarks where question = :question and {same_case('remarks', 'subject')}"
    own = f"source = {view.reviewer.id}"
    if show is Show.DISPUTED:
        return is_disputed(view.question, get_source(project, ADJUDICATED))
    return {
        Show.ALL: "true",
        Show.DISAGREEMENTS: f"{scored} and not {agrees('truth.value', 'said.value')}",
        Show.UNLABELLED: "truth.value is null and mine.value is null",
        Show.STALE: " or ".join(f"{side}.value is not null and {view.stale(side)}" for side in ("truth", "mine")),
        Show.SCORED: scored,
        Show.FLAGGED: f"exists ({remark} and flagged and ({own} or not {view.sealed}))",
        Show.SKIPPED: f"exists ({remark} and skipped and {own})",
        Show.SETTLED: "truth.value is not null",
    }[show]


def _lead(project: Project, view: Viewpoint, case_filter: CaseFilter, scope: Scope) -> tuple[str | None, str]:
    """The smallest table that holds every case which can pass, and the order of the queue."""
    if case_filter.only is not None:
        columns = "json_extract(value, '$[0]') as patient_id, coalesce(json_extract(value, '$[1]'), '') as note_id"
        return f"(select key, {columns} from json_each(:only))", "lead.key"
    if scope.sample and (sample := get_sample(project, scope.sample)).unit is view.question.unit:
        return f"(select * from sample_members where sample = {sample.id})", "lead.position"
    by_id, cases = "lead.patient_id, lead.note_id", "select distinct patient_id, note_id from"
    if case_filter.show in (Show.FLAGGED, Show.SKIPPED):
        return f"({cases} remarks where question = :question)", by_id
    if case_filter.gold or case_filter.show not in (Show.ALL, Show.UNLABELLED):
        if view.against.kind is SourceKind.RUN:
            return answers_of(view.against), by_id
        return f"({cases} standing where rank is not null and question = :question)", by_id
    return None, "subject.patient_id, subject.note_id" if view.question.unit is Unit.NOTE else "subject.patient_id"
