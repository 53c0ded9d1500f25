"""Performance status as mCODE Observations, in FHIR R4 NDJSON."""

import re
import uuid
from pathlib import Path
from typing import NamedTuple

import msgspec

from chartsift.engine.performance.extractor import performance_status
from chartsift.engine.performance.grades import KARNOFSKY, ecog_from_karnofsky
from chartsift.engine.performance.question import GRADES
from chartsift.engine.records import Answer, Evidence, Note
from chartsift.store.answers.log import StoredAnswer
from chartsift.store.corpus.intake import resource_of
from chartsift.store.results.exported import has_fhir_id
from chartsift.store.writers.selection import Selection

_PROFILES = "http://hl7.org/fhir/us/mcode/StructureDefinition/"
_SURVEY = {"system": "http://terminology.hl7.org/CodeSystem/observation-category", "code": "survey"}
_FHIR_ID = re.compile(r"[A-Za-z0-9.-]{1,64}")

Json = dict[str, object]


class _Scale(NamedTuple):
    profile: str
    loinc: str
    name: str


_ECOG = _Scale("mcode-ecog-performance-status", "89247-1", "ECOG Performance Status score")
_KARNOFSKY = _Scale("mcode-karnofsky-performance-status", "89243-0", "Karnofsky Performance Status score")


def write_mcode(selection: Selection, out: Path) -> None:
    with out.open("wb") as file:
        for stored in selection.by_question():
            if stored.answer.value in GRADES:
                file.write(msgspec.json.encode(_observation(selection, stored)) + b"\n")
            else:
                selection.left_out[f"as an Observation holds a score, and these are {stored.answer.value}"] += 1


def _observation(selection: Selection, stored: StoredAnswer) -> Json:
    answer = stored.answer
    note = selection.note(answer.patient_id, answer.note_id or "")
    score = _score_behind(answer, note)
    points = _karnofsky_points(score) if score else None
    scale, value = (_ECOG, int(answer.value)) if points is None else (_KARNOFSKY, points)
    date = score.date if score else note.date
    # R4 lets an Observation be derived from a DocumentReference, but not from a DiagnosticReport.
    is_document = resource_of(selection.project, note.patient_id, note.note_id) == "DocumentReference"
    return {
        "resourceType": "Observation",
        # The same in every export, so that a reviewed score replaces the preliminary one.
        "id": str(uuid.uuid5(uuid.NAMESPACE_OID, f"{answer.question}\0{note.patient_id}\0{note.note_id}")),
        "meta": {"profile": [_PROFILES + scale.profile]},
        "status": "preliminary" if selection.source.is_run or stored.stale else "final",
        "category": [{"coding": [_SURVEY]}],
        "code": {"coding": [{"system": "http://loinc.org", "code": scale.loinc, "display": scale.name}]},
        "subject": _reference("Patient", note.patient_id, has_fhir_id(selection.project, note.patient_id)),
        **({"effectiveDateTime": date.isoformat()} if date else {}),
        "valueInteger": value,
        "derivedFrom": [_reference("DocumentReference", note.note_id, is_document)],
    }


def _score_behind(answer: Answer, note: Note) -> Evidence | None:
    """A reviewer or a model gives a grade alone. The scale is that of the score in the note which has that grade."""
    evidence = answer.evidence if any(span.written for span in answer.evidence) else performance_status(note).evidence
    scores = (span for span in evidence if span.cited and span.value == answer.value)
    return min(scores, key=lambda span: span.concept == KARNOFSKY, default=None)


def _karnofsky_points(score: Evidence) -> int | None:
    """A range takes its worse end, as the grade did. "Above 80" has a grade, but is no one score."""
    points = min(map(int, re.findall(r"\d+", score.written)), default=None)
    is_exact = score.concept == KARNOFSKY and points is not None and str(ecog_from_karnofsky(points)) == score.value
    return points if is_exact else None


def _reference(resource: str, id_: str, is_from_fhir: bool) -> Json:
    """A server reads `Patient/22532` as its own row of that number, who may be someone else."""
    if is_from_fhir and _FHIR_ID.fullmatch(own := id_.removeprefix(f"{resource}/")):
        return {"reference": f"{resource}/{own}"}
    return {"type": resource, "identifier": {"value": id_}}
