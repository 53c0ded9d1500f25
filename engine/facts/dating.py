"""The date that is written for a thing: in its sentence, as an age, over it in a list, or earlier in its story."""

import datetime
import re
from collections.abc import Sequence

from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Note
from chartsift.engine.text.date_forms import RANGE_JOINT
from chartsift.engine.text.dates import Dated, dates_in, days_in
from chartsift.engine.text.numbers import COUNT, count_of
from chartsift.engine.text.person import stated_age
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import fold

FARTHEST_DATE = 60
LONGEST_LIST = 600
LONGEST_STORY = 3
"""In sentences."""
YEAR = 365.25

_DATE_OPENS = re.compile(r"[\W_]*(?:(?:[a-z/]+\s){0,4}\(?|[^.]{0,45}\()")
_ONLY_LEADS = re.compile(r"(?:in|on|labs?|about|admitted|from|of|[\W_])*")
_ANOTHER_CLAUSE = re.compile(r"[,;]|\band\b")
_NOW = re.compile(r"\b(?:now|today|currently|presents)\b")
_SAME_ITEM = re.compile(
    r"(?:(?![,;](?!\s*(?:in|on|diagnosed|dx|admitted|last|most|which|quit|stopped|but|done|treated)\b)\s*\w"
    rf"|\bbut now\b|\band (?:an?|was|has|had)\b).){{0,{FARTHEST_DATE}}}",
    re.DOTALL,
)
_FROM_ANOTHER_EVENT = re.compile(r"(?:after|post|s/p|(?P<earlier>before|prior))\Z")
_HAS_OBJECT = re.compile(r"(?:\sto)?[\s-](?!admission|present|arrival|this\b|and\b|with\b|in\b)[a-z]")
_AGE = (
    r"(?:(?:at|by)\s(?:the\s)?age\s(?:of\s)?|aged?\s|(?:when|while)\s(?:s?he|the\spatient|pt)\swas\s(?:only\s)?"
    rf"|(?:at|@)\s?(?=\d\d(?:\s?(?:y/?o\b|y\b|yrs?\b|years?\b)|[,;)]|\.(?!\d)|\s*$|\s(?:and|s?he|with|treated)\b)))"
    rf"(?!an?\b)(?P<age>{COUNT})(?![\d/%:]|\s?(?:week|wk|month|day))"
    r"|in\s(?:his|her|their)\s(?:(?:early|mid|late)[\s-])?(?P<decade>[1-9]0'?s|(?:twen|thir|for|fif|six|seven)ties)"
)
_AGE_AFTER = re.compile(rf"(?:[^,;.]{{0,30}}?|,\s(?:diagnosed|dx)\s)(?<!\w)(?:{_AGE})", re.MULTILINE)
_AGE_BEFORE = re.compile(rf"\W*(?=at|when|in|aged)(?:{_AGE})")
_LONG_AGO = re.compile(
    r"[^,;]{0,30}?\b(?:as\san?\s(?:young\s\w+|child|teen\w*|adolescent|infant|baby|boy|girl|student)"
    r"|(?:in|during)\s(?:his\s|her\s)?(?:childhood|adolescence|infancy|youth|teens|college|the\s(?:army|navy|military|service))"
    r"|when\s(?:s?he\swas\s)?(?:much\s)?young)"
)
_ITEM = re.compile(r"[ \t]*[-*•]|[ \t]+\S")
_NOT_OF_EVENTS = re.compile(
    r"dob|birth|born|updated|reviewed|as of|printed|signed|next|due|admi|since|history|note|visit"
)
_OF_RESULTS = re.compile(
    r"\b(?:labs?|results?|collected|drawn|echo\w*|tte|cbc|[bc]mp|panel|bloods?|vitals|pfts?|mri|muga)\b"
)
_OPENS_EPISODE = re.compile(
    r"\b(?:present(?:ed|s|ing)|(?:re)?admitted|hospitali[sz]ed|came|brought|returned|returns|seen)\b"
)
_GOES_ON = re.compile(
    r"\b(?:diagnosed|found|ruled\sin|show(?:ed|n)|revealed|confirmed|demonstrated|underwent|complicated|treated|received"
    r"|suffered|sustained|developed|was|had)\b"
)
_BREAKS_STORY = re.compile(r"\b(?:now|today|current\w*|recent\w*|since|this|has|is|history|yesterday|new|again)\b|:")
_LATER = re.compile(rf"\W*(?:about\s)?(?:({COUNT}\s\w+)\slater|the\s(?:next|following)\s(\w+))")


def date_beside(
    folded: str,
    dates: Sequence[Dated],
    start: int,
    span: tuple[int, int],
    lead: re.Pattern[str],
    *,
    in_story: bool = False,
) -> Dated | None:
    """Inside `span`, or joined to its end by `lead`; else one before it in its clause, or that opens the sentence."""
    first, last = span
    for date in dates:
        if date.end <= first and not folded[start : date.start].strip() and not folded[date.end : first].strip():
            return date
        if first <= date.start and (date.end <= last or lead.fullmatch(folded, last, date.start)):
            return next((other for other in dates if RANGE_JOINT.fullmatch(folded, date.end, other.start)), date)
    for date in reversed(dates):
        if date.end <= first and not date.since:
            opening, between = folded[start : date.start], folded[date.end : first]
            heads = _DATE_OPENS.fullmatch(opening) and between.lstrip(" )*").startswith((":", "-"))
            is_close = len(between) <= FARTHEST_DATE and not _ANOTHER_CLAUSE.search(between)
            if heads or is_close or _ONLY_LEADS.fullmatch(opening) or (in_story and len(opening) < 25):
                return None if _NOW.search(between) else date
    return None


