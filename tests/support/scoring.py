"""Small projects whose every answer and label is known."""

import json
from pathlib import Path

from studies import note, write_jsonl

from chartsift.engine.records import Answer, Basis, Evidence
from chartsift.store.answers.log import add_label
from chartsift.store.answers.questions import get_question
from chartsift.store.answers.sources import SourceKind, claim_source
from chartsift.store.corpus.notes import get_chart
from chartsift.store.project import Project

MI = '[[criterion]]\nid = "MI"\nquestion = "Infarction?"\nconcepts = ["myocardial infarction"]\nwithin = "6 months"\n'
FOUND, SILENT = "Admitted with NSTEMI.", "Sprained ankle."


def screened(cli, charts, criteria=MI):
    """A project with a run named pilot, from each patient's one note."""
    write_jsonl("charts.jsonl", [note(patient, 1, "2020-01-01", text) for patient, text in charts.items()])
    Path("criteria.toml").write_text(criteria)
    cli("import", "mi.db", "charts.jsonl")
    cli("add-questions", "mi.db", "criteria.toml")
    cli("run", "mi.db", "--name", "pilot", "--workers", 1)
    return Path("mi.db")


def label(path, reviewer, values, *, marks=(), saw=False, question="MI"):
    """Each of `marks` is marked wherever a labelled chart last has it."""
    with Project(path) as project:
        source, asked = claim_source(project, reviewer, SourceKind.REVIEWER), get_question(project, question)
        for patient, value in values.items():
            places = ((each, mark) for each in get_chart(project, patient).notes for mark in marks if mark in each.text)
            spans = (Evidence(each.note_id, (at := each.text.rindex(mark)), at + len(mark)) for each, mark in places)
            answer = Answer(question, patient, None, value, Basis.REVIEWER, evidence=tuple(spans))
            add_label(project, source, asked, answer, reviewer=reviewer, saw_prediction=saw)


def figures(cli, *words):
    return json.loads(cli(*words, "--json").stdout)
