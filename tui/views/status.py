"""A project's questions and runs."""

import datetime
from collections.abc import Sequence

from rich.text import Text

from chartsift.engine.performance.question import ECOG
from chartsift.engine.plurals import counted
from chartsift.engine.records import FAILED, UNKNOWN
from chartsift.store.report.tables import Cell, number
from chartsift.store.workflows.data.status import NextStep, QuestionStatus, RunStatus, Status
from chartsift.tui.display import bar, one_line
from chartsift.tui.views.grid import Grid

NEXT_STEPS: dict[str, str] = {
    NextStep.IMPORT: "import some notes.",
    NextStep.ASK: "add the questions to ask of them.",
    NextStep.RUN: "run, to answer the open cases.",
    NextStep.REVIEW: "review the answers and label some.",
    NextStep.TRIALS: "work through the trials' candidates.",
    NextStep.EVALUATE: "evaluate the run against gold.",
}


def corpus_line(status: Status) -> str:
    return f"{counted(status.patients, 'patient')}, {counted(status.notes, 'note')}"


def state_of_groups(status: Status, *, blind: bool) -> dict[str, str]:
    """A line for each group that is in use."""
    if blind:
        return {"Data": corpus_line(status), "Review": "Blind"}
    gold, scored = (
        sum(row.gold for row in status.questions),
        sum(bool(row.gold and row.predicted) for row in status.questions),
    )
    run = f"{status.run.name}, " + (f"{status.pending:,} to do" if status.pending else "done") if status.run else ""
    states = {
        "Data": corpus_line(status),
        "Questions": _listed((len(status.questions), "question"), (status.trials, "trial")),
        "Runs": run or "None yet",
        "Review": _listed((gold, "gold label"), (status.samples, "sample")),
        "Results": f"{counted(scored, 'question')} can be scored" if scored else "Nothing to score yet",
    }
    if status.trials:
        states["Trials"] = status.screened or f"{counted(status.trials, 'trial')}, not screened yet"
    if status.cohorts or any(row.question.id == ECOG.id for row in status.questions):
        states["Study"] = counted(status.cohorts, "cohort") if status.cohorts else "Performance status"
    return states


def _listed(*counts: tuple[int, str]) -> str:
    return ", ".join(counted(*each) for each in counts if each[0]) or "None yet"


def wording_table(status: Status) -> Grid:
    rows = [[one_line(row.question.id), one_line(row.question.wording, "muted")] for row in status.questions]
    return Grid("Questions", ["Question", ""], rows)


def question_table(status: Status, *, with_wording: bool = False) -> Grid:
    rows = [
        [
            one_line(row.question.id),
            number(row.predicted.total()),
            number(_found(row) if row.predicted else None),
            number(row.gold),
            bar(row.gold / (row.cases or 1), 6),
            *[one_line(row.question.wording, "muted")] * with_wording,
        ]
        for row in status.questions
    ]
    return Grid("Questions", ["Question", "Answered", "Found", "Gold", *[""] * (1 + with_wording)], rows)


def _found(row: QuestionStatus) -> int:
    return sum(count for value, count in row.predicted.items() if row.question.type.is_finding(value))


def run_table(runs: Sequence[RunStatus]) -> Grid:
    rows = [
        [
            one_line(each.run.name, "bold"),
            one_line(each.run.settings.method),
            Text(_local(each.run.started_at)),
            *_counts(each),
        ]
        for each in runs
    ]
    return Grid("Runs", ["Run", "Method", "Started", "Answers", "Unknown", "Failed", "To do"], rows)


def _counts(status: RunStatus) -> list[Cell | Text]:
    if status.pending is None:
        return [Text("…")] * 4
    return [
        number(status.values.total()),
        number(status.values[UNKNOWN]),
        number(status.values[FAILED], tone="bad" if status.values[FAILED] else ""),
        number(status.pending, tone="caution" if status.pending else ""),
    ]


def _local(utc: str | None) -> str:
    return f"{datetime.datetime.fromisoformat(f'{utc}Z').astimezone():%Y-%m-%d %H:%M}" if utc else ""
