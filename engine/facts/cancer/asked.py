"""The parts of a criterion's wording that ask about a cancer's attributes."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from chartsift.engine.facts.cancer import attributes as of
from chartsift.engine.facts.cancer.biomarkers import marker_annotator
from chartsift.engine.facts.cancer.grading import DIFFERENTIATED, LEVEL, level_of
from chartsift.engine.facts.cancer.ranges import BOUND, JOINT, PER_MEGABASE, bounds_in, chosen, some
from chartsift.engine.facts.cancer.results import HIGH_FROM, reading_of
from chartsift.engine.facts.cancer.stages import GROUP, STAGES, stage_group, stage_name
from chartsift.engine.facts.cancer.tnm import PREFIX
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.text.spacing import fold

Fields = dict[str, Any]
Form = Callable[[re.Match[str]], Fields]


class Asked(NamedTuple):
    start: int
    end: int
    fields: Fields
    """Those of a Condition. With `stage`, they belong on the cancer that is named beside them, if one is. Any others
    are a whole Condition, to be met as well as whatever is named beside it."""


_NOUN = r"(?: (?:disease|tumou?rs?|lesions?|status|category|histology|stage(?! [iv\d]))\b)?"
_NODES = r"(?:(?:regional|axillary|pelvic|sentinel) )?(?:lymph[ -]?)?nod(?:es?|al)"
_MARGINS = r"(?:(?:surgical|resection|microscopic) )*margins?(?: of resection)?"
_STATUS = r"(?:positive|negative|involved|involvement|uninvolved|clear|(?:tumou?r-)?free)"
_CATEGORY = r"(?:[0-4](?:mi|[a-d](?![a-z]{2}))?|is\b|a\b)"
_DEGREE = r"(?:well|moderately|poorly)"
_SYSTEM = r"(?:(?:histologic(?:al)?|tumou?r|nuclear|nottingham|fuhrman|figo|who/isup|isup) )*"
_A_CANCER = r"(?:(?!or\b|and\b|from\b|of\b|to\b)[\w+-]+ ){0,3}(?:\w+oma|cancer|tumou?r|dcis)s?\b(?! (?:pain|rel|lys))"
_ORDERS = {"t": "1234", "n": "0123", "m": "01"}
_TIERS = {"high": ("high", "3", "4"), "low": ("low", "1"), "intermediate": ("2",)}
_IS_STAGING = re.compile(r"[tn]\S+[ ,]*[cp]?[nm][\dx]|stage|cancer|\woma\b|tumou?r|disease")
_SCORED = re.compile(
    r"(?:[\s(-]*(?:expression|positive|[tc]ps|score|level|tumou?r proportion score|combined positive score)\)?)*\s*"
    rf"(?P<bound>{BOUND})(?!\s?\+)(?: ?{PER_MEGABASE})?"
)
_KIND_OF_VARIANT = re.compile(
    r"\b(?=\w)(?<!or )(?:(?:activating|sensiti[sz]ing|pathogenic|deleterious) )*"
    r"(?<!or )(?:(?P<origin>germline|somatic) )?(?<= )$"
)


def asked_in(text: str, terminology: Terminology | None = None) -> list[Asked]:
    """Stage, TNM, grade, Gleason, size, nodes, margins, side and biomarkers. In order, and never overlapping."""
    found = [Asked(*m.span(), form(m)) for pattern, form in _FORMS.items() for m in re.finditer(pattern, fold(text))]
    found += _biomarkers(text, terminology or builtin_terminology())
    kept: list[Asked] = []
    for asked in sorted(found, key=lambda asked: (asked.start, -asked.end)):
        if asked.fields and (not kept or kept[-1].end <= asked.start):
            kept.append(asked)
    return kept


def _is(attribute: Concept, *values: str) -> Fields:
    return {"attribute": attribute.name, "values": values} if values else {}


def _amount(attribute: Concept) -> Form:
    return lambda match: {"attribute": attribute.name, **bounds_in(match["bound"])}


def _status(attribute: Concept) -> Form:
    return lambda match: _is(
        attribute, "negative" if re.search("negative|clear|free|unin|r0", match[0]) else "positive"
    )


def _side(match: re.Match[str]) -> Fields:
    return _is(of.SIDE, match[1])


def _is_all(match: re.Match[str]) -> bool:
    return match[0] == match.string.strip(" .")


def _stages(match: re.Match[str]) -> Fields:
    stages = map(stage_name, re.findall(rf"\b{GROUP}", match[0]))
    numbered = [f"{STAGES.index(group := stage_group(each))}{each.removeprefix(group).lower()}" for each in stages]
    wanted = chosen(numbered, match[0], "01234" if "0" in numbered else "1234")
    return {"stage": tuple(stage_name(stage) for stage in wanted if stage[1:] != "d")} if wanted else {}


def _categories(match: re.Match[str]) -> Fields:
    """T4 is also a hormone, and T2 a vertebra."""
    basis = (match["prefix"] or "").strip("ymru") or (match["basis"] or "")[:1]
    if not (basis or _IS_STAGING.search(match.string) or _is_all(match)) or re.search(r"weighted|free t", match.string):
        return {}
    letter = match["letter"]
    written = re.findall(rf"(?:(?<={letter})|\b){_CATEGORY}", match["values"])
    wanted = chosen(written, match[0], _ORDERS[letter])
    return _is(of.CATEGORIES[letter.upper(), basis], *(letter.upper() + value for value in wanted))


def _grades(match: re.Match[str]) -> Fields:
    """A grade is also that of a side effect, so it must be said of a tumor."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    follows = re.search(r"(?:oma|cancer|tumou?r)[ ,(]+(?:of |with )?$", before) and not re.match(
        r" (?!and|or)\w", after
    )
    is_alone = _is_all(match) and not match[0].endswith("status")
    if not (match["system"] or follows or is_alone or re.match(rf" {_A_CANCER}", after) or "tumo" in match[0]):
        return {}
    if match["tier"]:
        return _is(of.GRADE, *_TIERS[match["tier"]])
    levels = list(map(level_of, re.findall(rf"\b{LEVEL}\b", match["levels"])))
    return _is(of.GRADE, *chosen(levels, match["levels"], "1234"))


