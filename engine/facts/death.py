"""A note's statement that the patient has died. No protocol lists it, and it rules out every trial."""

import re
from collections.abc import Iterable

from chartsift.engine.records import Evidence, Note
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import plainly_spaced

_WORDS = ("dead", "death", "died", "expired", "passed", "deceased")
_PATIENT = r"(?:patient|pt|veteran)"
_HAS = r"(?:\s+(?:has|is|was|now|sadly|subsequently|unfortunately|peacefully))*"
_DEATH = re.compile(
    rf"\b(?:{_PATIENT}{_HAS}\s+(?:died|expired|passed\s+away|deceased|pronounced\s+dead)"
    r"|(?:time|date)\s+of\s+death(?:\s+(?:was|is|at))?[: ]+\d"
    r"|(?:disposition|vital\s+status|condition\s+(?:at|on)\s+discharge):\s*(?:expired|deceased|dead|died))",
    re.IGNORECASE,
)
# Before it in its sentence, these make it someone else's death, or only a thought.
_DOUBT = re.compile(
    r"\b(?:if|when|should|would|whether|unless|until|before|not|never|error|another|other|donor|family\s+history"
    r"|mother|father|brother|sister|husband|wife|spouse|partner|son|daughter|friend|aunt|uncle|roommate)\b"
    r"(?!\s+(?:called|phoned|report|inform|notif|state|said|told))",
    re.IGNORECASE,
)


def stated_death(notes: Iterable[Note]) -> Evidence | None:
    """Give it a chart's last notes only, so that any later visit overrules a misreading."""
    for note in notes:
        lowered = note.text.lower()
        if not any(word in lowered for word in _WORDS):
            continue
        text = plainly_spaced(note).text
        for said in _DEATH.finditer(text):
            start, end = sentence_around(text, *said.span())
            if not _DOUBT.search(text, start, said.start()):
                return Evidence(note.note_id, start, end, cited=True, date=note.date, revision=note.revision)
    return None
