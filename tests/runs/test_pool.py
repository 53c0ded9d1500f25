import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from chartsift.engine.errors import ChartsiftError
from chartsift.store.workflows.runs.pool import open_pool

# Workers import what they run, so they are given built-in functions.
DIES_ONCE = "__import__('os').path.exists('died') or (open('died', 'w').close(), __import__('os')._exit(1))"


def test_a_batch_whose_worker_died_is_done_again():
    with open_pool(2) as pool:
        assert list(pool.map(eval, ["0", "1", DIES_ONCE, "3", "4", "5", "6", "7"])) == [0, 1, True, 3, 4, 5, 6, 7]
    assert Path("died").exists()


def test_a_batch_that_always_kills_its_worker_is_reported():
    with open_pool(2) as pool, pytest.raises(ChartsiftError, match="Workers died 3 times"):
        list(pool.map(eval, ["__import__('os')._exit(1)", "1", "2", "3"]))


def test_few_batches_are_read_ahead():
    read = []
    with open_pool(2) as pool:
        next(pool.map(abs, (read.append(number) or number for number in range(1000))))
    assert len(read) == 5


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_workers_end_with_a_killed_parent():
    script = """
from chartsift.store.workflows.runs.pool import open_pool
with open_pool(2) as pool:
    list(pool.map(exec, ["print(flush=True); import time; time.sleep(60)"] * 4))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline(), parent.stdout.readline()
        parent.send_signal(signal.SIGKILL)
        # The workers share the parent's output, which ends only when the last of them has.
        assert select.select([parent.stdout], [], [], 20)[0]
        assert parent.stdout.read() == b""
