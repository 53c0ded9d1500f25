"""A scale pasted whole, and the grade that was chosen from it."""

import re
from itertools import pairwise

from msgspec import Struct

from chartsift.engine.performance.marks import BOX, EMPTY, GRADE_PREFIX, TICKED, marked_column, marked_grades
from chartsift.engine.performance.names import KARNOFSKY, Name
from chartsift.engine.performance.values import VALUE, Value, numbers_in
from chartsift.engine.performance.vocabulary import first_cue, roles

LONGEST_PREAMBLE = 200
LONGEST_GRADE = 330
LONGEST_MARK = 12

_LABEL = re.compile(r"[0-9](?<![0-9.,/:][0-9])(?:00|0)?(?![0-9/]|[.,:][0-9]|-[0-9]|\s?%?\s(?:of|hours)\b)")
_NOT_A_LABEL = re.compile(r"(?:\d-|[a-wyz](?<!ecog)(?<!ps))\Z")
_HALF_THE_DAY = re.compile(r"(?:than\s|[<>≤≥]\s?)\Z")
_NO_WORDS = re.compile(rf"(?:[\W_x]|{GRADE_PREFIX}|yes|no|(?<!/)(?:100|[1-9]0)(?!/))*+")
_END_OF_GRADE = re.compile(r"\n|(?<=[a-z.])[ ]{2,}(?=[a-z]{2,}[ a-z]*:)|\.\s(?=[a-z' ]{3,40}[:=])")
_VERDICT = re.compile(r"(?:^|[\n.(]|\s\s)\W*([a-z][a-z' ]{2,45}?)(?:\s?[:=]|\sis\b(?:\sa\b)?)[\s*_\[(]*")
_AFTER_BRACKET = re.compile(r"[^()\n]{0,120}[)\]]\s?[:=][\s*]*|\W{0,4}(?:circled|selected|ticked|chosen)[:=\s]+")
_VALUE = re.compile(rf"{VALUE}(?!/)")
_CHOICE = re.compile(rf"(?:(?P<ticked>{TICKED})|{EMPTY})[ *]*(?:{GRADE_PREFIX}[ :]*)?(?=\d)")
_FIRST_CHOICE = re.compile(rf"(?:[\s:*=)-]|\([^()]{{4,30}}\))*(?={_CHOICE.pattern})")
_MENU = re.compile(r"[\s:{\[(]*(\d+(?:/\d+){3,})")
_EMPTY_BEFORE = re.compile(rf"(?:{EMPTY})[ *]*\Z")


class PastedScale(Struct, frozen=True):
    start: int
    last_grade: int
    end: int
    chosen: Value | None


