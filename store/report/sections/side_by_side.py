"""Two runs side by side."""

from chartsift.engine.plurals import counted
from chartsift.store.report.sections.links import Links
from chartsift.store.report.tables import Cell, Plot, PlotMark, Table, number, ranged
from chartsift.store.workflows.results.side_by_side import Change, SideBySide

SMALLEST_P = 0.001


def side_by_side_tables(both: SideBySide, *, narrow: bool = False) -> list[Table[Cell]]:
    return [_differences(both, 2 if narrow else 3), _costs(both)]


def _differences(both: SideBySide, places: int) -> Table[Cell]:
    first, second, against = both.first.source.name, both.second.source.name, both.second.against.name
    table = Table[Cell]("Two runs side by side", ["Question", "n", "A", "B", "B − A", "Fixed", "Broken", "p"])
    table.caption = (
        f"A is {first} and B is {second}, against {against}. Accuracy, with the 95% interval of the difference."
        " Fixed: wrong in A and right in B. p is McNemar's exact test of fixed against broken, over patients."
    )
    if both.unpaired:
        table.caption += f" Left out: {counted(both.unpaired, 'case')} scored for only one."
    for question, change in both.questions.items():
        links, paired = Links(question.id, second, against), change.paired
        fixed = links.count(f"fixed since {first}", paired.fixed, "good")
        broken = links.count(f"broken since {first}", paired.broken, "bad")
        shared = links.count("scored for both", paired.cases)
        table.add(
            Cell(question.id, opens=shared.opens),
            shared,
            *_figures(change, places),
            fixed,
            broken,
            _p(change),
        )
    for name, change in both.pooled.items():
        n, *changed = (number(len(cases)) for cases in (change.paired.cases, change.paired.fixed, change.paired.broken))
        # The test is of cases, so it goes with the figure that pools them.
        tested = [*changed, _p(change)] if name == "micro" else [Cell()] * 3
        table.add(Cell(f"{name.capitalize()} F1", "strong"), n, *_figures(change, places), *tested, total=True)
    marks = [PlotMark(question.id, change.figure.gain) for question, change in both.questions.items()]
    marks += [PlotMark(f"{name.capitalize()} F1", change.figure.gain) for name, change in both.pooled.items()]
    table.plot = Plot(f"The gain of {second} over {first}, with 95% intervals", marks, reference=0)
    return table


def _figures(change: Change, places: int) -> list[Cell]:
    first, second, gain = change.figure
    low, high = gain.interval or (0, 0)
    difference = ranged(gain, places, "good" if low > 0 else "bad" if high < 0 else "")
    difference = difference._replace(text=difference.text.rjust(places + 3))
    return [number(first, places), number(second, places), difference]


def _p(change: Change) -> Cell:
    p = change.paired.p_value
    return number(p, 3)._replace(text=f"<{SMALLEST_P}") if p < SMALLEST_P else number(p, 3)


def _costs(both: SideBySide) -> Table[Cell]:
    table = Table[Cell]("Two runs: tokens and time", ["Run", "Method", "Seconds", "Calls", "Tokens in", "Tokens out"])
    table.caption = (
        "For the whole of each run, and not only the scored cases. Replies taken from the cache cost nothing."
    )
    if any(usage and usage.estimated for usage in both.usage):
        table.caption += " Some token counts are estimates, as the server gave none."
    for side, usage in zip((both.first, both.second), both.usage, strict=True):
        run = side.source
        sent = (usage.calls, usage.prompt_tokens, usage.reply_tokens) if usage else (0, 0, 0)
        method, seconds = (run.settings.method, run.seconds) if run.is_run else ("labels", None)
        table.add(Cell(run.name), Cell(method), number(seconds, 1), *map(number, sent))
    return table
