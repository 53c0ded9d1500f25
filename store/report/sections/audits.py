"""Audits of the screened-out."""

from collections.abc import Sequence
from functools import partial

from chartsift.store.answers.sources import GOLD
from chartsift.store.project import Project
from chartsift.store.report.sections.links import Links
from chartsift.store.report.tables import Cell, Table, number
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.results.audit import Audit, AuditOutcome
from chartsift.store.workflows.review.request import ReviewRequest

_FINDINGS = {
    AuditOutcome.TO_REVIEW: "To do",
    AuditOutcome.RIGHT: "Right",
    AuditOutcome.UNSETTLED: "Unsure",
    AuditOutcome.MISSED: "Missed",
}


def _queue(audit: Audit, _: Project) -> ReviewRequest:
    return ReviewRequest(audit.question.id, audit.sample.design.run, scope=Scope(audit.sample.name))


def audit_table(audits: Sequence[Audit]) -> Table[Cell]:
    table = Table[Cell]("Audit of the screened-out", ["Audit", "Silent", *_FINDINGS.values(), "In all", "At most"])
    table.caption = (
        "A random sample of the cases answered by silence. In all estimates the misses among all of them."
        " At most is the one-sided 95% bound, and counts the unsure as missed."
    )
    for audit in audits:
        links = Links(audit.question.id, str(audit.sample.design.run), GOLD)
        name = Cell(audit.sample.name, opens=partial(_queue, audit))
        counts = (links.count(finding, audit.cases[finding]) for finding in _FINDINGS)
        table.add(name, number(audit.population), *counts, number(audit.estimate, 1), number(audit.at_most))
    if any(audit.cases[AuditOutcome.TO_REVIEW] for audit in audits):
        table.caption += " Both are provisional while any case is to do."
    return table
