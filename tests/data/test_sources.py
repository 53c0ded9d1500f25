from pathlib import Path

import pytest
from exports import CLARITY, FIELDS, ROWS, attachment, document, report, stored, write, write_csv
from studies import exported, write_jsonl

from chartsift.store.corpus.notes import get_chart
from chartsift.store.corpus.patients import find_patient
from chartsift.store.project import Project


def clarity(name, *rows):
    return write_csv(name, CLARITY, *(["p1", "n", version, "2020-01-01", line, text] for version, line, text in rows))


def test_clarity_lines_sort_as_numbers_across_files(cli):
    lines = [(100, line, f"w{line}") for line in range(12, 0, -1)]
    said = cli(
        "import", "study.db", clarity("a.csv", *lines[::2], (99, 1, "Draft")), clarity("b.csv", *lines[1::2])
    ).stderr
    assert stored()[0][3] == " ".join(f"w{line}" for line in range(1, 13))
    assert "13 read, 1 added, 0 already there, 0 rejected\n  Earlier versions, dropped: 1" in said


@pytest.mark.parametrize(("line", "cause"), [(3, "LINE 2 is missing"), (1, "LINE 1 comes twice"), ("x", "LINE is not")])
def test_a_clarity_note_comes_whole_or_not_at_all(cli, line, cause):
    said = cli("import", "study.db", clarity("a.csv", (1, 1, "No"), (1, line, "infarction")), exits=1).stderr
    assert cause in said
    assert "2 read, 0 added, 0 already there, 2 rejected" in said


def test_a_later_version_supersedes_and_old_evidence_keeps_the_old_text(cli):
    cli("import", "study.db", clarity("draft.csv", (9, 1, "ECOG 1 today.")))
    cli("add-questions", "study.db", "ps")
    cli("run", "study.db")
    assert "1 updated" in cli("import", "study.db", clarity("signed.csv", (10, 1, "Weaker now. ECOG 3."))).stderr
    old = exported(cli, "rules", "--with-text")["ECOG", "n"]
    assert (old["value"], old["stale"], old["evidence"][0]["quote"]) == ("1", True, "ECOG 1 today.")

    assert "Earlier versions, dropped: 1" in cli("import", "study.db", "draft.csv").stderr
    assert "with other text" in cli("import", "study.db", clarity("odd.csv", (10, 1, "Other.")), exits=1).stderr
    cli("import", "fresh.db", "signed.csv")
    with Project("study.db") as superseded, Project("fresh.db") as fresh:
        sql = "select note_count, digest from patients"
        assert superseded.execute(sql).fetchall() == fresh.execute(sql).fetchall()
    cli("run", "study.db")
    assert exported(cli, "rules")["ECOG", "n"]["value"] == "3"


def test_a_line_of_therapy_is_no_clarity_line(cli):
    cli("import", "study.db", write_csv("notes.csv", [*FIELDS, "line"], *([*row, 2] for row in ROWS)))
    assert stored() == ROWS


def test_a_fhir_export(cli):
    Path("bulk").mkdir()
    day = "2020-01-05"
    documents = [
        document("p", "1", day, attachment("Muñoz", "text/plain; charset=ISO-8859-1", "latin-1")),
        document("p", "2", day, attachment("ECOG 2"), attachment("<p>ECOG <b>2</b></p>", "text/html")),
        document("p", "3", day, attachment("Wrong chart"), status="entered-in-error"),
        document("p", "4", day, {"contentType": "text/html", "url": "Binary/4"}),
        document("p", "5", day, attachment("%PDF", "application/pdf")),
    ]
    write_jsonl("bulk/DocumentReference.ndjson", documents)
    write_jsonl("bulk/DiagnosticReport.ndjson", [report("p", "9", day, "Muñoz"), report("p", "1", day, "CT clear")])
    write_jsonl(
        "bulk/Patient.ndjson", [{"resourceType": "Patient", "id": "p", "birthDate": "1950-02-03", "gender": "male"}]
    )
    write_jsonl("bulk/Encounter.ndjson", [{"resourceType": "Encounter"}])
    said = cli("import", "study.db", "bulk", exits=1).stderr
    assert "9 read, 3 added, 0 already there, 2 rejected" in said
    assert "line 4: its attachment has a url and no data" in said
    assert "line 5: its attachment is application/pdf" in said
    notes = [["p", "1", day, "Muñoz"], ["p", "2", day, "ECOG **2**"], ["p", "DiagnosticReport/1", day, "CT clear"]]
    assert stored() == notes
    with Project("study.db") as project:
        chart = get_chart(project, "p")
    assert (str(chart.birth_date), chart.sex) == ("1950-02-03", "male")
    assert "0 added, 3 already there" in cli("import", "study.db", "bulk", exits=1).stderr


