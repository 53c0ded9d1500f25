"""The built-in concepts' ICD-10-CM and SNOMED CT codes, read when the first is asked for."""

import re
from functools import cache
from importlib.resources import files

# MeSH's ids look the same, but of the codes that start with C or D only some under C44 have seven characters.
_ICD = re.compile(r"(?!(?!C44)[CD]\d{6})[A-Z]\d[\dA-Z](?:\.?[\dA-Z]{1,4})?")
_CATEGORY = 3


def concept_id_for(code: str) -> str:
    """Empty if there is none. An ICD-10-CM code that is not listed has the concept of the nearest code above it."""
    code, ids = code.strip().upper(), _ids()
    if not _ICD.fullmatch(code):
        return ids.get(code, "")
    code = code.replace(".", "")
    return next((ids[code[:end]] for end in range(len(code), _CATEGORY - 1, -1) if code[:end] in ids), "")


@cache
def _ids() -> dict[str, str]:
    lines = (files("chartsift.engine.terminology") / "data/codes.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))