def _differentiation(match: re.Match[str]) -> Fields:
    """The four-tier systems call both of their worst grades poorly differentiated."""
    levels = [level for word, level in DIFFERENTIATED.items() if word in match[0]]
    return _is(of.GRADE, *levels, *["4"] * ("3" in levels))


_FORMS: dict[str, Form] = {
    rf"(?:(?:ajcc|figo|clinical|pathologic(?:al)?) )*{some(r'stages? ', GROUP)}(?: disease)?": _stages,
    (
        r"(?:(?<!\w)|(?<=\d)|(?<=\d[a-d]))(?:(?P<basis>pathologic|clinical)(?:al|ally|ly)? )?"
        r"(?:(?:tumou?r |[tn] )?(?:stage|category) )?"
        rf"(?=[^\w\s]*\s?(?:[a-z]+ ){{0,5}}?(?P<prefix>{PREFIX})(?P<letter>[tnm]){_CATEGORY})"
        rf"(?P<values>{some(rf'{PREFIX}(?P=letter)', _CATEGORY)})(?=[cp]?[nm][\dx]|\b){_NOUN}"
    ): _categories,
    r"\bgleason(?: (?:score|sum|grade))* (?:of )?([3-5]) ?\+ ?([3-5])(?: ?= ?\d+)?": lambda match: _is(
        of.PATTERNS, "+".join(match.groups())
    ),
    rf"\b(?:total )?gleason(?:'s)?(?: (?:score|sum|grade))*\s*(?P<bound>{BOUND})": _amount(of.GLEASON),
    rf"\b(?:(?:isup|gleason) )?grade group\s*(?P<bound>{BOUND})": _amount(of.GRADE_GROUP),
    (
        rf"(?:\b|(?=\W))(?P<system>{_SYSTEM})"
        rf"(?:(?P<levels>{some('grade ?', rf'{LEVEL}(?![a-z0-9])')})|(?P<tier>high|low|intermediate)[ -]grade){_NOUN}"
    ): _grades,
    rf"\b(?:{_DEGREE}-?{JOINT})*{_DEGREE}[ -]differentiated(?! thyroid){_NOUN}": _differentiation,
    (
        rf"\b(?:primary )?(?:tumou?rs?|lesions?|t)(?: (?:size|diameter|measuring))*\s*"
        rf"(?=[^,;]{{0,30}}\d ?[cm]m)(?P<bound>{BOUND})"
        r"(?: in (?:the )?(?:greatest |largest |longest )?(?:size|diameter|dimension))?"
    ): _amount(of.SIZE),
    rf"(?<!\w)(?P<bound>{BOUND}) (?:(?:positive|involved) {_NODES}|{_NODES} (?:positive|involved))": _amount(
        of.POSITIVE_NODES
    ),
    rf"(?<!\w)(?P<bound>{BOUND}) {_NODES} (?:examined|removed|sampled|retrieved)": _amount(of.NODES_EXAMINED),
    (
        rf"\b(?:{_NODES}[ -](?:{_STATUS}|metastas[ie]s)|{_STATUS} {_NODES}|[cp]?n\+|nodal disease"
        rf"|(?:metastas[ie]s|spread) (?:to|in) (?:the )?{_NODES}){_NOUN}"
    ): _status(of.NODE_STATUS),
    (
        rf"\b(?:(?:microscopically )?{_STATUS} {_MARGINS}|{_MARGINS}[ -]{_STATUS}(?: (?:of|by|for) tumou?r)?"
        r"|r[012](?:(?:/| or )r[12])? resection)"
    ): _status(of.MARGIN),
    r"\bdistant (?:metastas[ie]s|metastatic disease|spread|disease)": lambda _: _is(of.CATEGORIES["M", ""], "M1"),
    rf"\b(left|right|bilateral)(?:[ -]sided)?(?: (?:primary )?tumou?rs?| primary|(?= {_A_CANCER}))": _side,
    r"^(left|right|bilateral)(?:[ -]sided)?(?: disease)?$": _side,
    r"\b(?:primary )?tumou?r (?:is )?(?:on|of|in) the (left|right)(?: side\b|$)": _side,
}


