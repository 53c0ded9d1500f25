"""Every label that was ever given, with those since replaced or undone."""

from typing import Any

import msgspec

from chartsift.engine.questions.question import Question
from chartsift.engine.records import Case, Evidence
from chartsift.store.answers.gold import is_stale, same_case, subjects_of
from chartsift.store.answers.sources import REFERENCE, Source, SourceKind, get_source
from chartsift.store.project import Project


class PastLabel(msgspec.Struct, frozen=True, array_like=True):
    id: int
    case: Case
    source: str
    kind: SourceKind
    marks: tuple[Evidence, ...]
    value: str
    reviewer: str | None
    """Who gave it. An adjudication's source is not a person."""
    comment: str
    version: int
    fingerprint: str
    made_at: str
    saw_prediction: bool | None
    stands: bool
    undone: bool
    stale: bool
    saw_labels: bool
    """Whether its source had been shown someone else's label on the case."""


def label_history(
    project: Project, question: Question, case: Case | None = None, only: Source | None = None, among: str = "true"
) -> list[PastLabel]:
    """Oldest first: of one case or of all that pass an SQL condition, by one source or by all."""
    its_own = f"its.source = label.source and its.question = :question and {same_case('its', 'label')}"
    sql = f"""
        select label.id, label.patient_id, nullif(label.note_id, ''), name, kind, evidence, value, reviewer, comment,
               version, fingerprint, made_at, saw_prediction,
               exists (select 1 from standing its where {its_own} and its.answer = label.id),
               exists (select 1 from answers where retracts = label.id),
               {is_stale("label", question, get_source(project, REFERENCE))},
               exists (select 1 from labels_seen its where {its_own} and its.after_answer < label.id)
        from answers label cross join sources on sources.id = label.source
        cross join {subjects_of(question)} subject on {same_case("subject", "label")}
        where label.question = :question and basis = 'reviewer' and value is not null
          and label.source = coalesce(:only, label.source) and {among}
          {"and label.patient_id = :patient and label.note_id = coalesce(:note, '')" if case else ""}
        order by label.id
    """
    patient, note = case or (None, None)
    rows = project.execute(sql, {"question": question.id, "only": only and only.id, "patient": patient, "note": note})
    return [_label_from(*row) for row in rows]


def _label_from(
    id_: int, patient_id: str, note_id: str | None, source: str, kind: str, marks: str, *rest: Any
) -> PastLabel:
    fields = id_, (patient_id, note_id), source, kind, msgspec.json.decode(marks), *rest
    return msgspec.convert(fields, PastLabel, strict=False)
