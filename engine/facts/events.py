"""The date that is written for an event: in its sentence, as an age, over it in a list, or earlier in its story."""

import datetime
import re
from collections.abc import Sequence

from chartsift.engine.facts.dating import FARTHEST_DATE, ONLY_LEADS, date_beside, date_over
from chartsift.engine.facts.fact import Fact
from chartsift.engine.text.date_forms import MONTH
from chartsift.engine.text.dates import Dated, dates_in, days_in
from chartsift.engine.text.numbers import COUNT, count_of
from chartsift.engine.text.person import stated_age
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import fold
from chartsift.engine.text.wordlists import phrases

LONGEST_STORY = 3
"""In sentences."""
USUAL_SENTENCE = 120
YEAR = 365.25

_SAME_ITEM = re.compile(
    r"(?:(?![,;](?!\s*(?:in|on|diagnosed|dx|admitted|last|most|which|quit|stopped|but|done|treated)\b)\s*\w"
    rf"|\bbut now\b|\band (?:an?|was|has|had)\b).){{0,{FARTHEST_DATE}}}",
    re.DOTALL,
)
_FROM_ANOTHER_EVENT = re.compile(r"(?:after|post|s/p|(?P<earlier>before|prior))\Z")
_HAS_OBJECT = re.compile(r"(?:\sto)?[\s-](?!admission|present|arrival|this\b|and\b|with\b|in\b)[a-z]")
_AGE = (
    r"(?:(?:at|by)\s(?:the\s)?age\s(?:of\s)?|aged?\s|s?he\swas\s(?=\d+\swhen)"
    r"|(?:when|while|since)\s(?:s?he|the\spatient|pt)\swas\s(?:only\s)?"
    rf"|(?:at|@)\s?(?=(?:\d\d|[a-z]+ty(?:-[a-z]+)?)(?:\s?(?:y/?o\b|y\b|yrs?\b|years?\b)|[,;)]|\.(?!\d)|\s*$|\s(?:and|s?he|with|treated)\b)))"
    rf"(?!an?\b)(?P<age>{COUNT})(?![\d/%:]|\s?(?:week|wk|month|day))"
    r"|in\s(?:his|her|their)\s(?:(?:early|mid|late)[\s-])?(?P<decade>[1-9]0'?s|(?:twen|thir|for|fif|six|seven)ties)"
)
_AGE_AFTER = re.compile(rf"(?:[^,;.]{{0,30}}?|,\s(?:diagnosed|dx)\s)(?<!\w)(?:{_AGE})", re.MULTILINE)
_AGE_BEFORE = re.compile(rf"\W*(?=at|when|in|aged|s?he\swas\s\d+\swhen)(?:{_AGE})")
_LONG_AGO = re.compile(
    r"[^,;]{0,30}?\b(?:as\san?\s(?:(?:young\w*|middle.aged)\s\w+|(?:\w+\s)?(?:child|teen\w*|adolescent|infant|neonate|newborn|youngster|youth|toddler|kid|baby|boy|girl|student|soldier))"
    r"|when\s(?:his|her)\s\w+\s(?:was|were)\s(?:born|young|little|small|alive|still|an?\s|in\s\w+\sschool)"
    r"|(?:in|during)\s(?:his\s|her\s)?(?:childhood|adolescence|infancy|youth|teens|college|utero|university|(?:grad\w*|high|middle|medical|law|primary)\sschool|the\s(?:army|navy|military|service))"
    r"|at\sbirth|while\spregnant\swith\sher|during\s(?:her|a)\s(?:(?!current|this)\w+\s)pregnancy|(?:around|at)\sthe\stime\sof\s(?:his|her)|after\s(?:the\sbirth\sof|her\sfirst\s(?:baby|child))"
    r"|(?:while|when)\s(?:s?he\s(?:was\s)?)?(?:living|lived|stationed|in\s(?:vietnam|korea|iraq|afghanistan|prison|school)|serving|deployed|still\sworking)"
    r"|the\syear\s(?:before|after|s?he)\b|(?:during|in|before)\sthe\s(?:\w+\s){0,2}(?:lockdown|pandemic|war)\b"
    r"|(?:before|after|when)\ss?he\s(?:retired|was\sborn|emigrated|immigrated|married|left\sschool)|(?<=back\s)in\sthe\s(?:early\s|late\s|mid.)?(?:'?[6-9]0'?s|(?:seven|eigh|nine)ties)|long\sbefore"
    r"|(?:moons|ages|winters|summers|long\stime)\s(?:ago|back)|years\s(?:before|earlier|prior|back)\b"
    r"|(?:before|after|around|during)\s(?:his|her)\s(?:divorce|wedding|marriage|retirement|deployment|military)"
    r"|when\s(?:s?he\swas\s)?(?:much\s)?young)"
)
_OPENS_EPISODE = re.compile(
    r"\b(?:present(?:ed|s|ing)|(?:re)?admitted|hospitali[sz]ed|came|brought|returned|returns|seen)\b"
)
_GOES_ON = frozenset(
    phrases(
        "diagnosed, found, ruled, showed, shown, revealed, confirmed, demonstrated, underwent, complicated, treated,"
        "received, suffered, sustained, developed, was, had"
    )
)
_BREAKS_STORY = re.compile(
    r"\b(?:now|today|current\w*|recent\w*|since|this(?!\swas)|has|is|history|yesterday|new|again)\b|:"
)
_FOLLOWS_ON = re.compile(r"(?:this|that|it|the\s\w+|h(?:is|er)\s(?:\w+\s)?(?:course|recovery))\swas\scomplicated")
_MAY_HOLD_DATE = re.compile(rf"[0-9](?:[0-9]{{3}}|/[0-9])| (?:ago|last|{MONTH})")
_LATER = re.compile(rf"\W*(?:about\s)?(?:({COUNT}\s\w+)\slater|the\s(?:next|following)\s(\w+))")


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
    return date


def date_elsewhere(fact: Fact) -> Dated | None:
    """For an event whose sentence has no date."""
    folded = fold(fact.note.text)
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


def _in_story(fact: Fact, folded: str, *, is_anchored: bool = False) -> Dated | None:
    """ "In March 2019 she presented with chest pain. She was found to have an NSTEMI"."""
    note, (start, end) = fact.note, fact.sentence
    later = _LATER.match(folded, start, end)
    goes_on = later or not _GOES_ON.isdisjoint(folded[start:end].split())
    if not (goes_on and _MAY_HOLD_DATE.search(folded, max(0, start - LONGEST_STORY * USUAL_SENTENCE), start)):
        return None
    if not later and _OPENS_EPISODE.search(folded, start, end):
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
            opens = ONLY_LEADS.fullmatch(folded, start, dates[0].start)
            if later or is_anchored or _FOLLOWS_ON.match(folded, fact.sentence[0]):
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
