"""The parts of a criterion's wording that ask about a cancer's attributes."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from chartsift.engine.facts.cancer import attributes as of
from chartsift.engine.facts.cancer.biomarkers import reading_of
from chartsift.engine.facts.cancer.grading import DIFFERENTIATED, LEVEL, level_of
from chartsift.engine.facts.cancer.spread import GROUP, STAGES, stage_group, stage_name
from chartsift.engine.facts.cancer.tnm import PREFIX
from chartsift.engine.questions.criteria import Condition
from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.terminology.concepts import Kind, Terminology
from chartsift.engine.text.numbers import COMPARATOR, COUNT, count_of
from chartsift.engine.text.spacing import fold

Fields = dict[str, Any]


class Asked(NamedTuple):
    start: int
    end: int
    fields: Fields
    """Those of a Condition. With `stage`, they belong on the cancer that is named beside them, if one is. Any others
    are a whole Condition, to be met as well as whatever is named beside it."""


_SIGN = rf"(?:{re.sub(r'[?]P<[a-z_]+>', '?:', COMPARATOR)}|larger than|smaller than|fewer than|up to)"
_UPWARD, _DOWNWARD = r"higher|more|greater|above|larger|worse", r"lower|less|below|smaller|fewer"
_OR_BEYOND = rf"(?: (?:or|and) (?:{_UPWARD}|{_DOWNWARD})\b)?"
_JOINT = r"\s*(?:,?\s*(?:or|and/or|and)|,|/|-|to|through)\s*"
_DISEASE = r"(?: (?:disease|tumou?rs?|lesions?|status|category|stage(?! [iv\d])))?"
_BOUND = (
    rf"(?:(?:of|is|=|between) )?(?:{_SIGN}\s*)?{COUNT}(?: ?[cm]m)?(?:(?:{_JOINT}){COUNT})*"
    rf"(?: ?[cm]m\b| ?%)?{_OR_BEYOND}"
)
_NODES = r"(?:(?:regional|axillary|pelvic|sentinel) )?(?:lymph[ -]?)?nod(?:es?|al)"
_MARGINS = r"(?:(?:surgical|resection|microscopic) )*margins?(?: of resection)?"
_CATEGORY = r"(?:[0-4](?:mi|[a-d])?|is|a)"
_DEGREE = r"(?:well|moderately|poorly)"
_ORDERS = {"T": "1234", "N": "0123", "M": "01"}


def asked_in(text: str, terminology: Terminology | None = None) -> list[Asked]:
    """Stage, TNM, grade, Gleason, size, nodes, margins, side and biomarkers. In order, and never overlapping."""
    found = [
        Asked(*match.span(), fields)
        for pattern, read in _FORMS
        for match in re.finditer(pattern, fold(text))
        if (fields := read(match))
    ]
    kept: list[Asked] = []
    for asked in sorted(
        [*found, *_biomarkers(text, terminology or builtin_terminology())], key=lambda a: (a.start, -a.end)
    ):
        if not kept or kept[-1].end <= asked.start:
            kept.append(asked)
    return kept


def _direction(written: str) -> str:
    """The bound that some words set, if any."""
    if sign := re.search(COMPARATOR, written):
        return sign.lastgroup or ""
    words = {
        "above": "larger than",
        "below": "(?:smaller|fewer) than",
        "at_least": _UPWARD,
        "at_most": f"up to|{_DOWNWARD}",
    }
    return next((name for name, pattern in words.items() if re.search(rf"\b(?:{pattern})\b", written)), "")


def _bounds(written: str) -> Fields:
    numbers = [count_of(number) for number in re.findall(rf"(?<![a-z]){COUNT}", written) if number not in ("a", "an")]
    numbers = [number / 10 for number in numbers] if "mm" in written else numbers
    direction = _direction(written)
    return {direction: numbers[0]} if direction else {"at_least": min(numbers), "at_most": max(numbers)}


def _chosen(values: list[str], written: str, order: str) -> list[str]:
    """The values that a list, a range or a bound takes in. "2b-4" is 2b, 2c, 2d, 3 and 4."""
    direction = _direction(written)
    if not (direction or (len(values) == 2 and re.search(r"-|\bto\b|through", written))) or not all(
        v[0] in order for v in values
    ):
        return values
    every = [group + letter for group in order for letter in "abcd"]
    first, last = (values[0] + "a")[:2], (values[-1] + "d")[:2]
    tests: dict[str, Callable[[str], bool]] = {
        "at_least": lambda each: each >= first,
        "above": lambda each: each > last,
        "at_most": lambda each: each <= last,
        "below": lambda each: each < first,
        "": lambda each: first <= each <= last,
    }
    chosen = list(filter(tests[direction], every))
    return list(
        dict.fromkeys(each[0] if all(each[0] + letter in chosen for letter in "abcd") else each for each in chosen)
    )


def _stages(match: re.Match[str]) -> Fields:
    stages = [stage_name(stage) for stage in re.findall(rf"\b{GROUP}", match[0].replace("/", " / "))]
    numbered = [
        f"{STAGES.index(stage_group(stage))}{stage.removeprefix(stage_group(stage)).lower()}" for stage in stages
    ]
    chosen = _chosen(numbered, match[0], "01234" if "0" in numbered else "1234")
    return {"stage": tuple(stage_name(stage) for stage in chosen if stage[1:] != "d")} if chosen else {}


def _categories(match: re.Match[str]) -> Fields:
    letter = match["letter"].upper()
    if match.string[match.start("letter") - 1 : match.start("letter")].isalpha() and not (
        match["prefix"] or re.search(r"[tn]\d[a-d]?$", match.string[: match.start()])
    ):
        return {}
    is_coded = (
        match["prefix"]
        or match["basis"]
        or match["noun"]
        or re.search(r"[tn]\S+[ ,]*[cp]?[nm][\dx]|stage|cancer|carcinoma|tumou?r|melanoma|disease", match.string)
    )
    values = _chosen(
        re.findall(rf"(?:(?<=[tnm])|\b){_CATEGORY}(?![a-z])|(?<=[tnm]){_CATEGORY}", match["values"]),
        match[0],
        _ORDERS[letter],
    )
    basis = (match["prefix"] or "").strip("yru") or (match["basis"] or "")[:1]
    fields = {"attribute": of.CATEGORIES[letter, basis].name, "values": tuple(letter + value for value in values)}
    return fields if values and (is_coded or match[0] == match.string.strip()) else {}


def _grades(match: re.Match[str]) -> Fields:
    """A grade is also that of a side effect, so it must be said of a tumor."""
    after = match.string[match.end() :]
    is_of_tumor = re.match(
        (
            r"\s+(?:(?!or\b|and\b|from\b|of\b|to\b)[\w+-]+ ){0,3}"
            r"(?:\w+oma|cancer|tumou?r|disease|histology|dcis)s?\b(?! (?:pain|related|lysis))"
        ),
        after,
    )
    is_after_tumor = re.search(
        r"(?:oma|cancer|tumou?r)[ ,(]+(?:of |with )?$", match.string[: match.start()]
    ) and not re.match(r" (?!and|or|with)\w", after)
    if not (match["system"] or is_of_tumor or is_after_tumor or match[0] == match.string.strip(" .")):
        return {}
    if match["tier"]:
        return _is(
            of.GRADE.name, *{"high": ("high", "3", "4"), "low": ("low", "1"), "intermediate": ("2",)}[match["tier"]]
        )
    return _is(
        of.GRADE.name,
        *_chosen(
            list(map(level_of, re.findall(rf"\b{LEVEL}\b", match["levels"]))), match[0].replace("-grade", ""), "1234"
        ),
    )


def _differentiation(match: re.Match[str]) -> Fields:
    return _is(of.GRADE.name, *(level for word, level in DIFFERENTIATED.items() if word in match[0]))


def _patterns(match: re.Match[str]) -> Fields:
    asked = zip((of.PRIMARY_PATTERN, of.SECONDARY_PATTERN), map(float, match.groups()), strict=True)
    return {"parts": tuple(Condition(attribute=each.name, at_least=n, at_most=n) for each, n in asked)}


def _is(attribute: str, *values: str) -> Fields:
    return {"attribute": attribute, "values": values} if values else {}


def _amount(attribute: str) -> Callable[[re.Match[str]], Fields]:
    return lambda match: {"attribute": attribute, **_bounds(match["bound"])}


def _status(attribute: str) -> Callable[[re.Match[str]], Fields]:
    return lambda match: _is(
        attribute, "negative" if re.search(r"negative|clear|free|uninvolved|r0|n-", match[0]) else "positive"
    )


_FORMS: list[tuple[str, Callable[[re.Match[str]], Fields]]] = [
    (
        (
            rf"(?:{_SIGN}\s*)?(?:(?:ajcc|figo|clinical|pathologic(?:al)?) )*\bstages?\s+(?:{_SIGN}\s*)?"
            rf"{GROUP[: GROUP.index('(?![')]}\b(?:{_JOINT}(?:stage\s+)?"
            rf"{GROUP[: GROUP.index('(?![')]}\b)*{_OR_BEYOND}(?: disease)?"
        ),
        _stages,
    ),
    (
        r"(?:\b(?P<basis>pathologic|clinical)(?:al|ally|ly)? )?(?:(?:tumou?r |[tn] )?(?:stage|category) )?"
        rf"(?:{_SIGN}\s*)?(?P<prefix>{PREFIX})"
        r"(?P<values>(?P<letter>[tnm])(?:[0-4](?:mi|[a-d](?![a-z]{2}))?|is\b|a\b)"
        rf"(?:{_JOINT}{PREFIX}(?P=letter)?{_CATEGORY}(?=[nm]\d|\b))*)(?=[cp]?[nm][\dx]|\b){_OR_BEYOND}"
        rf"(?P<noun>{_DISEASE})",
        _categories,
    ),
    (r"\bgleason(?: (?:score|sum|grade))* (?:of )?([3-5]) ?\+ ?([3-5])(?: ?= ?\d+)?", _patterns),
    (rf"\b(?:total )?gleason(?:'s)?(?: (?:score|sum|grade))*\s*(?P<bound>{_BOUND})", _amount(of.GLEASON.name)),
    (rf"\b(?:(?:isup|gleason) )?grade group\s*(?P<bound>{_BOUND})", _amount(of.GRADE_GROUP.name)),
    (
        r"\b(?P<system>(?:(?:histologic(?:al)?|tumou?r|nuclear|nottingham|fuhrman|figo|who/isup|isup) )*)"
        rf"(?:grade\s*(?P<levels>(?:{_SIGN}\s*)?{LEVEL}\b(?:{_JOINT}(?:grade )?{LEVEL}\b)*{_OR_BEYOND})|"
        r"(?P<tier>high|low|intermediate)[ -]grade)(?: (?:tumou?r|disease|histology)s?\b)?",
        _grades,
    ),
    (
        rf"\b(?:{_DEGREE}-?{_JOINT})*{_DEGREE}[ -]differentiated(?! thyroid)(?: (?:tumou?r|histology)s?)?",
        _differentiation,
    ),
    (
        (
            rf"\b(?:primary )?tumou?r(?: (?:size|diameter|measuring))*\s*(?P<bound>{_BOUND})"
            r"(?: in (?:greatest |largest )?(?:size|diameter|dimension))?"
        ),
        lambda m: _amount(of.SIZE.name)(m) if re.search("[cm]m", m["bound"]) else {},
    ),
    (
        (
            rf"(?<!\w)(?!an? )(?P<bound>{_BOUND}) (?:(?:positive|involved|metastatic) {_NODES}"
            rf"|{_NODES} (?:positive|involved))"
        ),
        _amount(of.POSITIVE_NODES.name),
    ),
    (
        rf"(?<!\w)(?P<bound>{_BOUND}) {_NODES} (?:examined|removed|sampled|retrieved|harvested)",
        _amount(of.NODES_EXAMINED.name),
    ),
    (
        rf"\b(?:{_NODES}[ -](?:positive|negative|involvement|metastas[ie]s)|"
        rf"(?:positive|negative|involved) {_NODES}|[cp]?n\+|nodal disease"
        rf"|(?:metastas[ie]s|spread) (?:to|in) (?:the )?{_NODES}){_DISEASE}",
        _status(of.NODE_STATUS.name),
    ),
    (
        rf"\b(?:(?:microscopically )?(?:positive|negative|clear|involved|uninvolved|tumou?r-free) {_MARGINS}"
        rf"|{_MARGINS}[ -](?:positive|negative|involvement|involved|clear|free)(?: (?:of|by|for) tumou?r)?"
        r"|r[012](?:(?:/| or )r[12])? resection)",
        _status(of.MARGIN.name),
    ),
    (r"\bdistant (?:metastas[ie]s|metastatic disease|spread|disease)", lambda _: _is("M category", "M1")),
    (
        r"\b(left|right)[ -]sided(?: (?:primary )?tumou?r| primary|(?= (?:\w+ ){0,2}(?:cancer|\w+oma)\b))",
        lambda m: _is(of.SIDE.name, m[1]),
    ),
    (
        r"\b(left|right|bilateral)(?= (?:\w+ ){1,2}(?:cancer|carcinoma|adenocarcinoma)\b)",
        lambda m: _is(of.SIDE.name, m[1]),
    ),
]


@lru_cache(maxsize=2)
def _annotator(terminology: Terminology) -> DictionaryAnnotator:
    return DictionaryAnnotator(terminology, [each for each in terminology.concepts if each.kind is Kind.BIOMARKER])


def _biomarkers(text: str, terminology: Terminology) -> Iterator[Asked]:
    """Only a marker with its own result beside it. One that shares a result with a list is left to the parser."""
    hits, lowered = _annotator(terminology).annotate(text), fold(text)
    for place, (marker, start, end) in enumerate(hits):
        # "EGFR L858R" is two terms of one marker.
        if place and hits[place - 1].concept == marker and start - hits[place - 1].end < 2:
            continue
        rest = re.split(r"[,;(]| (?:and|or|with|but|by|in|on)\b(?! (?:more|higher|greater|less))", text[end:])[0]
        if re.match(r"\s*[/&]", rest):
            continue
        reading = reading_of(marker.name, "", text[start:end], rest)
        fields: Fields = {"concepts": (marker.name,), "when": "ever"}
        scored = re.match(
            (
                r"(?:[\s-]*(?:expression|positive|tps|cps|score|tumou?r proportion score|level))*\s*"
                rf"(?P<bound>{_BOUND})(?!\s?\+)"
            ),
            lowered[end:],
        )
        if scored and ("%" in scored[0] or "cps" in scored[0]):
            yield Asked(
                start,
                end + scored.end(),
                fields | _bounds(scored["bound"]) | {"values": ("CPS",) * ("cps" in scored[0])},
            )
        elif reading.result in ("positive", "negative") and not (
            place
            and re.fullmatch(r"\s*(?:,|/|,? ?or|,? ?and)\s*", text[hits[place - 1].end : start])
            and not re.search(r"\w[\s-]\w", text[hits[place - 1].start : hits[place - 1].end])
        ):
            values = (
                (reading.variant,)
                if reading.variant and (reading.result == "positive" or marker.name == "HER2")
                else ()
            )
            yield Asked(start, end + reading.length, fields | {"result": reading.result, "values": values})
