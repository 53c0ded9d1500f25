import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from trial_study import study_record

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.trials.limits import Limits
from chartsift.engine.trials.outlook import Mark, funnel
from chartsift.engine.trials.sections import split_eligibility
from chartsift.engine.trials.trial import parse_eligibility, parse_studies


def split(text):
    """Each item after + or -, for its role, and ? if it is conditional."""
    return [f"{'+-'[i.role == 'exclusion']}{'?' * i.conditional}{i.text}" for i in split_eligibility(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Inclusion Criteria:\n\n* Asthma\n* Age \\> 18;\n\nExclusion Criteria:\n\n* Gout",
        "Key Inclusion Criteria :\r\n1. Asthma\r\n2. Age > 18\r\nKey Exclusion Criteria :\r\n1. Gout\r\n",
        "INCLUSION CRITERIA\nAsthma\nAge > 18\nEXCLUSION CRITERIA\nGout",
        "## Inclusion\n- Asthma\n- Age > 18\n**Exclusion criteria:**\n- Gout",
        "4.1 Inclusion criteria\n4.1.1 Asthma\n4.1.2 Age > 18\n4.2 Exclusion criteria\n4.2.1 Gout",
        "Criteria for inclusion:\n\uf0b7\tAsthma\n\uf0b7\tAge > 18\nNon-inclusion criteria:\n\uf0b7\tGout",
        "Inclusion criteria:\n•\nAsthma\n•\nAge > 18\nExclusion criteria: Gout",
        "Inclusion criteria: (1) Asthma; (2) Age > 18; Exclusion criteria: (1) Gout",
        "Inclusion criteria: • Asthma • Age > 18 Exclusion criteria: • Gout",
        "The WHEEZE study\nEligibility Criteria\nDescription\nInclusion Criteria:\na) Asthma\nb) Age > 18\n"
        "Exclusion Criteria:\nc) Gout\nAges Eligible for Study\n18 Years and older\nSexes Eligible for Study\nAll",
        "Inclusion Criteria:\nSubjects must meet all of the following criteria:\nAsthma\nAge > 18\n"
        "Subjects with any of the following are not eligible:\nGout\n\nOther protocol-defined criteria may apply.",
        "Inclusion Criteria:\nDisease\n1. Asthma\n\nDemographics\n\n2. Age > 18\nExclusion Criteria:\n1. Gout",
    ],
)
def test_the_ways_that_a_section_is_written(text):
    assert split(text) == ["+Asthma", "+Age > 18", "-Gout"]


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("1. Good marrow\n\n   * ANC ≥ 1.5\n   * Hb ≥ 9\n2. Adult", ["+Good marrow: ANC ≥ 1.5; Hb ≥ 9", "+Adult"]),
        ("1. One of:\na. Asthma\nb. COPD\n2. Adult", ["+One of: Asthma; COPD", "+Adult"]),
        ("* Asthma, or\n* COPD\n* Adult", ["+Asthma, or COPD", "+Adult"]),
        ("* Asthma\n\nOR\n\n* COPD\n* Adult", ["+Asthma OR COPD", "+Adult"]),
        ("1. Asthma for at least\n1.5 years\n2. Adult", ["+Asthma for at least 1.5 years", "+Adult"]),
        (" 9. Asthma\n10. Adult", ["+Asthma", "+Adult"]),
        (
            "* Adult\n* One of the following:\n* Asthma\n* COPD",
            ["+Adult", "+One of the following:", "+?Asthma", "+?COPD"],
        ),
        ("* Adult\n\nCohort A:\n* Asthma\n\nAll cohorts:\n* Literate", ["+Adult", "+?Asthma", "+Literate"]),
        ("* Asthma\nInclusion Criteria for Part 2:\n* COPD", ["+Asthma", "+?COPD"]),
        ("* Asthma\nExclusion Criteria:\nNone", ["+Asthma"]),
        (
            "* Inclusion in the asthma registry\n* Exclusion of COPD",
            ["+Inclusion in the asthma registry", "+Exclusion of COPD"],
        ),
        ("Patients must have one of the following to be eligible:\n* Asthma\n* COPD", ["+?Asthma", "+?COPD"]),
        (
            "Patients with eGFR below 30 are not eligible\nAdult",
            ["+Patients with eGFR below 30 are not eligible", "+Adult"],
        ),
    ],
)
def test_items(items, expected):
    assert split(f"Inclusion Criteria:\n{items}") == expected


WORDS = st.lists(st.sampled_from(["asthma", "gout", "ECOG", "≥", "1.5", "[x]", "<2"]), max_size=4)
ITEMS = st.lists(WORDS.map(lambda words: " ".join(["Has", *words])), min_size=1, max_size=12)


@given(ITEMS, ITEMS, st.sampled_from(["* ", "{}. ", "{}) ", "•\t", "    - ", ""]), st.sampled_from(["\n", "\r\n\r\n"]))
def test_a_list_comes_back_whole(inclusions, exclusions, marker, gap):
    def section(heading, items):
        return gap.join([heading, *(marker.format(number) + item for number, item in enumerate(items, 1))])

    text = section("Inclusion Criteria:", inclusions) + gap + section("Exclusion Criteria:", exclusions)
    assert split(text) == [f"+{item}" for item in inclusions] + [f"-{item}" for item in exclusions]


def test_text_with_no_heading_is_refused():
    with pytest.raises(ChartsiftError, match="no heading"):
        parse_eligibility("* Pregnancy\n* Gout", "pasted")


def test_each_shape_of_download():
    one, two = study_record(), study_record(id_="NCT00000002", sex="FEMALE", minimumAge="6 Months", maximumAge="N/A")
    for text in (
        json.dumps({"studies": [one, two]}),
        json.dumps([one, two], indent=2),
        f"{json.dumps(one)}\n{json.dumps(two)}",
    ):
        first, second = parse_studies(text)
        assert (first.id, len(first.items), first.conditions) == ("NCT00000001", 5, ("Lung Cancer",))
        assert second.limits == Limits("female", "6 months")


@given(st.lists(st.text(alphabet=[Mark.FITS.value, Mark.SILENT.value, Mark.AGAINST.value], min_size=4, max_size=4)))
def test_the_funnel_accounts_for_everyone(rows):
    left = rows
    for step in funnel(rows, 4):
        kept = [row for row in left if row[step.column] != Mark.AGAINST]
        assert (step.removes, step.left) == (len(left) - len(kept), len(kept))
        assert step.removes == max(sum(row[column] == Mark.AGAINST for row in left) for column in range(4))
        left = kept
    assert left == [row for row in rows if Mark.AGAINST not in row]


@pytest.mark.parametrize("text", ["Gout\n" * 501, "x" * 200_001])
def test_text_past_a_limit_is_refused(text):
    with pytest.raises(ChartsiftError, match="The limit is"):
        parse_eligibility(f"Inclusion:\n{text}", "pasted")
