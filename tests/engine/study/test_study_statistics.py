import datetime
import math
import random
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from registries import from_counts

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.extractor import performance_status
from chartsift.engine.performance.phrases import mentions_in, phrase_tree
from chartsift.engine.performance.timeline import ScoredNote, timeline
from chartsift.engine.records import Note
from chartsift.engine.study import logistic
from chartsift.engine.study.characteristics import characteristic
from chartsift.engine.study.filters import parse_filters
from chartsift.engine.study.odds import odds_by
from chartsift.engine.study.variables import Levels, Numbers, variable_of


def counted(counts):
    cells, outcome = zip(*from_counts(counts), strict=True)
    return Levels("factor", [each["race"] for each in cells]), outcome


def test_the_test_suits_the_counts():
    hypertension = characteristic(*counted({"yes": (319, 70), "no": (324, 44)}))
    assert (hypertension.test, hypertension.p) == ("chi-square", pytest.approx(0.0203, abs=1e-4))
    tea = characteristic(*counted({"milk": (3, 1), "tea": (1, 3)}))
    assert (tea.test, tea.p) == ("Fisher", pytest.approx(34 / 70))
    # Of the 15 ways to give two of six patients the outcome, three put both in one level.
    three = characteristic(*counted({"a": (2, 0), "b": (0, 2), "c": (0, 2)}))
    assert (three.test, three.p) == ("Fisher, MC", pytest.approx(3 / 15, abs=0.015))
    assert characteristic(*counted({"a": (5, 0), "b": (4, 0)})).p is None


def test_numbers_are_compared_by_their_means():
    found = characteristic(
        variable_of("age", ["10", "20", "30", "40,0", "50", "60", ">89", ""]), [True] * 3 + [False] * 5
    )
    assert (found.spread.with_outcome.mean, found.spread.without_outcome.sd, found.missing.all) == (20, 10, 2)
    assert found.p == pytest.approx(0.0213, abs=1e-4)


@pytest.mark.parametrize("cells", [["0", "1"], ["1", "2", "3", "4"], ["01", "02", "98"], ["IV", "4", "3", "2.5"]])
def test_flags_and_codes_are_levels(cells):
    assert isinstance(variable_of("code", cells), Levels)


def only_problem(model):
    (odds,) = model.odds
    assert (odds.odds_ratio, odds.interval, odds.p) == (None, None, None)
    return odds.problem


def test_a_model_with_no_estimate_gives_a_reason_and_no_number(monkeypatch):
    factor, outcome = counted({"a": (20, 10), "b": (15, 15)})
    chance = random.Random(0)
    telling = Numbers("x", [chance.random() + had for had in outcome])
    tied = Numbers("x", [chance.choice((0, 1 if had else -1)) for had in outcome])
    for covariate in (telling, tied, Levels("x", list(map(str, outcome)))):
        assert only_problem(odds_by(factor, "a", [covariate], outcome)).startswith("separation")
    assert "overlap" in only_problem(odds_by(factor, "a", [Levels("twin", factor.values)], outcome))
    assert only_problem(odds_by(factor, "a", [], [True] * 60)) == "every patient has the outcome"
    assert "have every value" in only_problem(odds_by(factor, "a", [Numbers("x", [None] * 60)], outcome))
    factor, outcome = counted({"a": (3, 3), "b": (15, 15)})
    assert only_problem(odds_by(factor, "a", [], outcome)) == "in the reference group, fewer than 10 patients"
    monkeypatch.setattr(logistic, "MOST_STEPS", 1)
    factor, outcome = counted({"a": (40, 2), "b": (15, 15)})
    assert only_problem(odds_by(factor, "a", [], outcome)) == "the model did not converge"


def test_a_rare_level_of_a_covariate_is_left_out_and_counted():
    factor, outcome = counted({"a": (21, 10), "b": (15, 15)})
    model = odds_by(factor, "a", [Levels("sex", ["unknown"] + ["female"] * 60)], outcome)
    assert (model.uninformative, model.odds[0].odds_ratio) == (1, pytest.approx(0.5))


PATIENT = st.tuples(st.sampled_from([*"aaabbbcd", None]), st.sampled_from([None, 0, 1, 2, 50, 1e9]), st.booleans())


@given(st.lists(PATIENT, min_size=1, max_size=12), st.sampled_from([1, 10]))
@example([("a", 0, True), ("b", 0, False), ("c", 0, True), ("d", 0, False)], 1)
def test_any_small_cohort_gets_a_figure_or_a_reason(patients, copies):
    levels, numbers, outcome = zip(*patients * copies, strict=True)
    level, number = Levels("level", levels), Numbers("number", numbers)
    for found in (characteristic(level, outcome), characteristic(number, outcome)):
        assert found.p is None or 0 <= found.p <= 1
    for odds in (*odds_by(level, "a", [number], outcome).odds, *odds_by(number, None, [level], outcome).odds):
        assert bool(odds.problem) == (odds.odds_ratio is None)
        assert odds.problem or 0 < odds.interval[0] <= odds.odds_ratio <= odds.interval[1] < math.inf


WORDS = [
    "stage",
    "age",
    " ",
    " and ",
    ";",
    ",",
    "=",
    "!=",
    ">=",
    " is ",
    " in ",
    "missing",
    "(",
    ")",
    '"',
    "IV",
    "*",
    "18",
]


@given(st.sampled_from(["", "stage = ", "age >= "]), st.lists(st.sampled_from(WORDS), max_size=8))
def test_a_filter_is_refused_or_reads_back_the_same(start, words):
    filters = None
    with suppress(ChartsiftError):
        filters = parse_filters(start + "".join(words), ["stage", "age"])
    if filters:
        assert parse_filters(" and ".join(map(str, filters)), ["stage", "age"]) == filters


def reading(number, date, text, gold=None):
    note = Note("p", f"n{number}", date and datetime.date.fromisoformat(date), text)
    return ScoredNote(note, performance_status(note), gold)


def test_a_recalled_score_has_its_own_date_once_and_gold_overrules():
    history = "ECOG 0 on 2019-01-15. "
    points = timeline(
        [
            reading(4, None, "ECOG 4."),
            reading(2, "2019-04-01", history + "ECOG 2 today."),
            reading(1, "2019-03-01", history + "ECOG 1 today."),
            reading(3, "2019-05-01", "ECOG 0 on 2019-02-02. ECOG 2 today.", gold="3"),
        ]
    )
    assert [(str(point.date), point.grade, point.note_id, point.is_gold) for point in points] == [
        ("2019-01-15", 0, "n1", False),
        ("2019-03-01", 1, "n1", False),
        ("2019-04-01", 2, "n2", False),
        ("2019-05-01", 3, "n3", True),
        ("None", 4, "n4", False),
    ]


def test_phrases_fork_where_they_differ_and_the_rare_ones_are_kept_together():
    texts = ["ECOG 1.", "ecog  2.", "ECOG 1-2.", "ECOG PS: 0."]
    texts += [f"Performance status {'z' * length}q." for length in range(1, 31)]
    read, unread = phrase_tree(mentions_in(Note("p", str(n), None, text) for n, text in enumerate(texts)))
    (ecog,) = read.branches
    assert [(fork.label, fork.count) for fork in ecog.branches] == [("ecog # …", 3), ("ecog ps : #", 1)]
    assert ecog.branches[0].notes() == [("p", "0"), ("p", "1"), ("p", "2")]
    assert (unread.branches[0].branches[-1].label, len(unread.notes())) == ("5 rarer", 30)
