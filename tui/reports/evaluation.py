"""The official n2c2 table and the ECOG confusion matrix."""

from rich.text import Text

from chartsift.engine.records import FAILED, MET, NOT_MET, NOT_REPORTED, UNKNOWN
from chartsift.engine.stats.n2c2 import OfficialTable
from chartsift.store.cases import CaseFilter, Show
from chartsift.store.comparisons import Comparison
from chartsift.store.workflows.evaluate import Evaluation
from chartsift.store.workflows.review import ReviewRequest
from chartsift.tui.display import one_line
from chartsift.tui.reports.grid import Grid, number

_ERRORS = CaseFilter(Show.DISAGREEMENTS)
# Each figure opens the cases in its denominator. One that blends several opens the errors.
_OFFICIAL_COLUMNS = {
    "Prec.": CaseFilter(Show.SCORED, predicted=MET),
    "Rec.": CaseFilter(Show.SCORED, gold=MET),
    "Spec.": CaseFilter(Show.SCORED, gold=NOT_MET),
    "F1": _ERRORS,
    "¬Prec.": CaseFilter(Show.SCORED, predicted=NOT_MET),
    "¬Rec.": CaseFilter(Show.SCORED, gold=NOT_MET),
    "¬F1": _ERRORS,
    "Both": _ERRORS,
    "AUC": _ERRORS,
}


def evaluation_grids(evaluation: Evaluation, places: int = 4) -> list[Grid]:
    grids = [_official(evaluation, table, places)] if (table := evaluation.official) else []
    return grids + [_matrix(evaluation, each) for each in evaluation.scored if each.question.per_note]


def _cases(evaluation: Evaluation, question: str, case_filter: CaseFilter) -> ReviewRequest:
    return ReviewRequest(question, evaluation.source.name, evaluation.against.name, case_filter)


def _official(evaluation: Evaluation, table: OfficialTable, places: int) -> Grid:
    criteria = [each.confusion for each in evaluation.scored if not each.question.per_note]
    grid = Grid("Criteria", ["Criterion", *_OFFICIAL_COLUMNS])
    grid.caption = (
        f"Micro F1 {table.micro.overall_f1:.4f}, macro F1 {table.macro.overall_f1:.4f},"
        f" on {sum(confusion.n for confusion in criteria):,} cases. ¬ is for not met; Both is the overall F1."
    )
    if abstained := sum(confusion.answers(UNKNOWN) + confusion.answers(FAILED) for confusion in criteria):
        grid.caption += f" {abstained:,} unknown or failed count as wrong."
    for row, (id_, scores) in enumerate(table.criteria.items()):
        grid.rows.append([one_line(id_), *(number(score, places) for score in scores)])
        for column, case_filter in enumerate([CaseFilter(Show.SCORED), *_OFFICIAL_COLUMNS.values()]):
            grid.cases[row, column] = _cases(evaluation, id_, case_filter)
    for name, scores in (("Micro", table.micro), ("Macro", table.macro)):
        grid.rows.append([Text(name, "bold"), *(number(score, places, "bold") for score in scores)])
    return grid


def _matrix(evaluation: Evaluation, comparison: Comparison) -> Grid:
    confusion, question = comparison.confusion, comparison.question
    answers = [*question.classes, *(value for value in (UNKNOWN, FAILED) if confusion.answers(value))]
    corner = f"{evaluation.against.name} ↓  {evaluation.source.name} →"
    grid = Grid(question.id, [corner, *(value if value == NOT_REPORTED else f"{value:>4}" for value in answers)])
    low, high = confusion.accuracy_interval or (0, 1)
    kappa = "undefined" if confusion.kappa is None else f"{confusion.kappa:.4f}"
    grid.caption = (
        f"Accuracy {confusion.accuracy:.3f} (95% interval {low:.3f} to {high:.3f}), kappa {kappa},"
        f" on {confusion.n:,} notes."
    )
    for row, truth in enumerate(question.classes):
        grid.rows.append([Text(truth)])
        grid.cases[row, 0] = _cases(evaluation, question.id, CaseFilter(Show.SCORED, gold=truth))
        for column, answer in enumerate(answers, 1):
            count = confusion.counts[truth, answer]
            grid.rows[row].append(number(count, style="faint" if not count else "good" if truth == answer else "bad"))
            if count:
                grid.cases[row, column] = _cases(evaluation, question.id, CaseFilter(Show.SCORED, answer, truth))
    return grid
