"""The names that questions have as REDCap fields, going out and coming back."""

import re
from collections.abc import Sequence
from itertools import count

_LONGEST_REDCAP_NAME = 90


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
