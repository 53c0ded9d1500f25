"""Audits of the screened-out."""

from collections.abc import Sequence
from functools import partial

from chartsift.store.answers.sources import GOLD
from chartsift.store.project import Project
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.results.audit import Audit, Finding
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import one_line
from chartsift.tui.reports.case_grid import Linked, Links, add_row
from chartsift.tui.reports.grid import Grid, number

_FINDINGS = {Finding.TO_REVIEW: "To do", Finding.RIGHT: "Right", Finding.UNSETTLED: "Unsure", Finding.MISSED: "Missed"}


def _queue(audit: Audit, _: Project) -> ReviewRequest:
    return ReviewRequest(audit.question.id, audit.sample.design.run, scope=Scope(audit.sample.name))


def audit_grid(audits: Sequence[Audit]) -> Grid:
    grid = Grid("Audit of the screened-out", ["Audit", "Silent", *_FINDINGS.values(), "In all", "At most"])
    grid.caption = (
        "A random sample of the cases answered by silence. In all estimates the misses among all of them."
        " At most is the one-sided 95% bound, and counts the unsure as missed."
    )
    for audit in audits:
        links = Links(audit.question.id, str(audit.sample.design.run), GOLD)
        name = Linked(one_line(audit.sample.name), partial(_queue, audit))
        counts = (links.count(finding, audit.cases[finding]) for finding in _FINDINGS)
        add_row(grid, name, number(audit.population), *counts, number(audit.estimate, 1), number(audit.at_most))
    if any(audit.cases[Finding.TO_REVIEW] for audit in audits):
        grid.caption += " Both are provisional while any case is to do."
    return grid
