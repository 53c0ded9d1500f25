"""The tables of an evaluation, in the order that they are shown, and what a reader must know of them."""

from chartsift.engine.plurals import counted
from chartsift.engine.questions.open_types import OpenType
from chartsift.engine.records import FAILED, UNKNOWN
from chartsift.engine.stats.n2c2 import undefined
from chartsift.store.report.sections.categories import category_tables
from chartsift.store.report.sections.criteria import criteria_tables
from chartsift.store.report.sections.links import Links, is_wrong
from chartsift.store.report.sections.values import value_tables
from chartsift.store.report.tables import UNDEFINED, Cell, Plot, PlotMark, Table, add_sums, number, ranged, share_bar
from chartsift.store.results.comparisons import Apart, unlabelled_cases
from chartsift.store.workflows.results.evaluate import Evaluation, Result

_APART = {
    Apart.WAITING: "Waiting",
    Apart.DISPUTED: "Disputed",
    Apart.UNDECIDED: "Unsure",
    Apart.STALE: "Stale",
    Apart.UNANSWERED: "No answer",
}


def evaluation_tables(evaluation: Evaluation, *, narrow: bool = False) -> list[Table[Cell]]:
    """The papers' own tables come first."""
    criteria = criteria_tables(evaluation, narrow)
    variables = [table for each in evaluation.variables for table in _of_variable(evaluation, each, narrow)]
    overview = _headline(evaluation, narrow)
    return [
        *criteria[:1],
        *variables[:1],
        overview,
        *criteria[1:],
        *variables[1:],
        _scored(evaluation),
        _left_out(evaluation),
    ]


def _of_variable(evaluation: Evaluation, result: Result, narrow: bool) -> list[Table[Cell]]:
    if isinstance(type_ := result.question.type, OpenType):
        return value_tables(evaluation, result, type_, narrow)
    return category_tables(evaluation, result, narrow)


def cautions(evaluation: Evaluation) -> list[str]:
    """These go wherever the figures do."""
    weighted = [result.weighted for result in evaluation.scored]
    lines = evaluation.notices + [
        f"Figures for {_ids([result for result in evaluation.scored if result.weighted.sample == name])} are weighted"
        f" back to the population of sample {name}; counts are not."
        for name in dict.fromkeys(each.sample for each in weighted if each.sample)
    ]
    lines += [
        f"{result.question.id} has no scored case from the stratum {stratum}, so its figures leave that stratum out."
        for result in evaluation.scored
        for stratum in result.weighted.unscored_strata
    ]
    if skewed := ", ".join(dict.fromkeys(name for each in weighted for name in each.skewed_by)):
        lines.append(f"Some labels come from {skewed}, drawn by prediction. Mixed with others, they are not weighted.")
    if seen := sum(len(result.comparison.seen) for result in evaluation.scored):
        scored = sum(result.card.confusion.n for result in evaluation.scored)
        lines.append(f"{seen:,} of {counted(scored, 'label')} had a prediction on screen.")
    return [*lines, f"Left out: {evaluation.left_out}."] if evaluation.left_out else lines


def _ids(results: list[Result]) -> str:
    return ", ".join(result.question.id for result in results) if len(results) < 4 else f"{len(results)} questions"


def _headline(evaluation: Evaluation, narrow: bool) -> Table[Cell]:
    places, width = (2, 5) if narrow else (3, 20)
    table = Table[Cell]("Accuracy, kappa and F1", ["Question", "n", "Accuracy", "", "Kappa", "Overall F1"])
    table.caption = f"With 95% intervals. {UNDEFINED} is undefined, as when both sides give one value throughout."
    for result in evaluation.scored:
        links, card = Links.of(evaluation, result), result.card
        f1 = ranged(card.overall_f1, places) if result.question.is_criterion else Cell()
        if result.question.is_criterion and undefined(card.matrix)["overall_f1"]:
            f1 = number(None)
        kappa = Cell() if result.question.type.is_open else ranged(card.kappa, places)
        figures = ranged(card.accuracy, places), share_bar(card.accuracy.value, width), kappa, f1
        errors = (links.where(text, "errors", card, is_wrong) for text in figures)
        table.add(links.name(card), links.count_where("scored cases", card, lambda *_: True), *errors)
    for name, estimate in evaluation.pooled.items():
        cases = number(sum(result.card.confusion.n for result in evaluation.criteria), tone="strong")
        blank = [Cell()] * 3
        table.add(Cell(name.capitalize(), "strong"), cases, *blank, ranged(estimate, places, "strong"), total=True)
    marks = [PlotMark(result.question.id, result.card.accuracy) for result in evaluation.scored]
    table.plot = Plot("Accuracy, with 95% intervals", marks)
    return table


def _scored(evaluation: Evaluation) -> Table[Cell]:
    table = Table[Cell]("Cases scored", ["Question", "Scored", "Right", "Wrong", "Unknown", "Failed", "Unblinded"])
    table.caption = (
        "Unknown and failed answers are scored, and never as right."
        " Unblinded is how many of the labels were given with a prediction on screen."
    )
    if imported := sum(result.comparison.unrecorded for result in evaluation.scored):
        table.caption += f" For {counted(imported, 'imported label')}, that was not recorded."
    for result in evaluation.scored:
        links, card = Links.of(evaluation, result), result.card
        table.add(
            links.name(card),
            links.count_where("scored cases", card, lambda *_: True),
            links.count_where("right", card, lambda truth, answer: truth == answer),
            links.count_where("wrong", card, lambda truth, answer: answer not in (truth, UNKNOWN, FAILED), "bad"),
            links.count_where(UNKNOWN, card, lambda _, answer: answer == UNKNOWN, "caution"),
            links.count_where(FAILED, card, lambda _, answer: answer == FAILED, "bad"),
            links.count("labelled with a prediction on screen", result.comparison.seen),
        )
    add_sums(table)
    return table


def _left_out(evaluation: Evaluation) -> Table[Cell]:
    is_waiting = any(result.comparison.apart[Apart.WAITING] for result in evaluation.results)
    reasons = {why: heading for why, heading in _APART.items() if is_waiting or why is not Apart.WAITING}
    table = Table[Cell]("Cases left out", ["Question", "Unlabelled", *reasons.values(), "Scored"])
    table.caption = (
        "Each row adds up to the cases in scope. Disputed: reviewers differ. Unsure: labelled unknown."
        f" Stale: the chart or question has changed since. No answer: from {evaluation.source.name}."
        + " Waiting: for a second reviewer."
        * is_waiting
    )
    for result in evaluation.results:
        links, comparison = Links.of(evaluation, result), result.comparison
        apart = (links.count(heading.lower(), comparison.apart[why], "caution") for why, heading in reasons.items())
        scored = links.count("scored cases", comparison.scored)
        table.add(Cell(result.question.id), _unlabelled(evaluation, result), *apart, scored)
    add_sums(table)
    return table


def _unlabelled(evaluation: Evaluation, result: Result) -> Cell:
    if not (count := result.comparison.unlabelled):
        return number(0, tone="faint")
    lookup = Links.of(evaluation, result).lookup(
        "unlabelled", lambda project: unlabelled_cases(project, result.question, evaluation.against, result.within)
    )
    return number(count)._replace(opens=lookup)
