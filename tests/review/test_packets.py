import multiprocessing
import os
import shutil
import signal
from pathlib import Path

import pytest
from reviewing import give, patients, sit, turn_to
from studies import exported, note, write_jsonl

from chartsift.engine.records import Evidence
from chartsift.store.answers.questions import get_question
from chartsift.store.project import Project
from chartsift.store.review.cases import Show
from chartsift.store.workflows.review import merge_packet, neutral_terms


@pytest.fixture
def packet(study, cli):
    cli("sample", study, "two", "--size", 4, "--question", "MI-6MOS", "--stratify", "--double")
    cli("packet", study, "two", "ben.db", "--reviewer", "ben")
    with Project("ben.db") as opened:
        yield opened


def ben_in(project, **options):
    return sit(project, "ben", "MI-6MOS", "two", **options)


def bens_labels(cli):
    return {case: row["value"] for (_, case), row in exported(cli, "ben").items()}


def dump(path):
    with Project(path) as project:
        return [
            project.execute(f"select * from {table}").fetchall()
            for table in ("answers", "standing", "remarks", "merged")
        ]


def test_a_packet_holds_the_samples_charts_in_order_and_no_answer(project, cli):
    cli("sample", "study.db", "one", "--size", 2, "--question", "MI-6MOS", "--stratify")
    cli("packet", "study.db", "one", "ben.db", "--reviewer", "ben")
    with Project("ben.db") as packet:
        members = patients(sit(packet, "ben", "MI-6MOS", "one"))
        assert members == patients(sit(project, "ana", "MI-6MOS", "one"))
        assert patients(sit(packet, "ben", "MI-6MOS")) == sorted(members)
        assert packet.count("select count(*) from answers") == 0
    assert not any(word in Path("ben.db").read_bytes() for word in (b"pilot", b"stratified"))
    assert Path("ben.db").stat().st_mode & 0o077 == 0
    assert "not merged yet" in cli("packet", "study.db", "one", "ben.db", "--reviewer", "ben", exits=1).output


def test_an_ecog_packet_holds_only_the_sampled_notes_and_merges_fresh(project, cli):
    cli("sample", "study.db", "ps", "--question", "ECOG")
    cli("packet", "study.db", "ps", "ben.db", "--reviewer", "ben")
    assert b"Feels well" not in Path("ben.db").read_bytes()
    with Project("ben.db") as packet:
        sit(packet, "ben", "ECOG", "ps").label("2")
    assert cli("merge", "study.db", "ben.db").output.strip() == "Labels by ben: 1 added"


def test_merging_twice_changes_nothing(project, packet, cli):
    ben = ben_in(packet)
    turn_to(ben, "p1")
    ben.comment("plain")
    ben.toggle_mark(Evidence("p1-1", 0, 21))
    give(ben, p1="met", p2="not_met")
    assert "2 added" in cli("merge", "study.db", "ben.db").output
    once = dump("study.db")
    assert "0 added, 2 already merged" in cli("merge", "study.db", "ben.db").output
    assert dump("study.db") == once
    mine = turn_to(ben_in(project), "p1").answers.mine
    assert (mine.comment, mine.answer.evidence[0].end, mine.saw_prediction, mine.stale) == ("plain", 21, False, False)


def test_later_changes_come_in_and_an_older_copy_does_not_undo_them(packet, cli):
    ben = ben_in(packet)
    give(ben, p1="met", p2="met", p3="met")
    packet.execute("vacuum into 'older.db'")
    cli("merge", "study.db", "ben.db")
    ben.undo()
    give(ben, p1="not_met")
    cli("merge", "study.db", "ben.db", "older.db")
    assert bens_labels(cli) == {"p1": "not met", "p2": "met"}


def test_a_packet_does_not_replace_a_newer_label(project, packet, cli):
    give(ben_in(packet), p1="met")
    packet.execute("update answers set made_at = '2001-01-01 00:00:00'")
    give(ben_in(project), p1="not_met")
    assert "1 older" in cli("merge", "study.db", "ben.db").output
    assert bens_labels(cli) == {"p1": "not met"}