def pasted_scale(text: str, folded: str, name: Name, next_name: int) -> PastedScale | None:
    """The list of grades that begins after a name and before the next."""
    labels = _labels(folded, name, min(next_name, name.end + LONGEST_PREAMBLE))
    if len(labels) < 2 or not _reads_as_scale(folded, labels):
        return _choices(folded, name, next_name)
    places = [label.start() for label in labels]
    earliest, last_grade = max(0, name.start - LONGEST_MARK), labels[-1].end()
    closing = _END_OF_GRADE.search(folded, last_grade, last_grade + LONGEST_GRADE)
    end = closing.start() if closing else min(len(folded), last_grade + LONGEST_GRADE // 2)
    if closed := _AFTER_BRACKET.match(folded, last_grade):
        chosen = _value_at(folded, closed.end())
    else:
        start = folded.rfind("\n", earliest, places[0]) + 1 or earliest
        marked = marked_grades(text, folded, places, start, end) or _marked_beneath(folded, places, end)
        chosen = _chosen([labels[index] for index in marked]) or _verdict(folded, end)
    return PastedScale(places[0], last_grade, max(end, chosen.end if chosen else 0), chosen)


def is_unticked(folded: str, name: Name) -> bool:
    """Whether a score is one choice of a form, as in "[ ] ECOG 0-1"."""
    return bool(_EMPTY_BEFORE.search(folded, max(0, name.start - 6), name.start))


def _labels(folded: str, name: Name, latest_start: int) -> list[re.Match[str]]:
    """Numbers that count through the grades, up or down."""
    labels: list[re.Match[str]] = []
    steps: tuple[int, ...] = ()
    position, end = name.end, latest_start
    while (label := _LABEL.search(folded, position, end + LONGEST_MARK)) and label.start() < end:
        position, number, start = label.end(), int(label[0]), label.start()
        before = max(0, start - 5), start
        if _NOT_A_LABEL.search(folded, *before) or (number == 50 and _HALF_THE_DAY.search(folded, *before)):
            continue
        if labels and (step := number - int(labels[-1][0])) in steps:
            steps = (step,)
            labels.append(label)
        elif start < latest_start and (not labels or (len(labels) == 1 and number in (0, 100))):
            steps = _steps_from(number, name)
            labels = [label] if steps else labels
        else:
            continue
        end = position + LONGEST_GRADE if labels else end
    return labels


def _steps_from(first: int, name: Name) -> tuple[int, ...]:
    steps: tuple[int, ...] = ()
    if name.scales != (KARNOFSKY,):
        steps += (1,) if first in (0, 1) else (-1,) if first in (4, 5) else ()
    if KARNOFSKY in name.scales or not name.scales:
        steps += (10,) if first in (0, 10) else (-10,) if first in range(70, 101) else ()
    return steps


def _reads_as_scale(folded: str, labels: list[re.Match[str]]) -> bool:
    """Grades are set apart by their wording or by nothing, where the scores of a story are set apart by events."""
    gaps = [(one.end(), other.start()) for one, other in pairwise(labels)]
    first, gap = labels[0], folded[slice(*gaps[0])]
    if len(labels) == 2:
        if BOX.search(gap) and BOX.search(folded, max(0, first.start() - LONGEST_MARK), first.end() + 5):
            return True
        is_listed = first[0] in ("0", "100") and "\n" in gap
        is_worded = is_listed and all(first_cue("grade", folded, label.end(), label.end() + 22) for label in labels)
        return is_worded and not first_cue("past", folded, first.start() - 40, gaps[0][1])
    if all(_NO_WORDS.fullmatch(folded, *between) for between in gaps):
        return "->" not in gap and "→" not in gap
    return sum(bool(first_cue("grade", folded, start, min(end, start + 60))) for start, end in gaps) >= 2


def _chosen(marked: list[re.Match[str]]) -> Value | None:
    """Two marked neighbours are a range. Two that are further apart say nothing."""
    numbers = tuple(int(label[0]) for label in marked)
    if not marked or abs(numbers[-1] - numbers[0]) not in (0, 1, 10):
        return None
    return Value(*marked[-1].span(), numbers, tabled=True)


def _marked_beneath(folded: str, labels: list[int], end: int) -> list[int]:
    """Grades across one line, and a mark under one of them."""
    line = folded.rfind("\n", max(0, labels[0] - LONGEST_PREAMBLE), labels[-1]) + 1
    rows = [row for row in folded[end : end + LONGEST_GRADE].split("\n")[1:3] if row.strip("-|: ")]
    if not rows or not labels[0] - LONGEST_PREAMBLE <= line <= labels[0]:
        return []
    index = marked_column(folded[line:end], [label - line for label in labels], rows[0])
    return [] if index is None else [index]


def _verdict(folded: str, end: int) -> Value | None:
    """A line after the scale, such as "Patient's score: 2"."""
    verdict = _VERDICT.search(folded, end, end + 90)
    if verdict and all(roles().get(word, "measure") != "measure" for word in re.findall(r"[a-z]+", verdict[1])):
        return _value_at(folded, verdict.end())
    return None


def _choices(folded: str, name: Name, next_name: int) -> PastedScale | None:
    """Boxes that need not count through the grades, "[ ] 0-1 [x] 2 [ ] 3-4", or a menu left open, "{0/1/2/3/4}"."""
    if menu := _MENU.match(folded, name.end):
        return PastedScale(name.end, menu.end(), menu.end(), None)
    if not (first := _FIRST_CHOICE.match(folded, name.end, next_name)):
        return None
    choices = list(_CHOICE.finditer(folded, first.end(), min(next_name, first.end() + LONGEST_GRADE)))
    chosen = next((_value_at(folded, choice.end()) for choice in choices if choice["ticked"]), None)
    end = max(choices[-1].end() + 1, chosen.end if chosen else 0)
    return PastedScale(first.end(), end, end, chosen)


def _value_at(folded: str, position: int) -> Value | None:
    value = _VALUE.match(folded, position)
    return Value(*value.span(), numbers_in(value[0]), tabled=True) if value else None
