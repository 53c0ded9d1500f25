"""The values that go with a test's name, in prose and in tables."""

import re
from typing import NamedTuple

from chartsift.engine.text.wordlists import data_file, phrases


def _any_of(name: str) -> str:
    entries = sorted(phrases(data_file("measurements")[name]), key=len, reverse=True)
    return "(?:" + "|".join(re.escape(entry).replace(r"\ ", r"\s+") for entry in entries) + r")\b"


NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[.·]\d+|,\d\d?(?![\d,]))?|\.\d+)"
_POWER = r"(?:[x×*]\s*)?10\s*(?:\^|\*\*?|e)?\s*\(?(?:12|[369³⁶⁹])\)?"
_PER = r"(?:/|per\s+)\s*(?:[mdµμuc]?l|mm\^?[3³]|mcl|cu\s?mm|cmm|microlit(?:er|re)|cubic millimeter|m\^?[2²]|mol|min)"
UNIT = (
    rf"(?:(?:{_POWER}|k|thou|cells|[mµμunp]?(?:g|gm|mol|eq|iu|u)|mcg|units|ml|micro\s?mol)?\s*{_PER}"
    r"(?:\s*/\s*1\.73\s*m\^?[2²])?"
    rf"|{_POWER}|%|percent|mm\s?hg|°\s?[cf]|degrees\s+[cf]\w*|kg|kilograms?|lbs?|pounds|cm|inches|msec|ms|bpm"
    r"|k)(?![a-z])"
)
_DATE = (
    r"(?:\d{1,2}/\d{1,2}(?:/\d{2,4})|\d{4}-\d\d-\d\d|(?:on|in|from)\s+(?:\d{1,2}/\d{1,4}(?![\d/])|(?:19|20|21)\d\d)"
    r"|[a-z]{3,9}\.?\s\d{1,2},\s\d{4})"
)
_ASIDE = r"\((?![<>]?\s*\d)[^()]{1,30}\)|\[[^\[\]]{1,20}\]"
_LINK = re.compile(
    rf"(?>(?:{_DATE}|\(\d\d?/[\d/]+\)|{_ASIDE}|{_any_of('links')}|{_any_of('high')}|{_any_of('low')}"
    r"|[\s:=,|*~(–-]|\.(?=\s))*)"
)
_NOT_A_RESULT = rf"(?!\d|[.,]\d|\s*-?\s*{_any_of('not_results')}(?!\s*/)|[a-z]?/\d{{1,2}}/|:\d)"
_BEYOND = r"(?:(?:(?P<above>[>≥]|above|over|(?:greater|more) than)|(?P<below>[<≤]|below|under|less than))=?\s*)"
_VALUE = re.compile(
    rf"{_BEYOND}?(?P<number>{NUMBER})(?:\s*%?\s*(?:-|–|to)\s*(?P<upper>{NUMBER}))?"
    rf"(?:/(?P<under>\d{{2,3}})(?!/))?"
    rf"{_NOT_A_RESULT}\s*(?P<unit>{UNIT})?"
)
_FLAG = r"(?:\(?\b(?:hh?|ll?|high|low)\b\*?\)?|\*)"
_JOINT = rf"-+>|→|=>|{_any_of('then')}|(?P<earlier>{_any_of('earlier')})"
_COLUMN = r"\s{2,}|\t|\s*\|\s*"
_THEN = re.compile(rf"\s*{_FLAG}?(?:(?P<column>{_COLUMN})|(?:[\s,;(]|{_DATE})*(?:{_JOINT})(?:\s|{_any_of('links')})*)")
# Any few words may lead to a value that has a unit or a decimal point, so long as they do not move on to another test.
_PROSE = re.compile(
    r"(?:\s+(?!(?:and|with|but|while|or|for|if)\b)[a-z']+){1,9}?(?:,(?:\s+[a-z]+)?(?=\s+at\b))?\s+"
    r"(?:at|of|to|be|is|was|were|as|measures|reads?)\s+(?:an?\s+[a-z]+\s+)?(?=\d)"
)
_BUT_NOW = re.compile(
    r"[a-z ]{1,40},? (?:but|and) (?:it )?(?:is now|now is|now|today is|is currently) (?:up to |at )?(?=\d)"
)
_PARTNER_BEFORE = re.compile(r"[a-z]{2}\s*(?:/|\s(?:and|&)\s)\s*$")
_PARTNER_AFTER = re.compile(r"\s*(?:/|and\b|&)\s*[a-z]{2,}(?:\s(?:nitrogen|phosphatase|aminotransferase))?")
_PAIR = re.compile(
    rf"(?P<first>{NUMBER})\s*(?P<first_unit>{UNIT})?\s*(?:/|and\b)\s*(?P<second>{NUMBER})(?![\d/])\s*"
    rf"(?P<second_unit>{UNIT})?"
)
_BEFORE = re.compile(rf"(?P<number>{NUMBER})\s*(?P<unit>%)\s*$")
_LEVEL = {name: re.compile(rf"\b{_any_of(name)}") for name in ("high", "low", "normal")}
_FOR_LEVEL = re.compile(rf"(?:[\s:,-]|{_any_of('links')})*")


