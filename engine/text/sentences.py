"""The sentence around a position. Notes are never split whole: most of their sentences hold no term."""

import re

LONGEST_REACH = 300

_FULL_STOP = r"(?<!\b[A-Za-z])(?<!\bDr)(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bvs)[.!?](?=\s|[A-Z][A-Za-z])"
_LINE_BREAK = r"\n(?![a-z])"
_LOST_LINE_BREAK = r" {4,}(?=[A-Z•])"
_BOUNDARY = re.compile(f"{_FULL_STOP}|{_LINE_BREAK}|{_LOST_LINE_BREAK}")


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of the sentence that holds `text[start:end]`, without the space around it."""
    first = max(0, start - LONGEST_REACH)
    for boundary in _BOUNDARY.finditer(text, first, start + 2):
        if boundary.end() <= start:
            first = boundary.end()
    last = min(len(text), end + LONGEST_REACH)
    if closing := _BOUNDARY.search(text, end, last):
        last = closing.end()
    sentence = text[first:last]
    return last - len(sentence.lstrip()), first + len(sentence.rstrip())
