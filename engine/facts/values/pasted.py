"""A scale pasted whole, and the grade that was chosen from it."""

import re
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.facts.values.answers import SCORE_NOUN, verdict
from chartsift.engine.facts.values.grids import latest_marked, marked_beneath
from chartsift.engine.facts.values.marks import BOX, EMPTY, GRADE_PREFIX, TICKED, marked_grades
from chartsift.engine.facts.values.measure import VALUE, Name, Value
from chartsift.engine.facts.values.numerals import ends_phrase, is_placed_in_time
from chartsift.engine.facts.values.vocabulary import cues_in, roles
from chartsift.engine.records import Note

LONGEST_PREAMBLE = 200
LONGEST_GRADE = 330
LONGEST_MARK = 12
LONGEST_LIST = 900

_LABEL = re.compile(
    r"[0-9](?<![0-9,/:][0-9])(?<![^.]\.[0-9])(?:00|0)?(?![0-9/]|[.,:][0-9]|-[0-9]|\s?%?\s(?:of|hours)\b)"
)
_OPENINGS = [
    opening.split()
    for opening in (
        "0 1",
        "1 2",
        "2 3",
        "3 4",
        "100 90",
        "90 80",
        "80 70 60",
        "70 60 50",
        "60 50 40",
        "50 40 30",
        "10 20",
    )
]
_NOT_A_LABEL = re.compile(r"(?:\d-|[a-wyz](?<!ecog)(?<!ps))\Z")
_NO_WORDS = re.compile(rf"(?>(?:[\W_xo]|{GRADE_PREFIX}|yes|no|[a-f][.)]|(?<!/)(?:100|[1-9]0)(?!/))*)")
_PIECE = re.compile(r"(?P<gap>[ \t]*\n[ \t]+|[ \t]*)(?P<words>(?:[^ \t\n.)]|[.)](?!\.?\s)|[ ](?![ \n]))+[.)]*)")
_MARK_ALONE = re.compile(r"\W*(?:(?:xx?|y|yes|selected|checked|ticked|circled|current|applies|this|patient|pt)\W*)*")
_SCORE_LINE = re.compile(r"(?:^|[\n.]|\s\s)\W*+(?P<words>(?:[a-z']+(?>(?:[ :=*_\[(-]|\.\.+)+)){1,7}?)(?=\d)")
_ANOTHER_FIELD = re.compile(r": *[a-z]+  +[a-z]")
_SCORE_ABOVE = re.compile(r"(?P<words>\b(?:patient|pt|veteran)[a-z' ]{3,25}[:=] *)\d0?%?\s+\Z")
_NUMBER_ALONE = re.compile(r" *\n[\s\[(*]*(?=\d0?[\])*]* *(?:\n|$|<))")
_OF_THE_PATIENT = re.compile(r"\b(?:selected|circled|ticked|chosen|patient|pt|veteran|s?he|today|current)\b")
_SCORE_NOUN = re.compile(rf"(?:([a-z]+) )?{SCORE_NOUN}")
_AFTER_BRACKET = re.compile(
    r"[^()\n]{0,120}[)\]]\s?[:=][\s*]*|\W{0,4}(?:circled|selected|ticked|chosen)[:=\s]+"
    r"|[^()\n]{0,60}(?:-+>|→) *(?=\d)|\W+(?=\d\s(?:circled|selected|ticked))"
)
_VALUE = rf"{VALUE}(?!/)"
_CHOICE = re.compile(rf"(?:(?P<ticked>{TICKED})|{EMPTY})[ *]*(?:{GRADE_PREFIX}[ :]*)?(?=\d)")
_TO_CHOICES = r"(?:[\s:*=)-]|\([^()]{4,30}\))*"
_FIRST_CHOICE = re.compile(rf"{_TO_CHOICES}(?={_CHOICE.pattern})")
_FIRST_WORDING = re.compile(rf"{_TO_CHOICES}(?=(?:{BOX.pattern}) *(?:fully active|asymptomatic|normal activity))")
_WORDED_CHOICE = re.compile(rf"(?:(?P<ticked>{TICKED})|{EMPTY}) *(?P<wording>[a-z]+(?:[ ,;-]+[a-z]+){{0,5}})")
_CHOICE_THEN_BOX = rf"[\s:]*(?:{GRADE_PREFIX}[ :]*)?(?=\d)(?P<value>{VALUE}) {{0,2}}(?:(?P<ticked>{TICKED})|{EMPTY})"
_MAY_BE_CHOICES = re.compile(r"[^a-z0-9\s.,:;%)-]")
_MENU = re.compile(r"[\s:{\[(]*\d+(?:/\d+){2}(?:(?:/\d+)+|(?<=/\d)(?=[\]}]))")
# Epic's SmartList, "{ECOG:30417::"0","1"}", and any choices between braces.
_PICK_LIST = re.compile(r"\{(?!\")(?=[^{}]*(?::\d{3,}|::|[/|][^{}]*[/|]))[^{}]*\}")
_NO_NUMBER = re.compile(rf" *(?:\n|{BOX.pattern}|  [a-z])")
_EMPTY_BEFORE = re.compile(rf"(?:{EMPTY})[ *]*\Z")


