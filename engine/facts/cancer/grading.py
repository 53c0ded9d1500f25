"""A tumor's grade, Gleason score and size."""

import re
from collections.abc import Iterator

from chartsift.engine.facts.cancer.attributes import (
    GLEASON,
    GRADE,
    GRADE_GROUP,
    PATTERNS,
    PRIMARY_PATTERN,
    SECONDARY_PATTERN,
    SIZE,
)
from chartsift.engine.facts.cancer.report import GAP, Report, Weighed, exactly, words
from chartsift.engine.text.numbers import NUMBER, ROMAN, number_of

DIFFERENTIATED = {"well": "1", "moderate": "2", "poor": "3", "un": "4"}
LEVEL = r"(?:[1-4]|iv|i{1,3})"
_DEGREE = r"(?:well|moderate(?:ly)?(?: well)?|poor(?:ly)?)"
_GRADES = re.compile(
    rf"\bgrade(?:\s*\([^)]{{0,40}}\))?(?: is| of)?{GAP}*g?(?P<level>{LEVEL})"
    rf"(?:\s?(?:-|to)\s?(?P<upper>{LEVEL}))?(?![\w+%]|\.\d)"
    rf"|\b(?:nh)?g\s?(?P<code>[1-4])\b(?![.,]\d|\s?p\d)"
    rf"|\b(?:{_DEGREE}[\s-]*(?:to|/|and)?[\s-]*)?(?P<degree>{_DEGREE}|un)\.?[\s-]*differentiat"
    rf"ed|\b(?P<tier>low|intermediate|high)[\s-]grade\b|\bgrade{GAP}+(?P<answer>low|intermediate|high)\b"
)
_CODE = re.compile(r"[gG](?<![a-fi-zA-FI-Z].)\s?[1-4]")
_FILLER = (
    rf"(?:{GAP}|'s|\b(?:s|system|score|grade|sum|total|combined|patterns?|of|is|was|primary"
    r"|secondary|gleason)\b|\+(?=\s?sec))*"
)
_GLEASON = re.compile(
    rf"\b(?:gleason|gs(?= ?\d ?\+)|gl(?=\.? ?\d ?\+))(?P<filler>{_FILLER})"
    r"(?:(?:(?:[6-9]|10)(?:/10)?[\s,(=]+)?(?P<first>[1-5])\s*\+\s*(?P<second>[1-5])(?!\d)|"
    r"(?P<sum>[6-9]|10)(?![\d%]|\s%|\.\d|[/-][6-9]))"
)
_PATTERN = rf"{GAP}+(?:(?:gleason|pattern|grade|predominant|worst|remaining|is){GAP}+)+"
_PATTERNS = re.compile(
    rf"primary{_PATTERN}(?P<first>[1-5])\b.{{0,60}}?secondary{_PATTERN}(?P<second>[1-5])\b", re.DOTALL
)
_GROUP = re.compile(rf"\b(?:grade group|isup group|gg){GAP}*(?P<group>[1-5])\b")
LENGTHS = rf"(?P<lengths>{NUMBER}(?:\s*(?:[cm]m)?\s*[x×]\s*{NUMBER}){{0,2}})\.?[\s-]*(?P<unit>[cm]m)\b"
UNIT = re.compile(r"[mM](?<=[^a-zA-Z][cmCM].)\b")
_SIZE_WORDS = (
    r"size|sized|measur\w+|greatest|largest|maximum|maximal|max|dimension|diameter|is|of|up"
    r"|to|approximately|invasive|focus"
)
_TUMOR = re.compile(rf"{words('tumor').pattern}|focus of invasion")
_SIZES = re.compile(
    rf"(?P<name>{words('tumor').pattern}|greatest dimension of largest focus of invasion)"
    rf"(?P<link>(?:{GAP}|\b(?:{_SIZE_WORDS})\b)+)"
    rf"{LENGTHS}(?!\.?\s+(?:from|to|away|of the))"
)
_SIZED = re.compile(rf"{LENGTHS}\s+(?:(?!from|to|of|with|and)[a-z-]+\s+){{0,4}}{words('tumor').pattern}")

_SIZE_AT_END = re.compile(
    rf"{words('tumor').pattern}(?:(?!with|inva[ds][ei][ns]|depth|thick|exten)[^.;:\n]){{0,60}}?"
    rf"(?:, | \()(?:measuring )?{LENGTHS}(?: in greatest dimension)?(?=\)|[.,;]|[ \t]*(?:\n|\Z))"
)


