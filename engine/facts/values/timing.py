"""When each value held."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.facts.dating import date_beside, date_over
from chartsift.engine.facts.values.cells import Span
from chartsift.engine.facts.values.measure import Value
from chartsift.engine.facts.values.occasions import block_headings, date_of
from chartsift.engine.facts.values.statements import Statement
from chartsift.engine.facts.values.vocabulary import Cue, cues_in, first_cue, words_of
from chartsift.engine.records import Note
from chartsift.engine.text.dates import Dated, dates_in

LONGEST_SECTION = 500

_WORD = re.compile(r"[a-z]{4}")
_FEW_WORDS = re.compile(r"\D{1,11}")
_CYCLE = re.compile(r"\b(c(?:ycle)?|w(?:ee)?k|visit)\s?#?(\d\d?)(?:\s?d\d|\b(?![/.-]\d))")
_HEADING = re.compile(
    r"(?:^|  )[ *#]*[a-z](?:[a-z ,/&()]{2,45}(?::|history[ *]*$)|[a-z .'(]{8,45}\d+/\d+/\d+\)?:(?= *$))|\n ?\n",
    re.MULTILINE,
)
_OPENS_BRACKET = re.compile(r"\([^()]*\Z")
_LOOKING_BACK = re.compile(r"\((?:was|prev\w*|prior)\b[^()]*\Z")
_COMPARED = re.compile(r"\bcompared (?:to|with) \d[^;,]* and \Z")
_TIMES = frozenset(("now", "later", "onset", "past"))
_PARTING = re.compile(r"[,;]|\((?![^()]*\))|\b(?:and|but|to|from|then|now|which|compared|versus|vs|having)\b|->|→|\. ")
_CLAUSE_END = re.compile(r"[,;]|\b(?:and|but|with|so|which|who|due|because|despite|s/p)\b")
_LEADS_TO_TIME = re.compile(
    r"[\s(\[,:*-]*(?:(?:on|in|at|as|of|the|his|her|my|our|a|when|i|we|was|only|just|about|from|since|per)\s)*"
    r"(?:[\w.]+\s){0,2}"
)
# The time in "4.2 (3.6 yesterday)" is the other value's.
_OTHER_VALUE = re.compile(r"\s*\(\d[\d.]*%? (?:(?:on|at|in) )?")
_LEADS_TO_DATE = re.compile(
    r"(?:\)(?= (?:in|on) )| +\((?:hh?|ll?|[a!])\))?[\s(\[:*-]*"
    r"(?:(?:on|in|at|as|of|the|his|her|last|visit|clinic|review|by|per|echo|echocardiogram|tte|tee|muga|mri|cath|labs"
    r"|recorded|documented|assessed|dated|back|only|just|about|when|seen|diagnosis|date:?|filed)\s+\(?)*"
)
_LEAD = re.compile(
    r"(?:(?P<from>from |than |versus |vs\.? |compared (?:to|with) )|to |-> ?|→ ?)(?<![a-z]to )"
    r"(?:(?:an?|his|her|the|of|score|grade|about) )*\(?\Z"
)
_DATE = r"\d{1,4}[/.-](?:\d\d?|[a-z]{3})[/.-]\d\d+"
_DATE_LEADS = re.compile(rf"{_DATE}[^.,;]{{0,30}}\Z")
_NEXT_ROW = re.compile(rf"\s+{_DATE}")
_DATE_IN_DIGITS = re.compile(r"[0-9](?:/[0-9]|[.-][0-9][0-9]?[.-]|[0-9]{3})")


class Moment(Struct, frozen=True, gc=False):
    time: str
    """ "now", "later", "onset" or "past", as its cue has it, or nothing."""
    stated: Dated | None
    in_story: bool
    """Told in the past tense."""
    sentence: int
    step: tuple[str, int] | None = None
    """The initial and number of a cycle, week or visit, if one is named."""

    @property
    def is_current(self) -> bool:
        """Said of the day of writing, outright or by saying nothing else."""
        return self.time == "now" or not (self.in_story or self.stated or self.time in ("onset", "past"))


def moments(note: Note, folded: str, values: Sequence[tuple[Statement, Value]]) -> list[Moment]:
    """For values in the order of the note. The words between two in one sentence are shared out at a parting."""
    found = []
    start = 0
    places = list(dict.fromkeys(statement.name.start for statement, _ in values))
    headings = block_headings(note, folded, places) if len(places) > 1 else {}
    for index, (statement, value) in enumerate(values):
        first, last = statement.sentence
        if value.tabled:
            found.append(Moment("" if value.date else _time_of_heading(statement), value.date, False, first))
            continue
        start = max(start, first)
        end = last
        if index + 1 < len(values) and (ahead := values[index + 1])[1].start < end:
            anchor = ahead[1].start if ahead[0] is statement else min(ahead[0].name.start, ahead[1].start)
            partings = list(_PARTING.finditer(folded, value.end, anchor))
            gap = max(value.end, folded.rfind("  ", value.end, anchor), folded.rfind("\n", value.end, anchor))
            if _DATE_LEADS.search(folded, start, statement.name.start):
                # Each row of the list starts with its date, so the next date is the next row's.
                gap = row.start() if (row := _NEXT_ROW.search(folded, value.end, anchor)) else gap
            end = _parting(partings).start() if partings else gap
        moment = _moment(note, folded, statement, value, start, end)
        if statement.name.start in headings and not (moment.time or moment.stated):
            moment = _under_heading(note, folded, headings[statement.name.start], moment)
        elif len(places) > 1:
            moment = _among_others(note, folded, statement, moment, start, end)
        shares = index and values[index - 1][0].sentence == statement.sentence
        if shares and not moment.time and not moment.stated and values[index - 1][1].scale != value.scale:
            moment = found[-1]
        is_compared = shares and moment.time != "now" and _COMPARED.search(folded, first, value.start)
        if is_compared or (shares and not moment.time and _looks_back(folded, statement, value, moment)):
            moment = replace(moment, time="past")
        # In "was 2, now 3", the first is not today's.
        if shares and moment.time == "now" and found[-1].in_story and not found[-1].time:
            found[-1] = replace(found[-1], time="past")
        found.append(moment)
        start = end
    return found


def _looks_back(folded: str, statement: Statement, value: Value, moment: Moment) -> bool:
    """A second value in brackets is there for comparison, unless it is said to be newer: "2 (0 at the start)"."""
    first = statement.values[0]
    is_aside = (
        first.scale == value.scale and not moment.stated and _OPENS_BRACKET.search(folded, first.end, value.start)
    )
    return bool(is_aside or _LOOKING_BACK.search(folded, statement.sentence[0], value.start))


def _under_heading(note: Note, folded: str, heading: Span, moment: Moment) -> Moment:
    date = date_of(note, heading)
    if date and not (note.date and date.earliest > note.date):
        return replace(moment, stated=date)
    time = next((cue.kind for cue in cues_in(folded, *heading, ("time",))), "")
    return replace(moment, time=time, step=_step(folded, *heading))


def _step(folded: str, start: int, end: int) -> tuple[str, int] | None:
    cycle = _CYCLE.search(folded, start, end)
    return (cycle[1][0], int(cycle[2])) if cycle else None


def _among_others(note: Note, folded: str, statement: Statement, moment: Moment, start: int, end: int) -> Moment:
    """What matters only for putting several scores in order: a cycle's number, their source, a heading over them."""
    moment = replace(moment, step=_step(folded, start, statement.name.start))
    section = max(0, statement.name.start - LONGEST_SECTION), statement.name.end + 1
    if moment.time:
        return moment
    if not moment.stated and (date := date_over(note, folded, statement.name.start)):
        return replace(moment, stated=date)
    if any(cue.kind == "secondhand" and start <= cue.start < end for cue in statement.cues):
        return replace(moment, time="onset")
    if not first_cue("history", folded, *section):
        return moment
    headings = list(_HEADING.finditer(folded, *section))
    return replace(moment, time="onset") if headings and first_cue("history", folded, *headings[-1].span()) else moment


