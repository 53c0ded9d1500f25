from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import cases_in, chart_of

from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import Note
from chartsift.engine.text.cleaning import cleaned


@cache
def screener(question):
    return Screener([Criterion(id="Q", question=question)])


CASES = [case for kind in ("reading", "clause", "finding") for case in cases_in(f"engine/facts/{kind}_cases.txt")]


@pytest.mark.parametrize(("question", "value", "text"), CASES)
def test_layout_clauses_and_open_words(question, value, text):
    (answer,) = screener(question).screen(chart_of(text))
    assert answer.value == value, answer.reason


def test_evidence_points_into_the_stored_text():
    text = "R&amp;D note.\nPage 1 of 2\nHe has cystic ﬁbrosis &gt;10 years."
    (span,) = screener("Cystic fibrosis").screen(chart_of(text))[0].evidence
    assert (text[slice(*span.term)], text[span.start : span.end][-13:]) == ("cystic ﬁbrosis", "&gt;10 years.")


ODD = [
    "&amp;",
    "&nbsp;",
    "ﬁ",
    "â€™",
    "\xad",
    "dia-\nbetes",
    "\nPage 1 of 2\n",
    "of\n\nthe",
    "of. the",
    "\f",
    "\n",
    " ",
    "é",
]


@given(st.lists(st.sampled_from(ODD), max_size=12), st.lists(st.sampled_from(ODD), max_size=12))
def test_a_word_maps_back_to_itself_whatever_was_cleaned_around_it(before, after):
    text = f"{''.join(before)} MARK {''.join(after)}"
    clean = cleaned(Note("p", "n", None, text))
    start = clean.text.index("MARK")
    assert text[slice(*clean.stored_span(start, start + 4))] == "MARK"
