import gzip
import json
from pathlib import Path

import openpyxl
import pytest
from exports import FIELDS, FORMS, ROWS, as_csv, read_csv, stored, write, write_csv, write_xlsx
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chartsift.store.readers.tables import read_table


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_notes(cli, form):
    cli("import", "study.db", FORMS[form]())
    assert stored() == ROWS


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(st.text(st.sampled_from('ab ,;\t|"\r\nñ½’≥😀')).map("x{}".format), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_comes_through_unchanged(texts, separator, encoding):
    rows = [["p", "n", "", text] for text in texts]
    path = Path(write("notes.csv", as_csv([FIELDS, *rows], delimiter=separator), encoding))
    assert [cells["text"] for _, cells in read_table(path, FIELDS)] == texts


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_after_a_note_of_megabytes(cli, encoding):
    rows = [["007", "1", None, "Well. " * 500_000], ["007", "2", None, "Dr Muñoz: ½ tab, 37°"]]
    cli("import", "study.db", write("notes.csv", as_csv([FIELDS, *rows]), encoding))
    assert stored() == rows


@pytest.mark.parametrize(
    "written",
    [
        *("2019-06-21T23:00:00-05:00", "2019/6/21", "20190621", "6/21/2019 3:04 PM", "21.06.2019", "21/6/19"),
        *("21JUN2019:00:00:00", "June 21st, 2019", "Fri, 21 Jun 2019", "Jun 21 2019 12:00AM", "1561075200000"),
    ],
)
def test_date_spellings(cli, written):
    cli("import", "study.db", write_csv("notes.csv", FIELDS, ["p", "1", written, "Well."]))
    assert stored()[0][2] == "2019-06-21"


def dated(*dates):
    return write_csv("notes.csv", FIELDS, *(["p", number, date, "Well."] for number, date in enumerate(dates)))


@pytest.mark.parametrize(("last", "first"), [("13/02/2020", "2020-02-01"), ("02/13/2020", "2020-01-02")])
def test_one_late_date_settles_the_column(cli, last, first):
    cli("import", "study.db", dated(*["01/02/2020"] * 2500, last))
    assert stored()[0][2] == first


@pytest.mark.parametrize("dates", [["01/02/2020"], ["01/02/2020", "13/02/2020", "02/13/2020"]])
def test_an_order_that_cannot_be_settled_is_asked_for(cli, dates):
    assert "--date-order" in cli("import", "study.db", dated(*dates), exits=1).stderr
    assert not list(Path().glob("study.db*"))
    cli("import", "study.db", "notes.csv", "--date-order", "dmy", exits=int(len(dates) > 1))
    assert stored()[0][2] == "2020-02-01"


def test_undated_notes_are_kept(cli):
    assert (
        "no date, which never count as inside a window: 3" in cli("import", "study.db", dated("", "NULL", "NA")).stderr
    )
    assert [row[2] for row in stored()] == [None] * 3


def test_columns_can_be_named_and_an_unknown_date_column_is_asked_about(cli):
    write_csv("odd.csv", ["Hosp No", "Typed date", "Wording"], ["H1", "2020-01-05", "Well."])
    refusal = cli("import", "study.db", "odd.csv", exits=1).stderr
    assert "Its columns are Hosp No, Typed date, Wording" in refusal
    assert "If the notes have no ids, give --note-column none" in refusal
    options = "--patient-column", "hosp no", "--text-column", "Wording", "--note-column", "none"
    assert "is Typed date the note's date?" in cli("import", "study.db", "odd.csv", *options, exits=1).stderr
    cli("import", "study.db", "odd.csv", *options, "--date-column", "Typed date")
    assert "1 already there" in cli("import", "study.db", "odd.csv", *options, "--date-column", "Typed date").stderr
    assert [(row[0], *row[2:]) for row in stored()] == [("H1", "2020-01-05", "Well.")]


def test_what_excel_does_to_cells(cli):
    write_xlsx(
        "n.xlsx", notes=[FIELDS, [123, 1, None, "a_x000D_\nb"], [1.23e17, 2, None, "x"], [5, 3, None, "x" * 32767]]
    )
    book = openpyxl.load_workbook("n.xlsx")
    book["notes"]["A2"].number_format = "000000"
    book.save("n.xlsx")
    said = cli("import", "study.db", "n.xlsx", exits=1).stderr
    assert "row 3: patient_id 1.23000E+17 was rounded by Excel" in said
    assert "row 4: text stops at 32,767 characters" in said
    assert stored() == [["000123", "1", None, "a\r\nb"]]


def test_a_stray_quote_swallows_nothing_in_silence(cli):
    write("notes.csv", 'patient_id,note_id,text\np,1,Fine\np,2,"Open\np,3,Lost\n')
    assert "line 3: a quote is not closed" in cli("import", "study.db", "notes.csv", exits=1).stderr
    cli("import", "tabs.db", write("notes.tsv", 'patient_id\tnote_id\ttext\np\t1\t"Fine," she says\n'))
    assert stored("tabs.db")[0][3] == '"Fine," she says'


def test_every_rejected_row_can_be_listed(cli):
    write_csv("notes.csv", FIELDS, *ROWS, *[["1.23E+11", "1", "", "Secret."]] * 600)
    said = cli("import", "study.db", "notes.csv", "--rejected", "rejected.csv", exits=1).stderr
    assert "605 read, 5 added, 0 already there, 600 rejected" in said
    cli("import", "study.db", "notes.csv", "--rejected", "rejected.csv", exits=1)
    assert "is no list" in cli("import", "study.db", "notes.csv", "--rejected", "notes.csv", exits=1).stderr
    rejected = read_csv("rejected.csv")
    assert len(rejected) == 600
    assert "1.23E+11 was rounded by Excel" in rejected[-1]["cause"]
    assert "Secret" not in said + str(rejected)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.csv", b"%PDF-1.7", "is a PDF"),
        ("notes.xls", b"\xd0\xcf\x11\xe0 old", "Save it as .xlsx"),
        ("notes.xlsx", b"PK\x03\x04 cut", "no readable .xlsx"),
        ("notes.parquet", b"PAR1 cut", "damaged"),
        ("notes.csv.gz", gzip.compress(as_csv([FIELDS, *ROWS]).encode())[:-20], "damaged or unfinished gzip"),
        ("notes.txt", b"Hosp No\tLetter\tWording\nH1\t1\tSecret\n", "no column for patient_id"),
        ("notes.csv", as_csv([FIELDS, *ROWS]).encode("utf-16-le"), "no byte-order mark"),
        ("notes.csv", b"", "holds no table"),
        ("notes.csv", b"p1,n1,2020-01-01,Secret note.\n", "no header row"),
        ("notes.csv", b"patient_id,note_id,text,Text\n", "two columns named"),
        ("notes.csv", b"patient_id,note_id,question,value\n", "import-labels"),
        ("notes.csv", b"MRN,DOB,Sex\n", "import-patients"),
        ("notes.jsonl", b"Secret note.\n", "line 1: not valid JSON"),
        ("notes.jsonl", b'{"a":' * 300 + b"1" + b"}" * 300, "limit of 200 levels"),
        ("notes.json", b"[" * 100_000, "limit of 200 levels"),
        ("notes.xml", b"<ClinicalDocument/>", "not an n2c2 record"),
        ("notes.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><PatientMatching/>', "entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_the_wrong_kind_is_named_and_leaves_no_project(cli, name, content, cause):
    said = cli("import", "study.db", write(name, content), exits=1).stderr
    assert cause in said
    assert "Secret" not in said
    assert not list(Path().glob("study.db*"))


def test_json_values_that_are_no_text(cli):
    rows = [
        {"patient_id": 7, "note_id": 1.0, "date": float("nan"), "text": "Well.", "meta": {"a": [1]}},
        {"patient_id": 7, "note_id": 2, "text": {"a": "b"}},
        {"patient_id": 7, "note_id": 3, "text": "Half \ud83d"},
    ]
    said = cli("import", "study.db", write("n.jsonl", "\n".join(map(json.dumps, rows))), exits=1).stderr
    assert "line 2: no text" in said
    assert "line 3: text holds a broken character" in said
    assert stored() == [["7", "1", None, "Well."]]


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "text",
    [
        "No history of\ninfarction",
        "Seen today.\n\nECOG 2\nPlan: rest",
        'He says "fine"\nbut is not',
        'She says\n"fine," but is not',
        "No\ninfarction,,,",
        "Denies\npain, cough, fever, chills",
        "Denies\npain, cough, fever, chills, or sweats\nECOG 1",
    ],
)
def test_a_note_cut_by_an_unquoted_line_break_waits_for_the_corrected_file(cli, separator, text):
    rows = [["007", "1", "2020-01-05", "Well."], ["007", "2", "2020-01-06", text], ["008", "3", None, "Well."]]
    lines = (separator.join(cell or "" for cell in row) for row in [FIELDS, *rows])
    said = cli("import", "study.db", write("cut.csv", "\n".join(lines)), exits=1).stderr
    assert "line 3: its text seems to go on at line" in said
    assert stored() == [rows[0], rows[2]]
    assert "1 added, 2 already there" in cli("import", "study.db", write_csv("mended.csv", FIELDS, *rows)).stderr
    assert stored() == rows


def test_a_cut_note_in_the_first_column_is_rejected_whole(cli):
    write("cut.csv", "text,patient_id,note_id\nNo history of\ninfarction,007,1\nWell.,007,2\n")
    assert "line 3: its text seems to start at line 2" in cli("import", "study.db", "cut.csv", exits=1).stderr
    assert stored() == [["007", "2", None, "Well."]]


@pytest.mark.parametrize(
    ("lines", "rejected"),
    [
        ("007,1,Well.\n008,2,Well, thanks", 1),
        ("007,1,Well.\n008,2", 1),
        ("007,1,Well.\n008,2,", 1),
        ("007,1,Well.\npatient id,note id,text", 0),
        ('007,1,"Well."\nEnd of report', 1),
        ("007,1,Well.\n\n(1 row affected)\n\nCompletion time: 2024-03-01T10:00:00.1-05:00", 0),
    ],
)
def test_a_whole_note_is_kept_whatever_follows_it(cli, lines, rejected):
    said = cli("import", "study.db", write("notes.csv", f"patient id,note id,text\n{lines}\n"), exits=rejected).stderr
    assert f"1 added, 0 already there, {rejected} rejected" in said
    assert stored() == [["007", "1", None, "Well."]]


@pytest.mark.parametrize(
    ("rows", "lacking"),
    [
        (ROWS[2:], "patient_id or note_id or text or date"),
        ([["Pt", *FIELDS[1:]], *ROWS[2:]], "patient_id"),
        ([["patient_id", "note_id", "Visit Dt", "text"], *ROWS[2:]], "date"),
    ],
)
def test_every_sheet_is_read_or_named(cli, rows, lacking):
    write_xlsx("n.xlsx", more=rows, notes=[FIELDS, *ROWS[:2]], old=[FIELDS, ROWS[4]])
    book = openpyxl.load_workbook("n.xlsx")
    book["old"].sheet_state = "hidden"
    book.save("n.xlsx")
    said = cli("import", "study.db", "n.xlsx", exits=1).stderr
    assert f"sheet more: it has no column for {lacking}, so it was not read" in said
    assert "Rows of sheet old, which is hidden: 2" in said
    assert stored() == ROWS[:2]


def test_labels_are_read_from_columns_that_only_a_later_sheet_has(study, cli):
    sheets = {"a": [["patient_id", "ENGLISH"], ["p1", "y"]], "b": [["MRN", "ABDOMINAL"], ["p2", "n"]]}
    said = cli(
        "import-labels", study, write_xlsx("l.xlsx", **sheets, c=[["Pt", "ENGLISH"], ["p3", "y"]]), exits=1
    ).stderr
    assert "2 added" in said
    assert "sheet c: it has no column for patient_id" in said


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 0, 1, 2), (0, 3, 2, 1)])
def test_two_stray_quotes_do_not_join_patients(cli, separator, order):
    texts = ['"Awful he says.', "Had a stroke.", "Height 5'10\"", "Well."]
    rows = [[f"p{number}", "n1", "2024-01-15", text] for number, text in enumerate(texts)]
    lines = (separator.join(row[at] for at in order) for row in [FIELDS, *rows])
    said = cli("import", "study.db", write("n.csv", "\n".join(lines)), exits=1).stderr
    assert "line 4: a quote is not closed on line 2" in said
    assert stored() == rows[3:]


