"""The number that follows a test's name."""

import re

_LINK = r"(?:[\s:=(]|\b(?:is|was|of|at|to|level|today|now|up|down|stable|elevated)\b)*"
_VALUE = re.compile(rf"{_LINK}(\d+(?:\.\d+)?)(?![\d/])", re.IGNORECASE)


def value_after(text: str) -> str:
    match = _VALUE.match(text)
    return match[1] if match else ""