def test_labels_on_other_text_or_another_wording_are_flagged(project, packet, cli):
    give(ben_in(packet), p1="met", p2="met")
    write_jsonl("more.jsonl", [note("p1", 3, "2019-09-01", "Well.")])
    cli("import", "study.db", "more.jsonl")
    assert "MI-6MOS p1: made on other text" in cli("merge", "study.db", "ben.db").output
    assert patients(ben_in(project, show=Show.STALE)) == patients(ben_in(project, show=Show.FLAGGED)) == ["p1"]

    # Both sides make a version 2, and they differ.
    for path, months in (("study.db", 12), ("ben.db", 3)):
        wording = f"Has the patient had a myocardial infarction in the past {months} months?"
        Path("q.toml").write_text(f'[[criterion]]\nid = "MI-6MOS"\nquestion = "{wording}"\n')
        cli("add-questions", path, "q.toml")
    give(ben_in(packet), p3="met")
    assert "MI-6MOS p3: made on another wording" in cli("merge", "study.db", "ben.db").output
    assert "p3" in patients(ben_in(project, show=Show.STALE))


def test_what_is_not_this_projects_packet_is_refused(packet, cli):
    cli("import", "other.db", "notes.jsonl")
    assert "another project" in cli("merge", "other.db", "ben.db", exits=1).output
    assert "not a packet" in cli("merge", "ben.db", "study.db", exits=1).output
    assert "not a chartsift project" in cli("merge", "study.db", "notes.jsonl", exits=1).output
    assert "no packet at" in cli("merge", "study.db", "missing.db", exits=1).output


def merge_and_die_at_the_second_label():
    add, added = merge_packet.add_label, []

    def add_then_die(*args, **options):
        added.append(add(*args, **options))
        if len(added) == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return added[-1]

    merge_packet.add_label = add_then_die
    merge_packet.merge_packet(Project("study.db"), Path("copy.db"))


@pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGKILL")
def test_a_killed_merge_leaves_nothing_and_the_next_one_is_whole(packet, cli):
    give(ben_in(packet), p1="met", p2="not_met", p3="met")
    packet.close()
    shutil.copy("ben.db", "copy.db")
    before = dump("study.db")
    merging = multiprocessing.get_context("fork").Process(target=merge_and_die_at_the_second_label)
    merging.start()
    merging.join()
    assert (merging.exitcode, dump("study.db")) == (-signal.SIGKILL, before)
    assert "3 added" in cli("merge", "study.db", "copy.db").output


def test_a_packet_highlights_its_terms_without_a_terminology(packet, monkeypatch):
    monkeypatch.delattr(neutral_terms, "plan_for")
    case = turn_to(ben_in(packet), "p1")
    terms = neutral_terms.neutral_terms(packet, get_question(packet, "MI-6MOS"), case.chart)
    assert [case.chart.notes[0].text[slice(*each.term)] for each in terms] == ["NSTEMI", "myocardial infarction"]
    assert not any(each.cited or each.mark or each.concept for each in terms)


def test_the_list_of_members_tells_no_prediction_until_the_double_review_is_done(cli, study):
    cli("sample", study, "strata", "--size", 4, "--double", "--stratify", "--question", "MI-6MOS")
    for reviewer in ("ana", "ben"):
        assert "met" not in cli("samples", study, "--members", "strata").stdout
        with Project(study) as project:
            give(sit(project, reviewer, "MI-6MOS", "strata"), p1="met", p2="met", p3="met", p4="met")
    assert cli("samples", study, "--members", "strata").stdout.count('"stratum": "not met"') == 3


@pytest.mark.parametrize("by", ["merge", "import-labels"])
def test_a_change_brought_in_after_both_have_labelled_does_not_raise_agreement(project, packet, cli, by):
    give(sit(project, "ana", "MI-6MOS", "two"), p1="met", p2="met")
    give(ben_in(packet), p1="not_met", p2="met")
    cli("merge", "study.db", "ben.db")
    if by == "merge":
        give(ben_in(packet), p1="met")
        cli("merge", "study.db", "ben.db")
    else:
        Path("ben.csv").write_text("patient_id,MI-6MOS\np1,met\n")
        cli("import-labels", "study.db", "ben.csv", "--reviewer", "ben")
    assert bens_labels(cli) == {"p1": "met", "p2": "met"}
    assert '"agreement": 0.5' in cli("agreement", "study.db", "--json").stdout
