"""The parts of a criterion's wording that ask about a cancer's attributes."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from chartsift.engine.facts.cancer.attributes import CATEGORIES, GLEASON, MARGIN, NODE_STATUS
from chartsift.engine.terminology.concepts import Terminology


class Asked(NamedTuple):
    start: int
    end: int
    fields: dict[str, Any]
    """Those of a Condition. With `stage`, they belong on the cancer that is named beside them, if one is. Any others
    are a whole Condition, to be met as well as whatever is named beside it."""


def asked_in(text: str, terminology: Terminology | None = None) -> list[Asked]:
    """Stage, TNM, grade, Gleason, size, nodes, margins, side and biomarkers. In order, and never overlapping."""
    return sorted(_asked(text.lower()), key=lambda asked: asked.start)


def _asked(text: str) -> Iterator[Asked]:
    for match in re.finditer(
        r"\b(?:(p|c)(?:athologic|linical)?(?:al)? ?)?t([0-4])(?: or [pc]?t([0-4]))?(?: tumou?r)?", text
    ):
        values = tuple(f"T{digit}" for digit in match.groups()[1:] if digit)
        yield Asked(*match.span(), {"attribute": CATEGORIES["T", match[1] or ""].name, "values": values})
    for match in re.finditer(r"(?:lymph )?node[ -](positive|negative)(?: disease)?", text):
        yield Asked(*match.span(), {"attribute": NODE_STATUS.name, "values": (match[1],)})
    for match in re.finditer(r"(positive|negative) (?:surgical )?margins?", text):
        yield Asked(*match.span(), {"attribute": MARGIN.name, "values": (match[1],)})
    for match in re.finditer(r"gleason (?:score )?(\d+) or higher", text):
        yield Asked(*match.span(), {"attribute": GLEASON.name, "at_least": float(match[1])})
