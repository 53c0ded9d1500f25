import gzip
import shutil
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import pytest
from releases import cui, write_rf2, write_umls
from studies import exported, note, write_jsonl

from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.store.answers.terminology import setup_of
from chartsift.store.project import Project
from chartsift.store.workflows.questions.terminology import load_snomed

needs_umls = pytest.mark.skipif(not find_spec("owlready2"), reason="needs the umls extra")


@pytest.fixture
def empty():
    with Project("empty.db", create=True) as project:
        yield project


def zipped(folder):
    return Path(shutil.make_archive("release", "zip", folder))


def full_umls(folder):
    """As NLM ships it: tables cut into gzipped parts, inside inner zips."""
    with ZipFile("2099aa-1-meta.nlm", "w") as inner:
        for table in write_umls(folder).iterdir():
            content = table.read_bytes()
            inner.writestr(f"2099AA/META/{table.name}.aa.gz", gzip.compress(content[:30]))
            inner.writestr(f"2099AA/META/{table.name}.ab.gz", gzip.compress(content[30:]))
    with ZipFile("umls.zip", "w") as outer:
        outer.write("2099aa-1-meta.nlm", "2099AA-full/2099aa-1-meta.nlm")
    return Path("umls.zip")


def found(terminology, name, text):
    annotator = DictionaryAnnotator(terminology, terminology.with_descendants(terminology.find(name)))
    return [text[hit.start : hit.end] for hit in annotator.annotate(text)]


@pytest.mark.parametrize(
    "write",
    [
        write_rf2,
        lambda folder: zipped(write_rf2(folder)),
        pytest.param(lambda folder: zipped(write_umls(folder)), marks=needs_umls),
        pytest.param(full_umls, marks=needs_umls),
    ],
    ids=["RF2 folder", "RF2 zip", "UMLS zip", "full UMLS"],
)
def test_a_release_adds_descendants_and_synonyms_to_the_curated_ones(empty, write):
    assert load_snomed(empty, write("release")).startswith("Loaded 14 concepts")
    terminology = setup_of(empty).terminology()

    text = "NSTEMI; zebra heart; ZHS; myocardial necrosis event; a cold; outmoded heart trouble; aspirin therapy"
    assert found(terminology, "1003", text) == ["NSTEMI", "zebra heart", "ZHS", "myocardial necrosis event"]
    assert found(terminology, "1003", "History of myocardial infarction") == ["myocardial infarction"]
    assert found(terminology, "aspirin", "On aspirin therapy") == ["aspirin"]
    assert found(terminology, "1006", "Gestational diabetes, then T2DM") == ["T2DM"]
    assert found(terminology, "1008", "T2DM") == ["T2DM"]
    assert found(terminology, "1010", "colectomy, hemicolectomy") == ["hemicolectomy"]
    assert found(terminology, "colectomy", "colectomy, hemicolectomy") == ["colectomy", "hemicolectomy"]
    assert terminology.lab(terminology.find("Cr")).unit == "mg/dL"


@needs_umls
def test_umls_gives_cuis(cli, empty):
    cli("terminology", "empty.db", "--snomed", write_umls("META"))
    shown = cli("concept", cui("1003"), "--project", "empty.db").stdout
    assert shown.startswith("myocardial infarction")
    assert f"D009203, 1003, {cui('1003')}" in shown
    assert "apicobasal cardiac necrosis" in shown


@needs_umls
def test_blank_fields_repeat_the_row_above_whatever_its_vocabulary(empty):
    release = write_umls("META")
    with (release / "MRREL.RRF").open("a") as relations:
        relations.write(f"{cui('1003')}|A10030|SCUI|CHD|{cui('1004')}|A10040|SCUI|isa|R||SNOMEDCT_US||0|N|N||\n")
        relations.write(f"{cui('1011')}|A10110|SCUI|RO|C3|A3|SCUI|has_site|R||SNOMEDCT_US||0|N|N||\n")
        relations.write(f"|||CHD|{cui('1010')}|A10100||isa|R||||0|N|N||\n")
        relations.write(f"{cui('1003')}|A10030|SCUI|CHD|C3|A3|SCUI|isa|R||MSHXXX||0|N|N||\n")
        relations.write(f"|||CHD|{cui('1008')}|A10080||isa|R||||0|N|N||\n")
    load_snomed(empty, release)
    terminology = setup_of(empty).terminology()
    assert found(terminology, "1003", "T2DM, hemicolectomy, zebra heart") == ["zebra heart"]
    assert found(terminology, "1011", "T2DM, hemicolectomy, zebra heart") == ["hemicolectomy"]


