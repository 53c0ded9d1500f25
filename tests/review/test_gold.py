import pytest

from chartsift.engine.records import Answer, Basis
from chartsift.store.answers.log import add_label, get_answer
from chartsift.store.answers.questions import get_question
from chartsift.store.answers.sources import SourceKind, claim_source, find_source, get_source


@pytest.mark.parametrize(
    ("labels", "gold"),
    [
        ({"ana": "met"}, "met"),
        ({"ana": "met", "ben": "met"}, "met"),
        ({"ana": "met", "ben": "not met"}, None),
        ({"ana": "met", "ben": "unknown"}, None),
        ({"ana": "unknown"}, None),
        ({"ana": "met", "reference": "not met"}, "not met"),
        ({"ana": "met", "reference": "unknown"}, "met"),
        ({"ana": "met", "reference": "met", "adjudicated": "not met"}, "not met"),
        ({"reference": "met", "adjudicated": "unknown"}, None),
    ],
)
def test_gold(project, labels, gold):
    question = get_question(project, "HBA1C")
    for name, value in labels.items():
        source = find_source(project, name) or claim_source(project, name, SourceKind.REVIEWER)
        add_label(project, source, question, Answer("HBA1C", "p1", None, value, Basis.REVIEWER))
    found = get_answer(project, get_source(project, "gold"), question, "p1", None)
    assert (found and found.answer.value) == gold
