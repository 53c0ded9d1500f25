"""Time review and search on a large project, in a real pseudo-terminal.

    python benchmarks/workbench.py --shared DIR --project big.db [--notes 1000000]

The project is built if it does not exist. Each use adds labels and an unfinished run to it.
"""

import argparse
import datetime
import fcntl
import json
import os
import pty
import select
import signal
import statistics
import struct
import subprocess
import sys
import termios
import time
from contextlib import contextmanager
from pathlib import Path

from chartsift.store.notes import corpus_size
from chartsift.store.project import Project
from chartsift.store.search_words import SearchWords
from chartsift.store.workflows.search import search

CHARTSIFT = str(Path(sys.executable).with_name("chartsift"))
BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("1 of 1")
Bare().run()
"""
SEARCHES = ("patient", "s/p", "covid-19", "myocardial infarction", '"chest pain" aspirin', "metasta*", "zzzz")
KEYS, SECONDS_BETWEEN_KEYS, SECONDS_OF_QUIET = 100, 0.15, 0.03


def build(project, shared, notes):
    corpus = project.with_suffix(".jsonl")
    subprocess.run([sys.executable, shared / "tools/make_corpus.py", corpus, str(notes)], check=True)
    with corpus.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line, _ in zip(lines, range(5000), strict=False)]
    # These ids sort last, so the End key reaches them.
    charts = {"~1 many notes": texts, "~2 long note": [" ".join(texts)[:2_000_000]], "~3 short": texts[:1]}
    with corpus.open("a", encoding="utf-8") as lines:
        for patient, chart in charts.items():
            for number, text in enumerate(chart):
                date = datetime.date(2005, 1, 1) + datetime.timedelta(number)
                print(
                    json.dumps({"patient_id": patient, "note_id": str(number), "date": str(date), "text": text}),
                    file=lines,
                )
    for command in (
        ["import", corpus],
        ["add-questions", "n2c2"],
        ["add-questions", "ps"],
        ["run"],
        ["search", "zzzz"],
    ):
        subprocess.run([CHARTSIFT, command[0], project, *command[1:]], check=True)
    corpus.unlink()


class Terminal:
    def __init__(self, handle):
        self._handle = handle

    def wait_for(self, text):
        """When the paint that holds the text ended."""
        seen = b""
        while text.encode() not in seen:
            if not select.select([self._handle], [], [], 60)[0]:
                raise TimeoutError(text)
            seen += os.read(self._handle, 1 << 16)
        painted = time.perf_counter()
        while select.select([self._handle], [], [], SECONDS_OF_QUIET)[0]:
            os.read(self._handle, 1 << 16)
            painted = time.perf_counter()
        return painted

    def time_key(self, key, text):
        time.sleep(SECONDS_BETWEEN_KEYS)
        pressed = time.perf_counter()
        os.write(self._handle, key.encode())
        return self.wait_for(text) - pressed


@contextmanager
def running(command, **options):
    process = subprocess.Popen(command, start_new_session=True, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def terminal(*command):
    near, far = pty.openpty()
    fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("HHHH", 48, 160, 0, 0))
    with running(command, stdin=far, stdout=far, stderr=far, env={**os.environ, "TERM": "xterm-256color"}):
        yield Terminal(near)
    os.close(near)
    os.close(far)


def seconds_to_open(*command):
    started = time.perf_counter()
    with terminal(*command) as screen:
        return screen.wait_for("1 of ") - started


def report_keys(title, review, key):
    with terminal(*review) as screen:
        screen.wait_for("1 of ")
        times = sorted(screen.time_key(key, f"{place} of ") for place in range(2, KEYS + 2))
    median, slow = statistics.median(times) * 1000, times[KEYS * 95 // 100 - 1] * 1000
    print(f"{title}: median {median:.0f} ms, 95th percentile {slow:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--project", type=Path, required=True)
    parser.add_argument("--notes", type=int, default=1_000_000)
    args = parser.parse_args()
    # An installed package starts from compiled files.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if not args.project.exists():
        build(args.project, args.shared, args.notes)
    review = CHARTSIFT, "review", args.project, "--reviewer", "timing", "--question", "MI-6MOS"

    commands = (sys.executable, "-c", BARE_APP), review, (*review[:-1], "ECOG")
    rounds = [[seconds_to_open(*command) for command in commands] for _ in range(5)]
    bare, criterion, ecog = map(min, zip(*rounds, strict=True))
    print(f"First case: bare app {bare:.2f} s, criterion {criterion / bare:.2f} times that, ECOG {ecog / bare:.2f}")

    with Project(args.project) as project:
        patients, _ = corpus_size(project)
        for typed in SEARCHES:
            started = time.perf_counter()
            hits = search(project, SearchWords(typed))
            print(f"Search {typed}: {len(hits)} hits in {(time.perf_counter() - started) * 1000:.0f} ms")

    with terminal(*review) as screen:
        screen.wait_for("1 of ")
        for back, (title, key) in enumerate((("Last case", "\x1b[F"), ("A 2 MB note", "k"), ("5,000 notes", "k"))):
            print(f"{title}: {screen.time_key(key, f'{patients - back:,} of {patients:,} ') * 1000:.0f} ms")

    report_keys("Label key", review, "n")
    report_keys("Label key, blind", (*review, "--blind"), "n")
    with running([CHARTSIFT, "run", args.project, "--name", f"timing {time.time()}"], stderr=subprocess.DEVNULL) as run:
        report_keys("Label key during a run", review, "y")
        if run.poll() is not None:
            print("The run ended before the keys did. Use more notes")


if __name__ == "__main__":
    main()
