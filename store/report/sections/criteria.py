"""The criteria's tables: the official n2c2 one, the counts behind it, and the figures of a diagnostic test."""

from collections.abc import Iterator

from chartsift.engine.eligibility.criteria_file import n2c2_criteria
from chartsift.engine.plurals import counted
from chartsift.engine.records import MET, NOT_MET
from chartsift.engine.stats.bootstrap import ABSTENTIONS
from chartsift.engine.stats.n2c2 import OfficialTable, undefined
from chartsift.engine.stats.scorecard import Scorecard, Test, level_shares
from chartsift.store.report.sections.links import Links, is_wrong
from chartsift.store.report.tables import UNDEFINED, Cell, Table, add_sums, in_words, number, ranged
from chartsift.store.workflows.results.evaluate import Evaluation

SHARES = ["Sensitivity", "Specificity", "PPV", "NPV"]


def _counted_as(value: str) -> tuple[str, Test]:
    """The official table takes an abstention for the wrong one of the two values."""
    return f"counted as {value}", lambda truth, answer: truth != value if answer in ABSTENTIONS else answer == value


def _truly(value: str) -> tuple[str, Test]:
    return f"truly {value}", lambda truth, _: truth == value


# Each figure opens the cases in its denominator. One that blends several opens the errors.
_OFFICIAL_COLUMNS: dict[str, tuple[str, Test]] = {
    "Prec.": _counted_as(MET),
    "Rec.": _truly(MET),
    "Spec.": _truly(NOT_MET),
    "F1": ("errors", is_wrong),
    "¬Prec.": _counted_as(NOT_MET),
    "¬Rec.": _truly(NOT_MET),
    "¬F1": ("errors", is_wrong),
    "Both": ("errors", is_wrong),
    "AUC": ("errors", is_wrong),
}


def criteria_tables(evaluation: Evaluation, narrow: bool) -> list[Table[Cell]]:
    if not (official := evaluation.official):
        return []
    tables = [_official(evaluation, official, 2 if narrow else 4), _counts(evaluation), _as_tests(evaluation, narrow)]
    is_n2c2 = {result.question.id for result in evaluation.criteria} <= {question.id for question in n2c2_criteria()}
    return tables if is_n2c2 else tables[::-1]


def share_cells(links: Links, card: Scorecard, level: str, narrow: bool) -> Iterator[Cell]:
    """Sensitivity, specificity, PPV and NPV for one value."""
    for heading, share in zip(SHARES, level_shares(level).values(), strict=True):
        yield links.where(ranged(card.share(share), 2 if narrow else 3), f"{heading} of {level}", card, share.among)


def _official(evaluation: Evaluation, official: OfficialTable, places: int) -> Table[Cell]:
    confusions = [result.card.confusion for result in evaluation.criteria]
    table = Table[Cell]("Official n2c2 table", ["Criterion", *_OFFICIAL_COLUMNS])
    table.caption = (
        f"Micro F1 {in_words(evaluation.pooled['micro'], 4)},"
        f" on {counted(sum(confusion.n for confusion in confusions), 'case')};"
        f" macro F1 {in_words(evaluation.pooled['macro'], 4)}."
        f" ¬ is for not met; Both is the overall F1; {UNDEFINED} is undefined, and counts as 0."
    )
    if abstained := sum(confusion.answers(value) for confusion in confusions for value in ABSTENTIONS):
        table.caption += f" {abstained:,} unknown or failed count as wrong."
    for result in evaluation.criteria:
        links, card = Links.of(evaluation, result), result.card
        # The challenge's papers give the last two as its scorer does.
        blank = undefined(card.matrix) | {"overall_f1": False, "auc": False}
        figures = (
            number(score, places)._replace(text=UNDEFINED) if blank[name] else number(score, places)
            for name, score in official.criteria[result.question.id]._asdict().items()
        )
        columns = zip(figures, _OFFICIAL_COLUMNS.values(), strict=True)
        cells = (links.where(figure, title, card, test) for figure, (title, test) in columns)
        table.add(links.name(card), *cells)
    for name, scores in (("Micro", official.micro), ("Macro", official.macro)):
        table.add(Cell(name, "strong"), *(number(score, places, "strong") for score in scores), total=True)
    return table


def _counts(evaluation: Evaluation) -> Table[Cell]:
    cells = {"TP": (MET, MET), "FN": (MET, NOT_MET), "FP": (NOT_MET, MET), "TN": (NOT_MET, NOT_MET)}
    table = Table[Cell](
        "Criteria: confusion matrices", ["Criterion", *(f"{name:>5}" for name in cells), "Met ?", "Not met ?"]
    )
    table.caption = (
        "True and false positives and negatives, with met as positive. The last two columns are the cases that are"
        " truly met, and truly not met, whose answer is unknown or failed."
    )
    for result in evaluation.criteria:
        links, card = Links.of(evaluation, result), result.card
        matrix = (links.matrix_cell(card, *pair) for pair in cells.values())
        table.add(links.name(card), *matrix, *(_abstained(links, card, truth) for truth in card.classes))
    add_sums(table)
    return table


def _abstained(links: Links, card: Scorecard, value: str) -> Cell:
    title = f"truly {value}, answered unknown or failed"
    return links.count_where(title, card, lambda truth, answer: truth == value and answer in ABSTENTIONS, "caution")


def _as_tests(evaluation: Evaluation, narrow: bool) -> Table[Cell]:
    table = Table[Cell]("Criteria: sensitivity and PPV", ["Criterion", *SHARES])
    table.caption = (
        f"For met, with 95% intervals. {UNDEFINED} is undefined. An unknown or failed answer lowers sensitivity or"
        " specificity, and is in neither predictive value."
    )
    for result in evaluation.criteria:
        links = Links.of(evaluation, result)
        table.add(links.name(result.card), *share_cells(links, result.card, MET, narrow))
    return table
