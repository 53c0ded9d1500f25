from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Basis
from chartsift.engine.stats.sample_size import Vocabulary, margin_of, size_for_margin
from chartsift.engine.stats.sampling import Candidate, allocate, draw, split_by_patient
from chartsift.store.answers.gold import subjects_of
from chartsift.store.answers.questions import get_question
from chartsift.store.review.samples import Design, list_members
from chartsift.store.review.scope import Scope, in_scope
from chartsift.store.workflows.review.draw_sample import draw_sample

POPULATION = [Candidate(f"p{n}", None, "met" if n < 30 else "not met") for n in range(1000)]


def drawn(project, name="s", among=None, **design):
    return list_members(project, draw_sample(project, name, Design(**design), among=among))


def test_a_seed_fixes_the_sample_whatever_the_order_of_the_population():
    assert draw(POPULATION, 20, 1) == draw(reversed(POPULATION), 20, 1) != draw(POPULATION, 20, 2)


def test_strata_get_equal_shares_and_weigh_back_to_the_population():
    members = draw(POPULATION, 20, 1)
    assert Counter((member.stratum, member.weight) for member in members) == {("met", 3): 10, ("not met", 97): 10}
    assert len({member.stratum for member in members[:10]}) == 2


@given(st.dictionaries(st.text(max_size=2), st.integers(1, 50), max_size=6), st.integers(6, 200))
def test_allocation_fills_the_sample_and_leaves_no_stratum_out(counts, size):
    shares = allocate(counts, size)
    assert sum(shares.values()) == min(size, sum(counts.values()))
    assert all(1 <= shares[stratum] <= count for stratum, count in counts.items())


def test_a_split_keeps_a_patient_on_one_side_and_each_stratum_in_proportion():
    notes = [Candidate(patient, note, stratum) for patient, _, stratum in POPULATION[20:40] for note in "ab"]
    members = split_by_patient(draw(notes, 40, 1), 0.3, 1, {"p20": "test"})
    sides = {(member.patient_id, member.stratum, member.split) for member in members}
    assert len(sides) == 20
    assert ("p20", "met", "test") in sides
    assert Counter(stratum for _, stratum, side in sides if side == "test") == {"met": 3, "not met": 3}


def test_a_later_sample_keeps_patients_on_their_side(project):
    first = {member.patient_id: member.split for member in drawn(project, size=4, test_share=0.5)}
    for seed in range(2, 6):
        later = drawn(project, f"s{seed}", size=4, seed=seed, test_share=0.5)
        assert {member.patient_id: member.split for member in later} == first


def test_an_ecog_sample_takes_one_note_with_a_keyword_for_each_patient(project):
    assert sorted(member.note_id for member in drawn(project, size=9, questions=("ecog",))) == ["p1-1", "p2-1", "p3-1"]
    assert len(drawn(project, "all", size=9, questions=("ECOG",), any_note=True)) == 5


def test_drawing_by_basis_or_from_given_cases(project):
    assert [m.patient_id for m in drawn(project, size=9, questions=("MI-6MOS",), basis=Basis.SILENCE)] == ["p4"]
    (member,) = drawn(project, "given", among=[("p1", None), ("p3", None)], size=1)
    assert (member.patient_id in ("p1", "p3"), member.weight) == (True, 2)


def test_scope(project):
    def subjects(scope, question_id):
        question = get_question(project, question_id)
        sql = f"select patient_id from {subjects_of(question)} subject where {in_scope(project, scope, question)}"
        return sorted(patient for (patient,) in project.execute(sql))

    members = drawn(project, size=3, questions=("ECOG",), test_share=0.34)
    assert subjects(Scope(), "ECOG") == ["p1", "p1", "p2", "p3", "p4"]
    assert subjects(Scope("s"), "ECOG") == subjects(Scope("S"), "HBA1C") == ["p1", "p2", "p3"]
    assert subjects(Scope("s", "Test"), "ECOG") == [m.patient_id for m in members if m.split == "test"]
    assert len(subjects(Scope("s", "dev"), "ECOG")) == 2
    with pytest.raises(ChartsiftError, match=r"no split named 'train'\. It has: development, test"):
        subjects(Scope("s", "train"), "ECOG")


def test_the_size_for_an_interval_is_the_smallest_that_gives_it():
    assert size_for_margin(0.05, 0.5) == 381
    assert margin_of(140, 0.9) > 0.05 >= margin_of(size_for_margin(0.05, 0.9), 0.9)


def test_the_capture_of_a_vocabulary_by_hand():
    """Each of ten words is in a tenth of the notes, so a sample of n misses one with a chance of exp(-n / 10)."""
    vocabulary = Vocabulary(f"the patient {letter * 5}" for letter in "abcdefghij" * 10)
    assert vocabulary.capture(10) == pytest.approx(0.632, abs=0.001)
    assert vocabulary.size_for(0.95) == 30
    assert Vocabulary(letter * 5 for letter in "abcdefghij").size_for(0.95) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--size", 0], "size of 1 or more"),
        (["--test", 0.3], "30 means 30%"),
        (["--stratify"], "Name the one question"),
        (["--question", "ECOG", "--question", "HBA1C"], "Draw one of each"),
        (["--question", "MI-6MOS", "--stratify", "--size", 1], "each of 2 strata"),
        (["--question", "MI-6MOS", "--basis", "model"], "no such cases"),
    ],
)
def test_a_sample_that_cannot_be_drawn_says_why(study, cli, options, message):
    assert message in cli("sample", study, "s", *options, exits=1).output
