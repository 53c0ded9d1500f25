"""When a drug or a therapy was started, last given and ended."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chartsift.engine.facts.course_words import drugs_named, listed
from chartsift.engine.facts.fact import Course, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.taking import GIVEN
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.date_forms import RANGE_JOINT
from chartsift.engine.text.dates import Dated, dates_in, days_in
from chartsift.engine.text.spacing import fold

START, LAST_DOSE, END, OTHER = "start", "last_dose", "end", "other"
YEAR = 365
USUAL_CYCLE = 21
LONGEST_NAME = 30

# A sentence or a field that names no drug, and goes on about the one before it.
_SEQUEL = re.compile(
    r"[\s*•-]*(?:(?:her|his|the|s?he|it|this|was|has|had|received|took)\s)*"
    r"(?:(?:last|final|most\srecent)\s(?:dose|cycle|infusion|injection|treatment|fraction|given|taken|received|admin)"
    r"|(?:start|end|stop)(?:ed|ped)?(?:\sdate)?\s?:|(?:administration|sig|route|frequency|dose|status)\s?:|date\s(?:started|stopped|of\slast)"
    r"|c\d+(?:d\d+)?\b|cycle\s#?\d|(?:completed|finished|ended|discontinued|stopped)\s(?:on\b|in\b|\d|\w+\scycles))"
    r"(?:[^.\n]|\.\d)*\.?"
)
_DOSING = (
    r"[\d.,]+\s?(?:mg|mcg|g|units?)\b(?:/\w+)?|auc\s?\d|daily|weekly|bid|iv|po|q\d+\w*|x\s?\d+\b|[\s()-]"
    r"|maintenance|chemo\w*|concurrent"
)
_TOGETHER = re.compile(rf"(?:{_DOSING}|[/+&,]|and\b|with\b|plus\b|or\b|nab\b|[a-z]{{2,4}}(?=/))*")
_PARTING = re.compile(r"[;,.](?!\s?\d{4}\b|\d)|\n|\b(?:and|but|then|followed by|now)\b")
_ONGOING = re.compile(r"\s*(?:-|to)\s*(?:present|current|ongoing|now|date|\))")
_RANGE_SO_FAR = re.compile(r"\d (?:-|to) \Z")
_ONLY_JOINS = re.compile(r"(?:\W|\d|(?:and|in|on|was|given|received|cycles|x|mg|daily|about|around|back)\b)*")
_COLUMN_GAP = re.compile(r"\s*[|\t]\s*| {2,}")
_LENGTH = re.compile(
    r"(?:\bx|×|\bfor)\s?(?P<count>\w+)\s(?:(?P<cycles>cycles)|(?:days?|w(?:ee)?ks?|mo(?:nth)?s?|y(?:ea)?rs?)\b)|\b\d+.(?:day|week)\scourse"
)
_LENGTH_BEFORE = re.compile(r"\b\d+ ?(?:mos?|months?|yrs?|years?|wks?|weeks?) (?:of )?\Z")
_NOW_ON = re.compile(r"[,;)] (?:and |but )?now (?:on |taking )?")
_STILL_ON = re.compile(r"(?<!was )(?<!ly )\b(?:on|takes|taking)\b")
_ADDED = re.compile(r"\b(?:add\w*|too|also|as well|on top)\b")
_ORDERED = re.compile(r"\d\s?mg\b|\b(?:start|prescribed|take|rx|iv)\b")
_SO_FAR = re.compile(r"\b(?:been|taking|takes|now|on|past|was|last)\b")


class Stretch(NamedTuple):
    """The words that are about a drug and those that it is given with, and about no other."""

    start: int
    clause: int
    first_drug: int
    last_drug: int
    """Where its name ends."""
    end: int


def read_course(fact: Fact, knowledge: Knowledge) -> None:
    """Gives it its course, and as its date the last day on which it is known to have been had, unless it goes on."""
    if fact.context.assertion not in (Assertion.AFFIRMED, Assertion.STOPPED, Assertion.PLANNED):
        return
    folded, (first, last) = fold(fact.note.text), fact.sentence
    while sequel := _SEQUEL.match(folded, last):
        last = sequel.end()
    if fact.is_affirmed and not fact.context.fresh and _is_succeeded(fact, folded, knowledge):
        fact.context = Context(Assertion.STOPPED, "now")
    dates = dates_in(fact.note.text, first, last, fact.note.date)
    found: dict[str, Dated] = {}
    if fact.dated and fact.dated.end <= first:
        # From a heading or the sentence before.
        ends_range = _RANGE_SO_FAR.search(folded, max(0, fact.dated.start - 5), fact.dated.start)
        role = _role_of(folded, first, fact.term[0]).replace(OTHER, "") or (END if ends_range else _usual_role(fact))
        found[role] = fact.dated
    if dates or fact.context.assertion is Assertion.STOPPED:
        own = _own_stretch(fact, folded, first, last, knowledge)
        if _is_another_stopped(fact, folded, own):
            fact.context = Context()
        for role, date in _dates_by_role(fact, folded, own, dates):
            if role not in found or (date.date < found[role].date) == (role == START):
                found[role] = date
            if date.end > fact.sentence[1]:
                fact.sentence = first, last
            if role == START and fact.is_affirmed and _ONGOING.match(folded, date.end):
                fact.context = Context(fresh=True)
    if dates and not found and _is_short_and_long_ago(fact, dates):
        fact.context = fact.context._replace(past=True)
    start, last_dose, end = found.get(START), found.get(LAST_DOSE), found.get(END)
    fact.course = Course(start, last_dose, end or (None if last_dose else _planned_end(fact, start)))
    _place(fact, knowledge, is_end_stated=bool(end))


def _place(fact: Fact, knowledge: Knowledge, *, is_end_stated: bool) -> None:
    """Its dates say whether it is yet to start, going on or over."""
    (start, last_dose, end), today, context = fact.course, fact.note.date, fact.context
    if not today:
        fact.dated = last_dose or end
    elif start and start.earliest > today:
        fact.dated, fact.context = None, Context(Assertion.PLANNED, "starts later")
    elif end and end.earliest > today:
        fact.dated = last_dose
        if is_end_stated and context.assertion is Assertion.STOPPED:
            fact.context = Context()
    elif end and (is_end_stated or end.latest < today):
        fact.dated = last_dose or end
        if fact.is_affirmed and end.earliest < today:
            fact.context = Context(Assertion.STOPPED, "ended")
    elif start and not last_dose:
        period = knowledge.passes_in.get(fact.concept)
        goes_on = start.since or (context.fresh and not listed("date", START).search(fact.before.lower()))
        has_run_out = period and not goes_on and start.latest < period.before(period.before(today))
        is_over = has_run_out or context.assertion is Assertion.STOPPED or context.past
        fact.dated = start._replace(since=False) if is_over else None
    else:
        fact.dated = last_dose


def _is_short_and_long_ago(fact: Fact, dates: list[Dated]) -> bool:
    """A course of a set length, in a sentence about another year: "resected 2017, CAPOX x 3 months"."""
    today = fact.note.date
    is_old = today and all(not date.since and (today - date.latest).days > YEAR for date in dates if not date.relative)
    is_told = any(not date.relative for date in dates) and not (
        fact.context.fresh or _SO_FAR.search(fact.before.lower())
    )
    return bool(is_old and is_told and _LENGTH.match(fact.after.lstrip()))


def _is_succeeded(fact: Fact, folded: str, knowledge: Knowledge) -> bool:
    """As in "tamoxifen, then anastrozole (arthralgias), now exemestane"."""
    (start, end), (first, last) = fact.term, fact.sentence
    now = folded.find(" now ", end, last) >= 0 and _NOW_ON.search(folded, end, last)
    if not now or _STILL_ON.search(folded, first, start) or _ADDED.search(folded, now.start(), last):
        return False
    following = drugs_named(folded, now.end(), min(last, now.end() + LONGEST_NAME), knowledge)[:1]
    return any(at == now.end() and not knowledge.are_related(drug, fact.concept) for at, _, drug in following)


def _is_another_stopped(fact: Fact, folded: str, own: Stretch) -> bool:
    """As in "warfarin since 2015; aspirin stopped 2019"."""
    cue = fact.context.cue
    is_stopped = fact.context.assertion is Assertion.STOPPED and cue != "now" and not cue.endswith(" to")
    if not is_stopped or not folded.startswith((";", ",", "but"), own.end):
        return False
    return cue in folded[own.end : fact.sentence[1]] and cue not in folded[fact.sentence[0] : own.end]


def _dates_by_role(fact: Fact, folded: str, own: Stretch, dates: list[Dated]) -> Iterator[tuple[str, Dated]]:
    dates = [date for date in dates if own.start <= date.start < own.end]
    reached, today, role = own.last_drug, fact.note.date, ""
    for index, date in enumerate(dates):
        if index and _is_range(folded, dates[index - 1], date):
            role = END
        elif _ONGOING.match(folded, date.end) or (dates[index + 1 :] and _is_range(folded, date, dates[index + 1])):
            role = START
        elif role == LAST_DOSE and reached > own.last_drug and _ONLY_JOINS.fullmatch(folded, reached, date.start):
            # A list of doses.
            reached = date.end
        elif date.start < own.first_drug:
            is_own = date.start >= own.clause or len(folded[own.start : date.start].split()) <= 1
            role = _role_of(folded, date.end, own.first_drug) or _role_of(folded, own.clause, date.start)
            role = (role or _usual_role(fact)) if is_own else OTHER
        else:
            role = _role_after(fact, folded, own, reached, date)
            reached = date.end
        if folded.startswith(("for", "x"), date.start):
            # "Has been on it for 3 weeks" gives a start, and "took it for 3 weeks" only a length.
            is_so_far = len(dates) == 1 and _SO_FAR.search(fact.before.lower()) and not fact.context.past
            role = END if fact.context.cue == "off" else START if is_so_far and fact.is_affirmed else OTHER
        elif date.since and fact.context.assertion is Assertion.STOPPED:
            role = END
        if role == LAST_DOSE and not (today and date.earliest > today):
            yield role, date._replace(since=False)
        elif role in (START, END):
            yield role, _forward(fact, folded, own.clause, date)._replace(since=date.since and role == START)


def _role_after(fact: Fact, folded: str, own: Stretch, reached: int, date: Dated) -> str:
    """By the words since the last date. With none, the first date is of what is said before the drug."""
    role, between = _role_of(folded, reached, date.start), folded[reached : date.start]
    if role == START and listed("words", "sequence").search(folded, own.last_drug, date.start):
        return END if " to " in between else OTHER
    *clauses, last = _PARTING.split(between)
    if role or reached > own.last_drug or (clauses and not _ONLY_JOINS.fullmatch(last)):
        return role
    role = _role_of(folded, own.clause, own.first_drug).replace(OTHER, "")
    is_one_off = between == " " and folded.endswith("ago", 0, date.end) and not fact.before.strip()
    return role or (START if date.since else LAST_DOSE if is_one_off else _usual_role(fact))


def _own_stretch(fact: Fact, folded: str, first: int, last: int, knowledge: Knowledge) -> Stretch:
    begins, ends = fact.term
    for start, end, drug in reversed(drugs_named(folded, first, begins, knowledge)):
        if _TOGETHER.fullmatch(folded, end, begins):
            begins = start
        elif not knowledge.are_related(drug, fact.concept):
            first = max((parting.end() for parting in _PARTING.finditer(folded, end, begins)), default=end)
            break
    for start, end, drug in drugs_named(folded, ends, last, knowledge):
        if _TOGETHER.fullmatch(folded, ends, start):
            ends = end
        elif not knowledge.are_related(drug, fact.concept):
            last = max((parting.start() for parting in _PARTING.finditer(folded, ends, start)), default=start)
            break
    clause = max((parting.end() for parting in _PARTING.finditer(folded, first, begins)), default=first)
    return Stretch(first, clause, begins, ends, last)


def _role_of(folded: str, start: int, end: int) -> str:
    """By the nearest cue, and the longest of those. What is scheduled has not been given, whatever its cycle."""
    start = max(
        (parting.end() for parting in _PARTING.finditer(folded, start, end) if parting[0] in ";."), default=start
    )
    roles = (OTHER, LAST_DOSE, START, END)
    cues = [
        (cue.end(), -cue.start(), role) for role in roles for cue in listed("date", role).finditer(folded, start, end)
    ]
    role = max(cues, default=(0, 0, ""))[2]
    if role == LAST_DOSE and listed("words", "ahead").search(folded, start, end):
        return OTHER
    return END if role == LAST_DOSE and any(cue[2] == END for cue in cues) and "last" not in folded[start:end] else role


def _usual_role(fact: Fact) -> str:
    """The date beside a drug that is being taken is when it was started."""
    if fact.context.assertion is Assertion.STOPPED:
        return END
    has_length = _LENGTH.search(fact.after) or _LENGTH_BEFORE.search(fact.before)
    return LAST_DOSE if fact.context.past or GIVEN.search(fact.before) or has_length else START


def _is_range(folded: str, date: Dated, following: Dated) -> bool:
    between = date.end, following.start
    is_joined = RANGE_JOINT.fullmatch(folded, *between) or _COLUMN_GAP.fullmatch(folded, *between)
    return bool(is_joined) and date.earliest <= following.latest


def _forward(fact: Fact, folded: str, clause: int, date: Dated) -> Dated:
    """In a note of 10 November, "starting 11/24" is two weeks ahead."""
    today = fact.note.date
    is_ahead = listed("words", "ahead").search(folded, min(clause, date.start), date.start)
    has_no_year = date.relative and not date.since and "ago" not in folded[date.start : date.end]
    return date.moved(YEAR) if today and is_ahead and has_no_year and (today - date.date).days > YEAR / 2 else date


def _planned_end(fact: Fact, start: Dated | None) -> Dated | None:
    """From its length: "x 7 days", "for six cycles". An order with no start begins on the day of the note."""
    statement, today = fact.statement.lower(), fact.note.date
    if not (length := _LENGTH.search(statement)) or (start and start.since):
        return None
    if length["cycles"]:
        days = days_in(f"{length['count']} days") * USUAL_CYCLE - USUAL_CYCLE
    else:
        days = days_in(length[0].lstrip("x×"))
    is_order = _ORDERED.search(statement) and not (_SO_FAR.search(statement) or fact.context.past or days > YEAR / 2)
    if not start and today and is_order and fact.is_affirmed:
        start = Dated(*fact.term, today, today, today)
    return start.moved(days) if start and days > 0 else None
