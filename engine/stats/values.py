"""The figures for numbers, dates and lists, whose cases are scored as agreeing or not."""

from collections import defaultdict
from collections.abc import Callable, Sequence, Set

import numpy as np
from msgspec.structs import replace

from chartsift.engine.records import ANOTHER_VALUE, REPORTED
from chartsift.engine.stats.bootstrap import RESAMPLES, SEED, Scored
from chartsift.engine.stats.confusion import ratio
from chartsift.engine.stats.intervals import Estimate
from chartsift.engine.stats.scorecard import Scorecard, Share

LISTED, NOT_LISTED = "listed", "not listed"


def both_give_values(truth: str, answer: str) -> bool:
    return truth == REPORTED and answer in (REPORTED, ANOTHER_VALUE)


AGREEMENT = Share(both_give_values, lambda truth, answer: truth == answer)
FOUND = Share(lambda truth, _: truth == REPORTED, both_give_values)


def value_figures(card: Scorecard, error: Callable[[str, str], float] | None) -> dict[str, Estimate | int]:
    both = card.cases_where(both_give_values)
    figures: dict[str, Estimate | int] = {"both_reported": len(both)}
    figures |= {"found": card.share(FOUND), "agreement": card.share(AGREEMENT)}
    if error:
        errors = [error(*case.values) for case in both if case.values]
        figures |= {"mean_error": mean(both, errors), "mean_absolute_error": mean(both, list(map(abs, errors)))}
    return figures


def mean(cases: Sequence[Scored], numbers: Sequence[float]) -> Estimate:
    """Weighted, with a percentile interval from resampling patients within their strata."""
    if not cases:
        return Estimate()
    strata: defaultdict[str, defaultdict[str, np.ndarray]] = defaultdict(lambda: defaultdict(lambda: np.zeros(2)))
    for case, number in zip(cases, numbers, strict=True):
        strata[case.stratum][case.patient_id] += (case.weight * number, case.weight)
    random, seen, drawn = np.random.default_rng(SEED), np.zeros(2), np.zeros((RESAMPLES, 2))
    for patients in strata.values():
        kinds, counts = np.unique(list(patients.values()), axis=0, return_counts=True)
        seen += counts @ kinds
        for block in np.split(drawn, 50):
            block += random.multinomial(len(patients), counts / len(patients), len(block)) @ kinds
    low, high = np.quantile(drawn[:, 0] / drawn[:, 1], [0.025, 0.975]).tolist()
    return Estimate(float(seen[0] / seen[1]), None if np.isclose(low, high) else (low, high))


def item_card(card: Scorecard, items: Callable[[str], Set[str]]) -> Scorecard:
    """A case for each item that either side lists."""
    cases = []
    for case in card.cases:
        truth, answer = map(items, case.values or ())
        for item in sorted(truth | answer):
            sides = (LISTED if item in side else NOT_LISTED for side in (truth, answer))
            cases.append(replace(case, truth=next(sides), answer=next(sides)))
    return Scorecard(cases, (LISTED, NOT_LISTED))


def item_figures(items: Scorecard) -> dict[str, Estimate]:
    if not items.cases:
        return {"precision": Estimate(), "recall": Estimate()}
    return {
        "precision": items.estimate(lambda matrix: ratio(matrix[..., 0, 0], matrix[..., :, 0].sum(-1))),
        "recall": items.estimate(lambda matrix: ratio(matrix[..., 0, 0], matrix[..., 0, :].sum(-1))),
    }
