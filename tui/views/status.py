"""A project's questions and runs."""

import datetime

from rich.text import Text

from chartsift.engine.plurals import counted
from chartsift.engine.records import FAILED, UNKNOWN
from chartsift.store.report.tables import number
from chartsift.store.workflows.data.status import QuestionStatus, RunStatus, Status, Step
from chartsift.tui.display import bar, one_line
from chartsift.tui.views.grid import Grid

NEXT_STEPS: dict[str, str] = {
    Step.IMPORT: "import some notes.",
    Step.ASK: "add the questions to ask of them.",
    Step.RUN: "run, to answer the open cases.",
    Step.REVIEW: "review the answers and label some.",
    Step.TRIALS: "work through the trials' candidates.",
    Step.EVALUATE: "evaluate the run against gold.",
}


def corpus_line(status: Status) -> str:
    return f"{counted(status.patients, 'patient')}, {counted(status.notes, 'note')}"


def wording_table(status: Status) -> Grid:
    rows = [[one_line(row.question.id), one_line(row.question.wording, "muted")] for row in status.questions]
    return Grid("Questions", ["Question", ""], rows)


def question_table(status: Status, *, wide: bool = False) -> Grid:
    rows = [
        [
            one_line(row.question.id),
            number(row.predicted.total()),
            number(_found(row) if row.predicted else None),
            number(row.gold),
            bar(row.gold / (row.cases or 1), 20 if wide else 6),
        ]
        for row in status.questions
    ]
    return Grid("Questions", ["Question", "Answered", "Found", "Gold", ""], rows)


def _found(row: QuestionStatus) -> int:
    return sum(count for value, count in row.predicted.items() if row.question.type.is_finding(value))


def run_table(runs: list[RunStatus]) -> Grid:
    rows = [
        [
            one_line(status.run.name, "bold"),
            one_line(status.run.settings.method),
            Text(_local(status.run.started_at)),
            number(status.values.total()),
            number(status.values[UNKNOWN]),
            number(status.values[FAILED], tone="bad" if status.values[FAILED] else ""),
            number(status.pending, tone="caution" if status.pending else ""),
        ]
        for status in runs
    ]
    return Grid("Runs", ["Run", "Method", "Started", "Answers", "Unknown", "Failed", "To do"], rows)


def _local(utc: str | None) -> str:
    return f"{datetime.datetime.fromisoformat(f'{utc}Z').astimezone():%Y-%m-%d %H:%M}" if utc else ""
