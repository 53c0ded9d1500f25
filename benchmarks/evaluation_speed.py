"""Time the evaluation of 100,000 labelled answers, and the longest that the app keeps a key waiting meanwhile.

python benchmarks/evaluation_speed.py [--answers N]
"""

import argparse
import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from chartsift.engine.records import Answer, Basis
from chartsift.store.answers.log import add_label, iter_answers
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import REFERENCE, get_source
from chartsift.store.project import Project
from chartsift.store.workflows.data.import_notes import import_notes
from chartsift.store.workflows.questions.add_questions import add_questions
from chartsift.tui.app import Chartsift

CHARTSIFT = str(Path(sys.executable).with_name("chartsift"))
WRONG_LABELS = 0.1
SENTENCES = ("Admitted with NSTEMI.", "No myocardial infarction.", "Creatinine 1.9.", "HbA1c 7.2%.", "Takes fish oil.")
SENTENCES += ("Prior colectomy.", "Uses cocaine.", "ECOG 0.", "ECOG 1.", "ECOG 2.", "Karnofsky 40.", "Feels well.")
# For each: the questions, the notes of a patient, and the answers for a patient.
SHAPES = {"13 criteria": ("n2c2", 1, 13), "ECOG, 1 note each": ("ps", 1, 1), "ECOG, 5 notes each": ("ps", 5, 5)}


def build(path: Path, questions: str, notes: int, patients: int) -> None:
    chance = random.Random(1)
    with path.with_suffix(".jsonl").open("w") as file:
        for number in range(patients * notes):
            ids = {"patient_id": f"p{number // notes}", "note_id": f"n{number}"}
            print(json.dumps(ids | {"date": "2020-01-01", "text": " ".join(chance.sample(SENTENCES, 3))}), file=file)
    with Project(path, create=True) as project:
        import_notes(project, [path.with_suffix(".jsonl")])
        add_questions(project, questions)
    for name in ("first", "second"):
        subprocess.run([CHARTSIFT, "run", path, "--name", name, "--workers", "1"], check=True, capture_output=True)
    with Project(path) as project, project.transaction():
        run, reference = get_source(project, "first"), get_source(project, REFERENCE)
        for question in current_questions(project):
            for said in [stored.answer for stored in iter_answers(project, run, question)]:
                others = [value for value in question.type.classes if value != said.value]
                agrees = said.value in question.type.classes and chance.random() > WRONG_LABELS
                value = said.value if agrees else chance.choice(others)
                label = Answer(question.id, said.patient_id, said.note_id, value, Basis.REVIEWER)
                add_label(project, reference, question, label)


def cpu_seconds(*words: object) -> float:
    before = os.times()
    subprocess.run([CHARTSIFT, *map(str, words)], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


async def longest_stall(path: Path) -> float:
    """The longest that the event loop, which reads the keys, is held up while the screen counts."""
    async with Chartsift(path, reviewer="benchmark").run_test() as pilot:
        await pilot.app.workers.wait_for_complete()
        # A press by the pilot would wait for the counting to end.
        pilot.app.action_go("evaluate")
        while all(worker.is_finished for worker in pilot.app.workers):
            await asyncio.sleep(0)
        longest = 0.0
        while any(not worker.is_finished for worker in pilot.app.workers):
            started = time.perf_counter()
            await asyncio.sleep(0.005)
            longest = max(longest, time.perf_counter() - started - 0.005)
        return longest


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--answers", type=int, default=100_000)
    answers = parser.parse_args().answers
    print(f"{'CPU seconds':20}{'evaluate':>10}{'compare':>10}{'report':>10}{'longest stall':>16}")
    for name, (questions, notes, each) in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_STATE_HOME"] = folder
            path = Path(folder, "study.db")
            build(path, questions, notes, -(-answers // each))
            commands = ("evaluate", path, "--json"), ("compare", path), ("report", path, path.with_suffix(".html"))
            seconds = "".join(f"{cpu_seconds(*command):10.1f}" for command in commands)
            print(f"{name:20}{seconds}{asyncio.run(longest_stall(path)) * 1000:13.0f} ms", flush=True)