def date_event(fact: Fact, dates: Sequence[Dated], *, is_habit: bool) -> Dated | None:
    """Given the dates of its sentence."""
    folded, today = fold(fact.note.text), fact.note.date or datetime.date.max
    dates = [date for date in dates if date.earliest <= today]
    following = [date for date in dates if date.start >= fact.term[1]]
    if following and is_habit:
        # "Smoked from 1970, quit in 1990": what matters is when it ended.
        return following[-1]
    date = date_beside(folded, dates, fact.sentence[0], fact.term, _SAME_ITEM)
    link = date and date in following and _FROM_ANOTHER_EVENT.search(folded, date.start, date.end)
    if date and link and _HAS_OBJECT.match(folded, date.end):
        # "Two days after her surgery in 2015" is counted from the surgery.
        anchor = next((other for other in dates if other.start > date.end), None)
        anchor = anchor or _in_story(fact, folded, is_anchored=True)
        return anchor and anchor.moved((today - date.date).days * (-1 if link["earlier"] else 1))
    if date or is_habit:
        return date
    return _by_age(fact, folded) or date_over(fact.note, folded, fact.sentence[0]) or _in_story(fact, folded)


def is_long_ago(fact: Fact) -> bool:
    """Placed by an age or a time of life."""
    folded = fold(fact.note.text)
    return bool(_age_given(fact, folded) or _LONG_AGO.match(folded, fact.term[1], fact.sentence[1]))


def _age_given(fact: Fact, folded: str) -> re.Match[str] | None:
    (first, last), (start, end) = fact.sentence, fact.term
    return _AGE_AFTER.match(folded, end, last) or _AGE_BEFORE.match(folded, first, start)


def _by_age(fact: Fact, folded: str) -> Dated | None:
    """ "At 48", in a note that gives the patient's age."""
    today = fact.note.date
    if not (today and (given := _age_given(fact, folded)) and (age := stated_age(fact.note.text))) or age.or_up_to:
        return None
    youngest = count_of(given["age"] or given["decade"].replace("ties", "ty").rstrip("'s"))
    most, fewest = age.years + 1 - youngest, age.years - youngest - (1 if given["age"] else 10)
    if most <= 0 or given.start() <= age.start < given.end():
        return None
    earliest, latest = (today - datetime.timedelta(max(0, years) * YEAR) for years in (most, fewest))
    return Dated(*given.span(given.lastgroup or 0), earliest + (latest - earliest) / 2, earliest, latest)


def date_over(note: Note, folded: str, position: int, *, of_results: bool = False) -> Dated | None:
    """Of a line above in the same block, which has little but a date: "March 2019:", "Labs 3/2/24"."""
    end = folded.rfind("\n", max(0, position - LONGEST_LIST), position)
    is_item = bool(_ITEM.match(folded, end + 1))
    while end > max(0, position - LONGEST_LIST):
        start = folded.rfind("\n", 0, end) + 1
        line = folded[start:end].strip()
        dates = dates_in(note.text, start, end, note.date) if len(line) < FARTHEST_DATE else []
        if dates and not dates[-1].since:
            date, rest = dates[-1], folded[start : dates[0].start] + folded[dates[-1].end : end]
            # A bare date may as well belong to the line above it.
            is_bare = not re.search("[a-z]{3}", rest) and (is_item or start < 2 or folded[start - 2] in "\n:")
            heads = (
                is_bare
                or line.endswith(":")
                or (_OF_RESULTS.search(rest) if of_results else is_item and not _ITEM.match(rest))
            )
            is_earlier = not note.date or date.latest < note.date
            return date if heads and is_earlier and not _NOT_OF_EVENTS.search(rest) else None
        if not line or line.endswith((":", ".")) or (is_item and not of_results and not _ITEM.match(folded, start)):
            return None
        end = start - 1
    return None


def _in_story(fact: Fact, folded: str, *, is_anchored: bool = False) -> Dated | None:
    """ "In March 2019 she presented with chest pain. She was found to have an NSTEMI"."""
    note, (start, end) = fact.note, fact.sentence
    later = _LATER.match(folded, start, end)
    if not (later or (_GOES_ON.search(folded, start, end) and not _OPENS_EPISODE.search(folded, start, end))):
        return None
    for _ in range(LONGEST_STORY):
        last = len(folded[max(0, start - 9) : start].rstrip()) + max(0, start - 9)
        if (
            _BREAKS_STORY.search(folded, start, end)
            or not folded.endswith(".", 0, last)
            or "\n\n" in folded[last:start]
        ):
            return None
        start, end = sentence_around(note.text, last - 2, last - 1)
        is_episode = _OPENS_EPISODE.search(folded, start, end)
        if dates := [date for date in dates_in(note.text, start, end, note.date) if not date.since]:
            opens = _ONLY_LEADS.fullmatch(folded, start, dates[0].start)
            if later or is_anchored:
                return dates[-1].moved(days_in(later[1] or f"1 {later[2]}") if later else 0)
            is_told = (is_episode or opens) and not _BREAKS_STORY.search(folded, start, end) and len(dates) == 1
            return (
                dates[0]
                if is_told and (opens or not re.search(r"\bs/p|\bh/o|\bwith\b", folded[start : dates[0].start]))
                else None
            )
        if is_episode:
            return None
    return None
