"""Time every part at several sizes, beside what a user would run instead.

    python benchmarks/scale.py --shared DIR [--notes 10000 100000 1000000]

DIR holds `data/` and `tools/`. MedCAT's baseline needs the medcat extra. A million notes need 20 GB of scratch space.
"""

import argparse
import datetime
import json
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from terminal import running, seconds_to_open, terminal
from timing import CHARTSIFT, SQLITE_UTILS, measure, report, timed

from chartsift.engine.eligibility.criteria_file import n2c2_criteria
from chartsift.store.corpus.search_words import SearchWords
from chartsift.store.project import Project
from chartsift.store.workflows.data.search import search

BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("1 of 1")
Bare().run()
"""
SEARCHES = ("patient", "s/p", "covid-19", "myocardial infarction", '"chest pain" aspirin', "metasta*", "zzzz")
# Each screen's key on the home screen, and words that it shows once it has its figures.
SCREENS = {
    "Runs": ("32", "To do"),
    "Review": ("r", "1 of "),
    "Evaluate": ("51", "Micro"),
    "Edit criteria": ("22", "ABDOMINAL"),
    "Terminology": ("24", "built-in"),
    "Patient table": ("71", "Patient"),
    "Ask a model": ("33", "odel"),
    "Samples": ("42", "Samples"),
    "Adjudicate": ("43", "eviewers"),
    "Search": ("/", "Search"),
    "Trials": ("t", "Trials"),
    "Study": ("72", "Timeline"),
}
ODD_CASES = {"no breaks or stops": ("\x1b[F", "▸"), "a 2 MB note": ("k", "2005-01-01"), "5,000 notes": ("k", "5,000")}
CRITERIA = [criterion.id for criterion in n2c2_criteria()]
START_A_RUN = ("m", "Go to"), ("3", "New run"), ("1", "Start"), ("within\r", "/s")
KEYS, LABELLED_PATIENTS = 100, 400
FEWEST_NOTES_TO_OUTLAST_KEYS = 1_000_000
# Past this, a second run of the criteria for the sake of a ratio takes longer than all the rest.
MOST_NOTES_FOR_ONE_WORKER = 100_000


class Bench:
    def __init__(self, shared: Path, folder: Path, count: int) -> None:
        self.shared, self.folder, self.count = shared, folder, count
        self.project, self.corpus = folder / "study.db", self._corpus("notes.jsonl", count, seed=0)

    def give(self, title: str, command: str, *arguments: object):
        return measure(title, CHARTSIFT, command, self.project, *arguments)

    def imports(self) -> None:
        theirs = self.folder / "theirs.db"
        baseline = measure("sqlite-utils insert --nl", *SQLITE_UTILS, "insert", theirs, "notes", self.corpus, "--nl")
        theirs.unlink()
        report("  times the baseline's time", f"{self.give('Import', 'import', self.corpus).wall / baseline.wall:.2f}")

    def runs(self) -> None:
        baselines = sys.executable, self.shared / "tools/baselines.py"
        timed(CHARTSIFT, "add-questions", self.project, "ps")
        regex = measure("Regular expression baseline", *baselines, "regex", self.corpus)
        one = self.give("Performance status, one worker", "run", "--name", "one", "--workers", 1)
        two = self.give("Performance status, two workers", "run", "--name", "two", "--workers", 2)
        report("  one worker against the baseline", f"{regex.wall / one.wall:.2f} times as fast")
        report("  two workers against one", f"{one.wall / two.wall:.2f} times as fast")

        timed(CHARTSIFT, "add-questions", self.project, "n2c2")
        if self.count <= MOST_NOTES_FOR_ONE_WORKER:
            one = self.give("13 criteria, one worker", "run", "--name", "one", "--workers", 1)
            rate = sum(len(note["text"]) for note in self._notes(self.corpus)) / 1e6 / one.wall
            medcat = float(subprocess.check_output([*baselines, "medcat", self.corpus], stderr=subprocess.DEVNULL))
            report("  against MedCAT's annotation alone", f"{rate / medcat:.1f} times ({rate:.1f} to {medcat} MB/s)")
        two = self.give("13 criteria, two workers", "run", "--name", "two", "--workers", 2)
        if self.count <= MOST_NOTES_FOR_ONE_WORKER:
            report("  two workers against one", f"{one.wall / two.wall:.2f} times as fast")

        # New patients, whose ids fall among those already there.
        more = self._notes(self._corpus("more.jsonl", self.count // 100, seed=1))
        self._add([note | {"patient_id": f"p{int(note['patient_id'][1:]) * 100:07}n"} for note in more])
        criteria = [f"--question={id_}" for id_ in CRITERIA]
        again = self.give("13 criteria after 1% new patients", "run", "--name", "two", "--workers", 2, *criteria)
        report("  of the first run's time", f"{again.wall / two.wall:.1%}")

    def odd_charts(self) -> None:
        """Their ids sort last, so the End key reaches them."""
        texts = [note["text"] for note in islice(self._notes(self.corpus), 5000)]
        long = " ".join(texts)[:2_000_000]
        charts = {
            "5,000 notes": texts,
            "a 2 MB note": [long],
            "no breaks or stops": [" ".join(long.replace(".", "").split())],
        }
        timed(CHARTSIFT, "run", self.project, "--name", "two")
        for place, (name, chart) in enumerate(charts.items()):
            days = (str(datetime.date(2005, 1, 1) + datetime.timedelta(day)) for day in range(len(chart)))
            rows = enumerate(zip(days, chart, strict=True))
            self._add(
                [{"patient_id": f"~{place}", "note_id": str(n), "date": day, "text": text} for n, (day, text) in rows]
            )
            self.give(f"All questions, {name}", "run", "--name", "two")

    def results(self) -> None:
        labels = self.folder / "labels.csv"
        rows = (f"p{n:07},,{id_},not met\n" for n in range(LABELLED_PATIENTS) for id_ in CRITERIA)
        labels.write_text("patient_id,note_id,question,value\n" + "".join(rows))
        self.give("Import labels", "import-labels", labels)
        self.give("Evaluate", "evaluate")
        self.give("Export the run", "export", self.folder / "answers.jsonl", "--source", "two")
        self.give("Build the search index", "search", "zzzz")
        with Project(self.project) as project:
            times = []
            for typed in SEARCHES:
                started = time.perf_counter()
                search(project, SearchWords(typed))
                times.append(time.perf_counter() - started)
        report("Search, first page, slowest of 7", f"{max(times) * 1000:.0f} ms")

    def screens(self) -> None:
        review = CHARTSIFT, "review", self.project, "--reviewer", "timing", "--question", "MI-6MOS"
        commands = (sys.executable, "-c", BARE_APP), review, (*review[:-1], "ECOG")
        rounds = [[seconds_to_open(*command) for command in commands] for _ in range(5)]
        bare, criterion, ecog = map(min, zip(*rounds, strict=True))
        report(
            "First case, against a bare Textual app",
            f"{criterion / bare:.2f} times {bare:.2f} s; ECOG {ecog / bare:.2f}",
        )
        for name, (key, words) in SCREENS.items():
            with terminal(CHARTSIFT, "open", self.project, "--reviewer", "ana") as screen:
                started = time.perf_counter()
                home = screen.wait_for("Next:") - started
                for group in key[:-1]:
                    screen.time_key(group, "esc close")
                report(f"Open {name}", f"{screen.time_key(key[-1], words) * 1000:.0f} ms")
        report("Start to home with its counts", f"{home:.2f} s")
        with terminal(*review) as screen:
            screen.wait_for("1 of ")
            for name, (key, words) in ODD_CASES.items():
                report(f"Open the case with {name}", f"{screen.time_key(key, words) * 1000:.0f} ms")
        self._keys("Label key", review)
        if self.count >= FEWEST_NOTES_TO_OUTLAST_KEYS:
            self._keys("Label key during the app's run", review, START_A_RUN)
            with running([CHARTSIFT, "run", self.project, "--name", "beside"], stderr=subprocess.DEVNULL):
                self._keys("Label key beside another terminal's run", review)

    def _keys(self, title: str, review: tuple, first: tuple = ()) -> None:
        with terminal(*review) as screen:
            screen.wait_for("1 of ")
            for key, words in first:
                screen.time_key(key, words)
            times = [screen.time_key("n", f"{place} of ") * 1000 for place in range(2, KEYS + 2)]
        report(
            title,
            f"median {statistics.median(times):.0f} ms, 95th percentile {statistics.quantiles(times, n=20)[-1]:.0f} ms",
        )

    def _corpus(self, name: str, count: int, seed: int) -> Path:
        timed(sys.executable, self.shared / "tools/make_corpus.py", self.folder / name, count, "--seed", seed)
        return self.folder / name

    def _notes(self, path: Path):
        with path.open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)

    def _add(self, notes: list[dict]) -> None:
        path = self.folder / "added.jsonl"
        path.write_text("".join(json.dumps(note) + "\n" for note in notes))
        timed(CHARTSIFT, "import", self.project, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--notes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    given = parser.parse_args()
    for count in given.notes:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"\n{count:,} notes", flush=True)
            bench = Bench(given.shared, Path(scratch), count)
            for step in (bench.imports, bench.runs, bench.odd_charts, bench.results, bench.screens):
                step()
