import shutil
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
from releases import write_rf2
from studies import exported, note, write_jsonl

from chartsift.engine.terminology.concepts import Concept, Draft, Kind, Sense, Terminology
from chartsift.engine.terminology.curated import curate, read_entries
from chartsift.engine.terminology.medcat import MedcatAnnotator, build_pack
from chartsift.engine.terminology.medcat_pack import load_pack

pytestmark = pytest.mark.skipif(not find_spec("medcat"), reason="needs the medcat extra")


def pack_of(**names):
    """A user's pack, with a name for each id."""
    draft = Draft()
    for name, code in names.items():
        draft.concepts[code] = Concept(code, name, Kind.CONDITION)
        draft.senses[name] = [Sense(code, name)]
    return build_pack(Terminology("theirs", draft), Path("theirs"))


@pytest.fixture
def charts(cli):
    write_jsonl("notes.jsonl", [note("p1", 1, "2019-06-11", "Admitted today with cardionecrosis. Creatinine 2.4.")])
    cli("import", "study.db", "notes.jsonl")
    cli("add-questions", "study.db", "n2c2")


def test_a_built_pack_finds_what_the_terminology_holds():
    draft = Draft()
    entries = "heart attack: MI (not after Detroit)\n  silent infarct\ninsulin\ninsulin resistance\nanemia"
    curate(draft, read_entries("test", entries))
    terminology = Terminology("small", draft)
    sought = {concept for concept in terminology.concepts if concept.name != "insulin resistance"}
    extra = {"coronary event": terminology.find("MI")}
    annotator = MedcatAnnotator(build_pack(terminology, Path("pack")), terminology, sought, extra, ["insulin pen"])

    text = "🙂 Detroit MI. Two heart\r\n  attacks, a silent infarct, an MI, a coronary event. Insulin resistance, "
    text += "an insulin pen, ANAEMIA."
    assert [(hit.concept.name, text[hit.start : hit.end]) for hit in annotator.annotate(text)] == [
        ("heart attack", "heart\r\n  attacks"),
        ("silent infarct", "silent infarct"),
        ("heart attack", "MI"),
        ("heart attack", "coronary event"),
        ("anemia", "ANAEMIA"),
    ]
    assert annotator.annotate("") == []


def test_a_run_uses_the_users_pack_and_the_dictionary_for_what_it_lacks(cli, charts):
    cli("terminology", "study.db", "--snomed", write_rf2("release"), "--pack", pack_of(cardionecrosis="1003"))
    cli("run", "study.db", "--name", "medcat", "--workers", "1")
    answers = exported(cli, "medcat")
    assert answers["MI-6MOS", "p1"]["value"] == answers["CREATININE", "p1"]["value"] == "met"

    cli("terminology", "study.db", "--dictionary")
    assert "MedCAT" in cli("run", "study.db", "--name", "medcat", exits=1).stderr


def test_a_replaced_zip_is_the_one_that_is_used(cli, charts):
    shutil.make_archive("pack", "zip", pack_of(heartrot="1003"))
    cli("terminology", "study.db", "--snomed", write_rf2("release"), "--pack", "pack.zip")
    run = "run", "study.db", "--question", "MI-6MOS", "--workers", "1", "--name"
    cli(*run, "old")
    shutil.rmtree("theirs")
    shutil.make_archive("pack", "zip", pack_of(cardionecrosis="1003"))
    assert "another name" in cli(*run, "old", exits=1).stderr
    cli(*run, "new")
    assert [exported(cli, name)["MI-6MOS", "p1"]["value"] for name in ("old", "new")] == ["not met", "met"]


def test_a_pack_with_a_spacy_model_and_a_metacat_loads(cli, charts, monkeypatch):
    spacy = pytest.importorskip("spacy")
    spacy.blank("en").to_disk("en_blank")
    cat = load_pack(pack_of(cardionecrosis="1003"))
    monkeypatch.setattr("medcat.tokenizing.spacy_impl.tokenizers.ensure_spacy_model", pytest.fail)
    cat.config.general.nlp.provider, cat.config.general.nlp.modelname = "spacy", "en_blank"
    cat = type(cat)(cat.cdb, None, cat.config)
    cat.config.components.addons.append(import_module("medcat.config.config_meta_cat").ConfigMetaCAT())
    pack = cat.save_model_pack(".", make_archive=False)
    shutil.make_archive("pack", "zip", pack)
    shutil.rmtree("en_blank")
    cli("terminology", "study.db", "--snomed", write_rf2("release"), "--pack", "pack.zip")
    cli("run", "study.db", "--name", "spacy", "--question", "MI-6MOS", "--workers", "1")
    assert exported(cli, "spacy")["MI-6MOS", "p1"]["value"] == "met"


def test_a_pack_with_another_kind_of_id_is_refused(cli, charts):
    refusal = cli("terminology", "study.db", "--pack", pack_of(cardionecrosis="C9991003"), exits=1).stderr
    assert "does not fit the built-in terminology" in refusal
    assert "Annotator: dictionary" in cli("terminology", "study.db").stdout


def test_a_pack_that_no_longer_fits_stops_a_run(cli, charts):
    cli("terminology", "study.db", "--snomed", write_rf2("release"), "--pack", pack_of(cardionecrosis="1003"))
    cli("terminology", "study.db", "--built-in")
    assert "does not fit" in cli("run", "study.db", "--workers", "1", exits=1).stderr


def test_what_is_no_pack_is_refused(cli, charts):
    assert "could not load" in cli("terminology", "study.db", "--pack", "notes.jsonl", exits=1).stderr


def test_the_command_builds_a_pack_from_the_projects_terminology(cli, charts, monkeypatch):
    draft = Draft()
    curate(draft, read_entries("test", "gout\nasthma"))
    monkeypatch.setattr("chartsift.store.answers.terminology.builtin_terminology", lambda: Terminology("small", draft))
    result = cli("terminology", "study.db", "--medcat")
    assert "knows 2 of" in result.stderr
    assert "study.db.medcat" in result.stdout
