"""Measure a model run against a scripted server on this machine: the size of its prompts, and its rate.

    python benchmarks/model_cost.py --shared DIR [size] [rate]

DIR holds `tools/make_corpus.py`. The rate is that of the whole command, start-up included.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from model_server import ModelServer, serving

NOTES_A_PATIENT = 4
CALLS_AT_ONCE = 16
SECONDS_A_REPLY = 0.2


def chartsift(*arguments: object) -> None:
    subprocess.run([Path(sys.executable).with_name("chartsift"), *map(str, arguments)], check=True, capture_output=True)


def make_project(shared: Path, folder: Path, patients: int) -> Path:
    notes, project = folder / "notes.jsonl", folder / "study.db"
    size = [str(patients * NOTES_A_PATIENT), "--per-patient", str(NOTES_A_PATIENT)]
    subprocess.run([sys.executable, shared / "tools/make_corpus.py", notes, *size], check=True, capture_output=True)
    chartsift("import", project, notes)
    chartsift("add-questions", project, "n2c2")
    return project


def size(project: Path, patients: int, server: ModelServer) -> None:
    characters = []
    for title, options in (("summaries", ()), ("full text", ("--full-text",))):
        server.calls.clear()
        chartsift("run", project, *server.options, *options)
        characters.append(sum(len(call.prompt) for call in server.calls) / patients)
        print(
            f"{title}: {characters[-1]:,.0f} prompt characters and {len(server.calls) / patients:.1f} calls a patient"
        )
    print(f"summaries are 1/{characters[1] / characters[0]:.1f} of full text")


def rate(project: Path, _: int, server: ModelServer) -> None:
    server.script = lambda _: time.sleep(SECONDS_A_REPLY) or "yes"
    started = time.monotonic()
    chartsift("run", project, *server.options, "--workers", CALLS_AT_ONCE)
    seconds, calls = time.monotonic() - started, len(server.calls)
    ideal = calls * SECONDS_A_REPLY / CALLS_AT_ONCE
    print(
        f"{calls:,} calls in {seconds:.1f} s, at most {server.most_at_once} at once: {ideal / seconds:.0%} of the ideal"
    )
    chartsift("run", project, *server.options, "--name", "again")
    print(f"a repeated run sent {len(server.calls) - calls} calls")


if __name__ == "__main__":
    measures = {"size": size, "rate": rate}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measures", nargs="*", default=list(measures))
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--patients", type=int, default=300)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        made = make_project(given.shared, Path(scratch), given.patients)
        for name in given.measures:
            with serving() as scripted:
                measures[name](made, given.patients, scripted)