def _time_of_heading(statement: Statement) -> str:
    """As in "ECOG last visit: [ ] 0 [x] 1"."""
    name = statement.name
    beside = (cue for cue in statement.cues if -3 < cue.start - name.end < 3 or 0 < name.start - cue.end < 3)
    return next((cue.kind for cue in beside if cue.kind in _TIMES), "")


def _parting(partings: list[re.Match[str]]) -> re.Match[str]:
    return next((parting for parting in partings if parting[0] in (";", "but")), partings[0])


def _moment(note: Note, folded: str, statement: Statement, value: Value, start: int, end: int) -> Moment:
    """Going by the words from `start` to `end`, which are this value's share of the sentence."""
    anchor = statement.name.start if start <= statement.name.start < value.start else value.start
    tail = max(value.end, statement.name.end)
    cues = statement.cues
    in_story = "story" in statement.kinds and _is_story(cues, start if anchor == value.start else 0, value, end)
    cue = None
    if not _TIMES.isdisjoint(statement.kinds):
        cue = _time_after(folded, cues, tail, end) or _time_before(folded, cues, start, anchor, value, in_story)
    time = cue.kind if cue else ""
    # "Two weeks after the first visit" is not the first visit.
    if (
        cue
        and time == "past"
        and any(one.kind == "later" and _FEW_WORDS.fullmatch(folded, one.end, cue.start) for one in cues)
    ):
        time = "later"
    led = _LEAD.search(folded, max(start, value.start - 25), value.start)
    if led := led or _LEAD.search(folded, max(start, anchor - 25), anchor):
        if led["from"] and not (cue and cue.kind == "later" and led["from"].startswith("v")):
            time = "past"
        elif time != "now":
            time = "later"
    stated = None
    if time != "now" and ("calendar" in statement.kinds or _DATE_IN_DIGITS.search(folded, start, end)):
        dates = [date for date in dates_in(note.text, start, end, note.date) if not date.since]
        date = date_beside(folded, dates, start, (anchor, tail), _LEADS_TO_DATE, in_story=in_story)
        stated = date if date and not (note.date and date.earliest > note.date) else None
    if stated and stated.earliest == note.date:
        time = "now"
    return Moment(time, stated, in_story, statement.sentence[0])


