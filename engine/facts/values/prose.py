"""Values in running text: "ECOG 1", "KPS on admission was 60%", "was 2+ now +3", "2 on the WHO scale"."""

import re

from chartsift.engine.facts.values import numerals
from chartsift.engine.facts.values.answers import answer_in_block, is_left_blank, rows_in_time, verdict
from chartsift.engine.facts.values.cells import value_at
from chartsift.engine.facts.values.linking import linked_values
from chartsift.engine.facts.values.measure import VALUE, Name, Value
from chartsift.engine.facts.values.vocabulary import roles, words_of
from chartsift.engine.text.numbers import NUMBER
from chartsift.engine.text.units import UNIT

REACH = 200

_BEFORE = (
    rf"(?:(?<![\w./-])(?P<value>{VALUE})\)?(?:-point)?\s(?:points?\s|(?:functional|performance)\s\w+\s)?\(?"
    r"(?P<link>(?:on|in|by|for|per|of(?=\sthe)|according\sto|using)\s(?:the\s+)?(?:modified\s)?)?)\Z"
)
_STRAIGHT_BEFORE = rf"(?:\b(?:is|was|stands|measures|and|about|only)|,) ({VALUE})(?: ?m| met(?:er|re)s)? \Z"
_SHARES = (
    r"(?:[,;(]|\b(?:with|and|of|[a-z]+ed|[a-z]+ing|shows|diff\w*:?))\s?(?:[\d.]+% [a-z]+ )*([\d.]+(?:%| percent)) \Z"
)
# "Blood sugar today after lunch was 155", "platelets on his CBC are 215".
_AFTER_ITS_OCCASION = (
    r"(?: today| this \w+)?(?: (?:on|at|after|before|prior to|from|in|by|this|today)\b)"
    r"(?:(?: |(?<=\d), )(?!(?:and|with|but|when|which|dose|goal|target|[a-z]+ed)\b)[\w/]+){0,4}? (?:was|is|were|are) "
    + f"({VALUE})"
)
_ENDS_IN_NUMBER = re.compile(r":? (?:[\d.]+% [a-z]+ )*[\d.]++%?+(?! [a-z])")
_LEADS_TO_VALUE = (" a ", " an ", "grade ", " is ", " was ", " with ", " of ")
_VALUE_IS_NEXT = re.compile(r"\)?(?::| score of| of| is| was)? \d")
_IN_TURN = re.compile(
    r"\s(?:at|on|before|after)\s[^.]*?\s(?:was|were)\s"
    r"(?P<values>(?:[\d.]+%?,?\s)+and\s[\d.]+%?),?\srespectively"
)
_PARTNER_BEFORE = re.compile(r"[a-z]{2}\s*(?:/|\s(?:and|&)\s)\s*\Z")
_PARTNER_AFTER = re.compile(r"\s*(?:/|and\b|&)\s*[a-z]{2,}(?:\s(?:nitrogen|phosphatase|aminotransferase))?")
_PAIR = (
    rf"(?:[\s:=(]|(?!and|with|but)[a-z]+\b){{0,12}}?(?P<first>{NUMBER}(?: ?{UNIT})?)\s*(?:/|and\b)\s*"
    rf"(?P<second>{NUMBER}(?: ?{UNIT})?)(?![\d/])"
)
_NUMBER = re.compile(r"[\d.]+%?")
_WORD = re.compile(r"[a-z]+|\d+")
_REST_OF_SENTENCE = re.compile(r"(?>(?:[^.\n]++|\.\d)*)")
_INTRODUCED_NUMBER = (
    r"(?:\b(?:was|were|is|be|of|(?<!\b0\s)to|as|and|both)\s|[,=]\s?)(?=\d[\d.]*(?![\d/:-]))" + f"({VALUE})"
)


def values_after(text: str, folded: str, name: Name, end: int) -> list[Value]:
    """The values that follow a name, up to `end`."""
    near = min(end, name.end + REACH)
    if not _VALUE_IS_NEXT.match(folded, name.end):
        if is_left_blank(folded, name):
            return []
        if listed := _in_turn(folded, name, near) or rows_in_time(folded, name, end):
            return listed
    if values := linked_values(text, folded, name, near):
        restated = name.measure.has_grades and verdict(folded, name, values[-1].end, near)
        return [*values, restated] if restated else values
    if name.sure and (values := answer_in_block(folded, name, end) or _only_candidate(folded, name, near)):
        return values
    found = not name.measure.has_grades and name.measure.pattern(_AFTER_ITS_OCCASION).match(folded, name.end, near)
    value = found and value_at(folded, name, *found.span(1))
    return [value] if value and name.measure.fits(value) and _is_bare(folded, value) else []


