"""Agreement between reviewers."""

from chartsift.engine.plurals import counted
from chartsift.store.report.tables import Cell, Table, number
from chartsift.store.workflows.review.agreement import Agreement, Pair

NOTHING_YET = "No case has two reviewers' labels yet, and none waits for an adjudicator."


def agreement_rows(agreements: list[Agreement]) -> list[tuple[Agreement, Pair | None]]:
    return [(each, pair) for each in agreements for pair in (*each.pairs,) or (None,)]


def agreement_table(agreements: list[Agreement]) -> Table[Cell]:
    rows = [
        [
            Cell(each.question.id, "strong"),
            Cell(", ".join(pair.reviewers)) if pair else Cell("–"),
            number(pair.confusion.n if pair else None),
            number(pair.confusion.accuracy if pair else None, 3),
            number(pair.kappa if pair else None, 3),
            Cell("{:.2f} to {:.2f}".format(*pair.kappa_interval) if pair and pair.kappa_interval else "–", "muted"),
            number(each.disputed, tone="caution" if each.disputed else ""),
            number(each.settled),
        ]
        for each, pair in agreement_rows(agreements)
    ]
    pairs = [pair for each in agreements for pair in each.pairs]
    caption = (
        "Cohen's kappa, with unknown as a value of its own, before adjudication. Open and Done count the disputes."
    )
    if stale := sum(pair.stale for pair in pairs):
        caption += f" Left out: {counted(stale, 'case')} with a stale label."
    if prompted := sum(pair.not_independent for pair in pairs):
        caption += f" In {counted(prompted, 'case')} a reviewer had first seen someone else's label."
    columns = ["Question", "Reviewers", "Both", "Agree", "Kappa", "95% CI", "Open", "Done"]
    return Table[Cell]("Agreement", columns, rows, caption if rows else NOTHING_YET)
