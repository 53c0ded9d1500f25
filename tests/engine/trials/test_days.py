import datetime

import pytest

from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import Chart, Note
from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.trials.prescreener import Prescreener, TrialCriteria

TODAY = datetime.date(2024, 6, 1)


@pytest.mark.parametrize(
    ("exclusion", "written", "text"),
    [
        ("Uncontrolled hypertension", "2024-01-15", "Hypertension. BP 188/112."),
        ("Stroke within 6 months", "2024-01-15", "Admitted today with an acute ischemic stroke."),
        ("Active pneumonia", "2024-04-15", "She has right lower lobe pneumonia."),
        ("Currently taking warfarin", "2024-05-20", "Started warfarin 5 mg daily for 6 weeks."),
    ],
)
def test_the_marks_foreseen_for_a_day_are_those_given_on_it(exclusion, written, text):
    terminology = builtin_terminology()
    criterion = read_wording(Criterion(id="E1", question=exclusion, role="exclusion"), terminology)
    prescreener = Prescreener([TrialCriteria((criterion,), (), ())], terminology, DictionaryAnnotator)
    notes = (Note("p", "1", datetime.date.fromisoformat(written), text),)

    def marks_from(day):
        return {since: row.marks for since, row in prescreener.screen(Chart("p", notes, day), day).marks[0].items()}

    foreseen = marks_from(TODAY)
    assert len(set(foreseen.values())) == 2
    for day in (TODAY + datetime.timedelta(days) for days in range(92)):
        assert marks_from(day)[day] == foreseen[max(since for since in foreseen if since <= day)]