@pytest.mark.parametrize("table", ["Hgb,9.1,2024-01-14,low", "Na 140,K 4.1,2024-01-14,well", "Na,140,mmol/L,low\nRest"])
def test_a_table_in_an_unquoted_note_makes_no_patient(cli, table):
    rows = [["p1", "n1", "2024-01-15", f"Labs:\n{table}"], ["p2", "n2", "2024-01-15", "Well."]]
    cli("import", "study.db", write("cut.csv", "\n".join(map(",".join, [FIELDS, *rows]))), exits=1)
    assert stored() == rows[1:]
    cli("import", "study.db", write_csv("mended.csv", FIELDS, *rows))
    assert stored() == rows


def test_a_word_for_a_missing_value_is_named(cli):
    write_csv("n.csv", FIELDS, ROWS[0], ["None", "p1-2", "", "Well."])
    assert "patient_id is 'None', which stands for a missing" in cli("import", "study.db", "n.csv", exits=1).stderr


@pytest.mark.parametrize("step", [1, -1])
def test_a_note_far_after_its_chart_is_rejected_until_its_year_is_corrected(cli, step):
    shifted = [["q", "1", "2180-01-01", "Well."], ["q", "2", "2195-01-01", "Well."]]
    rows = [["p", "1", "2024-01-15", "MI."], ["p", "2", "2204-02-01", "Well."], *shifted]
    said = cli("import", "study.db", write_csv("n.csv", FIELDS, *rows[::step]), exits=1).stderr
    assert "2204-02-01, is 180 years after the rest of its chart" in said
    assert "4 read, 3 added, 0 already there, 1 rejected" in said
    rows[1][2] = "2024-02-01"
    cli("import", "study.db", write_csv("n.csv", FIELDS, *rows))
    assert stored() == rows


