"""The section that a position lies in."""

import re
from functools import cache, lru_cache

from msgspec import Struct

from chartsift.engine.text.outline import Part, part_at
from chartsift.engine.text.sentences import is_wrapped
from chartsift.engine.text.spacing import fold
from chartsift.engine.text.wordlists import data_file, phrases

LONGEST_SECTION = 1500
LONGEST_HEADING = 48

# A heading opens a line or a sentence, or is in capitals. It ends in a colon, or has its line to itself.
_BEFORE_HEADING = re.compile(r"(?s).*(?:[\n.:;•]|  )")
_HEADING = re.compile(r"[\s*#=\[-]*([A-Z][A-Za-z/&()' -]*?)[\s*=\]-]*")
_CAPITALS = re.compile(r"[A-Z][A-Z/& ]{4,}$")
# Where line breaks were lost, only its capital shows where a heading starts.
_RUN_ON = re.compile(r"(?<=[a-z\d,)] )((?:[A-Z][a-z]+ ){1,3}[A-Z][a-z]+|[A-Z][a-z]*(?: [a-z]+){0,3}|[A-Z]{2,4}x?)$")
_MEDICATION_LIST = re.compile(r"med(?:ications|s|icines)\b[^\n:.•]{0,30}?(:| ?\n|   )")
_UNDERLINE = re.compile(r"\s*[=_~*-]{3,}|\*\*")
_STORY_RESUMES = re.compile(r"\.\s+(?:S?[Hh]e|The patient|On|An?) ")
_OPENS_LINE = re.compile(r"(?:\A|\n| |(?:\A|\n)\d\d?\.)\Z")
_AS_OF = re.compile(r" (?:as of [\d/-]+|\([^()]*\))\s*$")
# Tables that are known by the last words of their heads.
_PROBLEM_TABLE = "List is the source for the following"
_ALLERGY_TABLE = re.compile(
    r"(?i)(?:allergens?|drug|agent|substance)\W+reactions?(?:\W+(?:severity|noted|comments?))*\W*\Z"
)


class Section(Struct, frozen=True, gc=False):
    heading: str = ""
    kind: str = ""
    start: int = 0
    """Where its content begins."""
    part: Part = Part()
    """The part of the note's outline that it lies in."""


def section_at(text: str, position: int) -> Section:
    section, part = _under_heading(text, position), part_at(text, position)
    content = part.start + len(part.heading) + 1
    if content > section.start + (1 if section.kind else -1) and part.kind in ("family", "visit"):
        section = Section(part.heading, "family" if part.kind == "family" else _kind(part.heading), content)
        section = section if _reaches(text, section, position) else Section()
    return Section(section.heading, section.kind, section.start, part)


def _under_heading(text: str, position: int) -> Section:
    earliest = max(0, position - LONGEST_SECTION)
    end = position
    colon, line, gap = (
        text.rfind(":", earliest, end),
        text.rfind("\n", earliest, end),
        text.rfind("    ", earliest, end),
    )
    while (end := max(colon, line, gap)) > 0:
        if section := _heading_before(text, end):
            return section if _reaches(text, section, position) else Section()
        if end == colon:
            colon = text.rfind(":", earliest, end)
        elif end == line:
            line = text.rfind("\n", earliest, end)
        else:
            gap = text.rfind("    ", earliest, end)
    return Section()


def has_medication_list(text: str) -> bool:
    """Whether a note sets out all that the patient takes, so that a drug's absence from it means something."""
    for match in _MEDICATION_LIST.finditer(fold(text)):
        section = _heading_before(text, match.start(1))
        content = text[match.end() : match.end() + 40].lower()
        points_elsewhere = re.search(r"\b(?:see|per|same|unchanged|reviewed|as (?:above|before)|no change)", content)
        if section and section.kind == "medications" and not points_elsewhere:
            return True
    return False


@lru_cache(maxsize=256)
def _heading_before(text: str, end: int) -> Section | None:
    found = _read_heading(text[max(0, end - LONGEST_HEADING) : end], text[end] == ":")
    return found and Section(*found, end + 1)


@lru_cache(maxsize=4096)
def _kind(heading: str) -> str:
    for kind, lists in data_file("sections").items():
        if heading in phrases(lists.get("names", "")) or any(w in heading for w in phrases(lists.get("words", ""))):
            return str(kind)
        if kind == "family" and heading.startswith("family ") and heading.endswith((" history", " hx")):
            return "mixed" if "social" in heading or "personal" in heading else "family"
    return ""


def _read_heading(before: str, has_colon: bool) -> tuple[str, str] | None:
    before = _AS_OF.sub("", before)
    if before.endswith(_PROBLEM_TABLE):
        return "problem list", "history"
    if "reaction" in before.lower() and _ALLERGY_TABLE.search(before):
        return "allergies", "allergies"
    line = before.rstrip(" \r")
    start = opening.end() if (opening := _BEFORE_HEADING.match(line)) else 0
    found = _heading_in(line[start:], has_colon)
    if has_colon or not found:
        return found
    heading, kind = found
    is_statement = heading.startswith("no ") or heading in ("diagnosis date", "procedure laterality date")
    is_statement |= heading == "diagnosis" and "problem list" in before.lower()
    return found if kind and _OPENS_LINE.search(line[:start][-4:]) and len(heading) > 2 and not is_statement else None


# Notes share most of their headings.
@lru_cache(maxsize=4096)
def _heading_in(candidate: str, has_colon: bool) -> tuple[str, str] | None:
    if candidate.islower():
        return None
    match = _HEADING.fullmatch(candidate) or (has_colon and (_CAPITALS.search(candidate) or _RUN_ON.search(candidate)))
    if not match:
        return None
    if has_colon and not candidate.isupper() and (capitals := _CAPITALS.search(candidate)) and " " in capitals[0]:
        match = capitals
    elif has_colon and (last := _RUN_ON.search(candidate)) and _kind(last[1].lower()) and " " in last[1]:
        match = last if _kind(candidate[: last.start()].lower()) in ("", "other") else match
    written = match[match.lastindex or 0].strip()
    heading = written.lower()
    words = heading.count(" ") + 1
    if words > 6 or not (
        has_colon
        or written.isupper()
        or written.istitle()
        or words <= 2
        or heading.startswith("stop ")
        or heading.endswith("in the family")
    ):
        return None
    kind = _kind(heading)
    # "Father:" and "Reaction:" label a row of a section, and do not start another.
    return (heading, kind) if kind or written[1:].isupper() or heading not in _row_labels() else None


@cache
def _row_labels() -> set[str]:
    return {
        *phrases(data_file("cues")["family"]["relatives"]),
        "reaction",
        "reactions",
        "comment",
        "comments",
        "sig",
        "m",
        "f",
    }


def _reaches(text: str, section: Section, position: int) -> bool:
    """A section that starts on its heading's line ends with that line, unless a list follows. A gap ends any."""
    body = text[section.start : position]
    content = (body[underline.end() :] if (underline := _UNDERLINE.match(body)) else body).lstrip()
    if section.kind == "differential" and _STORY_RESUMES.search(content):
        return False
    if "\n" not in content:
        return " " * 8 not in content or section.kind not in ("family", "allergies")
    if re.search(r"\n[ \t\r]*\n", content):
        return False
    if "\n" in text[section.start - 1 : position - len(content)] or section.kind not in ("family", "allergies"):
        return True
    line_break = text.rfind("\n", section.start, position)
    return is_wrapped(text, line_break) or bool(
        re.match(r"\s*(?:[-*•]|\d+[.)])|[ \t]", text[line_break + 1 : position])
    )
