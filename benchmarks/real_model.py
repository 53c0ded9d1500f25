"""Score a real model on a sample of the labelled charts: from summaries, from full text, and the rules beside them.

    python benchmarks/real_model.py --shared DIR --patients 6 --model NAME --base-url URL [OPTION...]

Further options go to `chartsift run`. The sample is the patients whose ids hash lowest. Calls go one at a time, so that
a local server can reuse its reading of a chart for each criterion.
"""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from chartsift.store.answers.sources import get_source
from chartsift.store.models.usage import usage_of
from chartsift.store.project import Project

FINISHED_WITH_FAILURES = 3


def chartsift(*arguments: object) -> str:
    command = [Path(sys.executable).with_name("chartsift"), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, FINISHED_WITH_FAILURES):
        sys.exit(done.stderr)
    return done.stdout


def make_project(charts: Path, folder: Path, patients: int) -> Path:
    notes = [json.loads(line) for line in (charts / "notes.jsonl").read_bytes().splitlines()]
    ids = sorted({note["patient_id"] for note in notes}, key=lambda id_: hashlib.sha256(id_.encode()).digest())[
        :patients
    ]
    heading, *labels = (charts / "labels.csv").read_text().splitlines(keepends=True)
    (folder / "notes.jsonl").write_text("".join(json.dumps(n) + "\n" for n in notes if n["patient_id"] in ids))
    (folder / "labels.csv").write_text(heading + "".join(row for row in labels if row.split(",")[0] in ids))
    project = folder / "study.db"
    chartsift("import", project, folder / "notes.jsonl")
    chartsift("add-questions", project, "n2c2")
    chartsift("import-labels", project, folder / "labels.csv")
    return project


def score(path: Path, name: str, *options: str) -> str:
    started = time.monotonic()
    chartsift("run", path, "--name", name, "--workers", 1, *options)
    seconds = time.monotonic() - started
    scores = json.loads(chartsift("evaluate", path, name, "--json"))
    pairs = sum(question["n"] for question in scores["questions"].values())
    right = sum(round(question["n"] * question["accuracy"]) for question in scores["questions"].values())
    chartsift("export", path, path.with_suffix(".jsonl"), "--source", name, "--force")
    values = [json.loads(line)["value"] for line in path.with_suffix(".jsonl").read_bytes().splitlines()]
    with Project(path) as project:
        used = usage_of(project, get_source(project, name))
    spent = f"{used.calls} calls, {used.prompt_tokens:,} prompt tokens, " if used else ""
    said = ", ".join(f"{values.count(value)} {value}" for value in sorted(set(values)))
    return f"{name:10} {right} of {pairs} right, micro F1 {scores['micro_f1']:.3f} ({said}); {spent}{seconds:.0f} s"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--patients", type=int, default=6)
    given, model = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        made = make_project(given.shared / "data/charts", Path(scratch), given.patients)
        for run_name, run_options in {"rules": [], "summaries": model, "full text": [*model, "--full-text"]}.items():
            print(score(made, run_name, *run_options), flush=True)