def test_a_history_holds_what_it_is_a_history_of(cli):
    charts = {
        "History of zorbectomy.": "met",
        "s/p zorb removal in 2004.": "met",
        "Underwent radical gastroquibbling in 2004.": "met",
        "No history of zorbectomy.": "not met",
        "Her mother had a zorbectomy.": "not met",
        "Had a blorpectomy.": "not met",
    }
    write_jsonl("notes.jsonl", [note(f"p{n}", 1, "2019-06-11", text) for n, text in enumerate(charts)])
    cli("import", "study.db", "notes.jsonl")
    cli("add-questions", "study.db", "n2c2")
    loaded = cli("terminology", "study.db", "--snomed", write_rf2("release")).stderr
    ran = cli("run", "study.db", "--question", "ABDOMINAL", "--workers", 1).stderr
    assert [answer["value"] for answer in exported(cli, "rules").values()] == list(charts.values())
    for account in (loaded, ran):
        assert ("ABDOMINAL: 74770008" in account, "161617006" in account) == (True, False)


def test_a_criterion_that_rests_on_a_missing_code_is_not_answered(cli):
    write_jsonl("notes.jsonl", [note("p1", 1, "2019-06-11", "Admitted today with zebra heart.")])
    cli("import", "study.db", "notes.jsonl")
    Path("z.toml").write_text('[[criterion]]\nid = "Z"\nquestion = "Zebra heart?"\nsnomed = ["1004"]\n')
    cli("add-questions", "study.db", "z.toml")
    assert "Z rests on the code 1004" in cli("run", "study.db", exits=1).stderr
    cli("terminology", "study.db", "--snomed", write_rf2("release"))
    cli("run", "study.db", "--workers", 1)
    assert exported(cli, "rules")["Z", "p1"]["value"] == "met"


def test_a_later_extension_retires_a_concept(empty):
    release = write_rf2("release")
    (release / "sct2_Concept_UKCLSnapshot_GB_20990601.txt").write_text("active\tid\teffectiveTime\n0\t1004\t20990601\n")
    load_snomed(empty, release)
    assert setup_of(empty).terminology().find("1004") is None


def cut(pattern, keep):
    def damage(folder):
        (file,) = folder.rglob(pattern)
        file.write_bytes(keep(file.read_bytes()))
        return folder

    return damage


def without(pattern):
    return lambda folder: next(folder.rglob(pattern)).unlink() or folder


def half_a_zip(folder):
    archive = zipped(folder)
    archive.write_bytes(archive.read_bytes()[:400])
    return archive


@pytest.mark.parametrize(
    ("write", "damage", "cause"),
    [
        (write_rf2, cut("sct2_Desc*", lambda table: table[:-30]), "damaged or cut short"),
        (write_rf2, cut("sct2_Rel*", lambda table: table.partition(b"\n")[0]), "no is-a relationship"),
        (write_rf2, cut("sct2_Concept*", lambda table: table.partition(b"\n")[0]), "no active SNOMED CT concept"),
        (write_rf2, cut("sct2_Concept*", lambda table: table.replace(b"\t", b",")), "no tab-separated column id"),
        (write_rf2, cut("sct2_Desc*", lambda table: table.decode().encode("cp1252")), "is not UTF-8"),
        (
            write_rf2,
            cut("sct2_Concept*", lambda t: t + b"".join(b"%d\t1\t1\t9\t9\n" % n for n in range(50))),
            "not whole",
        ),
        (write_rf2, without("sct2_Rel*"), "no sct2_Relationship_Snapshot"),
        (write_rf2, half_a_zip, "whole zip"),
        (write_rf2, lambda folder: Path("nothing").mkdir() or Path("nothing"), "neither RF2"),
        pytest.param(
            write_umls, cut("MRCONSO*", lambda t: t.replace(b"|SY|", b"|", 1)), "of MRCONSO.RRF", marks=needs_umls
        ),
        pytest.param(write_umls, cut("MRCONSO*", lambda t: t.replace(b"_US", b"_VET")), "no active", marks=needs_umls),
        pytest.param(write_umls, without("MRREL*"), "no MRREL.RRF", marks=needs_umls),
    ],
)
def test_a_load_that_is_not_whole_changes_nothing(cli, empty, write, damage, cause):
    assert cause in cli("terminology", "empty.db", "--snomed", damage(write("release")), exits=1).stderr
    assert "Terminology: built-in" in cli("terminology", "empty.db").stdout


def test_a_run_uses_the_projects_terminology_and_refuses_another(cli):
    write_jsonl("notes.jsonl", [note("p1", 1, "2019-06-11", "Admitted today with zebra heart.")])
    cli("import", "study.db", "notes.jsonl")
    cli("add-questions", "study.db", "n2c2")
    cli("run", "study.db", "--name", "before")
    cli("terminology", "study.db", "--snomed", write_rf2("release"))
    cli("run", "study.db", "--name", "after")

    assert exported(cli, "before")["MI-6MOS", "p1"]["value"] == "not met"
    assert exported(cli, "after")["MI-6MOS", "p1"]["value"] == "met"
    assert "built-in terminology" in cli("run", "study.db", "--name", "before", exits=1).stderr
    cli("terminology", "study.db", "--built-in")
    cli("run", "study.db", "--name", "before")
