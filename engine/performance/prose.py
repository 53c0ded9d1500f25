"""Values in running text: "ECOG 1", "KPS on admission was 60%", "was 2+ now +3", "2 on the WHO scale"."""

import re

from chartsift.engine.performance import numerals
from chartsift.engine.performance.linking import linked_values
from chartsift.engine.performance.names import Name
from chartsift.engine.performance.values import VALUE, Value, numbers_in
from chartsift.engine.performance.vocabulary import first_cue

REACH = 200

_BEFORE = re.compile(
    rf"(?:(?<![\w./-])(?P<value>{VALUE})\)?\s(?:points?\s|(?:functional|performance)\s\w+\s)?\(?"
    r"(?P<link>(?:on|in|by|per|of(?=\sthe)|according\sto|using)\s(?:the\s)?(?:modified\s)?)?)\Z"
)
_LEADS_TO_VALUE = (" a ", " an ", "grade ", " is ", " was ", " with ", " of ")
_AFTER_WORDING = re.compile(
    r"[\s*)]*+(?:[:=|-]|(?<=  ))\s*+(?P<wording>[^\n:]{8,220}?)"
    r"(?:\(|\s[-=]\s|,\s|  )(?:grade\s|score\s)?(\d{1,3}%?)(?:\)|\s*$|\.?\s*\n)"
)
_COORDINATED = re.compile(r"(?:(?:,| and)[a-z ,()]{3,70})? were ((?:both )?\d(?:[^.]|\.\d){0,80})")
_WHOLE_NUMBER = re.compile(r"(?<![\w./])(?:100|[1-9]0|[0-4])(?![\d/]|\.\d)")
_RESTATED = re.compile(r" (?:an?|(?<=him |her )at|(?<=make )that) (\d0?|zero|one|two|three|four)\b(?![/.-]\d|%|-)")
_RESTATES = re.compile(r"(?:\b(?:is|s?he's|now|make|(?:call|put|rate) h(?:im|er))|more like|closer to) \Z")


def values_after(text: str, folded: str, name: Name, end: int) -> list[Value]:
    """The values that follow a name, up to `end`."""
    end = min(end, name.end + REACH)
    if values := linked_values(text, folded, name, end):
        return values + _restated(folded, name, values[-1].end, end)
    return _after_wording(folded, name, end) or _among_coordinated(folded, name, end)


def value_before(folded: str, name: Name, start: int, *, linked_only: bool) -> list[Value]:
    """One that is linked to its name, as in "2 on the ECOG scale", or only beside it, as in "a 90% Karnofsky"."""
    found = _BEFORE.search(folded, max(start, name.start - 44), name.start)
    if not found or found["value"] in ("i", "o"):
        return []
    value = Value(*found.span("value"), numbers_in(found["value"]))
    is_beside = "%" in found["value"] or f" {folded[max(0, value.start - 6) : value.start]}".endswith(_LEADS_TO_VALUE)
    return [value] if name.fits(value) and (found["link"] or (is_beside and not linked_only)) else []


def _restated(folded: str, name: Name, start: int, end: int) -> list[Value]:
    """Too far on to be linked word by word: "ECOG 3 on arrival, but after steroids he walks and is now a 1"."""
    if not (restated := _RESTATED.search(folded, start, end)):
        return []
    value = Value(*restated.span(1), numbers_in(restated[1]))
    is_said = _RESTATES.search(folded, max(0, restated.start() - 30), restated.start() + 1)
    stands_alone = numerals.ends_phrase(folded, value) or numerals.is_placed_in_time(folded, value)
    return [value] if is_said and stands_alone and name.fits(value) else []


def _after_wording(folded: str, name: Name, end: int) -> list[Value]:
    """As in "Karnofsky: cares for self, unable to work (70%)"."""
    if not (name.sure and (worded := _AFTER_WORDING.match(folded, name.end, end + 40))):
        return []
    value = Value(*worded.span(2), numbers_in(worded[2]))
    return [value] if name.fits(value) and first_cue("grade", folded, *worded.span("wording")) else []


def _among_coordinated(folded: str, name: Name, end: int) -> list[Value]:
    """In "height, weight and ECOG were 155 cm, 50 kg and 1", only one of the numbers can be the score."""
    if not name.scales or not (listed := _COORDINATED.match(folded, name.end, end)):
        return []
    numbers = [Value(*found.span(), numbers_in(found[0])) for found in _WHOLE_NUMBER.finditer(folded, *listed.span(1))]
    values = [value for value in numbers if name.fits(value) and numerals.ends_phrase(folded, value)]
    return values if len(values) == 1 else []
