"""A note's outline: the parts that its main headings open, whether or not it has kept its line breaks."""

import re
import sys
from bisect import bisect_right
from functools import cache, lru_cache
from operator import attrgetter

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind
from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.text.spacing import fold
from chartsift.engine.text.wordlists import data_file, phrases

LONGEST_BRIEF_PART = 600
_ENDS_IN_COLON = re.compile(r"(?: ?\([^()\n]{1,40}\))?[ *]*:")
_ENDS_LINE = re.compile(r"[ *#=.-]*(?:\n|\Z)")
_OPENS = re.compile(r"(?:\A|[\n.:;]|  )[ \t*#=-]*(?:\d{1,2}[.)] ?)?\Z")
_LABEL = r"[A-Z][A-Za-z/ ()-]{2,30}:"
_ENDS_BRIEF = re.compile(rf"\n\s*\n|\n{_LABEL}|\. {_LABEL}|  {_LABEL}")
_TITLE = re.compile(r"\s*(?:\w+ )?(?:US|CT|MRI?|XR|(?i:ultrasound|x-ray|radiographs?))\b[^\n.]{0,40}[\n:]")
_NEVER_PROSE = ("problem list", "current medications")
# Even with no colon and no line of their own, these are headings when they keep their capital in mid-sentence.
_OPEN_A_RUN_ON = ("visit", "family", "conclusion")
_AFTER_A_WORD = re.compile(r"(?<!\bthe)(?<!\bsee)(?<!\bof)(?<!\bin)(?<!\bon)(?<!\bper)(?<=[a-z\d)])[ ,]")
_CONTENT = re.compile(r"(?:[ ,]| - )(?!(?:is|are|was|were|of|and|as|to|include\w*|reviewed|for|at|on|in|per)\b)[\w•]")
_START = attrgetter("start")
_SAME = re.compile(r"\W*same\b")


class Part(Struct, frozen=True, gc=False):
    start: int = 0
    """Where its heading begins."""
    kind: str = ""
    heading: str = ""
    rank: int = 0
    proves: bool = True
    end: int = sys.maxsize
    """Where the next heading begins."""


def part_at(text: str, position: int) -> Part:
    parts = outline(text)
    return parts[bisect_right(parts, position, key=_START) - 1]


@lru_cache(maxsize=8)
def is_report(text: str) -> bool:
    """Whether it reports on an image or a specimen, and not on a visit or an operation."""
    kinds = {part.kind for part in outline(text)}
    has_its_parts = not kinds.isdisjoint(("findings", "imaging", "conclusion", "gross"))
    return kinds.isdisjoint(("visit", "family")) and (has_its_parts or bool(_TITLE.match(text)))


@lru_cache(maxsize=8)
def outline(text: str) -> list[Part]:
    scanner, meanings = _headings()
    folded, parts = fold(text), [Part()]
    narrow = folded.encode("ascii", "replace")
    found = [
        hit for hit in scanner.find_matches_as_indexes(narrow) if _is_heading(text, hit[1], hit[2], meanings[hit[0]][0])
    ]
    for place, (index, start, end) in enumerate(found):
        part, is_brief = meanings[index]
        following = found[place + 1][1] if place + 1 < len(found) else len(text)
        parts.append(Part(start, part.kind, part.heading, part.rank, part.proves, following))
        if is_brief:
            content = end + len(text[end : end + 60]) - len(text[end : end + 60].lstrip(": \r\n*."))
            ending = _ENDS_BRIEF.search(text, content, following)
            if (stop := min(ending.start() + 1 if ending else following, end + LONGEST_BRIEF_PART)) < following:
                parts.append(Part(stop))
        if part.kind == "conclusion" and _SAME.match(folded, end, following):
            parts = [replace(each, proves=True) if each.kind == "preoperative" else each for each in parts]
    return parts


def _is_heading(text: str, start: int, end: int, part: Part) -> bool:
    if text[end : end + 1].isalnum() or text[start - 1 : start].isalnum():
        return False
    has_colon = _ENDS_IN_COLON.match(text, end)
    if not (has_colon or text[start].isupper()):
        return False
    opens = _OPENS.search(text, max(0, start - 12), start)
    if has_colon:
        # In "Previous diagnosis:" the heading is a longer one, and in "mother stroke Impression:" it is not.
        if opens:
            return True
        word = (text[max(0, start - 20) : start].split() or [""])[-1]
        is_joined = word.isupper() if text[start:end].isupper() else word.istitle()
        stands_out = text[start].isupper() or (part.heading.endswith(" history") and part.kind != "indication")
        return stands_out and not (is_joined and word.isalpha())
    written = text[start:end]
    if opens and written in ("A/P", "A&P", "HPI", "PMH"):
        return True
    if part.kind in _OPEN_A_RUN_ON and _CONTENT.match(text, end):
        is_titled = written.istitle() and (" " in written or part.heading in ("allergies", "medications"))
        if (opens and is_titled and part.kind != "conclusion") or (start and _AFTER_A_WORD.match(text, start - 1)):
            return True
    if " " in written and text[end : end + 1] == " ":
        # Its line break was lost, and only its capitals are left to show it.
        stands_out = (
            written.isupper() and not text[max(0, start - 6) : start].isupper() and not text[end : end + 8].isupper()
        )
        if stands_out or (opens and written.lower() in _NEVER_PROSE):
            return True
    is_set_off = _ENDS_LINE.match(text, end) or (
        text.startswith((". ", "  "), end) and (written.isupper() or written.istitle())
    )
    return bool(opens and is_set_off and len(written) > 4)


@cache
def _headings() -> tuple[BytesAhoCorasick, list[tuple[Part, bool]]]:
    meanings = {
        name: (Part(0, kind, name, about.get("rank", 0), about.get("proves", True)), about.get("brief", False))
        for kind, about in data_file("parts").items()
        for name in phrases(about["names"])
    }
    scanner = BytesAhoCorasick(map(str.encode, meanings), MatchKind.LeftmostLongest, Implementation.DFA)
    return scanner, list(meanings.values())
