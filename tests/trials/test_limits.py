from pathlib import Path

import pytest
from studies import note
from trial_study import add_notes, add_trial, label, listed, outlooks, screen, screened_study


def add_patients(cli, text):
    Path("patients.csv").write_text(text)
    cli("import-patients", "study.db", "patients.csv", "--update")


def limit_marks(cli):
    return {patient: row["age/sex"] for patient, row in listed(cli).items()}


def label_death(cli, patient, value):
    Path("label.csv").write_text(f"patient_id,note_id,question,value\n{patient},,TRIAL-DIED,{value}\n")
    cli("import-labels", "study.db", "label.csv", "--reviewer", "ana")


def test_a_label_overrules_age_and_sex_which_are_not_counted_as_criteria(cli):
    screened_study(cli, sex="FEMALE", minimumAge="18 Years")
    assert "5 criteria" in add_trial(cli, sex="FEMALE", minimumAge="18 Years").stderr
    add_patients(cli, "patient_id,birth_date,sex\nfit,1960-01-01,F\nthin,2010-01-01,F\n")
    screen(cli, "2024-06-01")
    assert [limit_marks(cli)[patient] for patient in ("fit", "thin", "frail")] == [
        "fits",
        "excludes",
        "check: not stated",
    ]
    label(cli, "thin", "AGE-SEX", "met")
    assert outlooks(cli)["thin"] == "likely"


@pytest.mark.parametrize(
    ("youngest", "oldest", "births"),
    [
        ("18 Years", "75 Years", "2006-06-02 2006-06-01 1948-06-02 1948-06-01"),
        ("6 Months", "30 Months", "2023-12-02 2023-12-01 2021-11-02 2021-11-01"),
        ("2 Weeks", "1 Year", "2024-05-19 2024-05-18 2022-06-02 2022-06-01"),
        ("24 Hours", "28 Days", "2024-06-01 2024-05-31 2024-05-04 2024-05-03"),
    ],
)
def test_age_limits_include_their_edges(cli, youngest, oldest, births):
    add_notes(cli, *(note(patient, 1, "2024-06-01", "Lung cancer.") for patient in "abcd"))
    add_patients(cli, "patient_id,birth_date\n" + "\n".join(map(",".join, zip("abcd", births.split(), strict=True))))
    add_trial(cli, minimumAge=youngest, maximumAge=oldest)
    screen(cli, "2024-06-01")
    assert limit_marks(cli) == {"a": "excludes", "b": "fits", "c": "fits", "d": "excludes"}


@pytest.mark.parametrize(
    ("limits", "day", "said", "mark"),
    [
        *(
            ({"sex": "FEMALE", "minimumAge": "18 Years"}, *case)
            for case in [
                ("2024-05-01", "A 62-year-old woman.", "fits"),
                ("2024-05-01", "A 62-year-old man.", "excludes"),
                ("2024-05-01", "A 15-year-old girl.", "excludes"),
                ("2018-05-01", "A 15-year-old girl.", "fits"),
                ("2024-01-01", "A 17-year-old girl.", "check: not stated"),
                ("2024-06-01", "An 18-year-old woman.", "fits"),
                ("2024-05-01", "The surgeon gave his opinion.", "check: not stated"),
                ("2024-05-01", "Her 8-year-old son came with her.", "check: unknown"),
            ]
        ),
        ({"minimumAge": "30 Months"}, "2024-06-01", "A 2-year-old boy.", "check: unknown"),
        ({"minimumAge": "30 Months"}, "2024-06-01", "An 18-month-old boy.", "excludes"),
        ({"maximumAge": "8 Weeks"}, "2024-06-01", "A 6-week-old boy.", "fits"),
    ],
)
def test_age_and_sex_are_read_from_the_notes_where_the_patient_table_lacks_them(cli, limits, day, said, mark):
    add_notes(cli, note("p", 1, day, f"{said} Lung cancer."))
    add_trial(cli, **limits)
    screen(cli, "2024-06-01")
    assert limit_marks(cli) == {"p": mark}


@pytest.mark.parametrize("command", ["run study.db", "trial screen study.db --as-of 2024-05-10"])
def test_no_one_who_has_died_is_a_candidate_whenever_the_news_came(cli, command):
    told = {
        "orphan": "The patient's mother died in March.",
        "ward": "Found unresponsive. Time of death 03:12.",
        "call": "Wife called to say that the patient has passed away.",
    }
    add_notes(cli, *(note(p, 1, "2024-05-01", "Lung cancer.") for p in (*told, "status", "table", "late")))
    add_notes(cli, *(note(patient, 2, "2024-05-20", text) for patient, text in told.items()))
    add_patients(cli, "patient_id,vital_status\nstatus,Dead\n")
    add_trial(cli)
    cli(*command.split())
    assert set(listed(cli, "candidates")) == {"orphan", "table", "late"}
    add_patients(cli, "patient_id,death_date\ntable,2024-05-30\n")
    add_notes(cli, note("late", 2, "2024-05-30", "DISPOSITION: Expired."))
    assert set(listed(cli, "candidates")) == {"orphan"}
    assert {row["excluded_by"] for row in listed(cli, "excluded").values()} == {"died"}


def test_a_label_of_life_lasts_only_until_there_is_news(cli):
    add_notes(cli, note("p", 1, "2024-05-01", "Lung cancer. Patient expired at 03:12."))
    add_trial(cli)
    screen(cli, "2024-06-01")
    label_death(cli, "p", "not met")
    assert list(listed(cli, "candidates")) == ["p"]
    add_patients(cli, "patient_id,death_date\np,2024-05-30\n")
    assert outlooks(cli) == {"p": "excluded"}


def test_a_patient_who_may_have_died_is_never_likely(cli):
    screened_study(cli)
    assert outlooks(cli)["fit"] == "likely"
    add_notes(cli, note("fit", 2, "2024-05-20", "Sympathy card sent to the family."))
    screen(cli, "2024-06-01")
    assert (listed(cli)["fit"]["died"], outlooks(cli)["fit"]) == ("check: unknown", "possible")
    label_death(cli, "fit", "not met")
    assert outlooks(cli)["fit"] == "likely"