class Value(NamedTuple):
    number: float
    unit: str
    earlier: bool = False
    """Given for comparison: "down from 2.3"."""
    beyond: str = ""
    """`above` or `below`, for a number that is only a limit: ">14", "under 8"."""
    under: float | None = None
    """The second number of a blood pressure."""


def number_of(written: str) -> float:
    """A comma before three digits groups thousands. Before fewer, it is a decimal comma."""
    return float(re.sub(r",(?=\d{3})", "", written).replace(",", ".").replace("·", "."))


def values_around(before: str, after: str) -> list[Value]:
    """Each value that follows a name, as in "1.9 H   1.2   0.9" or "rose from 1.1 to 1.8", or else one before it."""
    after = after.lower().removeprefix("'s").replace("mg%", "mg/dl")
    if (paired := _paired(before.lower(), after)) is not None:
        return paired
    link = _LINK.match(after)
    position, values = link.end() if link else 0, []
    earlier = bool(re.search(r"\b(?:from|baseline)\W*$", after[:position]))
    while match := _VALUE.match(after, position):
        unit, number = match["unit"] or "", number_of(match["number"])
        beyond = "above" if match["above"] else "below" if match["below"] else ""
        values.append(Value(number, unit, earlier, beyond, float(match["under"]) if match["under"] else None))
        if match["upper"]:
            values.append(Value(number_of(match["upper"]), unit))
        then = _THEN.match(after, len(after[: match.end()].rstrip()))
        # A range in the next column is the laboratory's normal range.
        if not then or (then["column"] and re.match(rf"[<>]|{NUMBER}\s*[-–]\s*\d", after[then.end() :])):
            break
        position, earlier = then.end(), bool(then["earlier"])
    if not values and (match := _BEFORE.search(before)):
        return [Value(number_of(match["number"]), match["unit"])]
    if (
        not values
        and (link := _PROSE.match(after) or _BUT_NOW.match(after))
        and (match := _VALUE.match(after, link.end()))
    ):
        is_result = match["unit"] or "." in match["number"]
        return [Value(number_of(match["number"]), match["unit"] or "")] if is_result else []
    return values


def _paired(before: str, after: str) -> list[Value] | None:
    """Two names may share two values, as in "BUN and creatinine were 18 and 1.1" or "AST/ALT 40/52"."""
    partner = _PARTNER_AFTER.match(after)
    follows = _PARTNER_BEFORE.search(before)
    if not (partner or follows):
        return None
    link = _PROSE.match(after, partner.end() if partner else 0) or _LINK.match(after, partner.end() if partner else 0)
    if pair := _PAIR.match(after, link.end() if link else 0):
        side = "first" if partner else "second"
        return [Value(number_of(pair[side]), pair[f"{side}_unit"] or pair["second_unit"] or "")]
    # One value for "albumin/creatinine" is a ratio.
    return [] if before.endswith("/") or after.startswith("/") else None


def level_around(before: str, after: str) -> str:
    """`high`, `low` or `normal`, where words stand in for a number."""
    near_before = " ".join(re.split(r"[,;.]", before.lower())[-1].split()[-4:])
    link = _FOR_LEVEL.match(after.lower())
    near_after = after.lower()[link.end() if link else 0 :]
    for level, words in _LEVEL.items():
        if words.match(near_after) or (not re.search(r"\d", near_before) and words.search(near_before)):
            return level
    return ""
