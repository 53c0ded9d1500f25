"""A scale pasted whole, and which of its grades is marked."""

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import pairwise

from msgspec import Struct

from chartsift.engine.performance.names import KARNOFSKY, Name
from chartsift.engine.performance.values import VALUE, Value, numbers_in
from chartsift.engine.performance.vocabulary import first_cue, roles

LONGEST_PREAMBLE = 200
LONGEST_GRADE = 330

_TICKED = r"[\[({<]\s?[x✓✔√*+•●y]{1,2}\s?[\])}>]|_+[x✓✔]_+|[☒☑✅⊠⌧■◼●◉⦿🗹]"
_EMPTY = r"[\[({]\s{0,3}_{0,3}[\])}]|_{2,}|[☐□▢◻○◯❑⬜]"

_LABEL = re.compile(r"[0-9](?<![0-9.,/:<>][0-9])(?:00|0)?(?![0-9/]|[.,:][0-9]|-[0-9]|\s?%?\s(?:of|hours)\b)")
_NOT_A_LABEL = re.compile(r"(?:than\s|[<>≤≥]\s|\d-|[a-z](?<!ecog)(?<!ps))\Z")
_PREFIX = r"(?:(?:ecog|who|kps|ps|zubrod|karnofsky|grade|score)[ :=-]{0,3}){0,3}"
_BEFORE_LABEL = re.compile(rf"[ \t|*_(\[-]*{_PREFIX}[(\[]?")
_NO_WORDS = re.compile(rf"(?:[\W_x]|{_PREFIX[3:-6]}|yes|no)*+")
_MARK = re.compile(
    rf"(?P<box>{_TICKED})|(?P<empty>{_EMPTY})|(?P<bold>\*\*[^*\n]+\*\*|__\w[^_\n]*__|<b>)"
    r"|(?P<after><-+|<=+|<<+|[←⬅◄◀]|\b(?:yes|selected|checked|ticked|circled|chosen|marked|current|today|true|this\spatient)\b)"
    r"|(?P<before>-+>|=+>|>>+|[→➔➡►▶]|>(?=\s*(?:\d(?!\d)|[a-z])|\s\d+\s?%?\s(?!of)))"
    r"|(?P<tick>[✓✔√✗✘]|(?<![a-z])xx?(?![a-z-]))|(?P<star>\*+)|(?P<ring>[(\[]\d{1,3}%?[)\]])"
)
BOX = re.compile(f"{_TICKED}|{_EMPTY}")
_END_OF_GRADE = re.compile(r"\n|(?<=[a-z.])[ ]{2,}(?=[a-z]{2,}[ a-z]*:)|\.\s(?=[a-z' ]{3,40}[:=])")
_VERDICT = re.compile(
    rf"(?:^|[\n.]|\s\s)\W*([a-z][a-z' ]{{2,45}}?)(?:\s?[:=]|\sis\b(?:\sa\b)?)[\s*_\[(]*({VALUE})(?!/)"
)
_AFTER_BRACKET = re.compile(rf"[^()\n]{{0,120}}[)\]]\s?[:=][\s*]*({VALUE})")
_CHOICE = re.compile(rf"(?:(?P<ticked>{_TICKED})|{_EMPTY})[ *]*{_PREFIX}(?P<value>{VALUE})")
_FIRST_CHOICE = re.compile(rf"(?:[\s:*=)-]|\([^()]{{4,30}}\))*(?={_CHOICE.pattern})")
_EMPTY_BEFORE = re.compile(rf"(?:{_EMPTY})[ *]*\Z")


class PastedScale(Struct, frozen=True):
    start: int
    last_grade: int
    end: int
    chosen: Value | None


