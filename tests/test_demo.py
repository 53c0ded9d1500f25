"""What the demo shows is right."""

import re

from exports import read_csv

from chartsift.store.demo.build import build_demo
from chartsift.store.demo.oncology import oncology_cohort, pathology_reports


def test_the_demo_lists_this_weeks_candidates_and_reads_its_registry(cli):
    demo = build_demo()
    week = cli("trial", "patients", demo, "--this-week").stdout
    assert re.findall(r"^(\d+) +\S+ +(\S+) +(\w+) +(\d)", week, re.MULTILINE) == [
        ("1001", "LUNG-KRAS", "likely", "0"),
        ("1002", "LUNG-PDL1", "likely", "0"),
        ("1004", "LUNG-KRAS", "excluded", "0"),
        ("1005", "LUNG-KRAS", "likely", "1"),
        ("1003", "BREAST-HER2", "likely", "0"),
        ("1007", "LUNG-PDL1", "possible", "1"),
        ("1010", "BREAST-HER2", "possible", "1"),
    ]
    assert "LUNG-KRAS-I1" not in cli("status", demo).stdout

    cli("export", demo, "answers.csv", "--source", "rules")
    said = {(row["note_id"] or row["patient_id"], row["question"]): row["value"] for row in read_csv("answers.csv")}
    registry, visits = oncology_cohort()
    assert [said[visit.note.note_id, "ECOG"] for visit in visits] == [visit.ecog for visit in visits]
    for report in pathology_reports(registry, visits):
        patient = report.patient_id
        chart = " ".join(visit.note.text for visit in visits if visit.note.patient_id == patient)
        assert (said[patient, "KRAS"] == "met") == ("KRAS: G12" in report.text)
        assert (said[patient, "BRAIN-METS"] == "met") == ("two brain metastases" in chart)
        assert said[patient, "PDL1"] == next(iter(re.findall(r"TPS: (\d+)", report.text)), "not reported")
        assert float(said[patient, "HGB"]) == min(map(float, re.findall(r"Hemoglobin ([\d.]+)", chart)))
