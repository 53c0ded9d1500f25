import datetime

from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import Chart, Row


def test_a_patient_with_rows_and_no_note_is_answered_from_them():
    rows = [("2020-01-05", "1.1"), ("2020-06-01", "2.4")]
    chart = Chart(
        "p",
        (),
        rows=tuple(
            Row("p", id_, datetime.date.fromisoformat(date), None, "", "Creatinine", value=value, unit="mg/dL")
            for id_, (date, value) in enumerate(rows, 1)
        ),
    )
    (answer,) = Screener([Criterion(id="C", question="Creatinine > 2 mg/dL")]).screen(chart)
    assert (answer.value, [(each.note_id, each.is_row) for each in answer.evidence if each.cited]) == (
        "met",
        [("row 2", True)],
    )
