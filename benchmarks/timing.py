"""Timing whole commands, start-up included."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

CHARTSIFT = str(Path(sys.executable).with_name("chartsift"))
SQLITE_UTILS = sys.executable, "-m", "sqlite_utils"

# An installed package starts from compiled files.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Cost(NamedTuple):
    wall: float
    processor: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:7.2f} s, {self.processor:7.2f} s of processor, at most {self.megabytes:4.0f} MB a process"


def timed(*command: object, exits: int = 0) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != exits:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def measure(title: str, *command: object, exits: int = 0) -> Cost:
    cost = timed(*command, exits=exits)
    report(title, cost)
    return cost


def report(title: str, figure: object) -> None:
    print(f"{title:44}{figure}", flush=True)