def pasted_scale(folded: str, name: Name, next_name: int) -> PastedScale | None:
    """The list of grades that begins after a name and before the next."""
    labels = _labels(folded, name, min(next_name, name.end + LONGEST_PREAMBLE))
    if len(labels) < 2 or not _reads_as_scale(folded, labels):
        return _boxed_choices(folded, name, next_name)
    start = max(folded.rfind("\n", 0 if name.start < 12 else name.start - 12, labels[0].start()) + 1, name.start - 12)
    closing = _END_OF_GRADE.search(folded, labels[-1].end(), labels[-1].end() + LONGEST_GRADE)
    end = closing.start() if closing else min(len(folded), labels[-1].end() + LONGEST_GRADE // 2)
    marked = _marked(folded, labels, start, end) or _marked_beneath(folded, labels, end)
    if marked and marked[-1] - marked[0] <= 1:
        numbers = tuple(float(labels[index][0]) for index in marked)
        worse = labels[marked[-1]]
        return PastedScale(labels[0].start(), labels[-1].end(), end, Value(*worse.span(), numbers, tabled=True))
    verdict = _verdict(folded, labels[-1].end(), end)
    return PastedScale(labels[0].start(), labels[-1].end(), verdict.end if verdict else end, verdict)


def is_unticked(folded: str, name: Name) -> bool:
    """Whether a score is one choice of a form, as in "[ ] ECOG 0-1"."""
    return bool(_EMPTY_BEFORE.search(folded, max(0, name.start - 8), name.start))


def _boxed_choices(folded: str, name: Name, next_name: int) -> PastedScale | None:
    """Boxes that need not count through the grades: "[ ] 0-1 [x] 2 [ ] 3-4"."""
    if not (first := _FIRST_CHOICE.match(folded, name.end, next_name)):
        return None
    choices = list(_CHOICE.finditer(folded, first.end(), min(next_name, first.end() + LONGEST_GRADE)))
    ticked = next((choice for choice in choices if choice["ticked"]), None)
    chosen = Value(*ticked.span("value"), numbers_in(ticked["value"]), tabled=True) if ticked else None
    return PastedScale(first.end(), choices[-1].end(), choices[-1].end(), chosen)


def _labels(folded: str, name: Name, latest_start: int) -> list[re.Match[str]]:
    """Numbers that count through the grades, up or down."""
    labels: list[re.Match[str]] = []
    step = 0
    position, end = name.end, latest_start
    while (label := _LABEL.search(folded, position, end + 12)) and label.start() < end:
        position, number = label.end(), int(label[0])
        if _NOT_A_LABEL.search(folded, max(0, label.start() - 5), label.start()) and (number == 50 or not labels):
            continue
        if labels and number - int(labels[-1][0]) in ((step,) if step else _steps(name, int(labels[-1][0]))):
            step = number - int(labels[-1][0])
            labels.append(label)
        elif not step and label.start() < latest_start and _steps(name, number):
            if labels and number not in (0, 100):
                continue
            labels = [label]
        else:
            continue
        end = position + LONGEST_GRADE
    return labels


def _steps(name: Name, first: int) -> tuple[int, ...]:
    if first in (0, 1) and name.scales != (KARNOFSKY,):
        return (1,)
    if KARNOFSKY in name.scales or not name.scales:
        return (-10,) if first >= 70 else (10,) if first in (0, 10) else ()
    return ()


def _reads_as_scale(folded: str, labels: list[re.Match[str]]) -> bool:
    """Grades are set apart by their wording or by nothing, where the scores of a story are set apart by events."""
    gaps = [(one.end(), other.start()) for one, other in pairwise(labels)]
    if len(labels) == 2:
        boxed = BOX.search(folded, labels[0].start() - 10, labels[0].end() + 5) and BOX.search(folded, *gaps[0])
        listed = labels[0][0] in ("0", "100") and "\n" in folded[slice(*gaps[0])]
        worded = all(first_cue("grade", folded, label.end(), label.end() + 22) for label in labels)
        return bool(boxed or (listed and worded and not first_cue("past", folded, labels[0].start() - 40, gaps[0][1])))
    if all(_NO_WORDS.fullmatch(folded, *gap) for gap in gaps):
        return not any("->" in folded[slice(*gap)] or "→" in folded[slice(*gap)] for gap in gaps[:1])
    return sum(bool(first_cue("grade", folded, start, min(end, start + 60))) for start, end in gaps) >= 2


def _marked(folded: str, labels: list[re.Match[str]], start: int, end: int) -> list[int]:
    """The grades that bear a mark which most of the others lack."""
    starts = [label.start() for label in labels]
    lines = [folded.rfind("\n", start, at) + 1 or start for at in starts]
    one_to_a_line = len(set(lines)) == len(lines)
    boxes_lead = bool(BOX.search(folded, start, starts[0]))
    bearers: defaultdict[str, set[int]] = defaultdict(set)
    for mark in _MARK.finditer(folded, start, end):
        kind = mark.lastgroup or ""
        index = bisect_right(starts, mark.start()) - 1
        if one_to_a_line:
            if mark.end() <= starts[0] and kind == "after":
                continue
            index = bisect_right(lines, mark.start()) - 1
        elif index + 1 < len(starts) and _leads(folded, mark, starts[index + 1], boxes_lead, first=index < 0):
            index += 1
        if index >= 0 and kind != "empty" and not (kind == "bold" and mark.end() <= starts[0]):
            bearers[kind].add(index)
    for kind in ("box", "tick", "after", "before", "bold", "star", "ring"):
        if 0 < len(bearers[kind]) <= min(2, len(labels) - 1):
            return sorted(bearers[kind])
    return []


def _leads(folded: str, mark: re.Match[str], label: int, boxes_lead: bool, *, first: bool) -> bool:
    """On one line, whether a mark belongs to the number after it rather than the one before."""
    if mark.end() > label:
        return True
    if mark.lastgroup == "after" or not _BEFORE_LABEL.fullmatch(folded, mark.end(), label):
        return False
    if mark.lastgroup in ("box", "empty") and not first:
        return boxes_lead
    before = folded[max(0, mark.start() - 4) : mark.start()]
    between = folded[mark.end() : label]
    closer = len(between) - len(between.lstrip()) <= len(before) - len(before.rstrip())
    return mark.lastgroup != "bold" and "|" not in between and (first or closer or mark.lastgroup == "before")


def _marked_beneath(folded: str, labels: list[re.Match[str]], end: int) -> list[int]:
    """Grades across one line, and a mark under one of them."""
    line = folded.rfind("\n", max(0, labels[0].start() - LONGEST_PREAMBLE), labels[-1].start()) + 1
    if line > labels[0].start():
        return []
    rows = [row for row in folded[end : end + LONGEST_GRADE].split("\n")[1:3] if not re.fullmatch(r"[-|: ]*", row)]
    return [index for row in rows[:1] if (index := marked_column(folded, line, labels, row)) is not None]


def marked_column(folded: str, line: int, labels: list[re.Match[str]], row: str) -> int | None:
    """Which of the labels on a heading line has the row's one mark beneath it."""
    marks = [mark for mark in _MARK.finditer(row) if mark.lastgroup in ("box", "tick")]
    if len(marks) != 1:
        return None
    at = marks[0].start()
    if len(boxes := [box.start() for box in BOX.finditer(row)]) == len(labels):
        return boxes.index(at) if at in boxes else None
    for rule in "|\t":
        if rule in row:
            columns = [folded.count(rule, line, label.start()) for label in labels]
            return columns.index(column) if (column := row.count(rule, 0, at)) in columns else None
    distance, index = min((abs(label.start() - line - at), index) for index, label in enumerate(labels))
    return index if distance <= 2 else None


def _verdict(folded: str, last_grade: int, end: int) -> Value | None:
    """A line after the scale, such as "Patient's score: 2"."""
    if closed := _AFTER_BRACKET.match(folded, last_grade):
        return Value(*closed.span(1), numbers_in(closed[1]), tabled=True)
    verdict = _VERDICT.search(folded, end, end + 90)
    if verdict and all(roles().get(word, "measure") != "measure" for word in re.findall(r"[a-z]+", verdict[1])):
        return Value(*verdict.span(2), numbers_in(verdict[2]), tabled=True)
    return None
