import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import cases_in, chart, chart_of

from chartsift.engine.eligibility.criteria_file import n2c2_criteria
from chartsift.engine.eligibility.screener import Screener

SCREENER = Screener(n2c2_criteria())


@pytest.mark.parametrize(("criterion", "value", "text"), cases_in("engine/eligibility/n2c2_cases.txt"))
def test_the_n2c2_criteria(criterion, value, text):
    (answer,) = SCREENER.screen(chart_of(text), [criterion])
    assert answer.value == value, answer.reason


def test_a_reason_reads_like_a_colleagues():
    (answer,) = SCREENER.screen(
        chart(("2019-06-11", "Admitted 5/20 with NSTEMI."), ("2019-08-02", "Well.")), ["MI-6MOS"]
    )
    assert answer.reason == "NSTEMI on 2019-05-20, 74 days before the index date"


def test_an_undated_note_leaves_a_window_unknown():
    assert SCREENER.screen(chart((None, "Admitted with NSTEMI.")), ["MI-6MOS"])[0].value == "unknown"


def test_only_what_the_chart_says_is_not_assumed():
    answers = [SCREENER.screen(chart_of(text), ["MI-6MOS"])[0] for text in ("Well.", "Father had an MI.", "No MI.")]
    assert [(a.basis, a.trace.assumed) for a in answers] == [("silence", True), ("rules", True), ("rules", False)]


def test_a_summary_folds_copies_and_spells_out_abbreviations():
    (summary,) = SCREENER.summarize(chart_of("2020-01-01 s/p MI last month. || s/p MI last month."), ["MI-6MOS"])
    (sentence,) = summary.sentences
    assert (sentence.note_id, sentence.mark) == ("n1", "out of window")
    assert summary.line(sentence) == "status post MI [myocardial infarction] last month."


def test_the_budget_drops_the_least_decisive_and_says_how_many():
    denials = " ".join(f"No MI on the {word * 40} day." for word in "abcdefghijklmnopqrstuvwxyz")
    (summary,) = SCREENER.summarize(chart_of(f"{denials} Admitted with NSTEMI."), ["MI-6MOS"])
    assert summary.sentences[-1].concept == "NSTEMI"
    assert summary.trace.dropped_sentences == len(summary.dropped) == 27 - len(summary.sentences) > 0


@pytest.mark.parametrize(("space", "line_end"), [(" ", "\r\n"), (" ", "\r"), ("\xa0", "\n")])
def test_spacing_changes_no_answer(space, line_end):
    text = "FH: diabetes with neuropathy\nNo allergies\nASA 81 daily\nDrinks 6 beers a day"
    plain, other = (
        SCREENER.screen(chart_of(each)) for each in (text, text.replace(" ", space).replace("\n", line_end))
    )
    assert [answer.value for answer in other] == [answer.value for answer in plain]


PIECES = [
    "no ",
    "MI",
    "aspirin",
    "Cr ",
    "1.9",
    "2/30",
    " ago",
    "3 weeks",
    "İ",
    "😀",
    "\r\n",
    ". ",
    ": ",
    "    ",
    "beers",
    "FH",
    "quit ",
    "/",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_evidence_lies_in_its_note(text):
    for answer in SCREENER.screen(chart(("2020-01-01", text))):
        for span in answer.evidence:
            assert 0 <= span.start <= span.term[0] < span.term[1] <= span.end <= len(text)


@pytest.mark.parametrize(
    ("criterion", "text", "cue"),
    [
        ("MAKES-DECISIONS", "He has dementia.", "only related"),
        ("ABDOMINAL", "The abdomen has a midline scar.", "only related"),
        ("CREATININE", "Creatinine was one point eight.", "no value read"),
        ("ALCOHOL-ABUSE", "He drinks beer.", "no amount given"),
    ],
)
def test_a_sentence_that_proves_nothing_is_shown_and_decides_nothing(criterion, text, cue):
    (summary,) = SCREENER.summarize(chart_of(text), [criterion])
    assert (summary.value, summary.trace.assumed) == (summary.if_silent, True)
    assert [(sentence.mark, sentence.cue) for sentence in summary.sentences] == [("set aside", cue)]


@pytest.mark.parametrize("text", ["No dementia.", "Her mother has dementia."])
def test_a_related_sentence_must_be_affirmed_of_the_patient(text):
    assert SCREENER.summarize(chart_of(text), ["MAKES-DECISIONS"])[0].is_silent


def test_related_sentences_are_left_out_once_there_is_proof():
    (summary,) = SCREENER.summarize(chart_of("Had an appendectomy. The abdomen has a midline scar."), ["ABDOMINAL"])
    assert [sentence.concept for sentence in summary.sentences] == ["appendectomy"]


def test_a_value_in_a_column_takes_the_date_of_its_row():
    table = "Date      BUN   Cr    K\n3/1/20    20    1.0   4.4\n1/9/19    22    1.8   4.1"
    assert SCREENER.screen(chart_of(table), ["CREATININE"])[0].reason == "Cr 1.8 on 2019-01-09, above 1.3"


def test_a_related_word_takes_no_term_from_another_concept():
    terminology = SCREENER.terminology
    signs = [concept for concept in terminology.concepts if concept.name.startswith("sign of ")]
    keys = [key for sign in signs for key in terminology.keys(sign)]
    assert keys
    assert [key for key in keys if len({sense.concept_id for sense in terminology.senses[key]}) > 1] == []