def test_an_id_without_its_zeros_is_no_new_patient_unless_the_user_says_so(cli):
    cli("import", "study.db", write_csv("a.csv", FIELDS, ["007", "1", "", "Gout."]))
    write_csv("b.csv", FIELDS, ["7", "2", "", "Stroke."])
    assert "patient 7 is new, but the project has 007" in cli("import", "study.db", "b.csv", exits=1).stderr
    assert len(stored()) == 1
    cli("import", "study.db", "b.csv", "--distinct-ids")
    assert "1 already there" in cli("import", "study.db", "b.csv").stderr


def test_a_cut_note_whose_commas_fill_the_later_columns_is_rejected_whole(cli):
    write("cut.csv", "patient_id,note_id,text,author\n007,1,Denies pain, cough\nand fever,Dr X\n008,2,Well.,Dr Y\n")
    assert "line 2: its text seems to go on" in cli("import", "study.db", "cut.csv", exits=1).stderr
    assert stored() == [["008", "2", None, "Well."]]


@pytest.mark.parametrize("heading", ["SignedDate", "DOS", "CreationInstant"])
def test_dates_under_an_unknown_heading_are_asked_about(cli, heading):
    write_csv("n.csv", ["MRN", "NoteID", "DOB", heading, "Text"], ["007", "1", "1/1/1950", "6/21/2019", "Well."])
    assert f": is {heading} the note's date?" in cli("import", "study.db", "n.csv", exits=1).stderr


def test_a_databases_stand_in_for_no_date_dates_nothing(cli):
    cli("import", "study.db", dated("9999-12-31", "1/1/1900", "1899-12-30 00:00:00", "2180-01-01"))
    assert [row[2] for row in stored()] == [None, None, None, "2180-01-01"]


def test_ids_with_spaces_and_no_digits_are_no_prose(cli):
    rows = [["Ann", "intake", None, "Well."], ["Mary Lou", "second visit", None, " Well."]]
    cli("import", "study.db", write_csv("notes.csv", FIELDS, *rows))
    assert stored() == rows
