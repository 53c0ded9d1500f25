"""All that evaluation can say of one source, for the screen and the report alike."""

from dataclasses import dataclass, field

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.sources import GOLD
from chartsift.store.project import Project
from chartsift.store.report.sections.audits import audit_table
from chartsift.store.report.sections.error_causes import Errors, cause_tables
from chartsift.store.report.sections.evaluation import cautions, evaluation_tables
from chartsift.store.report.sections.side_by_side import side_by_side_tables
from chartsift.store.report.tables import Cell, Table
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.results.audit import list_audits
from chartsift.store.workflows.results.error_causes import trace_errors
from chartsift.store.workflows.results.evaluate import Evaluation, NothingToScore, evaluate
from chartsift.store.workflows.results.side_by_side import side_by_side

FIGURES, CHANGES, CAUSES, AUDITS = "Figures", "Two runs", "Errors", "The screened-out"


@dataclass(frozen=True)
class Subject:
    """Left empty, it is the latest run against gold on the whole project."""

    source: str | None = None
    against: str = GOLD
    scope: Scope = field(default_factory=Scope)
    baseline: str | None = None
    """Another run, to put beside the source."""


@dataclass
class Findings:
    evaluation: Evaluation | None = None
    errors: Errors = field(default_factory=dict)
    sections: dict[str, list[Table[Cell]]] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)

    @property
    def tables(self) -> list[Table[Cell]]:
        return [table for tables in self.sections.values() for table in tables]


def gather(project: Project, subject: Subject, *, narrow: bool = False) -> Findings:
    """A part with no case to score is left out, and a caution says why."""
    found = Findings()
    try:
        found.evaluation = evaluation = evaluate(project, subject.source, subject.against, subject.scope)
        found.sections[FIGURES], found.cautions = evaluation_tables(evaluation, narrow=narrow), cautions(evaluation)
        if evaluation.source.is_run:
            _add_causes(project, evaluation, found)
        if subject.baseline:
            both = side_by_side(project, subject.baseline, evaluation)
            found.cautions += [notice for notice in both.first.notices if notice not in found.cautions]
            found.sections[CHANGES] = side_by_side_tables(both, narrow=narrow)
    except NothingToScore as error:
        found.cautions.append(f"{error}.")
    if audits := list_audits(project):
        found.sections[AUDITS] = [audit_table(audits)]
    return found


def _add_causes(project: Project, evaluation: Evaluation, found: Findings) -> None:
    try:
        found.errors = trace_errors(project, evaluation)
        found.sections[CAUSES] = cause_tables(evaluation, found.errors)
    except ChartsiftError as error:
        # Tracing may need the terminology, and the figures stand without it.
        found.cautions.append(f"The errors could not be traced. {error}.")