def _is_story(cues: list[Cue], start: int, value: Value, end: int) -> bool:
    """Going by the nearest verb before the value, else the first after."""
    verbs = [cue for cue in cues if start <= cue.start < end and cue.kind in ("story", "present_tense")]
    before = [verb for verb in verbs if verb.end <= value.start]
    return bool(verbs) and (before[-1] if before else verbs[0]).kind == "story"


def _time_after(folded: str, cues: list[Cue], tail: int, end: int) -> Cue | None:
    for cue in cues:
        if tail <= cue.start and cue.end <= end and cue.kind in _TIMES:
            if _OTHER_VALUE.fullmatch(folded, tail, cue.start):
                return None
            is_joined = _LEADS_TO_TIME.fullmatch(folded, tail, cue.start) and not _CLAUSE_END.search(
                folded, tail, cue.start
            )
            # "ECOG 1 prior smoker" says nothing of when.
            is_adjective = folded[cue.start : cue.end] in words_of("adjective") and cue.start - tail < 3
            return cue if is_joined and not (is_adjective and folded[cue.end : cue.end + 2].strip().isalpha()) else None
    return None


def _time_before(folded: str, cues: list[Cue], start: int, anchor: int, value: Value, in_story: bool) -> Cue | None:
    for cue in reversed(cues):
        if start <= cue.start and cue.end <= value.start and cue.kind in _TIMES:
            between = folded[cue.end : anchor]
            opens = (
                cue.start - start < 22
                and " and " not in between
                and (in_story or ":" in between or not _WORD.search(between.split(",")[0]))
            )
            if opens or not (len(between) > 45 or _CLAUSE_END.search(between)):
                return cue
    return None
