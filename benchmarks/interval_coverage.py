"""How often the 95% intervals hold the truth, in simulated studies of 200 cases.

python benchmarks/interval_coverage.py [--studies N] [FIGURE...]
"""

import argparse
import sys
from functools import partial

import numpy as np

from chartsift.engine.performance.question import GRADES as ECOG_GRADES
from chartsift.engine.records import MET, NOT_MET
from chartsift.engine.stats.bootstrap import Bootstrap, Scored
from chartsift.engine.stats.confusion import accuracy, kappa
from chartsift.engine.stats.n2c2 import macro_f1, micro_f1, overall_f1
from chartsift.engine.stats.paired import Paired
from chartsift.engine.stats.scorecard import Scorecard, level_shares, weigh

CASES = 200
TRUTHS = (0.2, 0.4, 0.6, 0.8, 0.9)
TWO = (MET, NOT_MET)
PREVALENCE = np.array([0.4, 0.6])
GRADES = np.array([0.28, 0.38, 0.18, 0.1, 0.05, 0.01])


def with_accuracy(truth, shares=PREVALENCE):
    """The chance of each (true value, answer) pair."""
    return shares[:, None] * np.array([[truth, 1 - truth], [1 - truth, truth]])


def with_kappa(truth, shares):
    """Right with that chance and otherwise a guess, so that kappa is the same under any weights."""
    return truth * np.diag(shares) + (1 - truth) * np.outer(shares, shares)


def draw(random, chances, values=TWO, cases=CASES, stratum=""):
    cells = random.choice(chances.size, cases, p=chances.ravel() / chances.sum())
    pairs = (divmod(cell, len(values)) for cell in cells.tolist())
    return [Scored(f"{stratum}{n}", None, values[i], values[j], stratum) for n, (i, j) in enumerate(pairs)]


def plain_accuracy(random, truth):
    return Scorecard(draw(random, with_accuracy(truth)), TWO).accuracy, truth


def plain_kappa(random, truth):
    return Scorecard(draw(random, with_kappa(truth, PREVALENCE)), TWO).kappa, truth


def weighted_kappa(power, random, truth):
    return Scorecard(draw(random, with_kappa(truth, GRADES), ECOG_GRADES), ECOG_GRADES, ECOG_GRADES).weighted_kappa(
        power
    ), truth


def one_f1(random, truth):
    chances = with_accuracy(truth)
    return Scorecard(draw(random, chances), TWO).overall_f1, overall_f1(chances)


def pooled_f1(figure, random, truth):
    stack = np.array([with_accuracy(truth, np.array([share, 1 - share])) for share in (0.2, 0.4, 0.7)])
    return Bootstrap([draw(random, chances) for chances in stack], TWO).estimate(figure), figure(stack)


def gain(random, truth):
    first, second = (
        [Scored(str(n), None, MET, TWO[wrong]) for n, wrong in enumerate((random.random(CASES) > right).tolist())]
        for right in (truth - 0.05, truth)
    )
    return Paired([first], [second], TWO).difference(lambda stack: accuracy(stack.sum(-3))).gain, 0.05


def stratified(figure, random, truth):
    """Half the sample from each answer, where a fifth of the population is truly met."""
    chances = np.array([[0.2 * truth, 0.2 * (1 - truth)], [0.8 * 0.1, 0.8 * 0.9]])
    halves = [draw(random, chances * column, TWO, CASES // 2, TWO[n]) for n, column in enumerate(np.eye(2))]
    card = Scorecard(weigh(halves[0] + halves[1], dict(zip(TWO, chances.sum(0) * 10_000, strict=True))), TWO)
    if figure == "sensitivity":
        return card.share(level_shares(MET)[figure]), truth
    return (card.kappa, kappa(chances)) if figure == "kappa" else (card.accuracy, accuracy(chances))


STUDIES = {
    "accuracy": plain_accuracy,
    "kappa": plain_kappa,
    "linear-kappa": partial(weighted_kappa, 1),
    "quadratic-kappa": partial(weighted_kappa, 2),
    "f1": one_f1,
    "micro-f1": partial(pooled_f1, micro_f1),
    "macro-f1": partial(pooled_f1, macro_f1),
    "difference": gain,
    **{f"stratified-{figure}": partial(stratified, figure) for figure in ("accuracy", "sensitivity", "kappa")},
}


def coverage(study, truth, studies):
    """A study that gives no interval counts as a miss."""
    random = np.random.default_rng(round(truth * 100))
    results = (study(random, truth) for _ in range(studies))
    return (
        sum(bool(found.interval) and found.interval[0] <= true <= found.interval[1] for found, true in results)
        / studies
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figures", nargs="*", default=list(STUDIES))
    parser.add_argument("--studies", type=int, default=2000)
    given = parser.parse_args()
    print(f"{'true value':24}" + "".join(f"{truth:7}" for truth in TRUTHS))
    covered = []
    for name in given.figures:
        covered += (row := [coverage(STUDIES[name], truth, given.studies) for truth in TRUTHS])
        print(f"{name:24}" + "".join(f"{share:7.1%}" for share in row), flush=True)
    sys.exit(not all(0.93 <= share <= 0.97 for share in covered))
