"""Which column is which."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.rows import Header

Spellings = Mapping[str, Sequence[str]]
"""The other headings that each field goes by, best first."""

ID_SPELLINGS: Spellings = {
    "patient_id": ("person_id", "subject_id", "pat_id", "pat_mrn_id", "mrn", "record_id", "study_id", "patient"),
    "note_id": ("text_id", "document_id", "doc_id", "report_id"),
}
ROWS_ABOVE_HEADER = 50
_NAME = re.compile(r"(?=.*[^\W\d])[^\s.]{1,40}(?: [^\s.]{1,20}){0,3}|")


def plain_name(heading: str) -> str:
    """`Date of Birth` becomes `date_of_birth`."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading).casefold()))


def squashed(name: str) -> str:
    """What is left of a name without case, spaces and punctuation."""
    return plain_name(name).replace("_", "")


class Columns:
    """The fields that a reader wants, and the headings that the user chose for any of them ("" for none)."""

    def __init__(
        self, required: Sequence[str], spellings: Spellings | None = None, chosen: Mapping[str, str] | None = None
    ) -> None:
        self.chosen = dict(chosen or {})
        self.required = [field for field in dict.fromkeys([*required, *self.chosen]) if self.chosen.get(field, True)]
        known = dict.fromkeys(required, ()) | {**ID_SPELLINGS, **(spellings or {})}
        names = {field: [heading] if heading else [] for field, heading in self.chosen.items()}
        names |= {field: [field, *others] for field, others in known.items() if field not in names}
        self._names = {field: list(map(squashed, spelled)) for field, spelled in names.items()}

    def find(self, header: Sequence[str]) -> dict[str, int]:
        """The position of each field that is there."""
        headings = list(map(squashed, header))
        found: dict[str, int] = {}
        for field, names in self._names.items():
            positions = (headings.index(name) for name in names if name in headings)
            if (position := next((p for p in positions if p not in found.values()), None)) is not None:
                found[field] = position
        return found

    def missing(self, header: Sequence[str]) -> list[str]:
        found = self.find(header)
        return [field for field in self.required if field not in found]

    def keys(self, header: Header, file: str) -> list[str]:
        """What each column is called in a row: its field, or else its heading in plain form."""
        fields = {position: field for field, position in self.find(header).items()}
        headings = list(map(squashed, header))
        keys: list[str] = []
        for position, heading in enumerate(header):
            if position in fields and headings.count(headings[position]) > 1:
                raise ChartsiftError(f"{file} has two columns named {heading}. Rename one")
            key = fields.get(position) or plain_name(heading)
            is_taken = position not in fields and (key in keys or key in self._names)
            keys.append(f"{key or 'column'}_{position + 1}" if is_taken or not key else key)
        return keys

    def best_header(self, rows: Iterable[Sequence[str]]) -> tuple[tuple[int, ...], int]:
        """How much the likeliest of a table's first rows looks like its header, and that row's index."""
        head = [[cell.strip() for cell in row] for row in rows]

        def likeness(index: int, row: list[str], below: list[str]) -> tuple[int, ...]:
            fields = len(self.find([cell[:100] for cell in row]))
            filled = sum(map(bool, row))
            return fields, filled > 1 and filled >= sum(map(bool, below)), filled > 1, -index, filled

        pairs = enumerate(zip_longest(head, head[1:], fillvalue=list[str]()))
        return max(((likeness(index, *pair), index) for index, pair in pairs), default=((), 0))

    def complaint(self, header: Header, file: object, advice: str) -> str:
        wanted = " or ".join(self.chosen.get(field) or field for field in self.missing(header))
        # Where there is no header, the first row may be a note, which must not be quoted.
        if any(header) and all(map(_NAME.fullmatch, header)):
            found = ", ".join(filter(None, header[:40]))
            return f"{file} has no column for {wanted}. Its columns are {found}{advice and '. '}{advice}"
        return f"{file} has no header row that names {wanted}"
