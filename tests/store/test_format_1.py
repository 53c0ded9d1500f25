"""What users made with chartsift 0.1.0 keeps working.

That version made the files in data/, which are never remade: a project, a packet of it that dee has labelled, and what
it exported and printed from them. No expected value here rests on today's rules.
"""

import gzip
import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name

import pytest
from model_server import structured
from reviewing import sit, turn_to
from studies import exported, read_jsonl

from chartsift.engine.llm.endpoint import Endpoint
from chartsift.store.models.exchanges import cached_reply
from chartsift.store.project import Project


def unpacked(name):
    return gzip.decompress((Path(__file__).parent / f"data/format-1{name}.gz").read_bytes())


THEN = json.loads(unpacked("-expected.json"))
NEWER = "Newer rules exist than made run"


@pytest.fixture(autouse=True)
def old_project(own_folders):
    Path("study.db").write_bytes(unpacked(".db"))


def as_then(now, then):
    """Less the keys that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_then(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return pytest.approx(now) if isinstance(now, float) else now


def assert_exports(cli, source, then):
    cli("export", "study.db", "out.jsonl", "--source", source, "--with-text", "--force")
    assert as_then(read_jsonl("out.jsonl"), then) == then


@pytest.mark.parametrize("source", THEN["exports"])
def test_answers_are_exported_as_they_stood(cli, source):
    assert_exports(cli, source, THEN["exports"][source])


@pytest.mark.parametrize("printed", THEN["printed"])
def test_figures_are_as_they_stood(cli, printed):
    command, *options = printed.split()
    then = THEN["printed"][printed]
    assert as_then(json.loads(cli(command, "study.db", *options).stdout), then) == then


def test_all_else_is_there(cli):
    for sample, members in THEN["members"].items():
        assert cli("samples", "study.db", "--members", sample).stdout == members
    assert "age >= 60 and sex = female" in cli("patients", "study.db").stdout
    assert "HEART" in cli("trial", "list", "study.db").stdout
    assert "p6" in cli("trial", "grid", "study.db", "--show", "excluded").stdout
    assert "p1-1" in cli("search", "study.db", "NSTEMI").stdout
    assert "127.0.0.1" in cli("sent", "study.db").stdout
    with Project(Path("study.db")) as project:
        ana = sit(project, "ana", "KIDNEY", sample="pair")
        remarks = turn_to(ana, "p1").remarks
        assert (remarks.comment, remarks.flagged, len(remarks.marks)) == ("See the second note", True, 1)
        turn_to(ana, "p4")
        assert [(label.value, label.undone) for label in ana.history()] == [("met", True)]


def test_whatever_shows_an_old_run_says_that_newer_rules_exist(cli):
    assert NEWER in cli("status", "study.db").output
    assert NEWER in cli("evaluate", "study.db", "pilot").output
    assert NEWER in cli("export", "study.db", "out.csv", "--source", "pilot").output
    cli("report", "study.db", "r.md", "--source", "pilot")
    report = Path("r.md").read_text("utf-8")
    assert NEWER in report
    assert "(chartsift 0.1.0)" in report
    assert "Adjudication was by ben, cy. In 1 case, that was one of the case's own reviewers" in report


def answers(cli, run):
    return {case: row | {"source": ""} for case, row in exported(cli, run, "--with-text").items()}


def test_continuing_a_run_gives_the_answers_of_a_new_one(cli):
    cli("run", "study.db", "--name", "new")
    assert_exports(cli, "pilot", THEN["exports"]["pilot"])
    assert f"{NEWER} pilot" in cli("compare", "study.db", "pilot", "new").output
    cli("report", "study.db", "r.md", "--source", "new", "--baseline", "pilot")
    assert f"{NEWER} pilot" in Path("r.md").read_text("utf-8")
    assert "31 answers" in cli("run", "study.db", "--name", "pilot").stderr
    assert answers(cli, "pilot") == answers(cli, "new")
    assert NEWER not in cli("evaluate", "study.db", "pilot").output


def move_model_to(url):
    """As if the old runs had called this test's server, whose port differs each time. Gives what they sent."""

    def digest(root, request):
        return hashlib.sha256(f"{root} None {request}".encode()).digest()

    with closing(sqlite3.connect("study.db")) as old, old:
        calls = old.execute("select id, patient_id, request, digest from exchanges").fetchall()
        for id_, _, request, stored in calls:
            assert stored == digest(THEN["base_url"], request)
            old.execute("update exchanges set digest = ? where id = ?", (digest(url, request), id_))
        old.execute("update sources set settings = replace(settings, ?, ?)", (THEN["base_url"], url))
    return [(patient_id, json.loads(request)) for _, patient_id, request, _ in calls]


@pytest.mark.parametrize(("run", "options"), [("model", ()), ("full", ("--full-text",))])
def test_a_models_old_replies_serve_where_the_prompt_is_the_same(cli, server, run, options):
    sent = move_model_to(server.url)
    with Project(Path("study.db")) as project:
        assert all(cached_reply(project, Endpoint("m", server.url), *each) for each in sent)
    asked_before = [request["messages"] for _, request in sent]
    server.script = lambda call: structured("0" if "not reported" in json.dumps(call.body) else "not met")
    cli("run", "study.db", "--name", run, "--question", "MI-6MOS", "--question", "ECOG", *options, *server.options)
    assert [call.prompt for call in server.calls if call.body["messages"] in asked_before] == []
    assert NEWER not in cli("evaluate", "study.db", run).output


def test_an_old_packet_merges(cli):
    Path("dee.db").write_bytes(unpacked("-packet.db"))
    assert "Labels by dee: 2 added" in cli("merge", "study.db", "dee.db").output
    assert_exports(cli, "dee", THEN["packet"])
    assert "0 added, 2 already merged" in cli("merge", "study.db", "dee.db").output


@pytest.mark.parametrize(
    "name",
    [
        "eligibility.criteria_file:n2c2_criteria",
        "eligibility.screener:Screener.screen",
        "eligibility.screener:Screener.summarize",
        "llm.classifier:Classifier.ask",
        "llm.criterion_prompt:criterion_prompt",
        "llm.prompts:Prompt",
        "llm.settings:Endpoint",
        "llm.settings:ModelSettings",
        "performance.extractor:performance_status",
        "records:Chart",
        "records:Note",
        "stats.bootstrap:Scored",
        "stats.scorecard:Scorecard",
        "terminology.annotator:DictionaryAnnotator",
        "terminology.builtin:builtin_terminology",
    ],
)
def test_what_its_manual_imports_is_still_there(name):
    assert callable(resolve_name(f"chartsift.engine.{name}"))


def test_a_death_excludes_before_the_trial_is_screened_again(cli):
    Path("dead.csv").write_text("patient_id,vital_status\n" + "".join(f"p{n},Dead\n" for n in range(1, 7)))
    cli("import-patients", "study.db", "dead.csv")
    assert "0 likely, 0 possible" in cli("trial", "grid", "study.db").stderr
