"""CPU seconds for the study's commands on a large made-up registry: study.py [--patients 50000]"""

import argparse
import json
import resource
import subprocess
import tempfile
from pathlib import Path

import msgspec

from chartsift.store.demo import oncology


def timed(folder: str, *arguments: str) -> str:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(["chartsift", *arguments], cwd=folder, check=True, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:6.1f} s  {' '.join(arguments)}")
    return done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=50_000)
    registry, visits = oncology.oncology_cohort(parser.parse_args().patients)
    print(f"{len(registry):,} patients, {len(visits):,} notes")
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in (("registry", registry), ("notes", [visit.note for visit in visits])):
            Path(folder, f"{name}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(rows))
        timed(folder, "import", "study.db", "notes.jsonl")
        timed(folder, "import-patients", "study.db", "registry.jsonl")
        timed(folder, "add-cohort", "study.db", "advanced", "cancer = NSCLC", "stage = IV*")
        timed(folder, "add-questions", "study.db", "ps")
        timed(folder, "run", "study.db", "--workers", "1")
        timed(folder, "timeline", "study.db", "onc001")
        timed(folder, "phrases", "study.db")
        timed(folder, "study", "study.db", "--cohort", "advanced", "--measure-only")
        study = json.loads(timed(folder, "study", "study.db", "--cohort", "advanced", "--json"))
    found = next(odds for each in study["odds"] for odds in each["adjusted"]["odds"] if odds["level"] == "Spanish")
    low, high = found["interval"]
    print(
        f"Planted odds ratio {oncology.ODDS_RATIO_FOR_SPANISH};"
        f" found {found['odds_ratio']:.3f} ({low:.3f} to {high:.3f})"
    )


if __name__ == "__main__":
    main()
