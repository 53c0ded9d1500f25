"""Which rules these are. A prediction records it, so that better rules reach a run that is continued."""

from functools import cache
from hashlib import sha256
from pathlib import Path

_ROOMS = ("text", "terminology", "facts", "questions", "eligibility", "performance", "variables", "llm", "trials")


@cache
def ruleset_of(terminology: str) -> int:
    """A digest of the code and data that read a chart, so that no one has to remember to raise a number."""
    digest, engine = sha256(terminology.encode()), Path(__file__).parent
    for file in sorted([engine / "reader.py", *(file for room in _ROOMS for file in (engine / room).rglob("*.*"))]):
        if file.suffix != ".pyc":
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return int.from_bytes(digest.digest()[:4])
