"""Splitting an eligibility section into its inclusions and exclusions.

It reads the registry's Markdown, and the same text as it is pasted from a web page or a protocol.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

Role = Literal["inclusion", "exclusion"]


class Item(NamedTuple):
    """A top-level item, with its sub-items on the same line."""

    role: Role
    text: str
    conditional: bool = False
    """It may bind only some patients: those of one cohort, or those who meet none of its alternatives."""


_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_DECORATION = re.compile(r"\*\*|__|<!-- ?-->|^\s*#+ |^\s*[-=_]{3,}\s*$|\x1b\[[\d;]*m|[\0\u200b\ufeff\u00ad]")
_MARKER = re.compile(
    r"""(?:
        (?P<bullet>[*+o](?=\s)|[-–—](?=\s|[A-Za-z])|[•·▪◦●○■□‣➢\uf0a7\uf0b7])
      | (?P<outline>\d{1,2}(?:\.\d{1,2})+(?:\.\s|\t|\s(?=[A-Z][a-z])))
      | (?P<number>\d{1,2}(?:\.(?!\d)|、|\t))
      | (?P<bracketed>[(\[]?\d{1,2}[)\]）])
      | (?P<letter>\(?(?:[a-z]|[ivx]{2,4})(?:\)|\.(?=\s))|\(?[A-Z]\))
      | (?P<circled>[①-⑳])
    )\s*""",
    re.VERBOSE,
)
_KIND = r"(?:non[- ]?)?inclusion|exclusion|(?:in)?eligibility"
_QUALIFIER = r"key|main|major|general|additional|common|specific|principal|study|trial|the|patients?|subjects?"
_COHORT = r"(?:cohort|arm|part|phase|group|stratum|module|sub-?study)s?\b|dose[- ](?:escalation|expansion)"
_HEADING = re.compile(
    rf"""[\[(<【]?
    (?P<before>(?:(?:{_QUALIFIER}|participants?)\s+|(?:{_COHORT})[^:.]{{0,30}}?[\s:-]+){{0,3}})
    (?:criteri(?:a|on)\s+(?:for|of)\s+)?(?P<kind>{_KIND})s?(?:\s+criteri(?:as?|on))?[\])>】]?
    (?P<after>\s*(?:\(|[-–]\s|(?:for|of|in|specific\ to)\s)[^:：.]{{1,70}}|\s+(?:{_COHORT})[^:：]{{0,20}}|\s+includes?)?
    \s*(?:[:：]\s*(?P<rest>.*)|\.?$)""",
    re.VERBOSE | re.IGNORECASE,
)
_HEADING_IN_LINE = re.compile(
    r"(?<=[.;]) (?=(?:Key )?Exclusion [Cc]riteria ?:)|(?<=\S) (?=Exclusion [Cc]riteria: [(1•])"
)
_ITEM_IN_LINE = re.compile(r"(?<=[.;]) (?=\(?\d{1,2}[.)] )| (?=•)")
_REST_OF_PAGE = re.compile(r"(?:Ages|Sexes) Eligible for Study|Study Population$")
_WHO = r"(?:\w+ ){0,3}?(?:patient|subject|participant|person|individual|candidate)s?\b"
_LEAD_IN = re.compile(
    rf"(?=.*\b(?:(?:the following|these)\b|below\W*$))(?:{_WHO}|to be |in order to |(?:all|any) of |must meet )"
    r"(?=.*\b(?:criteri|eligib|exclu|inclu|enrol|requirements))",
    re.IGNORECASE,
)
_SHUTS_OUT = re.compile(r"\b(?:excluded|ineligible|(?:not|cannot) (?:be )?(?:eligible|enrol|includ))", re.IGNORECASE)
_SAYS_NOTHING = re.compile(r"(?:none|nil|n/?a|not applicable|no exclusion criteria|description)?\W*", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:note: )?(?:other|additional) [\w /-]*criteria (?:may |could |will )?apply", re.IGNORECASE)
_OPENS_ALTERNATIVES = re.compile(r"\b(?:one|1|any|either|two|2)\b(?: or more)? of\b|\beither\b|\bincludes?:", re.I)
_NARROWS_EXCLUSIONS = re.compile(
    r"(?i)\b(?:except\w*|unless|allowed|permitted|all of|(?:day|week|month|year)s?|uncontrolled|requiring|allerg\w+)\b"
)
_TURNS_INCLUSIONS = re.compile(
    r"(?i)\b(?:no|not|none|without|except|unless|if|provid(?:ed|ing)|allowed|permitted|preclude|such as|is|are|was)\b"
)
_OF_FITNESS = re.compile(r"(?i)\b(?:adequate|normal|acceptable)\b[^.]*\b(?:function|reserve)")
_IS_ELIGIBLE_IF = re.compile(r"(?i)\w+ (?:is|are|will be) eligible if")
_DENIES = re.compile(r"(?i)(?:no|none|not)\b")
_STANDS_ALONE = {
    "inclusion": re.compile(
        r"(?i).{0,60}?(?:\b(?:ecog|zubrod|performance status)\D{0,40}(?:0|(?:<=?|≤) ?[12])\b"
        r"|life expectancy|informed consent|\badequate [\w ,]*function|\bnot pregnant"
        r"|\b(?:anc|neutrophil|granulocyte|platelet)[a-z ()]*(?:>|≥|at least))"
    ),
    "exclusion": re.compile(r"(?i).{0,30}?\b(?:pregnan|breast.?feed|HIV\b|brain metasta)"),
}
_NAMES_COHORT = re.compile(rf"\b(?:{_COHORT})", re.IGNORECASE)
_FOR_EVERYONE = re.compile(r"\b(?:all|both)\b", re.IGNORECASE)
_ENDS_IN_OR = re.compile(r"\bor[,:]?$", re.IGNORECASE)
_CARRIES_ON = re.compile(r"(?:or|notes?|exceptions?|n\.?b)\b", re.IGNORECASE)
_LONGEST_SUBHEADING = 6
_SHORTEST_WRAPPED_LINE = 45


class _Line(NamedTuple):
    indent: int
    marker: str
    """The kind of bullet or number that opens it, if any."""
    text: str
    after_gap: bool
    before_item: bool = False


@dataclass
class _Section:
    role: Role
    for_cohort: bool = False
    lines: list[_Line] = field(default_factory=list)


def has_headings(text: str) -> bool:
    return any(_heading(line) for line in _lines(text))


def split_eligibility(text: str) -> list[Item]:
    """With no heading at all, every item is an inclusion, as in the registry's oldest records."""
    sections = [_Section("inclusion")]
    for line, following in pairwise([*_lines(text), _Line(0, "", "", after_gap=True)]):
        if _REST_OF_PAGE.match(line.text) and sections[-1].role == "exclusion":
            break
        if opened := _heading(line):
            sections.append(opened)
        elif line.marker or not _FOOTNOTE.match(line.text):
            sections[-1].lines.append(line._replace(before_item=bool(following.marker)))
    if any(section.role == "inclusion" for section in sections[1:]) and not any(x.marker for x in sections[0].lines):
        # A title, or the rest of the page that was copied.
        del sections[0]
    return [item for section in sections for item in _items(section)]


def _lines(text: str) -> Iterator[_Line]:
    after_gap, waiting = True, ""
    for raw in _HEADING_IN_LINE.sub("\n", text).splitlines():
        raw = _ESCAPE.sub(r"\1", _DECORATION.sub("", raw))
        body = raw.lstrip()
        indent = len(raw[: len(raw) - len(body)].expandtabs(4))
        marker = ""
        # The registry puts its own bullet before an author's "ii.", so there may be two.
        while opening := _MARKER.match(body):
            marker += opening[0].strip() if opening.lastgroup == "bullet" else opening.lastgroup or ""
            body = body[opening.end() :]
        if body.strip():
            yield _Line(indent, marker or waiting, " ".join(body.split()), after_gap)
        # Text copied from a PDF often has each bullet on a line of its own.
        after_gap, waiting = not body.strip(), "" if body.strip() else marker or waiting


def _heading(line: _Line) -> _Section | None:
    found = _HEADING.match(line.text)
    opens_list = not (found or line.marker or line.indent) and line.text.endswith(":") and _is_lead_in(line.text)
    if opens_list and _SHUTS_OUT.search(line.text):
        return _Section("exclusion", _names_cohort(line.text))
    if not found or (found["after"] and found["rest"] is None and "criteri" not in line.text.lower()):
        return None
    kind = found["kind"].lower()
    role: Role = "inclusion" if kind in ("inclusion", "eligibility") else "exclusion"
    section = _Section(role, _names_cohort(f"{found['before']} {found['after']}"))
    rest = found["rest"] or ""
    # A list that has lost its line breaks.
    rest = _ITEM_IN_LINE.sub("\n", rest) if _MARKER.match(rest) else rest
    section.lines += [item._replace(indent=line.indent) for item in _lines(rest)]
    return section


def _is_lead_in(text: str) -> bool:
    """A line such as "Patients must meet all of the following criteria:" asks nothing itself."""
    return bool(_LEAD_IN.match(text))


def _names_cohort(text: str) -> bool:
    return bool(_NAMES_COHORT.search(text)) and not _FOR_EVERYONE.search(text)


def _is_cohort_title(text: str) -> bool:
    """Such as "Phase II HER2-positive cohort" or "Arm B only:", even with a bullet."""
    is_title = re.search(r"(?i):$|\b(?:cohort|arm)(?: \w{1,2})?$", text) and len(text.split()) <= _LONGEST_SUBHEADING
    return bool(is_title) and _names_cohort(text)


def _items(section: _Section) -> Iterator[Item]:
    for_cohort, stem = section.for_cohort, ""
    for group in _groups(section):
        first, alone = group[0], len(group) == 1
        if alone and (_is_subheading(first, section) or _is_cohort_title(first.text)):
            for_cohort = section.for_cohort or _names_cohort(first.text)
            stem = first.text if section.role == "inclusion" and _OPENS_ALTERNATIVES.search(first.text) else ""
            continue
        text = _join(group)
        if _STANDS_ALONE[section.role].match(text) or (_DENIES.match(stem) and _DENIES.match(text)):
            stem = ""
        if not _SAYS_NOTHING.fullmatch(text):
            yield Item(section.role, text, for_cohort or bool(stem))
        if alone and text.endswith(":"):
            # Its sub-items have lost their indent, so only an item that is plainly none of them shows where they end.
            stem = text if _governs_its_items(text, section.role) else ""


def _governs_its_items(stem: str, role: Role) -> bool:
    """Whether they would mean another thing without it."""
    if role == "exclusion":
        return bool(_NARROWS_EXCLUSIONS.search(stem))
    is_turned = _TURNS_INCLUSIONS.search(stem) and not _IS_ELIGIBLE_IF.match(stem)
    return bool(_OPENS_ALTERNATIVES.search(stem) or is_turned) and not _OF_FITNESS.search(stem)


def _groups(section: _Section) -> list[list[_Line]]:
    """Each top-level line, with the lines that belong to it."""
    groups: list[list[_Line]] = []
    for line in section.lines:
        if groups and _belongs(line, groups[-1], section):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _belongs(line: _Line, group: list[_Line], section: _Section) -> bool:
    first, last = group[0], group[-1]
    if _is_subheading(first, section):
        return False
    # Alternatives stay together: as separate inclusions, each would shut out those who meet the other.
    if section.role == "inclusion" and (_ENDS_IN_OR.search(last.text) or re.match(r"(?i)or\b", line.text)):
        return True
    if line.marker:
        if not first.marker:
            return first.text.endswith(":")
        if line.marker == first.marker:
            # Numbers aligned on the right differ by one column.
            return line.indent > first.indent + 1
        if line.indent != first.indent:
            return line.indent > first.indent
        return first.text.endswith(":") or (first.marker in ("number", "bracketed") and line.marker != "outline")
    if line.indent > first.indent or _CARRIES_ON.match(line.text):
        return True
    if _is_subheading(line, section) and (line.after_gap or line.text.endswith(":")):
        return False
    if first.marker:
        return not line.after_gap or last.text.endswith(":")
    is_cut = len(last.text) >= _SHORTEST_WRAPPED_LINE and last.text[-1] not in ".;:"
    return is_cut and not line.after_gap and line.text.split()[0].islower() and not first.text[0].islower()


def _is_subheading(line: _Line, section: _Section) -> bool:
    if line.marker:
        return False
    if _is_lead_in(line.text) and (line.text.endswith(":") or line is section.lines[0]):
        return True
    is_short = len(line.text.split()) <= _LONGEST_SUBHEADING and not _OPENS_ALTERNATIVES.search(line.text)
    if line.text.endswith(":"):
        return is_short and not re.search(r"\b(?:of|with|by|as|following|have):$", line.text)
    is_title = is_short and bool(re.fullmatch(r"[A-Z][A-Za-z /&-]+", line.text) or _NAMES_COHORT.match(line.text))
    return is_title and line.before_item


def _join(group: list[_Line]) -> str:
    text = group[0].text
    for before, line in pairwise(group):
        runs_on = re.search(r"(?i)(?:[:;,.]|\bor|\band)$", before.text) or re.match(r"(?i)or\b", line.text)
        if runs_on or not (line.marker or line.after_gap):
            text += f" {line.text}"
        else:
            text += f"{':' if before is group[0] and line.marker else ';'} {line.text}"
    return text.rstrip(";,； ")
