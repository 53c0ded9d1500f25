import datetime
from functools import cache

import pytest
from studies import cases_in, chart_of

from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.facts.lines import LINES
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.reader import ChartFacts, with_inputs
from chartsift.engine.records import Chart, Row
from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology

KNOWLEDGE = knowledge_of(builtin_terminology())


@cache
def screener(question):
    return Screener([Criterion(id="Q", question=question)])


def read(text, concepts):
    watched = with_inputs(concepts, KNOWLEDGE)
    return ChartFacts(chart_of(text), DictionaryAnnotator(KNOWLEDGE.terminology, watched), watched, KNOWLEDGE)


@pytest.mark.parametrize(("question", "value", "text"), cases_in("engine/eligibility/time_and_value_cases.txt"))
def test_dates_courses_and_values(question, value, text):
    (answer,) = screener(question).screen(chart_of(text))
    assert answer.value == value, answer.reason


def test_a_computed_value_says_so_and_cites_its_inputs():
    text = "58 y.o. female. Wt 56 kg. Creatinine 0.71."
    (answer,) = screener("Creatinine clearance ≥ 50 mL/min").screen(chart_of(text))
    assert "76.4 (computed)" in answer.reason
    assert "from creatinine 0.71, weight 56, age 58, sex female" in answer.reason
    assert {text[each.start : each.end] for each in answer.evidence if each.cited} == {
        "58 y.o. female.",
        "Wt 56 kg.",
        "Creatinine 0.71.",
    }


def test_a_course_has_a_start_a_last_dose_and_an_end():
    docetaxel = {KNOWLEDGE.named("docetaxel")}
    (fact,) = read("Docetaxel began 1/6/20, last dose 4/6/20, stopped 5/1/20.", docetaxel).of(docetaxel)
    assert [each.date for each in fact.course] == [datetime.date(2020, *day) for day in ((1, 6), (4, 6), (5, 1))]


@pytest.mark.parametrize(
    ("question", "row", "value"),
    [
        ("On docetaxel", ("docetaxel", datetime.date(2020, 8, 1)), "not met"),
        ("On docetaxel", ("docetaxel", datetime.date(2020, 12, 1)), "met"),
        ("Chemotherapy within 6 weeks", ("docetaxel", datetime.date(2020, 8, 1)), "met"),
        ("ALT ≤ 2.5 x ULN", ("ALT", None, "130", "7-56"), "met"),
    ],
)
def test_a_row_has_its_end_and_its_own_range(question, row, value):
    name, end, result, normal = (*row, "", "")[:4]
    rows = (Row("p", 1, datetime.date(2020, 1, 6), end, "", name, value=result, normal_range=normal),)
    (answer,) = screener(question).screen(Chart("p", (), datetime.date(2020, 8, 31), rows=rows))
    assert answer.value == value, answer.reason


@pytest.mark.parametrize(
    ("count", "text"),
    [
        (3, "She has had three prior lines of therapy."),
        (2, "Progressed after 2 prior regimens: FOLFOX and FOLFIRI."),
        (4, "Prior lines of therapy: 4"),
        (2, "1L carboplatin/pemetrexed 2018. 2L docetaxel 2019."),
        (2, "Now on second-line irinotecan."),
        (2, "On docetaxel. Recommend third line gemcitabine."),
        (3, "FOLFOX in 2017, then FOLFIRI + bev, then regorafenib."),
        (1, "Carboplatin, paclitaxel and pembrolizumab x4, then maintenance pembrolizumab."),
        (1, "Adjuvant FOLFOX in 2016. Neuropathy from oxaliplatin. Metastatic in 2019, on irinotecan."),
        (2, "2019-01-01 First-line FOLFOX. || Progressed on FOLFOX, now on regorafenib."),
        (3, "2019-01-01 Two prior lines: FOLFOX, FOLFIRI. || Started regorafenib."),
        (1, "Metastatic prostate cancer on leuprolide and abiraterone. Docetaxel would be next."),
        (0, "Treatment-naive metastatic melanoma."),
        (None, "On 2L oxygen. Metformin is her first-line drug. Her wife had two prior lines of chemotherapy."),
    ],
)
def test_lines_of_therapy(count, text):
    assert [fact.amount.low for fact in read(text, {LINES}).of({LINES})] == [count][: count is not None]
