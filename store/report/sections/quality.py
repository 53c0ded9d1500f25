"""The quality measure, the flow to its denominator, and the patients with no score."""

from collections.abc import Callable
from functools import partial

from chartsift.engine.plurals import counted
from chartsift.engine.study.quality import Gap, Measure
from chartsift.store.report.tables import Cell, Table, Tone, number
from chartsift.store.workflows.study.documentation import PatientGroup
from chartsift.store.workflows.study.outcome import Outcome
from chartsift.store.workflows.study.quality import Quality


def of_group(cells: list[Cell], group: Callable[[], PatientGroup]) -> list[Cell]:
    """A row that stands for one group of patients, some of whom may have no note to review."""
    return [cell._replace(opens=cell.opens or group) for cell in cells]


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def headline(quality: Outcome) -> str:
    is_quality = isinstance(quality, Quality)
    measure = Measure(
        len(quality.documented.patients), len(quality.denominator), quality.plan.target if is_quality else 1
    )
    if not measure.interval:
        needed = "a diagnosis date" if is_quality else "a known outcome"
        return f"No patient of {quality.plan.cohort} has {needed}, so there is nothing to measure."
    low, high = measure.interval
    verdict = f"{'meets' if measure.meets_target else 'is below'} the target of {measure.target * 100:g}%"
    return (
        f"{measure.documented:,} of {counted(measure.denominator, 'patient')}, {_share(measure)}"
        f" (95% interval {percent(low)} to {percent(high)}), had {quality.outcome}."
    ) + f" That {verdict}{'' if measure.is_conclusive else ', though the interval includes it'}." * is_quality


def _share(measure: Measure) -> str:
    """A whole percentage, but never rounded up to the target or to 100."""
    share = measure.share or 0
    flatters = any(share < mark <= round(share, 2) for mark in (measure.target, 1))
    return f"{int(share * 1000) / 10}%" if flatters else f"{share:.0%}"


def provenance(quality: Quality) -> str:
    sources = {"gold": "with gold", "run": f"answered by run {quality.plan.run}", "rules": "read by the rules now"}
    parts = [f"{quality.notes[kind]:,} {said}" for kind, said in sources.items() if quality.notes[kind]]
    return f"Notes in the windows: {', '.join(parts)}." if parts else ""


def flow_table(quality: Outcome) -> Table[Cell]:
    table = Table[Cell]("Flow to the denominator", ["Step", "Patients"])
    table.caption = f"Who is measured in {quality.plan.cohort}. A patient is left out at the first step that they fail."
    for kept, left_out in quality.flow:
        for group in left_out:
            cells = [
                Cell(f"left out: {group.title}", "muted", indented=True),
                number(len(group.patients), tone="muted"),
            ]
            table.add(*of_group(cells, partial(PatientGroup, *group)))
        table.add(
            *of_group([Cell(kept.title), number(len(kept.patients), tone="strong")], partial(PatientGroup, *kept))
        )
    return table


def measure_table(outcome: Outcome) -> Table[Cell]:
    if isinstance(outcome, Quality):
        return _quality_table(outcome)
    table, total = Table[Cell]("Outcome", [outcome.outcome, "Patients", "Share"]), len(outcome.denominator)
    table.caption = headline(outcome)
    for group in (outcome.documented, outcome.undocumented):
        share = Cell(percent(len(group.patients) / total if total else None), right=True)
        table.add(*of_group([Cell(group.title), number(len(group.patients)), share], partial(PatientGroup, *group)))
    return table


def _quality_table(quality: Quality) -> Table[Cell]:
    table = Table[Cell]("Quality measure", [f"Days 0 to {quality.plan.days}", "Patients", "Share"])
    table.caption = f"{headline(quality)} {provenance(quality)}".strip()
    explained = [group for gap in Gap if (group := quality.with_gap(gap)).patients]
    unexplained = [one for one in quality.undocumented.patients if not quality.gaps[one.patient_id]]
    reasons = [*explained, PatientGroup("none of these", unexplained)] if explained and unexplained else explained
    for group in (quality.documented, quality.undocumented, *reasons):
        tone: Tone = "muted" if group in reasons else ""
        share = len(group.patients) / len(quality.denominator) if quality.denominator else None
        figures = number(len(group.patients), tone=tone), Cell(percent(share), tone, right=True)
        title = f"No score: {group.title}" if tone else group.title
        cells = [Cell(group.title, tone, indented=bool(tone)), *figures]
        table.add(*of_group(cells, partial(PatientGroup, title, group.patients)))
    return table


def no_score_table(quality: Quality) -> Table[Cell]:
    table = Table[Cell]("Patients with no score", ["Patient", "Diagnosed", "Notes", "What may explain it"])
    for patient in quality.undocumented.patients:
        facts = Cell(patient.patient_id), Cell(str(patient.diagnosis_date)), number(patient.note_count)
        table.add(*facts, Cell(", ".join(quality.gaps[patient.patient_id])))
    return table
