import datetime

import pytest
from studies import cases_in, chart_of

from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.facts.cancer.asked import asked_in
from chartsift.engine.facts.cancer.attributes import attribute_named
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology


def standing(name, text):
    terminology = builtin_terminology()
    chart = ChartFacts(chart_of(text), DictionaryAnnotator(terminology, ()), (), knowledge_of(terminology))
    return [fact for fact in chart.of({attribute_named(name)}) if fact.is_affirmed and not fact.superseded]


@pytest.mark.parametrize(("name", "value", "text"), cases_in("engine/facts/cancer_values.txt"))
def test_a_note_has_one_value_of_an_attribute(name, value, text):
    assert [fact.value for fact in standing(name, text)] == ([] if value == "none" else [value])


@pytest.mark.parametrize(
    ("question", "value", "text"),
    [case for kind in ("cancer", "biomarker", "course") for case in cases_in(f"engine/facts/{kind}_cases.txt")],
)
def test_criteria_about_a_cancer(question, value, text):
    (answer,) = Screener([Criterion(id="Q", question=question)]).screen(chart_of(text))
    assert answer.value == value, answer.reason


def test_a_value_that_one_sentence_gives_twice_is_one_fact():
    terminology = builtin_terminology()
    note = chart_of("Carcinoma, histologic grade G2: moderately differentiated.")
    chart = ChartFacts(note, DictionaryAnnotator(terminology, ()), (), knowledge_of(terminology))
    assert [(fact.value, fact.superseded) for fact in chart.of({attribute_named("Grade")})] == [("2", False)]


def test_a_diagnosis_has_the_date_written_for_it():
    (fact,) = standing("Date of cancer diagnosis", "Colon cancer, diagnosed 3/14/2018. Her cancer is stable.")
    assert fact.date == datetime.date(2018, 3, 14)


@pytest.mark.parametrize(
    ("text", "words", "fields"),
    [
        ("Has stage IB to IIIA NSCLC", "stage IB to IIIA", {"stage": ("IB", "IC", "II", "IIIA")}),
        ("Tumor ≥ pT2", "≥ pT2", {"attribute": "pathologic T category", "values": ("T2", "T3", "T4")}),
        ("Tis-T2 tumor", "Tis-T2 tumor", {"attribute": "T category", "values": ("Tis", "T1", "T2")}),
        ("N1-3 disease", "N1-3 disease", {"attribute": "N category", "values": ("N1", "N2", "N3")}),
        ("1-3 positive nodes", "1-3 positive nodes", {"attribute": "positive nodes", "at_least": 1, "at_most": 3}),
        ("Gleason ≤ 6", "Gleason ≤ 6", {"attribute": "Gleason score", "at_most": 6}),
        ("Grade 1 or 2 endometrial cancer", "Grade 1 or 2", {"attribute": "grade", "values": ("1", "2")}),
        ("R0 resection", "R0 resection", {"attribute": "margin status", "values": ("negative",)}),
    ],
)
def test_the_words_that_ask(text, words, fields):
    assert [(text[start:end], found) for start, end, found in asked_in(text)] == [(words, fields)]


@pytest.mark.parametrize(
    "text", ["Grade 2 or higher neuropathy", "Normal free T4", "Left ventricular failure", "Cancer with grade 3 rash"]
)
def test_other_things_have_grades_and_sides(text):
    assert asked_in(text) == []


def test_an_attribute_that_is_set_needs_no_wording():
    criterion = Criterion(id="Q", question="Early, by our own rule", attribute="T stage", values=("Tis", "T1"))
    (answer,) = Screener([criterion]).screen(chart_of("Carcinoma, pT1b N0."))
    assert (answer.value, answer.reason) == ("met", "T stage: pT1b on 2020-08-31")


@pytest.mark.parametrize(
    ("fields", "text", "reason"),
    [
        ({"question": "EGFR mutation"}, "EGFR exon 19 deletion detected.", "EGFR positive"),
        (
            {"question": "Type", "attribute": "histology", "values": ("non-small cell lung cancer",)},
            "NSCLC.",
            "Histology: NSCLC (non-small cell lung cancer)",
        ),
    ],
)
def test_a_reason_reads_as_words(fields, text, reason):
    (answer,) = Screener([Criterion(id="Q", **fields)]).screen(chart_of(text))
    assert answer.reason == f"{reason} on 2020-08-31"


def test_an_unknown_attribute_is_refused():
    with pytest.raises(ChartsiftError, match="Q: `attribute` is one of primary site"):
        Screener([Criterion(id="Q", question="Tumor colour", attribute="colour", values=("red",))])
