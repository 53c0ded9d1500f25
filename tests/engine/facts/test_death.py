import datetime

import pytest
from msgspec.structs import replace
from studies import chart_of

from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.questions.criteria import Criterion

SCREENER = Screener([Criterion(id="DIED", question="The patient has died", died=True)])


def answer(chart):
    return SCREENER.screen(chart)[0].value


@pytest.mark.parametrize(
    "text",
    [
        "Patient expired at 03:12.",
        "She died peacefully at home on 8/30/2020.",
        "Mrs. Okoro passed away this morning.",
        "He was pronounced dead at 14:05.",
        "DEATH NOTE: Called to bedside, no pulse.",
        "Discharge disposition: Expired",
        "Hospice reports that he passed away yesterday.",
        "Date of death: August 30, 2020",
        "Autopsy report: cause of death is pulmonary embolism.",
        "Despite CPR, the patient could not be resuscitated and died.",
        "Her daughter called to say that she died last night.",
        "With family at bedside, including his wife, the patient passed away.",
        "Called wife to offer condolences on Mr. Hale's passing.",
        "Body released to the funeral home.",
        "TOD 2311. ME declined case.",
        "Patient was declared brain dead.",
        "pt expired @ 0450",
        "Bereavement call placed to the patient's widow.",
        "Patient ceased to breathe at 05:20.",
        "Postmortem care provided.",
        "This 80-year-old woman was admitted with sepsis and expired on day 3.",
        "Notified by hospice of patient death.",
        "Her sister found her dead in bed.",
        "Wife called, states he passed on Sunday.",
        "Comfort care only. Died overnight.",
        "2020-08-01 Patient expired at 03:12. || Condolence call made to family.",
    ],
)
def test_the_patient_has_died(text):
    assert answer(chart_of(text)) == "met"


@pytest.mark.parametrize(
    "text",
    [
        "The patient's grandmother died of breast cancer.",
        "Her father had CAD. He died at 60.",
        "Grieving: her husband passed away last week.",
        "Lives with her son since her husband died.",
        "FAMILY HISTORY:\nMother   Deceased   Cause of death: stroke",
        "Patient expired insulin was discarded.",
        "Prescription expired on Monday.",
        "If the patient died at home, the family would call hospice.",
        "He nearly died of sepsis.",
        "Her dog died.",
        "Swelling is more pronounced at 3 weeks.",
        "He wishes he was dead.",
        "Immunization status: expired",
        "No family history of sudden death.",
        "Risks of bleeding and death were explained.",
        "Patient's death is imminent.",
        "Patient passed this morning's breathing trial.",
        "In the event of the patient's death, call her son.",
        "Her mother's body was released to the funeral home.",
        "Grieving the death of the patient's wife.",
        "She passed a kidney stone.",
        "Deceased donor kidney transplant in 2015.",
        "Date of death: N/A",
    ],
)
def test_other_deaths_are_not_the_patients(text):
    assert answer(chart_of(text)) == "not met"


@pytest.mark.parametrize(
    "text", ["We were saddened to learn of her passing.", "Unable to obtain ROSC.", "Sympathy card sent to the family."]
)
def test_any_other_word_of_death_is_to_check_until_the_patient_is_seen_again(text):
    assert answer(chart_of(text)) == "unknown"
    assert answer(chart_of(f"2020-08-01 {text} || Seen today, feels well.")) == "not met"


def test_a_later_visit_puts_a_death_in_doubt():
    assert answer(chart_of("2020-08-01 Patient expired at 03:12. || Seen today, feels well.")) == "unknown"


def test_the_patient_table_gives_a_death_from_its_date():
    chart = replace(chart_of("Well."), is_dead=True, death_date=datetime.date(2020, 9, 15))
    assert answer(chart) == "met"
    assert answer(replace(chart, index_date=datetime.date(2020, 9, 1))) == "not met"
