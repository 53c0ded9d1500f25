"""A number, a date or a list: how often a value is found, how often it agrees, and how far off it is."""

from collections.abc import Callable

from chartsift.engine.plurals import counted
from chartsift.engine.questions.open_types import List, OpenType
from chartsift.engine.records import ANOTHER_VALUE, NOT_REPORTED, REPORTED
from chartsift.engine.stats.bootstrap import ABSTENTIONS
from chartsift.engine.stats.intervals import Estimate
from chartsift.engine.stats.scorecard import Scorecard, Test
from chartsift.engine.stats.values import FOUND, LISTED, both_give_values, item_card
from chartsift.store.report.sections.links import Links, is_wrong
from chartsift.store.report.tables import Cell, Table, in_words, ranged
from chartsift.store.workflows.results.evaluate import Evaluation, Result

_ANSWERS = {REPORTED: "a value", ANOTHER_VALUE: "another", NOT_REPORTED: "not rep."}


def value_tables(evaluation: Evaluation, result: Result, type_: OpenType, narrow: bool) -> list[Table[Cell]]:
    links, card = Links.of(evaluation, result), result.card
    return [_figures(links, result, type_, 2 if narrow else 3), _matrix(links, card, type_)]


def _figures(links: Links, result: Result, type_: OpenType, places: int) -> Table[Cell]:
    card, figures = result.card, type_.metrics(result.card)
    table = Table[Cell](f"{links.question}: agreement", ["Figure", "n", "Value"])
    table.caption = (
        f"With 95% intervals. Values agree if they are {type_.agreement}. Found: of the true values, those given a"
        " value. Agreement is among the cases where both sides give one."
    )

    def add(name: str, estimate: Estimate, of: Scorecard, among: Test, missed: Callable[[str, str], bool]) -> None:
        """The count opens its cases, and the figure those that lower it."""
        value = links.where(
            ranged(estimate, places), f"misses of {name.lower()}", of, lambda *pair: among(*pair) and missed(*pair)
        )
        table.add(Cell(name), links.count_where(name.lower(), of, among), value)

    add("Accuracy", card.accuracy, card, lambda *_: True, is_wrong)
    add("Found", figures["found"], card, FOUND.among, lambda *pair: not both_give_values(*pair))
    add("Agreement", figures["agreement"], card, both_give_values, is_wrong)
    if type_.error_unit is not None:
        unit = f", {type_.error_unit}" if type_.error_unit else ""
        add(f"Mean error{unit}", figures["mean_error"], card, both_give_values, is_wrong)
        add(f"Mean absolute error{unit}", figures["mean_absolute_error"], card, both_give_values, is_wrong)
        table.caption += f" An error is {links.source} less {links.against}."
    if isinstance(type_, List):
        items = item_card(card, type_.items)
        add("Precision", figures["precision"], items, lambda _, answer: answer == LISTED, is_wrong)
        add("Recall", figures["recall"], items, lambda truth, _: truth == LISTED, is_wrong)
        table.caption += " Precision and recall are of the lists' items."
    return table


def _matrix(links: Links, card: Scorecard, type_: OpenType) -> Table[Cell]:
    answers = [*_ANSWERS, *(value for value in ABSTENTIONS if card.confusion.answers(value))]
    corner = f"{links.against[:8]} ↓ {links.source[:8]} →"
    table = Table[Cell](
        f"{links.question}: confusion matrix", [corner, *(_ANSWERS.get(each, each) for each in answers)]
    )
    table.caption = (
        f"Accuracy {in_words(card.accuracy)}, on {counted(card.confusion.n, 'case')}."
        f" Another: both give a value, and they are not {type_.agreement}."
    )
    for truth in (REPORTED, NOT_REPORTED):
        table.add(Cell(_ANSWERS[truth]), *(links.matrix_cell(card, truth, answer) for answer in answers))
    return table
