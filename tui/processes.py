"""Starting a process beside the app, with a pipe to it."""

import os
import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

# Such a process and its workers may fill every core, and the keys still come first.
NICENESS = 10

Work = Callable[["Connection"], None]


def start_process(work: Work, *, daemon: bool = False) -> tuple["BaseProcess", "Connection"]:
    from multiprocessing import get_context

    context = get_context("spawn")
    near_end, far_end = context.Pipe()
    process = context.Process(target=_work_politely, args=(work, far_end), daemon=daemon)
    # The app's stand-in for stderr has no descriptor to hand to a new process.
    with far_end, redirect_stderr(sys.__stderr__):
        process.start()
    return process, near_end


def _work_politely(work: Work, pipe: "Connection") -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    work(pipe)
