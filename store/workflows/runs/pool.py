"""Running batches on several cores or on a cluster, with few in memory at a time."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import Protocol, TypeVar

from chartsift.engine.errors import ChartsiftError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

# Below this, starting workers takes longer than the work.
FEWEST_BATCHES_FOR_WORKERS = 4
TRIES_FOR_A_BATCH = 3


class Workers(Protocol):
    count: int
    fewest_batches: float
    """Less work than this is done without them."""

    def submit(self, function: Callable[[Batch], Result], batch: Batch) -> Callable[[], Result]:
        """A function that waits for the result, and raises BrokenExecutor if the batch was lost with a worker."""

    def close(self) -> None: ...


class Pool:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    def map(self, function: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
        """Results in the order of the batches."""
        rest = iter(batches)
        first = list(islice(rest, FEWEST_BATCHES_FOR_WORKERS))
        if len(first) < self._workers.fewest_batches:
            yield from map(function, chain(first, rest))
            return
        under_way: deque[tuple[Batch, Callable[[], Result]]] = deque()
        for batch in chain(first, rest):
            under_way.append((batch, self._workers.submit(function, batch)))
            if len(under_way) > 2 * self._workers.count:
                yield self._collect(function, *under_way.popleft())
        while under_way:
            yield self._collect(function, *under_way.popleft())

    def _collect(self, function: Callable[[Batch], Result], batch: Batch, result: Callable[[], Result]) -> Result:
        for tried in range(TRIES_FOR_A_BATCH):
            try:
                return self._workers.submit(function, batch)() if tried else result()
            except BrokenExecutor:
                continue
        raise ChartsiftError(
            f"Workers died {TRIES_FOR_A_BATCH} times on the same notes, perhaps for lack of memory. The answers so far"
            " are kept, and running again with fewer workers continues from there"
        )


@contextmanager
def open_pool(
    workers: int | None = None, cluster: str | None = None, allowed_hosts: Collection[str] = ()
) -> Iterator[Pool]:
    """This machine's cores, or the workers of the Dask scheduler at an address."""
    chosen: Workers
    if cluster:
        from chartsift.store.workflows.runs.cluster import Cluster

        chosen = Cluster(cluster, allowed_hosts)
    else:
        chosen = _Processes(workers or _usable_cores())
    with closing(chosen):
        yield Pool(chosen)


class _Processes:
    """Started at the first batch, and again after one of them dies."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.fewest_batches = FEWEST_BATCHES_FOR_WORKERS if count > 1 else float("inf")
        self._executor: Executor | None = None

    def submit(self, function: Callable[[Batch], Result], batch: Batch) -> Callable[[], Result]:
        if self._executor:
            try:
                return self._executor.submit(function, batch).result
            except BrokenExecutor:
                self.close()
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        self._executor = ProcessPoolExecutor(self.count, get_context("spawn"), _follow_parent)
        return self._executor.submit(function, batch).result

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)


def _usable_cores() -> int:
    """A batch system may grant fewer cores than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker ends when the parent does, however that happens."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
