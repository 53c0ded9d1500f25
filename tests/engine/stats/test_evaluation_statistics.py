"""Each statistic against scikit-learn, SciPy or statsmodels, on seeded random inputs."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar as their_mcnemar
from statsmodels.stats.proportion import proportion_confint

from chartsift.engine.performance.question import GRADES
from chartsift.engine.records import MET, NOT_MET, NOT_REPORTED
from chartsift.engine.stats.bootstrap import Bootstrap, Scored
from chartsift.engine.stats.confusion import accuracy
from chartsift.engine.stats.intervals import Estimate, wilson
from chartsift.engine.stats.missed import Checked, missed_share, most_missed, upper_bound
from chartsift.engine.stats.n2c2 import micro_f1, official_table
from chartsift.engine.stats.paired import Paired, mcnemar
from chartsift.engine.stats.scorecard import Scorecard, level_shares, weigh

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")

TWO = (MET, NOT_MET)
LEVELS = (*GRADES, NOT_REPORTED)
SEEDS = range(12)


def random_cases(seed, classes, size=None, right=0.6, weights=(1.0,)):
    """The first seeds give a single case, or a single class."""
    random = np.random.default_rng(seed)
    size = size or (1 if seed == 0 else int(random.integers(2, 120)))
    truths = random.choice(classes[:1] if seed in (1, 2) else classes, size).tolist()
    answers = [t if seed == 1 or random.random() < right else str(random.choice(classes)) for t in truths]
    strata = random.integers(len(weights), size=size).tolist()
    rows = enumerate(zip(truths, answers, strata, strict=True))
    return [
        Scored(f"p{n}", None, truth, answer, str(stratum), weights[stratum]) for n, (truth, answer, stratum) in rows
    ]


def counted(pairs, **fields):
    listed = [pair for pair, count in pairs.items() for _ in range(count)]
    return [Scored(f"{fields.get('stratum')}{n}", None, *pair, **fields) for n, pair in enumerate(listed)]


def sides(cases):
    return [case.truth for case in cases], [case.answer for case in cases]


def same(ours, theirs):
    return ours is None if math.isnan(theirs) else ours == approx(theirs)


@pytest.mark.parametrize("weights", [(1.0,), (1.0, 7.5, 40.0)], ids=["plain", "weighted"])
@pytest.mark.parametrize("seed", SEEDS)
def test_ecog_figures(seed, weights):
    cases = random_cases(seed, LEVELS, weights=weights)
    card, weighted = Scorecard(cases, LEVELS, GRADES), {"sample_weight": [case.weight for case in cases]}
    assert card.accuracy.value == approx(metrics.accuracy_score(*sides(cases), **weighted))
    assert same(card.kappa.value, metrics.cohen_kappa_score(*sides(cases), labels=LEVELS, **weighted))
    if any(NOT_REPORTED not in (case.truth, case.answer) for case in cases):
        for power, name in enumerate(("linear", "quadratic"), 1):
            theirs = metrics.cohen_kappa_score(*sides(cases), labels=GRADES, weights=name, **weighted)
            assert same(card.weighted_kappa(power).value, theirs)
    for level in LEVELS:
        is_level = [[value == level for value in side] for side in sides(cases)]
        (npv, ppv), (specificity, sensitivity), *_ = metrics.precision_recall_fscore_support(
            *is_level, labels=[False, True], zero_division=np.nan, **weighted
        )
        ours = [card.share(share).value for share in level_shares(level).values()]
        assert all(map(same, ours, (sensitivity, specificity, ppv, npv)))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_official_table(seed):
    criteria = {str(n): random_cases(seed + n, TWO) for n in range(3)}
    table = official_table({id_: Scorecard(cases, TWO).matrix for id_, cases in criteria.items()})

    def theirs(cases):
        p, r, f1, _ = metrics.precision_recall_fscore_support(*sides(cases), labels=TWO, zero_division=0)
        return [p[0], r[0], r[1], f1[0], p[1], r[1], f1[1], f1.mean(), r.mean()]

    assert np.array(list(table.criteria.values())) == approx(np.array([theirs(each) for each in criteria.values()]))
    assert table.micro == approx(theirs([case for cases in criteria.values() for case in cases]))
    assert table.macro == approx(np.mean([theirs(cases) for cases in criteria.values()], 0))


@pytest.mark.parametrize(("hits", "total"), [(0, 1), (1, 1), (0, 30), (7, 30), (184, 200), (99_999, 100_000)])
def test_wilson(hits, total):
    assert wilson(hits, total) == approx(proportion_confint(hits, total, method="wilson"), abs=1e-12)
    card = Scorecard(counted({(MET, MET): min(hits, 200), (MET, NOT_MET): total - hits}, weight=12.5), TWO)
    assert card.accuracy.interval == approx(wilson(card.confusion.correct, card.confusion.n), abs=1e-12)


def test_no_cases_give_no_figure():
    card = Scorecard([], LEVELS)
    assert card.accuracy == card.kappa == card.weighted_kappa(2) == Estimate()
    assert card.confusion.kappa is wilson(0, 0) is None
    assert mcnemar([]) == 1


@pytest.mark.parametrize("half", [15, 100])
def test_a_perfect_figure_is_not_a_certain_one(half):
    card = Scorecard(counted({(MET, MET): half, (NOT_MET, NOT_MET): half}), TWO)
    low, _ = card.accuracy.interval
    assert card.kappa == (1, approx((2 * low - 1, 1), abs=2.5 / half))
    assert card.kappa.interval[0] < card.overall_f1.interval[0] < 1 - 1 / half


@pytest.mark.parametrize("met", range(6, 14))
def test_a_perfect_kappa_on_few_cases_allows_about_three_errors(met):
    low, _ = Scorecard(counted({(MET, MET): met, (NOT_MET, NOT_MET): 27 - met}), TWO).kappa.interval
    assert 0.45 < low < 0.8


def test_missing_all_three_of_a_rare_finding_does_not_rule_out_some_agreement():
    card = Scorecard(counted({(MET, NOT_MET): 3, (NOT_MET, MET): 1, (NOT_MET, NOT_MET): 23}), TWO)
    assert card.kappa.value < 0 < 0.4 < card.kappa.interval[1]


@pytest.mark.parametrize(("fixed", "is_clear"), [(0, False), (3, False), (4, False), (8, True)])
def test_a_few_cases_fixed_and_none_broken_is_no_clear_gain(fixed, is_clear):
    first = counted({(MET, NOT_MET): fixed, (MET, MET): 30})
    paired = Paired([first], [counted({(MET, MET): 30 + fixed})], TWO)
    low, high = paired.difference(lambda stack: accuracy(stack.sum(-3))).gain.interval
    assert (low > 0) == (paired.p_value < 0.05) == is_clear
    assert high > fixed / (30 + fixed)


def test_an_abstention_is_right_about_nothing():
    card = Scorecard(counted({(MET, MET): 3, (MET, "unknown"): 1, (NOT_MET, NOT_MET): 2, (NOT_MET, "failed"): 2}), TWO)
    assert card.accuracy.value == 5 / 8
    assert [card.share(share).value for share in level_shares(MET).values()] == [3 / 4, 2 / 4, 1, 1]
    assert card.kappa.value == approx(metrics.cohen_kappa_score(*sides(card.cases)))


@pytest.mark.parametrize("seed", [3, 4])
def test_the_bootstrap_interval_is_scipys(seed):
    cases = random_cases(seed, GRADES, 150)
    truths, answers = (np.array(side, int) for side in sides(cases))

    def quadratic_kappa(t, a, axis):
        chance = t.var(axis) + a.var(axis) + (t.mean(axis) - a.mean(axis)) ** 2
        return 1 - ((t - a) ** 2).mean(axis) / chance

    theirs = stats.bootstrap((truths, answers), quadratic_kappa, paired=True, rng=seed).confidence_interval
    assert Scorecard(cases, GRADES, GRADES).weighted_kappa(2).interval == approx(theirs, abs=0.012)


def test_the_bootstrap_draws_patients_and_ignores_their_order():
    cases = random_cases(5, TWO, 60)
    once = Bootstrap([cases], TWO).estimate(micro_f1)
    assert Bootstrap([cases[::-1]], TWO).estimate(micro_f1) == once
    assert Bootstrap([cases] * 10, TWO).estimate(micro_f1).interval == approx(once.interval)


def test_a_stratum_that_shows_no_miss_still_widens_sensitivity():
    cases = counted({(MET, MET): 50}, stratum=MET) + counted({(NOT_MET, NOT_MET): 50}, stratum=NOT_MET)
    card, shares = Scorecard(weigh(cases, {MET: 100, NOT_MET: 10_000}), TWO), level_shares(MET)
    assert card.share(shares["sensitivity"]).interval[0] < 0.5
    assert card.share(shares["ppv"]).interval == approx(wilson(50, 50))


def test_the_papers_table_2():
    card = Scorecard(
        counted({("1", "2"): 165, (NOT_REPORTED, "0"): 3, (NOT_REPORTED, NOT_REPORTED): 32}), LEVELS
    ).reported_by_patient
    figures = [card.accuracy, *map(card.share, level_shares("reported").values())]
    assert [round(figure.value, 3) for figure in figures] == [0.985, 1, 0.914, 0.982, 1]


def test_a_patient_is_reported_by_any_note_and_a_failure_is_no_negative():
    notes = [("a", "1", NOT_REPORTED), ("a", NOT_REPORTED, "3"), ("b", NOT_REPORTED, "failed")]
    card = Scorecard(
        [Scored(patient, str(n), *pair) for n, (patient, *pair) in enumerate(notes)], LEVELS
    ).reported_by_patient
    assert card.confusion.counts == {("reported", "reported"): 1, (NOT_REPORTED, "failed"): 1}


@pytest.mark.parametrize(("fixed", "broken"), [(0, 0), (1, 0), (4, 4), (12, 3), (0, 25), (5100, 4900)])
def test_mcnemar(fixed, broken):
    assert mcnemar([1] * fixed + [-1] * broken + [0]) == approx(their_mcnemar([[0, fixed], [broken, 0]]).pvalue)


def test_mcnemar_over_patients_with_several_cases():
    gains = [3, 2, 2, 1, 1, 1, -1, -2, 4, 5]
    theirs = stats.permutation_test([gains], np.sum, permutation_type="samples", n_resamples=np.inf)
    assert mcnemar(gains) == approx(theirs.pvalue)


def test_a_paired_difference():
    right = [(True, True)] * 120 + [(False, True)] * 40 + [(True, False)] * 15 + [(False, False)] * 25
    first, second = (
        [Scored(str(n), None, MET, MET if ok else NOT_MET) for n, ok in enumerate(side)]
        for side in zip(*right, strict=True)
    )
    paired = Paired([first], [second], TWO)
    difference = paired.difference(lambda stack: accuracy(stack.sum(-3)))
    theirs = stats.bootstrap([[int(b) - a for a, b in right]], np.mean, rng=1).confidence_interval
    assert (len(paired.fixed), len(paired.broken), difference[:2]) == (40, 15, (0.675, 0.8))
    assert difference.gain.interval == approx(theirs, abs=0.011)


@pytest.mark.parametrize(("population", "reviewed", "missed"), [*itertools.product((40, 5000), (0, 9, 40), (0, 3, 9))])
def test_the_upper_bound_on_misses(population, reviewed, missed):
    missed = min(missed, reviewed)
    totals = np.arange(population + 1)
    plausible = totals[stats.hypergeom.cdf(missed, population, totals, reviewed) >= 0.05] if reviewed else totals
    assert most_missed(population, reviewed, missed) == plausible.max()


def test_an_unsettled_case_raises_the_bound_and_not_the_estimate():
    audit = [Checked(1000, missed=2, right=48, unsettled=5)]
    assert missed_share(audit) == (approx(0.04), approx(wilson(2, 50)))
    assert upper_bound(audit) == most_missed(1000, 55, 7)
    assert missed_share([Checked(1000, 0, 0, 5)]) == Estimate()


def test_simulated_intervals_cover_the_truth():
    """A small version of benchmarks/interval_coverage.py, with room for its own noise."""
    random, shares = np.random.default_rng(0), np.array([0.4, 0.6])
    chances = (0.6 * np.diag(shares) + 0.4 * np.outer(shares, shares)).ravel()
    covered = 0
    for counts in random.multinomial(200, chances, 300).tolist():
        pairs = dict(zip(itertools.product(TWO, TWO), counts, strict=True))
        low, high = Scorecard(counted(pairs), TWO).kappa.interval
        covered += low <= 0.6 <= high
    assert 0.92 <= covered / 300 <= 0.98
