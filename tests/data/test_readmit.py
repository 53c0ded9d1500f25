from pathlib import Path

import pytest
from exports import FIELDS, attachment, document, stored, write_csv
from studies import write_jsonl

from chartsift.store.corpus.withdrawal import holdings
from chartsift.store.project import Project


@pytest.mark.parametrize("id_", ["004471", "4471"])
def test_no_import_brings_a_withdrawn_patient_back_until_they_are_readmitted(study, cli, id_):
    cli("import", study, write_csv("a.csv", FIELDS, ["004471", "1", "", "Well."]))
    cli("withdraw", study, "004471", "--yes")
    write_jsonl("a.ndjson", [document(id_, "1", "2024-01-01", attachment("Well."))])
    write_jsonl("b.ndjson", [{"resourceType": "Patient", "id": id_}])
    for command, *args in [
        ("import", write_csv("a.csv", FIELDS, [id_, "1", "", "Well."])),
        ("import", "a.csv", "--dry-run"),
        ("import", "a.ndjson"),
        ("import", "b.ndjson"),
        ("import-patients", write_csv("r.csv", ["MRN", "sex"], [id_, "f"])),
        ("import-labels", write_csv("l.csv", ["MRN", "HBA1C"], [id_, "y"])),
    ]:
        assert "their patient was withdrawn: 1" in cli(command, study, *args, exits=1).stderr
    with Project(study) as project:
        assert holdings(project, id_) == {}
    assert b"004471" not in Path(study).read_bytes()

    assert "not among those withdrawn" in cli("readmit", study, "p1", exits=1).stderr
    cli("readmit", study, "004471")
    cli("import", study, "a.csv")
    assert stored()[0] == [id_, "1", None, "Well."]


def test_a_packet_does_not_bring_a_withdrawn_patient_back(study, cli):
    cli("sample", study, "all", "--size", 4)
    cli("packet", study, "all", "ben.db", "--reviewer", "ben")
    labels = write_csv("l.csv", ["MRN", "HBA1C"], ["p1", "y"], ["p2", "n"])
    cli("import-labels", "ben.db", labels, "--reviewer", "ben")
    cli("withdraw", study, "p1", "--yes")
    assert "1 added, 1 on cases or questions that the project does not have" in cli("merge", study, "ben.db").output
    with Project(study) as project:
        assert holdings(project, "p1") == {}
