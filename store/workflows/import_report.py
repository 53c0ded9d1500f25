"""The account of an import: every row read is added, already there or rejected."""

from dataclasses import dataclass, field

from chartsift.store.readers.rows import Rejection


@dataclass
class ImportReport:
    noun: str
    added: int = 0
    already_there: int = 0
    rejected: list[Rejection] = field(default_factory=list)

    @property
    def read(self) -> int:
        return self.added + self.already_there + len(self.rejected)

    def __str__(self) -> str:
        return (
            f"{self.noun}: {self.read:,} read, {self.added:,} added, {self.already_there:,} already there,"
            f" {len(self.rejected):,} rejected"
        )
