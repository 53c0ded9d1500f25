"""The section heading over a position."""

import re

from chartsift.engine.records import Assertion

LONGEST_SECTION = 600

_HEADING = re.compile(r"(?:^|(?<=\.)|(?<=  ))\s*([A-Z][A-Za-z/ ]{1,30}):", re.MULTILINE)
_IMPLIED = {
    "family history": Assertion.FAMILY,
    "fh": Assertion.FAMILY,
    "allergies": Assertion.ALLERGY,
    "all": Assertion.ALLERGY,
}


def section_at(text: str, position: int) -> tuple[str, Assertion | None]:
    """The nearest heading before a position, and the assertion that it gives to all under it."""
    headings = _HEADING.findall(text, max(0, position - LONGEST_SECTION), position)
    heading = headings[-1].lower() if headings else ""
    return heading, _IMPLIED.get(heading)
