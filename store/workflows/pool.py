"""Running batches on several cores, with few in memory at a time."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

# Below this, starting workers takes longer than the work.
FEWEST_BATCHES_FOR_WORKERS = 4


def map_batches(
    function: Callable[[Batch], Result], batches: Iterable[Batch], workers: int | None = None
) -> Iterator[Result]:
    """Results in the order of the batches."""
    workers = workers or os.cpu_count() or 1
    rest = iter(batches)
    first = list(islice(rest, FEWEST_BATCHES_FOR_WORKERS))
    if workers == 1 or len(first) < FEWEST_BATCHES_FOR_WORKERS:
        yield from map(function, chain(first, rest))
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _leave_ctrl_c_to_parent)
    try:
        under_way: deque[Future[Result]] = deque()
        for batch in chain(first, rest):
            under_way.append(pool.submit(function, batch))
            if len(under_way) > 2 * workers:
                yield under_way.popleft().result()
        yield from (future.result() for future in under_way)
    finally:
        pool.shutdown(cancel_futures=True)


def _leave_ctrl_c_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