def _biomarkers(text: str, terminology: Terminology) -> Iterator[Asked]:
    """Only a marker with its own result beside it. One that shares a result with a list is left to the parser."""
    bare_end = None
    for marker, start, end in marker_annotator(terminology).annotate(text):
        rest = re.split(r"[,;(]|/(?=[A-Z])| (?:and|or|with|but|by|in|on)\b", text[end:])[0]
        reading = reading_of(marker.name, "", text[start:end], rest)
        is_listed = bare_end is not None and re.fullmatch(JOINT, text[bare_end:start])
        bare_end = None if reading.result else end
        fields: Fields = {"concepts": (marker.name,), "when": "ever"}
        scored = _SCORED.match(fold(text), end)
        is_combined = bool(scored and re.search("cps|combined", scored[0]))
        if scored and (is_combined or "%" in scored[0] or marker.name in HIGH_FROM):
            yield Asked(start, scored.end(), fields | bounds_in(scored["bound"]) | {"values": ("CPS",) * is_combined})
        elif reading.result in ("positive", "negative") and not is_listed:
            is_finer = reading.variant and (reading.result == "positive" or marker.name == "HER2")
            lead = _KIND_OF_VARIANT.search(fold(text), 0, start)
            variant = f"{reading.variant} {lead['origin'] or ''}".strip() if lead else reading.variant
            fields |= {"result": reading.result, "values": (variant,) if is_finer else ()}
            yield Asked(lead.start() if lead else start, end + reading.length, fields)
