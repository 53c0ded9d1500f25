"""A project file: its connection, transactions and format."""

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import type_of
from chartsift.store.disks import is_local, is_writable, read_only_address
from chartsift.store.migrations import APPLICATION_ID, FORMAT, migrate

LOCK_WAIT_SECONDS = 60
DAMAGED = "is damaged. Go back to your latest backup, and keep this file: sqlite3's `.recover` may save more from it"


def database_fault(error: BaseException) -> str | None:
    """What to tell a user of an error that is the file's or the disk's, and not chartsift's own."""
    name = getattr(error, "sqlite_errorname", "")
    is_garbled = isinstance(error, sqlite3.OperationalError) and str(error).startswith("Could not decode")
    if is_garbled or name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return DAMAGED
    if name.startswith("SQLITE_READONLY"):
        return "is read-only here. To change it, use `chartsift backup` to copy it to a folder that you can write to"
    if name.startswith(("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
        return f"could not be used: {error}"
    return None


def _agree(type_name: str, definition: str, truth: str, answer: str) -> bool:
    return type_of(type_name, definition).agree(truth, answer)


class Project:
    """One connection, for one thread. Another thread or process opens its own."""

    def __init__(self, path: Path | str, *, create: bool = False) -> None:
        self.path, self._wait_seconds = Path(path), LOCK_WAIT_SECONDS
        if not self.path.exists():
            if not create:
                raise ChartsiftError(f"There is no project at {self.path}. Importing notes makes one")
            self.path.touch(mode=0o600)
        self._file = self.path.resolve()
        self.is_read_only = not is_writable(self._file)
        address = read_only_address(self._file) if self.is_read_only else self._file.as_uri()
        self._is_unlocked = self.is_read_only and not address.endswith("mode=ro")
        self._changed_at = self._file.stat().st_mtime_ns
        try:
            self.connection = sqlite3.connect(address, timeout=LOCK_WAIT_SECONDS, isolation_level=None, uri=True)
        except sqlite3.OperationalError as error:
            raise ChartsiftError(f"{self.path}: {error}") from None
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def execute(self, sql: str, parameters: Sequence[object] | Mapping[str, object] = ()) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def count(self, sql: str, parameters: Sequence[object] | Mapping[str, object] = ()) -> int:
        """The one number that a query gives."""
        return int(self.execute(sql, parameters).fetchone()[0] or 0)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. It takes the write lock at once, since a read that later turns into a write can fail."""
        if self.connection.in_transaction:
            yield
            return
        try:
            self._take_write_lock()
            with self.connection:
                yield
        except sqlite3.OperationalError as error:
            if (fault := database_fault(error)) == DAMAGED or self.is_read_only:
                raise ChartsiftError(f"{self.path} {fault}") from error
            raise ChartsiftError(f"Could not write to {self.path}: {error}") from error

    def wait_at_most(self, seconds: int) -> None:
        """For a lock that another connection holds."""
        self._wait_seconds = seconds
        self.execute(f"pragma busy_timeout = {seconds * 1000}")

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        if self._is_unlocked and self._file.stat().st_mtime_ns != self._changed_at:
            raise ChartsiftError(f"Someone changed {self.path} while it was being read. Do this again")

    def _take_write_lock(self) -> None:
        """SQLite's own waiting backs off to 100 ms, and so can miss every gap between a run's batches."""
        give_up = time.monotonic() + self._wait_seconds
        self.execute("pragma busy_timeout = 1")
        try:
            while not self.connection.in_transaction:
                try:
                    self.execute("begin immediate")
                except sqlite3.OperationalError as error:
                    if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > give_up:
                        raise
        finally:
            self.wait_at_most(self._wait_seconds)

    def _prepare(self, create: bool) -> None:
        is_shared = not (self.is_read_only or is_local(self._file.parent))
        if is_shared or self._is_unlocked:
            # A write-ahead log is then read with no shared memory.
            self.execute("pragma locking_mode = exclusive")
        found = self._format(create)
        if self.is_read_only and found < FORMAT:
            self._use_private_copy()
        if is_shared:
            # It is never switched back, as the machine that serves a share sees it as local.
            self.execute("pragma journal_mode = delete")
            self.execute("pragma locking_mode = normal")
            self.count("pragma user_version")  # a read lets go of the lock
        self.execute("pragma foreign_keys = on")
        if not found:
            self.execute("pragma page_size = 16384")
            self.execute(f"pragma journal_mode = {'delete' if is_shared else 'wal'}")
        if found < FORMAT:
            with self.transaction():
                migrate(self.connection)
        self.connection.create_function("agree", 4, _agree, deterministic=True)
        self.execute(f"pragma query_only = {self.is_read_only}")

    def _use_private_copy(self) -> None:
        """One that can be upgraded. It has no name, so nothing of it outlasts the process."""
        with closing(self.connection) as original:
            self.connection = sqlite3.connect("", isolation_level=None)
            original.backup(self.connection)

    def _format(self, create: bool) -> int:
        """Only reads, so that a file which is refused is left untouched."""
        not_a_project = ChartsiftError(f"{self.path} is not a chartsift project")
        try:
            is_ours = self.count("pragma application_id") == APPLICATION_ID
            is_empty = not self.count("select count(*) from sqlite_master")
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_NOTADB":
                raise ChartsiftError(f"{not_a_project}, or its start {DAMAGED}") from None
            raise ChartsiftError(f"{self.path} {database_fault(error) or DAMAGED}") from None
        if not (is_ours or (create and is_empty)):
            raise not_a_project
        found = self.count("pragma user_version")
        if found > FORMAT:
            raise ChartsiftError(f"{self.path} is from a newer chartsift (format {found}; this one reads {FORMAT})")
        return found