def test_a_folder_of_text_files(cli):
    write("notes/007/2020-01-05 clinic.txt", "Dr Muñoz", "cp1252")
    write("notes/008_20200106.TXT", "Well, today.", "utf-16")
    write("notes/009.rtf", r"{\rtf1 {\b Well}}")
    write("notes/.DS_Store", b"\0")
    write("notes/scan.pdf", b"%PDF-1.7")
    assert "scan.pdf is a PDF" in cli("import", "study.db", "notes", exits=1).stderr
    assert stored() == [
        ["007", "2020-01-05 clinic", "2020-01-05", "Dr Muñoz"],
        ["008", "008_20200106", "2020-01-06", "Well, today."],
        ["009", "009", None, "**Well**"],
    ]


def test_text_files_named_by_a_pattern(cli):
    cli("import", "study.db", write("n12-of-p7.txt", "Well."), "--names", "{note_id}-of-{patient_id}")
    assert stored() == [["p7", "n12", None, "Well."]]


@pytest.mark.parametrize("names", [("01-001.txt", "01-002.txt"), ("train/101.txt", "train/102.txt")])
def test_names_that_could_merge_charts_are_asked_about(cli, names):
    for name in names:
        write(f"notes/{name}", "Patient\tDate\nWell.")
    assert "--names" in cli("import", "study.db", "notes", exits=1).stderr
    cli("import", "notes/study.sift", "notes", "--names", "{patient_id}")
    cli("import", "notes/study.sift", "notes", "--names", "{patient_id}")
    assert [row[0] for row in stored("notes/study.sift")] == [Path(name).stem for name in names]


def test_a_patient_is_in_one_split(cli):
    cli("import", "study.db", write_csv("train.csv", FIELDS, *ROWS[1:3]), "--split", "train")
    said = cli("import", "study.db", write_csv("test.csv", FIELDS, ROWS[0], ROWS[3]), "--split", "test", exits=1).stderr
    assert "patient p1 is already in the split train" in said
    with Project("study.db") as project:
        assert [find_patient(project, id_).split for id_ in ("p1", "p2", "p3")] == ["train", "train", "test"]


def test_a_dry_run_gives_the_same_account_and_changes_nothing(cli):
    assert "5 added" in cli("import", "study.db", write_csv("a.csv", FIELDS, *ROWS), "--dry-run").stderr
    assert not Path("study.db").exists()
    cli("import", "study.db", "a.csv")
    new = ["p9", "1", "", "New."]
    write_csv("b.csv", FIELDS, ROWS[0], [*ROWS[1][:3], "Changed."], new, new)
    before, account = Path("study.db").read_bytes(), "4 read, 1 added, 2 already there, 1 rejected"
    assert account in cli("import", "study.db", "b.csv", "--dry-run", exits=1).stderr
    assert Path("study.db").read_bytes() == before
    assert account in cli("import", "study.db", "b.csv", exits=1).stderr


@pytest.mark.parametrize("last", ["history of\ninfarction", "pain, or cough"])
def test_a_clarity_note_whose_last_line_lacks_its_quotes_is_not_cut_short(cli, last):
    lines = [",".join(CLARITY), "p1,n,1,2020-01-01,1,No", f"p1,n,1,2020-01-01,2,{last}", "p2,n,2,2020-01-01,1,Well."]
    assert "needs quotes" in cli("import", "study.db", write("a.csv", "\n".join(lines)), exits=1).stderr
    assert [row[0] for row in stored()] == ["p2"]
    cli("import", "study.db", clarity("mended.csv", (1, 1, "No"), (1, 2, last)))
    assert stored()[0][3] == f"No {last}"
