"""Score the labelled sets, each in two halves split by patient.

    python benchmarks/accuracy.py --shared DIR [SET...] [--misses] [--half development]

DIR holds `data/` and the independent scorer, `tools/score.py`. Misses are listed for the development half alone, so
that the held-out half stays unread.
"""

import argparse
import csv
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SETS = (
    *("xrays", "pathology", "pathology-values", "ps-published", "misreadings"),
    *("reports", "charts", "reports-plain", "ps-ehr", "chart-values"),
)
HALVES = ("development", "held-out")


def half_of(id_: str) -> str:
    return HALVES[hashlib.sha256(id_.encode()).digest()[0] % 2]


def copy_half(folder: Path, half: str, out: Path) -> None:
    for file in folder.iterdir():
        if file.suffix not in (".jsonl", ".csv"):
            shutil.copyfile(file, out / file.name)
            continue
        lines = file.read_bytes().splitlines(keepends=True)
        if file.suffix == ".csv":
            kept = lines[:1] + [line for line in lines[1:] if half_of(next(csv.reader([line.decode()]))[0]) == half]
        else:
            kept = [line for line in lines if half_of(json.loads(line)["patient_id"]) == half]
        (out / file.name).write_bytes(b"".join(kept))


def score(shared: Path, name: str, half: str, misses: bool) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = shared / "data" / name
        if half in HALVES:
            copy_half(folder, half, Path(scratch))
            folder = Path(scratch)
        options = ["--misses"] if misses and half == "development" else []
        environment = {"CHARTSIFT": str(Path(sys.executable).with_name("chartsift"))} | os.environ
        command = [sys.executable, shared / "tools/score.py", folder, *options]
        return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--half", choices=(*HALVES, "whole"))
    parser.add_argument("--misses", action="store_true")
    given = parser.parse_args()
    for name in given.sets:
        for half in [given.half] if given.half else (*HALVES, "whole"):
            print(f"{name:18}{half:13}{score(given.shared, name, half, given.misses)}", end="", flush=True)
