import numpy as np
import pytest

from chartsift.engine.stats.confusion import Confusion
from chartsift.engine.stats.n2c2 import official_table


def two_class(tp, fp, fn, tn):
    return np.array([[tp, fn], [fp, tn]], float)


def test_micro_pools_counts_and_macro_averages_criteria():
    table = official_table({"A": two_class(3, 1, 1, 5), "B": two_class(0, 0, 0, 10)})
    assert table.criteria["B"] == (0, 0, 1, 0, 1, 1, 1, 0.5, 0.5)
    assert table.micro.overall_f1 == pytest.approx((6 / 8 + 30 / 32) / 2)
    assert table.macro.overall_f1 == pytest.approx(((6 / 8 + 10 / 12) / 2 + 0.5) / 2)


def test_an_abstention_is_wrong_whatever_the_truth():
    abstained = Confusion({("met", "unknown"): 1, ("not met", "failed"): 2, ("met", "met"): 3})
    assert official_table({"A": abstained.matrix(("met", "not met", "unknown", "failed"))}) == official_table(
        {"A": two_class(3, 2, 1, 0)}
    )


def test_the_published_harris_health_matrix():
    rows = [
        [37, 0, 0, 0, 2, 3],
        [1, 54, 1, 0, 0, 2],
        [1, 0, 21, 0, 0, 2],
        [0, 0, 1, 10, 0, 2],
        [0, 0, 0, 1, 7, 0],
        [0, 0, 0, 0, 0, 55],
    ]
    confusion = Confusion({(str(i), str(j)): n for i, row in enumerate(rows) for j, n in enumerate(row)})
    assert (confusion.accuracy, round(confusion.kappa, 4)) == (0.92, 0.8966)
