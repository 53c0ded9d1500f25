"""One value for each patient and question: gold where there is gold, else the latest prediction."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import FAILED, NOT_REPORTED, UNKNOWN, Basis, Evidence
from chartsift.store.answers.gold import answers_of, is_stale, same_case, subjects_of
from chartsift.store.answers.sources import GOLD, Source, get_source, list_runs
from chartsift.store.project import Project

LABEL, STALE, UNANSWERED = "label", "stale", "not answered"
GAPS = (FAILED, STALE, UNKNOWN, UNANSWERED, NOT_REPORTED)
"""Why a patient has no value. Of several notes' reasons, the first of these is given."""

_SOURCES = {Basis.REVIEWER: LABEL, Basis.ASK: Basis.RULES.value}
_decode_evidence = msgspec.json.Decoder(tuple[Evidence, ...]).decode


class DatasetCell(NamedTuple):
    value: str = ""
    gap: str = UNANSWERED
    source: str = ""
    date: str = ""


class _Said(NamedTuple):
    value: str
    basis: str
    stale: bool
    note_date: str | None
    evidence: str


def entries(
    project: Project, question: Question, run: Source | None = None, *, dated: bool = False
) -> dict[str, DatasetCell]:
    """By patient. A run that kept to a cohort or a sample leaves the other patients their earlier answers."""
    predictions: dict[tuple[str, str], _Said] = {}
    for source in [run] if run else reversed(list_runs(project)):
        predictions.update(_said(project, question, source, dated))
    gold = dict(_said(project, question, get_source(project, GOLD), dated))
    by_patient: defaultdict[str, list[tuple[tuple[str, int, str], DatasetCell]]] = defaultdict(list)
    for case, said in (predictions | gold).items():
        patient_id, note_id = case
        gap = (
            said.value
            if said.value in GAPS and not said.stale
            else STALE * (said.stale or not question.type.is_value(said.value))
        )
        date = said.note_date or (_date(project, patient_id, question, said, predictions.get(case)) if dated else "")
        entry = DatasetCell(
            "" if gap else said.value, gap, _SOURCES.get(Basis(said.basis), said.basis), "" if gap else date
        )
        by_patient[patient_id].append(((said.note_date or "", len(note_id), note_id), entry))
    return {patient_id: _latest([entry for _, entry in sorted(own)]) for patient_id, own in by_patient.items()}


def _latest(of_notes: Sequence[DatasetCell]) -> DatasetCell:
    with_value = (entry for entry in reversed(of_notes) if entry.value)
    return next(with_value, None) or min(
        of_notes, key=lambda entry: (GAPS.index(entry.gap), entry.source == Basis.SILENCE)
    )


def _said(project: Project, question: Question, source: Source, dated: bool) -> Iterator[tuple[tuple[str, str], _Said]]:
    of_notes = question.unit is Unit.NOTE
    sql = f"""
        select said.patient_id, said.note_id, said.value, said.basis, {is_stale("said", question, source)},
               {f"(select date from notes where {same_case('notes', 'said')})" if of_notes else "null"},
               {"(select evidence from answers where id = said.answer)" if dated and not of_notes else "'[]'"}
        from {answers_of(source)} said cross join {subjects_of(question)} subject on {same_case("subject", "said")}
    """
    return ((row[:2], _Said(*row[2:])) for row in project.execute(sql, {"question": question.id}))


def _date(project: Project, patient_id: str, question: Question, said: _Said, predicted: _Said | None) -> str:
    """That of the evidence. A label takes it from where the run found the same value, else from what was marked."""
    cited = [each for each in _decode_evidence(said.evidence) if each.cited and said.basis != Basis.SILENCE]
    if said.basis == Basis.REVIEWER and predicted and not predicted.stale and predicted.basis != Basis.SILENCE:
        agrees, found = question.type.agree(said.value, predicted.value), _decode_evidence(predicted.evidence)
        cited = [each for each in found if (each.cited if agrees else each.value == said.value)] or cited
    sql = "select date from notes where patient_id = ? and note_id = ?"
    marked = (each.note_id for each in cited if not each.concept)
    dates = [str(each.date) for each in cited if each.date]
    dates += [date for note_id in marked for (date,) in project.execute(sql, (patient_id, note_id)) if date]
    return max(dates, default="")
