"""Variables that are given only in plain words, on the charts in cases.txt."""

import datetime
from functools import cache
from pathlib import Path

import pytest

from chartsift.engine.eligibility.criteria_file import n2c2_criteria, parse_questions
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import variable_question
from chartsift.engine.records import Chart, Note, Row
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.variables.abstractor import Abstractor
from chartsift.engine.variables.derivation import derive


def cases():
    asked = ""
    for line in Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines():
        if line.startswith(" "):
            yield asked, *line.strip().split(" => ")
        elif line and not line.startswith("#"):
            asked = line


def variable(asked):
    question, *fields = asked.split(" | ")
    return parse_questions("\n".join(["[[variable]]", 'id = "V"', f'question = "{question}"', *fields]), "cases")[0]


@cache
def abstractor(asked):
    return Abstractor([], [variable(asked)])


def chart(texts, rows=()):
    texts = texts.replace("\\n", "\n").split(" // ")
    dates = [datetime.date(2021, 7 - len(texts) + place, 15) for place in range(len(texts))]
    return Chart(
        "p", tuple(Note("p", str(date), date, text) for date, text in zip(dates, texts, strict=True)), rows=rows
    )


@pytest.mark.parametrize(("asked", "texts", "value"), list(cases()))
def test_a_value_is_picked(asked, texts, value):
    [answer] = abstractor(asked).screen(chart(texts))
    assert answer.value == value, answer.reason
    assert any(each.cited for each in answer.evidence) == (
        value != "not reported" and "terminology" not in answer.reason
    )


def test_a_row_gives_a_value_under_a_name_that_the_terminology_lacks():
    row = Row("p", 1, datetime.date(2021, 6, 1), None, "", "Braden score", value="11")
    [answer] = abstractor("Braden score").screen(chart("Well.", (row,)))
    assert (answer.value, answer.evidence[0].is_row) == ("11", True)


def test_a_variable_changes_no_criterion_s_answer():
    patient = chart("Chest pain: 6/10. MI last month. Creatinine 2.4. Takes aspirin.")
    alone = Abstractor(n2c2_criteria(), []).screen(patient)
    *together, pain = Abstractor(n2c2_criteria(), [variable("Pain score")]).screen(patient)
    assert (together, pain.value) == (alone, "6")


def test_a_percentage_refuses_an_impossible_label():
    kind = variable_question(derive(variable("Ejection fraction"), builtin_terminology())).type
    assert kind.parse("45") == "45"
    with pytest.raises(ChartsiftError, match="from 0 to"):
        kind.parse("450")
