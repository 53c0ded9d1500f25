"""The names that questions have as REDCap fields, going out and coming back."""

import re
from collections.abc import Sequence
from itertools import count

_LONGEST_REDCAP_NAME = 90
STATUS = "_value_is"
"""The ending of the field beside a number, a date or a list."""
PRECISIONS = {"year": 4, "month": 7}
"""The statuses of a date that is given as its first day, and how many of its characters are known."""


def with_status(value: str, status: str) -> str:
    if status in PRECISIONS:
        return value[: PRECISIONS[status]]
    return value if status in ("", "reported") else status


def redcap_names(question_ids: Sequence[str]) -> dict[str, str]:
    """Lower-case letters, digits and underscores, led by a letter. A name stays the same as questions are added."""
    names: dict[str, str] = {}
    taken = {"record_id", "note_id"}
    for id_ in question_ids:
        stem = "_".join(re.findall(r"[a-z0-9]+", id_.lower()))[:_LONGEST_REDCAP_NAME].rstrip("_")
        stem = stem if stem[:1].isalpha() else f"q_{stem}".rstrip("_")
        names[id_] = next(name for n in count(1) if (name := f"{stem}_{n}" if n > 1 else stem) not in taken)
        taken.add(names[id_])
    return names