class PastedScale(Struct, frozen=True):
    start: int
    last_grade: int
    end: int
    chosen: Value | None


def pasted_scale(note: Note, folded: str, name: Name, next_name: int) -> PastedScale | None:
    """The list of grades that begins after a name and before the next."""
    if not (name.measure.has_grades and _may_count_grades(folded, name)):
        return _choices(folded, name, next_name)
    labels = _without_strays(folded, name, _labels(folded, name, min(next_name, name.end + LONGEST_PREAMBLE)))
    if len(labels) < 2 or not _reads_as_scale(folded, name, labels):
        return _choices(folded, name, next_name)
    places = [label.start() for label in labels]
    earliest, last_grade = max(0, name.start - LONGEST_MARK), labels[-1].end()
    if "\n" in folded[places[0] : places[1]]:
        earliest = max(0, name.start - LONGEST_PREAMBLE // 2)
    start = folded.rfind("\n", earliest, places[0]) + 1 or earliest
    if BOX.search(folded, name.end, places[0]):
        # Any box before the name is another field's.
        start = max(start, name.end)
    end = _end_of_grade(folded, name, last_grade, boxes_lead=bool(BOX.search(folded, start, places[0])))
    if closed := _AFTER_BRACKET.match(folded, last_grade):
        chosen = _value_at(folded, name, closed.end())
    elif crossing := latest_marked(note, folded, places):
        grade, date = crossing
        chosen = replace(name.measure.value(folded, *labels[grade].span(), tabled=True), date=date)
    else:
        marked = marked_grades(note.text, folded, places, start, end) or marked_beneath(folded, places)
        chosen = (
            _chosen(folded, name, [labels[index] for index in marked])
            or _score_line(folded, name, end)
            or verdict(folded, name, end, end + LONGEST_PREAMBLE)
            or _above(folded, name)
        )
    if not chosen and len(labels) == 2 and (boxes := _choices(folded, name, next_name)):
        return boxes
    return PastedScale(places[0], last_grade, max(end, chosen.end if chosen else 0), chosen)


def is_unchosen(folded: str, name: Name, value: Value) -> bool:
    """Whether a score is one choice of a form, as in "[ ] ECOG 0-1", or of a pick list that was left open."""
    opened = folded.rfind("{", max(0, value.start - LONGEST_LIST), value.start)
    if opened >= 0 and (listed := _PICK_LIST.match(folded, opened)) and listed.end() > value.start:
        return True
    return not value.tabled and _has_empty_box(folded, name)


def is_unchosen_scale(folded: str, name: Name) -> bool:
    """As the second is in "Scale used: [x] ECOG [ ] Karnofsky"."""
    return _has_empty_box(folded, name) and bool(
        "  " in folded[name.start : name.end] or _NO_NUMBER.match(folded, name.end)
    )


def _has_empty_box(folded: str, name: Name) -> bool:
    return not folded[name.start - 2 : name.start - 1].isalpha() and bool(
        _EMPTY_BEFORE.search(folded, max(0, name.start - 6), name.start)
    )


def _may_count_grades(folded: str, name: Name) -> bool:
    numbers = set(_LABEL.findall(folded, name.end, name.end + LONGEST_PREAMBLE + LONGEST_GRADE))
    return len(numbers) > 1 and any(map(numbers.issuperset, _OPENINGS))


def _labels(folded: str, name: Name, latest_start: int) -> list[re.Match[str]]:
    """Numbers that count through the grades, up or down."""
    labels: list[re.Match[str]] = []
    steps: tuple[int, ...] = ()
    position, end = name.end, latest_start
    while (label := _LABEL.search(folded, position, end + LONGEST_MARK)) and label.start() < end:
        position, number, start = label.end(), int(label[0]), label.start()
        before = max(0, start - 5), start
        if _NOT_A_LABEL.search(folded, *before):
            continue
        if labels and (step := number - int(labels[-1][0])) in steps and name.measure.steps_from(number):
            steps = (step,)
            labels.append(label)
        elif start < latest_start and (
            not labels or (len(labels) == 1 and (number in (0, 100) or number == int(labels[0][0])))
        ):
            steps = name.measure.steps_from(number)
            labels = [label] if steps else labels
        elif start >= latest_start and (number == 0 or (number == 100 and len(labels) == 1)):
            # A scale starts here, and it is the next name's.
            break
        else:
            continue
        end = position + LONGEST_GRADE if labels else end
    return labels


def _without_strays(folded: str, name: Name, labels: list[re.Match[str]]) -> list[re.Match[str]]:
    """What follows a scale may happen to go on counting: "4 Bedbound  Pain 5"."""
    bare = [bool(_NO_WORDS.fullmatch(folded, one.end(), other.start())) for one, other in pairwise(labels)]
    if len(labels) > 3 and all(bare[:2]):
        return labels[: (*bare, False).index(False) + 1]
    while len(labels) > 2 and _is_stray(folded, name, *labels[-2:]):
        labels = labels[:-1]
    return labels


def _is_stray(folded: str, name: Name, previous: re.Match[str], label: re.Match[str]) -> bool:
    gap = folded[previous.end() : label.start()]
    # Unless each number ends its line, none stands late in a sentence or line of other words.
    is_late = re.search(r"(?:\n|\. )[^\n]*[a-z]{3}[^\n]{12}\Z", gap) and not folded.startswith(
        ("\n", " \n"), previous.end()
    )
    return bool(is_late) and not name.measure.is_worded(folded, label.start() - 25, label.end() + 25)


def _end_of_grade(folded: str, name: Name, start: int, *, boxes_lead: bool) -> int:
    """The last grade runs on while there is wording or a mark. One box is its own; any other is the next field's."""
    end = start
    while piece := _PIECE.match(folded, end, start + LONGEST_GRADE):
        is_mark = "\n" not in piece["gap"] and _MARK_ALONE.fullmatch(piece["words"])
        is_first = end == start and len(piece["gap"]) < 2
        is_wording = name.measure.is_worded(folded, *piece.span("words"))
        if not (is_mark or is_first or is_wording):
            break
        end = piece.end()
    box = BOX.search(folded, start, end)
    return end if not box else box.start() if boxes_lead else box.end()


def _reads_as_scale(folded: str, name: Name, labels: list[re.Match[str]]) -> bool:
    """Grades are set apart by their wording or by nothing, where the scores of a story are set apart by events."""
    gaps = [(one.end(), other.start()) for one, other in pairwise(labels)]
    first, gap = labels[0], folded[slice(*gaps[0])]
    if len(labels) == 2:
        is_listed = "\n" in gap
        is_worded = is_listed and all(name.measure.is_worded(folded, label.end(), label.end() + 22) for label in labels)
        return is_worded and not cues_in(folded, max(0, first.start() - 40), labels[1].end() + 40, ("time",))
    if all(_NO_WORDS.fullmatch(folded, *between) for between in gaps):
        return "->" not in gap and "→" not in gap
    return sum((name.measure.is_worded(folded, start, min(end, start + 60))) for start, end in gaps) >= 2


def _chosen(folded: str, name: Name, marked: list[re.Match[str]]) -> Value | None:
    """Two marked neighbours are a range. Two that are further apart say nothing."""
    numbers = tuple(int(label[0]) for label in marked)
    if not marked or abs(numbers[-1] - numbers[0]) not in (0, 1, 10):
        return None
    return replace(name.measure.value(folded, *marked[-1].span(), tabled=True), numbers=numbers)


def _score_line(folded: str, name: Name, end: int) -> Value | None:
    """A line soon after the scale, such as "Patient's score: 2"."""
    if alone := _NUMBER_ALONE.match(folded, end):
        return _value_at(folded, name, alone.end())
    following = folded[end : end + LONGEST_PREAMBLE // 2]
    for line in _SCORE_LINE.finditer(following):
        if not _ANOTHER_FIELD.search(line["words"]) and _names_no_other_measure(line["words"]):
            value = _value_at(folded, name, end + line.end())
            if value and (ends_phrase(folded, value) or is_placed_in_time(folded, value) or ":" in line["words"]):
                return value
    return None


def _above(folded: str, name: Name) -> Value | None:
    """The patient's score on the line over the scale's name."""
    line = _SCORE_ABOVE.search(folded, max(0, name.start - LONGEST_PREAMBLE // 2), name.start)
    return _value_at(folded, name, line.end("words")) if line and _names_no_other_measure(line["words"]) else None


def _names_no_other_measure(words: str) -> bool:
    parts = [roles().get(word) for word in re.findall(r"[a-z]+", words)]
    if noun := _SCORE_NOUN.search(words):
        return "measure" not in parts and (not noun[1] or noun[1] in roles())
    return bool(_OF_THE_PATIENT.search(words)) and "measure" not in parts and None not in parts


def _choices(folded: str, name: Name, next_name: int) -> PastedScale | None:
    """Boxes that need not count through the grades, "[ ] 0-1 [x] 2 [ ] 3-4", or a menu left open, "{0/1/2/3/4}"."""
    if not _MAY_BE_CHOICES.search(folded, name.end, name.end + LONGEST_MARK * 3):
        return None
    if menu := _MENU.match(folded, name.end):
        return PastedScale(name.end, menu.end(), menu.end(), None)
    if not BOX.search(folded, name.end, name.end + LONGEST_PREAMBLE // 2):
        return None
    if trailing := _boxes_after(folded, name):
        return trailing
    if not (first := _FIRST_CHOICE.match(folded, name.end, next_name)):
        return _unnumbered(folded, name, next_name)
    choices = list(_CHOICE.finditer(folded, first.end(), min(next_name, first.end() + LONGEST_GRADE)))
    if len(choices) == 1 and choices[0][0].startswith("__"):
        # A number that is typed on a blank line.
        return None
    chosen = next((_value_at(folded, name, choice.end()) for choice in choices if choice["ticked"]), None)
    end = max(choices[-1].end() + 1, chosen.end if chosen else 0)
    return PastedScale(first.end(), end, end, chosen)


def _unnumbered(folded: str, name: Name, next_name: int) -> PastedScale | None:
    """A box before the wording of each grade from the best, so that its place in the list is its number."""
    if 1 not in name.measure.steps_from(0) or not (first := _FIRST_WORDING.match(folded, name.end, next_name)):
        return None
    boxes = list(_WORDED_CHOICE.finditer(folded, first.end(), min(next_name, first.end() + 3 * LONGEST_GRADE)))[:5]
    if len(boxes) < 5 or not all(name.measure.is_worded(folded, *box.span("wording")) for box in boxes):
        return None
    ticked = [Value(*box.span("wording"), (grade,), tabled=True) for grade, box in enumerate(boxes) if box["ticked"]]
    return PastedScale(first.end(), boxes[-1].end(), boxes[-1].end(), ticked[0] if len(ticked) == 1 else None)


def _boxes_after(folded: str, name: Name) -> PastedScale | None:
    position, chosen, count = name.end, None, 0
    while choice := name.measure.pattern(_CHOICE_THEN_BOX).match(folded, position):
        chosen = chosen or (_value_at(folded, name, choice.start("value")) if choice["ticked"] else None)
        position, count = choice.end(), count + 1
    if count < 2 or BOX.search(folded, max(0, name.start - 6), name.start):
        return None
    return PastedScale(name.end, position, position, chosen)


def _value_at(folded: str, name: Name, position: int) -> Value | None:
    value = name.measure.pattern(_VALUE).match(folded, position)
    return name.measure.value(folded, *value.span(), tabled=True) if value else None
