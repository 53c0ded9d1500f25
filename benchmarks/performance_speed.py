"""Time whole `chartsift run` commands.

    python benchmarks/performance_speed.py --shared DIR [regex] [workers] [rerun] [--notes 100000]

regex    performance status on one core, against `baselines.py regex` on the same notes
workers  two workers against one, for performance status and for the 13 criteria
rerun    the 13 criteria again after 1% new patients, against the first run

DIR holds `data/` and `tools/`. Wall time means something only on a quiet machine, so processor time is given too.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

CHARTSIFT = Path(sys.executable).with_name("chartsift")
MEASURES = ("regex", "workers", "rerun")


class Cost(NamedTuple):
    wall: float
    processor: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.processor:.2f} s of processor, at most {self.megabytes:.0f} MB a process)"


def timed(*command: object) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def compare(title: str, slow: Cost, quick: Cost) -> None:
    ratios = (
        f"{slow.wall / quick.wall:.2f} times by the clock, {slow.processor / quick.processor:.2f} by processor time"
    )
    print(f"{title}: {ratios}\n  {slow}\n  {quick}", flush=True)


def corpus(shared: Path, out: Path, notes: int, seed: int = 0) -> Path:
    timed(sys.executable, shared / "tools/make_corpus.py", out, notes, "--seed", seed)
    return out


def newcomers(shared: Path, out: Path, notes: int) -> Path:
    """Patients whose ids fall among those already there."""
    rows = map(json.loads, corpus(shared, out, notes, seed=1).read_text().splitlines())
    renamed = (row | {"patient_id": f"p{int(row['patient_id'][1:]) * 100:07}n"} for row in rows)
    out.write_text("".join(json.dumps(row) + "\n" for row in renamed))
    return out


def main(shared: Path, measures: list[str], notes: int, scratch: Path) -> None:
    project, file = scratch / "study.db", corpus(shared, scratch / "notes.jsonl", notes)
    timed(CHARTSIFT, "import", project, file)

    def run(name: str, workers: int, *options: str) -> Cost:
        return timed(CHARTSIFT, "run", project, "--name", name, "--workers", workers, *options)

    if "regex" in measures or "workers" in measures:
        timed(CHARTSIFT, "add-questions", project, "ps")
        one = min(run(f"scores-{attempt}", 1) for attempt in range(3))
        if "regex" in measures:
            baseline = min(timed(sys.executable, shared / "tools/baselines.py", "regex", file) for _ in range(3))
            compare("Performance status, regex then chartsift", baseline, one)
        if "workers" in measures:
            compare("Performance status, one worker then two", one, min(run(f"both-{n}", 2) for n in range(3)))
    if "workers" in measures or "rerun" in measures:
        for name in ("one", "two"):
            # With performance status already answered, what is timed below is the criteria alone.
            if "regex" in measures or "workers" in measures:
                run(name, 2, "--question", "ECOG")
        timed(CHARTSIFT, "add-questions", project, "n2c2")
        first = run("one", 1)
        if "workers" in measures:
            compare("13 criteria, one worker then two", first, run("two", 2))
        if "rerun" in measures:
            timed(CHARTSIFT, "import", project, newcomers(shared, scratch / "more.jsonl", notes // 100))
            compare("13 criteria, first run then rerun", first, run("one", 1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measures", nargs="*", default=MEASURES)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--notes", type=int, default=100_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(given.shared, given.measures, given.notes, Path(folder))
