"""A project file: its connection, transactions and format."""

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from chartsift.engine.errors import ChartsiftError
from chartsift.store.migrations import APPLICATION_ID, FORMAT, migrate

LOCK_WAIT_SECONDS = 60


class Project:
    """One connection, for one thread. Another thread or process opens its own."""

    def __init__(self, path: Path | str, *, create: bool = False) -> None:
        self.path = Path(path)
        if not self.path.exists():
            if not create:
                raise ChartsiftError(f"There is no project at {self.path}. Importing notes makes one")
            self.path.touch(mode=0o600)
        try:
            self.connection = sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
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
            raise ChartsiftError(f"Could not write to {self.path}: {error}") from error

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take_write_lock(self) -> None:
        """SQLite's own waiting backs off to 100 ms, and so can miss every gap between a run's batches."""
        give_up = time.monotonic() + LOCK_WAIT_SECONDS
        self.execute("pragma busy_timeout = 1")
        try:
            while not self.connection.in_transaction:
                try:
                    self.execute("begin immediate")
                except sqlite3.OperationalError as error:
                    if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > give_up:
                        raise
        finally:
            self.execute(f"pragma busy_timeout = {LOCK_WAIT_SECONDS * 1000}")

    def _prepare(self, create: bool) -> None:
        found = self._format(create)
        self.execute("pragma foreign_keys = on")
        if found < FORMAT:
            self.execute("pragma page_size = 16384")
            self.execute("pragma journal_mode = wal")
            with self.transaction():
                migrate(self.connection)

    def _format(self, create: bool) -> int:
        """Only reads, so that a file which is refused is left untouched."""
        not_a_project = ChartsiftError(f"{self.path} is not a chartsift project")
        try:
            is_ours = self.count("pragma application_id") == APPLICATION_ID
            is_empty = not self.count("select count(*) from sqlite_master")
        except sqlite3.OperationalError as error:
            raise ChartsiftError(f"{self.path}: {error}") from None
        except sqlite3.DatabaseError:
            raise not_a_project from None
        if not (is_ours or (create and is_empty)):
            raise not_a_project
        found = self.count("pragma user_version")
        if found > FORMAT:
            raise ChartsiftError(f"{self.path} is from a newer chartsift (format {found}; this one reads {FORMAT})")
        return found
