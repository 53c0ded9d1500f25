"""The quality measure, the flow to its denominator, and the patients with no score."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from rich.text import Text

from chartsift.engine.plurals import counted
from chartsift.engine.study.quality import Gap, Measure
from chartsift.store.workflows.study.documentation import Group
from chartsift.store.workflows.study.quality import Quality
from chartsift.tui.display import one_line
from chartsift.tui.reports.grid import Grid, number


@dataclass
class PatientGrid(Grid):
    """A grid whose counts are of patients, some of whom may have no note to review."""

    groups: dict[tuple[int, int], Callable[[], Group]] = field(default_factory=dict)

    def add(self, cells: list[Text], group: Callable[[], Group]) -> None:
        """A row that stands for one group."""
        self.groups |= {(len(self.rows), column): group for column in range(len(cells))}
        self.rows.append(cells)


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def headline(quality: Quality) -> str:
    measure = quality.measure
    if not measure.interval:
        return f"No patient of {quality.plan.cohort} has a diagnosis date, so there is nothing to measure."
    low, high = measure.interval
    verdict = f"{'meets' if measure.meets_target else 'is below'} the target of {measure.target * 100:g}%"
    return (
        f"{measure.documented:,} of {counted(measure.denominator, 'patient')}, {_share(measure)}"
        f" (95% interval {percent(low)} to {percent(high)}), had {quality.outcome}."
        f" That {verdict}{'' if measure.is_conclusive else ', though the interval includes it'}."
    )


def _share(measure: Measure) -> str:
    """A whole percentage, but never rounded up to the target or to 100."""
    share = measure.share or 0
    flatters = any(share < mark <= round(share, 2) for mark in (measure.target, 1))
    return f"{int(share * 1000) / 10}%" if flatters else f"{share:.0%}"


def gauge(measure: Measure, width: int) -> Text:
    """The share and its interval on a line from 0 to 100%, under a mark at the target."""
    if measure.share is None or not measure.interval:
        return Text()
    low, high, share, target = (round(x * (width - 1)) for x in (*measure.interval, measure.share, measure.target))
    style = "good" if measure.meets_target else "bad"
    line = Text.assemble(
        ("─" * low, "faint"),
        ("━" * (share - low) + "●" + "━" * (high - share), style),
        ("─" * (width - high - 1), "faint"),
    )
    mark = Text(
        f"target {measure.target * 100:g}% ▾".rjust(target + 4) if target > 12 else f"{'▾':>{target + 4}} target"
    )
    return Text("\n").join([mark, Text.assemble(("0% ", "muted"), line, (" 100%", "muted"))])


def provenance(quality: Quality) -> str:
    sources = {"gold": "with gold", "run": f"answered by run {quality.plan.run}", "rules": "read by the rules now"}
    parts = [f"{quality.notes[kind]:,} {said}" for kind, said in sources.items() if quality.notes[kind]]
    return f"Notes in the windows: {', '.join(parts)}." if parts else ""


def flow_grid(quality: Quality) -> PatientGrid:
    grid = PatientGrid("Flow to the denominator", ["Step", "Patients"])
    grid.caption = f"Who is measured in {quality.plan.cohort}. A patient is left out at the first step that they fail."
    for kept, left_out in quality.flow:
        for group in left_out:
            cells = [one_line(f"left out: {group.title}", "muted"), number(len(group.patients), style="muted")]
            grid.add([Text("  ") + cells[0], cells[1]], partial(Group, *group))
        grid.add([one_line(kept.title), number(len(kept.patients), style="bold")], partial(Group, *kept))
    return grid


def measure_grid(quality: Quality) -> PatientGrid:
    grid = PatientGrid("Quality measure", [f"Days 0 to {quality.plan.days}", "Patients", "Share"])
    grid.caption = f"{headline(quality)} {provenance(quality)}".strip()
    explained = [group for gap in Gap if (group := quality.with_gap(gap)).patients]
    unexplained = [one for one in quality.undocumented.patients if not quality.gaps[one.patient_id]]
    reasons = [*explained, Group("none of these", unexplained)] if explained and unexplained else explained
    for group in (quality.documented, quality.undocumented, *reasons):
        style, indent = ("muted", "  ") if group in reasons else ("", "")
        share = len(group.patients) / len(quality.denominator) if quality.denominator else None
        figures = number(len(group.patients), style=style), Text(percent(share), style, justify="right")
        title = f"No score: {group.title}" if indent else group.title
        grid.add([Text(indent + group.title, style), *figures], partial(Group, title, group.patients))
    return grid


def no_score_grid(quality: Quality) -> Grid:
    grid = Grid("Patients with no score", ["Patient", "Diagnosed", "Notes", "What may explain it"])
    for patient in quality.undocumented.patients:
        facts = one_line(patient.patient_id), Text(str(patient.diagnosis_date)), number(patient.note_count)
        grid.rows.append([*facts, Text(", ".join(quality.gaps[patient.patient_id]))])
    return grid
