"""Evaluation's dialogs: an audit, the report, and a table as CSV."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.questions import current_questions
from chartsift.store.report.files import write_table
from chartsift.store.report.findings import Subject
from chartsift.store.report.paper import Disclosure, write_paper
from chartsift.store.report.sheets import sheet_name
from chartsift.store.report.tables import Cell, Table
from chartsift.store.review.samples import Sample
from chartsift.store.workflows.results.audit import SIZE, draw_audit
from chartsift.tui.screens.common.form import Form, choice_field, path_field, text_field, tick_field


class DrawAudit(Form):
    TITLE, VERB = "Audit the screened-out", "Draw"
    HELP = (
        "Draws cases at random from those that the run answered by silence, and opens them in review."
        " If none of 100 was missed, at most 3% of them all were."
    )

    def __init__(self, subject: Subject, on_drawn: Callable[[Sample], object]) -> None:
        super().__init__()
        self._subject, self._on_drawn = subject, on_drawn

    def fields(self) -> ComposeResult:
        yield choice_field("question", "Question", [each.id for each in current_questions(self.app.project)] or [""])
        yield text_field("size", "Cases", str(SIZE))
        yield text_field("seed", "Seed", "1")

    def submit(self) -> None:
        size, seed, subject = self.text("size").replace(",", ""), self.text("seed"), self._subject
        if not (size.isdecimal() and seed.isdecimal()):
            raise ChartsiftError("The number of cases and the seed are whole numbers")
        draw = partial(draw_audit, question=self.text("question"), size=int(size), seed=int(seed))
        self.start("Audit", partial(draw, run=subject.source, cohort=subject.scope.cohort), self._on_drawn)


class WriteReport(Form):
    TITLE, VERB = "Write the report", "Write"
    HELP = "A .html or .md file with the tables, plots and methods. A name with no ending is a folder of CSV tables."

    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self._subject = subject

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", "report.html")
        yield choice_field("disclosure", "Errors", Disclosure)
        yield tick_field("small-counts", "Show counts of patients from 1 to 10")
        yield tick_field("force", "Replace the file if it exists")

    def submit(self) -> None:
        disclosure, force = Disclosure(self.text("disclosure")), self.ticked("force")
        write = partial(write_paper, out=self.path("path"), subject=self._subject, disclosure=disclosure, force=force)
        self.start("Report", partial(write, small_counts=self.ticked("small-counts")))


class ExportTable(Form):
    TITLE, VERB = "Export this table", "Export"
    HELP = "As CSV, with the figures unrounded and each interval in two columns."

    def __init__(self, table: Table[Cell]) -> None:
        super().__init__()
        self._table = table

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", sheet_name(self._table))
        yield tick_field("force", "Replace the file if it exists")

    def submit(self) -> None:
        self.app.tell(write_table(self.app.project, self.path("path"), self._table, force=self.ticked("force")))
        self.close()
