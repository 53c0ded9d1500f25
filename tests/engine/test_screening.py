import pytest
from studies import chart

from chartsift.engine.eligibility.criteria_file import n2c2_criteria
from chartsift.engine.eligibility.screener import Screener

SCREENER = Screener(n2c2_criteria())


@pytest.mark.parametrize(
    ("criterion", "notes", "value"),
    [
        ("MI-6MOS", [("2020-02-29", "Admitted with NSTEMI."), ("2020-08-31", "Well.")], "met"),
        ("MI-6MOS", [("2020-02-28", "Admitted with NSTEMI."), ("2020-08-31", "Well.")], "not met"),
        ("MI-6MOS", [(None, "Admitted with NSTEMI.")], "unknown"),
        ("MI-6MOS", [("2020-01-01", "Mother had a heart attack.")], "not met"),
        ("ASP-FOR-MI", [("2020-01-01", "Takes aspirin."), ("2020-02-01", "Stopped aspirin.")], "not met"),
        ("HBA1C", [("2020-01-01", "A1c 9.5")], "met"),
        ("HBA1C", [("2020-01-01", "A1c 9.6")], "not met"),
        ("ENGLISH", [("2020-01-01", "Well.")], "met"),
        ("ENGLISH", [("2020-01-01", "Seen with a Spanish interpreter.")], "not met"),
        ("ABDOMINAL", [("2020-01-01", "Had a vaginal hysterectomy.")], "not met"),
        ("ADVANCED-CAD", [("2020-01-01", "Had an MI. Has angina.")], "met"),
    ],
)
def test_rules(criterion, notes, value):
    assert SCREENER.screen(chart(*notes), [criterion])[0].value == value
