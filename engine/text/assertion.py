"""Whether a term is affirmed, from the cues in its sentence."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from chartsift.engine.records import Assertion


def _any_of(cues: list[str]) -> str:
    return r"\b(?:" + "|".join(map(re.escape, sorted(cues, key=len, reverse=True))) + r")\b"


@cache
def _patterns() -> tuple[re.Pattern[str], list[tuple[Assertion, re.Pattern[str], re.Pattern[str]]]]:
    cues = tomllib.loads((files(__package__) / "data/cues.toml").read_text("utf-8"))
    stop = re.compile(_any_of(cues.pop("stops")) + "|;")
    return stop, [
        (Assertion(name), re.compile(_any_of(lists["before"])), re.compile(r"[\s:,(-]*" + _any_of(lists["after"])))
        for name, lists in cues.items()
    ]


def assertion_between(before: str, after: str) -> tuple[Assertion, str]:
    """The assertion of the term that stands between two halves of a sentence, and the cue that gave it."""
    stop, kinds = _patterns()
    before, after = stop.split(before.lower())[-1], after.lower()
    for assertion, leading, trailing in kinds:
        if cue := leading.search(before) or trailing.match(after):
            return assertion, cue[0].strip(" \n:,(-")
    return Assertion.AFFIRMED, ""
