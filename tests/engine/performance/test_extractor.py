import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartsift.engine.facts.values.reasons import UNMARKED_SCALE
from chartsift.engine.performance.extractor import NO_SCORE, find_scores, passages, performance_status
from chartsift.engine.performance.names import has_keyword
from chartsift.engine.records import NOT_REPORTED, Basis, Note

TODAY = datetime.date(2026, 6, 15)
FILES = sorted(Path(__file__).parent.glob("*.txt"))


def note(text):
    return Note("p", "n", TODAY, text)


def cases(file):
    for line in file.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            yield line[2:].replace("\\n", "\n").replace("\\t", "\t"), NOT_REPORTED if line[0] == "-" else line[0]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").replace(" ", "\xa0"),
        lambda text: f"From Dr İnce’s files.\n\n{text}\n\nThe end.",
    ],
    ids=["as typed", "with CRLF", "with CR and no-break spaces", "inside a note"],
)
def test_notes_get_their_grades(file, saved):
    read = {text: (performance_status(note(saved(text))).value, grade) for text, grade in cases(file)}
    assert {text: found for text, found in read.items() if found[0] != found[1]} == {}


def test_each_mention_has_its_span_scale_value_and_date():
    text = "On 3/2/2026 KPS was 70–80%. Previously Zubrod two. WHO PS 2+ today."
    assert [
        (text[slice(*s.term)], s.concept, s.written, s.value, s.date, s.cited) for s in find_scores(note(text))
    ] == [
        ("KPS was 70–80%", "Karnofsky", "70–80%", "1", datetime.date(2026, 3, 2), False),
        ("Zubrod two", "Zubrod", "two", "2", None, False),
        ("WHO PS 2+", "WHO", "2+", "2", TODAY, True),
    ]


def test_a_score_that_has_been_replaced_is_not_dated_today():
    assert [score.date for score in find_scores(note("ECOG was 1, now 3."))] == [None, TODAY]


def test_a_flowsheet_dates_each_score():
    scores = find_scores(note("Date | 1/5/26 | 3/2/26 | 5/4/26\nECOG | 0 |  | 2"))
    assert [(score.value, str(score.date)) for score in scores] == [("0", "2026-01-05"), ("2", "2026-05-04")]


def test_the_date_of_another_event_is_not_the_scores():
    assert find_scores(note("Adenocarcinoma s/p lobectomy 3/2019, ECOG 1."))[0].date == TODAY


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("ECOG\n0 Fully active\n1 Light work\n2 Self care\n3 Limited self care\n4 Bedbound", UNMARKED_SCALE),
        ("Her performance status is poor.", NO_SCORE),
        ("The trial requires ECOG 0-1.", "eligibility criteria: requires"),
        ("Will treat if ECOG improves to 2.", "a goal or condition: if"),
        ("Her husband is ECOG 3.", "another person: husband"),
        ("Treated per ECOG 1594.", "a study's name"),
        ("PS 4, PEEP 5.", "another meaning: peep"),
    ],
)
def test_what_is_set_aside_says_why(text, reason):
    answer = performance_status(note(text))
    assert (answer.value, answer.basis) == (NOT_REPORTED, Basis.RULES)
    assert [(score.mark, score.cue) for score in answer.evidence] == [("set aside", reason)]


def test_a_note_without_a_name_is_silent():
    answer = performance_status(note("A WOMAN WHO RECOGNIZED THE STEPS OF HER BIOPSY."))
    assert (answer.value, answer.basis, answer.evidence) == (NOT_REPORTED, Basis.SILENCE, ())


def test_passages_cover_each_keyword_once():
    text = "ECOG 1, KPS 80. " + "Nothing here. " * 200 + "Performance status is poor."
    first, second = passages(note(text))
    assert first.quote(note(text)).startswith("ECOG 1, KPS 80.")
    assert second.quote(note(text)).endswith("is poor.")
    assert first.end < second.start


def test_tables_that_follow_one_another_are_each_read_once():
    for table in ("Date | ECOG\n1/5/26 | 1\n", "Date ECOG 1/5/26 1 ", "| ECOG | 1 "):
        assert [score.value for score in find_scores(note(table * 50))] == ["1"] * 50


PIECES = [piece for file in FILES for text, _ in cases(file) for piece in text.split(" ")]


@given(
    st.lists(st.sampled_from([*PIECES, "ECOG", "KPS", "İ", "😀"]) | st.sampled_from(["ECOG", "\n", "|"]), max_size=30)
)
def test_spans_lie_in_the_note_and_hold_what_was_written(pieces):
    text = " ".join(pieces)
    scores = find_scores(note(text))
    for score in scores:
        assert 0 <= score.start <= score.term[0] < score.term[1] <= score.end <= len(text)
        assert score.written.lstrip("<≤>≥") in " ".join(text[slice(*score.term)].split())
    assert sum(score.cited for score in scores) == any(not score.mark for score in scores)
    assert has_keyword(text.encode()) or not scores


def test_a_flowsheets_days_without_years_are_not_months_of_other_years():
    scores = find_scores(note("Date   11/20   12/18   1/15\nECOG   0   1   2"))
    assert [str(score.date) for score in scores] == ["2025-11-20", "2025-12-18", "2026-01-15"]
