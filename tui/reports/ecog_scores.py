"""Performance status: the confusion matrix, the figures for each level, kappa, and reported or not by patient."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rich.text import Text

from chartsift.engine.plurals import counted
from chartsift.engine.records import Case
from chartsift.engine.stats.bootstrap import ABSTENTIONS, Scored
from chartsift.engine.stats.confusion import accuracy
from chartsift.engine.stats.scorecard import REPORTED, Scorecard, both_graded, level_shares
from chartsift.store.project import Project
from chartsift.store.report.document import Mark, Plot
from chartsift.store.workflows.results.evaluate import Evaluation, Result
from chartsift.tui.display import bar
from chartsift.tui.reports.case_grid import Links, add_row
from chartsift.tui.reports.criteria_scores import SHARES, share_cells
from chartsift.tui.reports.grid import UNDEFINED, Grid, Lookup, in_words, number, ranged


@dataclass(frozen=True)
class _PatientLinks(Links):
    """A count of patients opens their scored notes."""

    notes: Iterable[Scored]

    def lookup(self, title: str, find: Callable[[Project], Iterable[Case | Scored]]) -> Lookup:
        def their_notes(project: Project) -> list[Scored]:
            patients = {patient.patient_id for patient in find(project)}
            return [note for note in self.notes if note.patient_id in patients]

        return super().lookup(f"notes of patients with {title}", their_notes)


def ecog_grids(evaluation: Evaluation, result: Result, narrow: bool) -> list[Grid]:
    links, card = Links.of(evaluation, result), result.card
    matrix = _matrix(f"{links.question}: confusion matrix", links, card, narrow)
    matrix.caption = (
        f"Accuracy {in_words(card.accuracy)}, kappa {in_words(card.kappa)},"
        f" on {counted(card.confusion.n, 'note')} of {counted(card.patients, 'patient')}."
    )
    return [matrix, _levels(links, card, narrow), _agreement(links, card, narrow), _reported(links, result, narrow)]


def _matrix(title: str, links: Links, card: Scorecard, narrow: bool) -> Grid:
    answers = [*card.classes, *(value for value in ABSTENTIONS if card.confusion.answers(value))]
    corner = f"{links.against[:8] if narrow else links.against} ↓ {links.source[:8] if narrow else links.source} →"
    grid = Grid(title, [corner, *(f"{value:>4}" for value in answers), "Recall"])
    places = 2 if narrow else 3
    margins = {
        value: {
            name: links.where(number(card.share(share).value, places), f"{name} of {value}", card, share.among)
            for name, share in level_shares(value).items()
        }
        for value in card.classes
    }
    for truth, margin in margins.items():
        cells = (links.matrix_cell(card, truth, answer) for answer in answers)
        add_row(grid, margin["sensitivity"]._replace(text=Text(truth)), *cells, margin["sensitivity"])
    precisions = [margins[answer]["ppv"] if answer in margins else Text("") for answer in answers]
    add_row(grid, Text("Precision"), *precisions, Text(""))
    return grid


def _levels(links: Links, card: Scorecard, narrow: bool) -> Grid:
    grid = Grid(f"{links.question}: each level", ["Level", *SHARES])
    grid.caption = f"Each level against all the others, with 95% intervals. {UNDEFINED} is undefined."
    for level in card.classes:
        add_row(grid, Text(level), *share_cells(links, card, level, narrow))
    present = [level for level in card.classes if card.confusion.truths(level)]
    marks = [Mark(level, card.share(level_shares(level)["sensitivity"])) for level in present]
    grid.plot = Plot(f"Sensitivity for each level of {links.question}, with 95% intervals", marks)
    return grid


def _agreement(links: Links, card: Scorecard, narrow: bool) -> Grid:
    grid = Grid(f"{links.question}: kappa", ["Figure", "Notes", "Value", ""])
    grid.caption = "With 95% intervals. Weighted kappa is of the notes where both sides give a grade."
    figures = {"Accuracy": card.accuracy}
    if card.patients < card.confusion.n:
        figures["Accuracy, by patient"] = card.estimate(accuracy)
        grid.caption += " The first interval takes the notes as independent; the others resample their patients."
    figures["Kappa"] = card.kappa
    weighted = {"Kappa, linear weights": card.weighted_kappa(1), "Kappa, quadratic weights": card.weighted_kappa(2)}
    for name, estimate in (figures | weighted).items():
        notes = links.count_where(name.lower(), card, both_graded if name in weighted else lambda *_: True)
        value = ranged(estimate, 3 if narrow else 4)
        add_row(grid, Text(name), notes, notes._replace(text=value), bar(max(estimate.value or 0, 0), 16))
    return grid


def _reported(links: Links, result: Result, narrow: bool) -> Grid:
    card, patient_links = result.reported, _PatientLinks(links.question, links.source, links.against, result.card.cases)
    grid = _matrix(f"{links.question}: reported or not", patient_links, card, narrow)
    shares = zip(("sensitivity", "specificity", "PPV", "NPV"), level_shares(REPORTED).values(), strict=True)
    grid.caption = (
        f"For each of {counted(card.patients, 'patient')}, whether any scored note has a grade."
        f" Accuracy {in_words(card.accuracy)}, "
        + ", ".join(f"{name} {in_words(card.share(share)).replace('95% interval ', '')}" for name, share in shares)
        + "."
    )
    return grid