def paired_value(folded: str, name: Name) -> list[Value] | None:
    """Two names may share two values, as in "BUN and creatinine were 18 and 1.1" or "AST/ALT 40/52"."""
    partner = _PARTNER_AFTER.match(folded, name.end)
    if not (partner or _PARTNER_BEFORE.search(folded, max(0, name.start - 8), name.start)):
        return None
    if pair := re.compile(_PAIR).match(folded, partner.end() if partner else name.end):
        value = name.measure.value(folded, *pair.span("first" if partner else "second"))
        return [value] if name.measure.fits(value) else []
    # One value for "albumin/creatinine" is a ratio.
    return (
        []
        if re.search(r"[a-z]/\Z", folded[max(0, name.start - 2) : name.start]) or folded.startswith("/", name.end)
        else None
    )


def leading_value(folded: str, name: Name) -> list[Value] | None:
    """One that can only stand first, whatever follows: "with 30% neutrophils, 5% bands", "168 cm tall"."""
    is_trailing = folded.startswith(("tall", "in height"), name.start)
    is_share = folded.endswith(("% ", "percent "), 0, name.start) and not _ENDS_IN_NUMBER.match(folded, name.end)
    if not (is_trailing or is_share):
        return None
    pattern = name.measure.pattern(_STRAIGHT_BEFORE if is_trailing else _SHARES)
    found = pattern.search(folded, max(0, name.start - REACH // 2), name.start)
    value = found and value_at(folded, name, *found.span(1))
    return [value] if value else None


def value_before(folded: str, name: Name, start: int, *, linked_only: bool) -> list[Value]:
    """One that is linked to its name, as in "2 on the ECOG scale", or only beside it, as in "a 90% Karnofsky"."""
    found = name.measure.pattern(_BEFORE).search(folded, max(start, name.start - 44), name.start)
    if not found or found["value"] in ("i", "o"):
        return []
    value = name.measure.value(folded, *found.span("value"))
    is_beside = (
        "%" in found["value"]
        or found[0].endswith("(")
        or f" {folded[max(0, value.start - 6) : value.start]}".endswith(_LEADS_TO_VALUE)
    )
    is_other = found["link"] == "for " and not folded.endswith(("scores ", "scored "), 0, value.start)
    if is_other or found["link"] == "in " or name.measure.is_legend(value):
        return []
    return [value] if name.measure.fits(value) and (found["link"] or (is_beside and not linked_only)) else []


def _in_turn(folded: str, name: Name, end: int) -> list[Value]:
    """As in "KPS at 1, 3 and 6 months was 60, 70 and 80, respectively"."""
    if not (name.sure and (listed := _IN_TURN.match(folded, name.end, end))):
        return []
    numbers = _NUMBER.finditer(folded, *listed.span("values"))
    values = [value for number in numbers if (value := value_at(folded, name, *number.span()))]
    return values if all(map(name.measure.fits, values)) else []


def _only_candidate(folded: str, name: Name, end: int) -> list[Value]:
    """When the words between are not understood, the one number in the sentence that could be the scale's.

    So in "height, ECOG and weight were 155 cm, 1 and 50 kg". There must be no word of another measure or of a gap.
    """
    if not ((rest := _REST_OF_SENTENCE.match(folded, name.end, end)) and _NUMBER.search(folded, *rest.span())):
        return []
    measure = name.measure
    numbers = (
        measure.value(folded, *found.span(1))
        for found in measure.pattern(_INTRODUCED_NUMBER).finditer(folded, *rest.span())
    )
    values = [
        value for value in numbers if measure.fits(value) and measure.may_be_guessed(value) and _is_bare(folded, value)
    ]
    if len(values) != 1:
        return []
    words = _WORD.findall(folded, name.end, values[0].start)
    in_question = any(
        word in words_of("gap") or (roles().get(word) == "measure" and "were" not in words) for word in words
    )
    return [] if in_question or not {"was", "were", "is", "of", "to"} & {*words} else values


def _is_bare(folded: str, value: Value) -> bool:
    return bool(value.unit) or numerals.ends_phrase(folded, value) or folded.startswith((" point", " and "), value.end)
