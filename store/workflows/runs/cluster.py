"""A Dask cluster as a run's workers. Notes go only to hosts that the user agreed to."""

import logging
import re
import time
import warnings
from collections.abc import Callable, Collection
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.parse import urlsplit

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.endpoint import is_this_machine, require_consent

Batch = TypeVar("Batch")
Result = TypeVar("Result")

SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_CHECKS = 5
SECONDS_WITHOUT_WORKERS = 30
"""How long a run waits when no worker is left. Dask's nanny restarts one well within this."""

_DASK_OBJECT = re.compile(r"in <.*?>: ")


class Cluster:
    fewest_batches: float = 0

    def __init__(self, address: str, allowed_hosts: Collection[str]) -> None:
        _admit(address, allowed_hosts)
        self._address = address
        self._client = _connect(address)
        try:
            workers = self._workers()
            self._hosts = {_host_of(worker) for worker in workers}
            self._check(workers, allowed_hosts)
        except BaseException:
            self.close()
            raise
        self.count = len(workers)

    def submit(self, function: Callable[[Batch], Result], batch: Batch) -> Callable[[], Result]:
        if self._client.status != "running":
            raise self._lost("its scheduler")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # Naming the hosts keeps notes from a machine that joins the cluster later.
            future = self._client.submit(_Job(function, batch).do, workers=sorted(self._hosts), pure=False)
        return partial(self._wait_for, future)

    def close(self) -> None:
        with suppress(TimeoutError):
            self._client.close(timeout=1)

    def _wait_for(self, future: Any) -> Any:
        from distributed import KilledWorker

        last_seen = time.monotonic()
        while True:
            try:
                return future.result(SECONDS_BETWEEN_CHECKS)
            except KilledWorker:
                raise BrokenExecutor from None
            except (OSError, CancelledError) as error:
                if future.status == "error":
                    raise
                if not isinstance(error, TimeoutError):
                    raise self._lost("its scheduler") from None
            if self._hosts & set(map(_host_of, self._workers())):
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > SECONDS_WITHOUT_WORKERS:
                raise self._lost("all its workers")

    def _workers(self) -> list[str]:
        try:
            return list(self._client.nthreads())
        except (OSError, RuntimeError):
            raise self._lost("its scheduler") from None

    def _check(self, workers: Collection[str], allowed_hosts: Collection[str]) -> None:
        if not workers:
            raise ChartsiftError(f"The cluster at {self._address} has no workers")
        for worker in sorted(workers):
            _admit(worker, allowed_hosts)
        ours = version("chartsift")
        for worker, theirs in self._client.run(version, "chartsift", workers=list(workers), on_error="return").items():
            if theirs != ours:
                found = f"chartsift {theirs}" if isinstance(theirs, str) else "no chartsift"
                raise ChartsiftError(f"The worker at {worker} has {found}. Install chartsift {ours} there")

    def _lost(self, what: str) -> ChartsiftError:
        return ChartsiftError(
            f"The cluster at {self._address} lost {what}. The answers so far are kept, and running again continues"
        )


class _Job:
    """Hides a batch from Dask, which would walk through its notes and print them in the log of a failed task."""

    def __init__(self, function: Callable[[Any], Any], batch: object) -> None:
        self._function = function
        self._batch = batch

    def do(self) -> Any:
        return self._function(self._batch)


def _admit(address: str, allowed_hosts: Collection[str]) -> None:
    host = _host_of(address)
    if not (is_this_machine(host) or address.startswith("tls://")):
        raise ChartsiftError(
            f"Note text would reach {address} unencrypted. Start the cluster with TLS, as docs/runs.md shows,"
            " or keep it on 127.0.0.1"
        )
    require_consent(host, allowed_hosts)


def _host_of(address: str) -> str:
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme in ("tcp", "tls") and parts.hostname and parts.port and "@" not in parts.netloc:
            return parts.hostname
    except ValueError:
        pass
    raise ChartsiftError(f"{address!r} is not a cluster address such as tls://10.0.0.5:8786 or tcp://127.0.0.1:8786")


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ChartsiftError("A cluster needs Dask. In the clone, run: pip install '.[cluster]'") from None
    # Each failure is reported once, by us.
    for logger in ("distributed", "distributed.client", "tornado"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    _check_security(address)
    try:
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except OSError as error:
        cause = _DASK_OBJECT.sub("", str(error.__cause__ or error))
        raise ChartsiftError(f"Could not connect to the cluster at {address}: {cause}") from None


def _check_security(address: str) -> None:
    """A client that meets one of these faults itself is left half made, and hangs the process as it exits."""
    from distributed import Security

    try:
        settings = Security().get_connection_args("client")
    except (OSError, ValueError) as error:
        raise ChartsiftError(f"The TLS key or certificates in Dask's configuration cannot be read: {error}") from None
    if not address.startswith("tls://"):
        if settings["require_encryption"]:
            raise ChartsiftError("Dask's configuration requires encryption, so start the address with tls://")
    elif not settings["ssl_context"]:
        raise ChartsiftError("Dask's configuration names no TLS certificate for this machine. See docs/runs.md")
