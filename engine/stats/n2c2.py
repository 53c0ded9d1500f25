"""The official table of the 2018 n2c2 cohort selection challenge.

Its matrices have `met` first and `not met` second. Any further column, such as `unknown`, counts as the wrong one.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from chartsift.engine.stats.confusion import Array, ratio


class Scores(NamedTuple):
    met_precision: float
    met_recall: float
    met_specificity: float
    met_f1: float
    not_met_precision: float
    not_met_recall: float
    not_met_f1: float
    overall_f1: float
    auc: float


class OfficialTable(NamedTuple):
    criteria: dict[str, Scores]
    micro: Scores
    macro: Scores


def official_table(matrices: Mapping[str, Array]) -> OfficialTable:
    stack = np.array(list(matrices.values()))
    rows = _scores(stack)
    criteria = {id_: Scores(*row) for id_, row in zip(matrices, rows.tolist(), strict=True)}
    return OfficialTable(criteria, Scores(*_scores(stack.sum(0)).tolist()), Scores(*rows.mean(0).tolist()))


def overall_f1(matrix: Array) -> Array:
    return _scores(matrix)[..., Scores._fields.index("overall_f1")]


def micro_f1(stack: Array) -> Array:
    """Of a matrix for each criterion."""
    return overall_f1(stack.sum(-3))


def macro_f1(stack: Array) -> Array:
    return np.asarray(overall_f1(stack).mean(-1))


def undefined(matrix: Array) -> dict[str, bool]:
    """For each score, whether it rests on a share of nothing, which the official scorer counts as 0."""
    scores = _scores(matrix, lambda right, wrong: ratio(right, right + wrong))
    return dict(zip(Scores._fields, np.isnan(scores).tolist(), strict=True))


def _share(right: Array, wrong: Array) -> Array:
    return np.nan_to_num(ratio(right, right + wrong))


def _scores(matrix: Array, share: Callable[[Array, Array], Array] = _share) -> Array:
    tp, tn = matrix[..., 0, 0], matrix[..., 1, 1]
    fn, fp = matrix[..., 0, :].sum(-1) - tp, matrix[..., 1, :].sum(-1) - tn
    recall, specificity = share(tp, fn), share(tn, fp)
    met_f1, not_met_f1 = share(2 * tp, fp + fn), share(2 * tn, fp + fn)
    overall, auc = (met_f1 + not_met_f1) / 2, (recall + specificity) / 2
    met, not_met = (share(tp, fp), recall, specificity, met_f1), (share(tn, fn), specificity, not_met_f1)
    return np.stack([*met, *not_met, overall, auc], -1)