def level_of(written: str) -> str:
    return str(ROMAN.get(written, written))


def grade_facts(report: Report) -> Iterator[Weighed]:
    """A grading system's number outranks another number, and a number outranks words. Then the worst counts."""
    for match in report.matches(_GRADES, "grade", "differentiat", _CODE):
        before = re.split(r"[.;\n]\s(?=\w+\W+\w+\W+\w+)|;", report.before(match.start(), 45))[-1]
        after = re.split(r"[.;,\n]|\bwith\b|\band\b", report.text[match.end() : match.end() + 35])[0]
        is_system = bool(words("grading_systems").search(before[-32:]))
        is_other = words("graded_otherwise").search(f"{before[-25 if is_system else -45 :]} {after}")
        if match["degree"]:
            rank, grade = 1, next(level for word, level in DIFFERENTIATED.items() if match["degree"].startswith(word))
            is_other = None
        elif tier := match["tier"] or match["answer"]:
            rank, grade = 0, "2" if tier == "intermediate" else tier
        elif match["code"]:
            # G1 is also a cassette, and a first pregnancy.
            if not re.search(r"differentiat|grad|carcinoma|p?t\d|n[0-3ox]\b", before[-25:] + after):
                continue
            rank, grade = 2, match["code"]
        else:
            rank, grade = 3 if is_system else 2, level_of(match["upper"] or match["level"])
            # In the breast it is one of the three parts of the grade.
            rank = 0 if "nuclear" in before[-12:] and re.search("ductal|lobular", report.text) else rank
        if not is_other and (is_system or report.is_pathology or report.is_near("tumor", match.span(), 60)):
            yield (rank, {"low": "1", "high": "3"}.get(grade, grade)), report.fact(GRADE, match.span(), grade)


def gleason_facts(report: Report) -> Iterator[Weighed]:
    """The worst counts, but in a pathology report not that of an earlier biopsy."""
    if not ("gleason" in report.text or "prostat" in report.text):
        return
    for match in (*_GLEASON.finditer(report.text), *_PATTERNS.finditer(report.text)):
        first, second = int(match["first"] or 0), int(match["second"] or 0)
        score = first + second or int(match["sum"])
        is_earlier = "prostatectomy" in report.text and re.search(
            r"biops|history|psa|clinical", report.before(match.start(), 110)
        )
        is_total = (
            re.search(r"total|sum|overall|combined", report.before(match.start(), 10) + match[0])
            or match.re is _PATTERNS
        )
        weight = (
            not (is_earlier and report.is_pathology),
            bool(is_total) and "prostatectomy" in report.text,
            score,
            first,
        )
        if first:
            yield weight, report.fact(PATTERNS, match.span(), f"{first}+{second}")
        values = {GLEASON: score, PRIMARY_PATTERN: first, SECONDARY_PATTERN: second}
        values[GRADE_GROUP] = {7: {3: 2, 4: 3}.get(first, 0), 8: 4, 9: 5, 10: 5}.get(score, 1)
        for concept, value in values.items():
            if value:
                yield weight, report.fact(concept, match.span(), amount=exactly(value))
    for match in _GROUP.finditer(report.text):
        group = int(match["group"])
        yield (True, True, 11, group), report.fact(GRADE_GROUP, match.span(), amount=exactly(group))
        if score := {1: 6, 2: 7, 3: 7, 4: 8}.get(group, 0):
            yield (False, False, 0, group), report.fact(GLEASON, match.span(), amount=exactly(score))


def lengths_in(match: re.Match[str]) -> list[float]:
    """In centimetres, from a match of LENGTHS."""
    return [number_of(each) / (10 if match["unit"] == "mm" else 1) for each in re.findall(NUMBER, match["lengths"])]


def size_facts(report: Report) -> Iterator[Weighed]:
    """The greatest dimension, in centimetres."""
    if not any(report.matches(_TUMOR, UNIT)):
        return
    for match in (match for pattern in (_SIZES, _SIZED, _SIZE_AT_END) for match in report.matches(pattern, UNIT)):
        if not re.search(r"metasta|node|margin|distance|deposit|in.situ", report.before(match.start(), 30) + match[0]):
            size = max(lengths_in(match))
            weight = "size" in match[0], match.re is not _SIZE_AT_END, size
            yield weight, report.fact(SIZE, match.span(), amount=exactly(size, "cm"))
