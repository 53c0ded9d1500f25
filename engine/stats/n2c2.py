"""The official table of the 2018 n2c2 cohort selection challenge."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from chartsift.engine.records import MET, NOT_MET
from chartsift.engine.stats.confusion import Confusion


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


def official_table(confusions: Mapping[str, Confusion]) -> OfficialTable:
    counts = {criterion: _two_classes(confusion) for criterion, confusion in confusions.items()}
    criteria = {criterion: _scores(*cells) for criterion, cells in counts.items()}
    micro = _scores(*map(sum, zip(*counts.values(), strict=True)))
    return OfficialTable(criteria, micro, Scores(*map(fmean, zip(*criteria.values(), strict=True))))


def _two_classes(confusion: Confusion) -> tuple[int, int, int, int]:
    """An `unknown` or `failed` answer counts as the wrong one of the two."""
    tp, tn = confusion.counts[MET, MET], confusion.counts[NOT_MET, NOT_MET]
    return tp, confusion.truths(NOT_MET) - tn, confusion.truths(MET) - tp, tn


def _scores(tp: int, fp: int, fn: int, tn: int) -> Scores:
    recall, specificity = _share(tp, fn), _share(tn, fp)
    met_f1, not_met_f1 = _share(2 * tp, fp + fn), _share(2 * tn, fp + fn)
    overall, auc = (met_f1 + not_met_f1) / 2, (recall + specificity) / 2
    return Scores(_share(tp, fp), recall, specificity, met_f1, _share(tn, fn), specificity, not_met_f1, overall, auc)


def _share(right: int, wrong: int) -> float:
    """The official scorer gives 0 where a figure is undefined."""
    return right / (right + wrong) if right else 0.0
