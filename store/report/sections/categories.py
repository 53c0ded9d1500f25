"""A category: the confusion matrix, the figures for each level, kappa, and reported or not by patient."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from chartsift.engine.plurals import counted
from chartsift.engine.questions.question import Unit
from chartsift.engine.records import REPORTED, Case
from chartsift.engine.stats.bootstrap import ABSTENTIONS, Scored
from chartsift.engine.stats.scorecard import Scorecard, level_shares
from chartsift.store.project import Project
from chartsift.store.report.sections.criteria import SHARES, share_cells
from chartsift.store.report.sections.links import Links, Lookup
from chartsift.store.report.tables import UNDEFINED, Cell, Plot, PlotMark, Table, in_words, number, ranged, share_bar
from chartsift.store.workflows.results.evaluate import Evaluation, Result


@dataclass(frozen=True)
class _PatientLinks(Links):
    """A count of patients opens their scored notes."""

    notes: Iterable[Scored]

    def lookup(self, title: str, find: Callable[[Project], Iterable[Case | Scored]]) -> Lookup:
        def their_notes(project: Project) -> list[Scored]:
            patients = {patient.patient_id for patient in find(project)}
            return [note for note in self.notes if note.patient_id in patients]

        return super().lookup(f"notes of patients with {title}", their_notes)


def category_tables(evaluation: Evaluation, result: Result, narrow: bool) -> list[Table[Cell]]:
    links, card = Links.of(evaluation, result), result.card
    matrix = _matrix(f"{links.question}: confusion matrix", links, card, narrow)
    notes = f"{counted(card.confusion.n, 'note')} of " if result.question.unit is Unit.NOTE else ""
    matrix.caption = (
        f"Accuracy {in_words(card.accuracy)}, kappa {in_words(card.kappa)},"
        f" on {notes}{counted(card.patients, 'patient')}."
    )
    tables = [matrix, _levels(links, card, narrow), _agreement(links, card, result.question.unit, narrow)]
    return [*tables, _reported(links, result, narrow)] if notes else tables


def _matrix(title: str, links: Links, card: Scorecard, narrow: bool) -> Table[Cell]:
    answers = [*card.classes, *(value for value in ABSTENTIONS if card.confusion.answers(value))]
    corner = f"{links.against[:8] if narrow else links.against} ↓ {links.source[:8] if narrow else links.source} →"
    table = Table[Cell](title, [corner, *(f"{value:>4}" for value in answers), "Recall"])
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
        table.add(Cell(truth, opens=margin["sensitivity"].opens), *cells, margin["sensitivity"])
    precisions = [margins[answer]["ppv"] if answer in margins else Cell() for answer in answers]
    table.add(Cell("Precision"), *precisions, Cell())
    return table


def _levels(links: Links, card: Scorecard, narrow: bool) -> Table[Cell]:
    table = Table[Cell](f"{links.question}: each level", ["Level", *SHARES])
    table.caption = f"Each level against all the others, with 95% intervals. {UNDEFINED} is undefined."
    for level in card.classes:
        table.add(Cell(level), *share_cells(links, card, level, narrow))
    present = [level for level in card.classes if card.confusion.truths(level)]
    marks = [PlotMark(level, card.share(level_shares(level)["sensitivity"])) for level in present]
    table.plot = Plot(f"Sensitivity for each level of {links.question}, with 95% intervals", marks)
    return table


def _agreement(links: Links, card: Scorecard, unit: Unit, narrow: bool) -> Table[Cell]:
    table = Table[Cell](f"{links.question}: kappa", ["Figure", f"{unit}s".capitalize(), "Value", ""])
    table.caption = "With 95% intervals." + f" Weighted kappa is of the {unit}s where both sides give a grade." * bool(
        card.levels
    )
    figures = {"Accuracy": card.accuracy}
    if card.patients < card.confusion.n:
        figures["Accuracy, by patient"] = card.accuracy_over_patients
        table.caption += " The first interval takes the notes as independent; the others resample their patients."
    figures["Kappa"] = card.kappa
    weighted = {"Kappa, linear weights": card.weighted_kappa(1), "Kappa, quadratic weights": card.weighted_kappa(2)}
    weighted = weighted if card.levels else {}
    for name, estimate in (figures | weighted).items():
        notes = links.count_where(name.lower(), card, card.both_graded if name in weighted else lambda *_: True)
        value = ranged(estimate, 3 if narrow else 4)
        table.add(Cell(name), notes, value._replace(opens=notes.opens), share_bar(estimate.value, 16))
    return table


def _reported(links: Links, result: Result, narrow: bool) -> Table[Cell]:
    card, patient_links = (
        result.card.reported_by_patient,
        _PatientLinks(links.question, links.source, links.against, result.card.cases),
    )
    table = _matrix(f"{links.question}: reported or not", patient_links, card, narrow)
    shares = zip(("sensitivity", "specificity", "PPV", "NPV"), level_shares(REPORTED).values(), strict=True)
    table.caption = (
        f"For each of {counted(card.patients, 'patient')}, whether any scored note has a grade."
        f" Accuracy {in_words(card.accuracy)}, "
        + ", ".join(f"{name} {in_words(card.share(share)).replace('95% interval ', '')}" for name, share in shares)
        + "."
    )
    return table
