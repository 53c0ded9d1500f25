"""Placing findings in time: inside a window, or still so now."""

import datetime
import re
from collections.abc import Sequence

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Bearing, Finding
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.present import why_over
from chartsift.engine.facts.taking import was_once_had
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.text.cues import cue_list
from chartsift.engine.text.dates import Dated, Period

STILL_RECENT = datetime.timedelta(548)
# "Carboplatin on 3/1/2024" tells of that day, where "started carboplatin on 3/1/2024" does not.
_ON_A_DAY = re.compile(r" on (?:\d|[A-Z][a-z]+\.? \d)")
_GOES_ON = re.compile(
    r"(?i)\b(?:(?:re)?start|beg[aiu]n|initiat|commenc|resum|switch|chang|add|on\b|tak|continu|prescrib)"
)


def fold_copies(findings: Sequence[Finding], knowledge: Knowledge) -> list[Finding]:
    """One finding for a sentence that was copied from note to note."""
    kept: dict[tuple[object, ...], Finding] = {}
    for finding in findings:
        fact = finding.fact
        dated, key = fact.dated, (finding.concept, finding.assertion, finding.value, fact.variant, fact.likeness)
        # A copied "MI last month" dates from the first note that said it. A copied drug list is true of the last.
        is_event = (dated and dated.relative and dated.date != fact.note.date) or finding.concept in knowledge.episodes
        if key not in kept or not is_event:
            kept.pop(key, None)
            kept[key] = finding
    return list(kept.values())


def place_in_window(findings: Sequence[Finding], window: Period, chart: ChartFacts) -> None:
    edge = window.before(chart.now) if chart.now else None
    earlier: list[Finding] = []
    for finding in findings:
        if finding.bearing is Bearing.NONE or finding.assertion is Assertion.NEGATED:
            continue
        span = _when(finding, findings, earlier, chart.knowledge)
        if span and edge and chart.now:
            finding.date = span[0] + (span[1] - span[0]) / 2
            finding.remark = _days_before(finding.date, chart.now, is_exact=span[0] == span[1])
            if span[1] < edge:
                finding.out_of_window, finding.bearing = True, Bearing.NONE
            elif span[0] < edge and finding.bearing is Bearing.FOR:
                finding.bearing, finding.remark = Bearing.DOUBT, f"dated too loosely to place after {edge}"
        elif finding.fact.note.date:
            finding.out_of_window, finding.bearing = True, Bearing.NONE
            finding.date, finding.remark = None, "told as history, with no date"
        else:
            finding.bearing, finding.remark = Bearing.DOUBT, "in a note with no date"
        if finding.date and finding.assertion is Assertion.AFFIRMED:
            earlier.append(finding)


def _days_before(date: datetime.date, now: datetime.date, is_exact: bool) -> str:
    days = (now - date).days
    if days <= 0:
        return "on the index date"
    if days > 1000:
        return f"{days / 365.25:.0f} years before the index date"
    return f"{'' if is_exact else 'about '}{days} day{'s' * (days > 1)} before the index date"


def _when(
    finding: Finding, findings: Sequence[Finding], earlier: Sequence[Finding], knowledge: Knowledge
) -> tuple[datetime.date, datetime.date] | None:
    """The earliest and latest day on which it can have been so."""
    fact, concept = finding.fact, finding.concept
    dated, context, today = fact.dated, fact.context, fact.note.date
    is_once = concept in knowledge.episodes or concept.kind is Kind.PROCEDURE
    is_ended = finding.assertion is Assertion.STOPPED
    if dated and (is_ended or not dated.since or (is_once and context.past)):
        # An earlier note may have seen, to the day, the event that this one dates only by its month or year.
        exact = (f.date for f in earlier if is_once and f.date and dated.earliest <= f.date <= dated.latest)
        day = next(exact, None)
        return (day, day) if day else (dated.earliest, dated.latest)
    if (
        (start := fact.course.start)
        and _ON_A_DAY.match(fact.after)
        and not _GOES_ON.search(fact.before)
        and concept in knowledge.cancer_therapies
    ):
        return start.earliest, start.latest
    if not today:
        return None
    if concept.kind is Kind.DRUG and not context.fresh and (dose := _last_dose(fact, findings, knowledge)):
        return dose.earliest, dose.latest
    is_retold = concept in knowledge.systemic_therapies and not (is_ended or context.fresh or context.past)
    if is_retold and fact.section.kind != "medications" and was_once_had(fact):
        # "Received paclitaxel" may be of this morning, or of years ago.
        return today - datetime.timedelta(3653), today
    if is_ended and concept.kind is not Kind.CONDITION:
        return (today, today) if finding.cue in cue_list("stopped", "orders") else None
    if is_once and context.past and context.recent:
        # "S/p recent MI" stays on a problem list long after the MI that an earlier note saw.
        seen = [f.date for f in earlier if f.date and f.fact.order < fact.order and today - f.date < STILL_RECENT]
        if seen:
            return max(seen), max(seen)
    if context.fresh and not (is_once and context.past and not context.recent):
        return today, today
    if is_once:
        # Named again with no date, it is the event that the chart has already told of.
        told = [f.date for f in earlier if f.fact.order < fact.order or f.fact.dated]
        told += [f.date for f in findings if f.fact.order == fact.order and f.fact.dated and f.bearing is Bearing.FOR]
        if day := max(filter(None, told), default=None):
            return day, day
        if context.listed:
            return None
    return None if context.past or (is_ended and not is_once) else (today, today)


def _last_dose(fact: Fact, findings: Sequence[Finding], knowledge: Knowledge) -> Dated | None:
    """For a mention with no date, the last dose or the end that its note gives elsewhere."""
    same_note = (other.fact for other in findings if other.fact.order == fact.order and other.bearing is Bearing.FOR)
    dated = (other for other in same_note if other.course.last_dose or other.course.end)
    doses = (other.dated for other in dated if other.dated and knowledge.are_related(other.concept, fact.concept))
    is_taken = (
        fact.section.kind == "medications"
        or fact.course.start
        or fact.before.lower().endswith((" is on ", "currently on "))
    )
    return None if is_taken else max(doses, key=lambda dose: dose.date, default=None)


def place_in_present(findings: Sequence[Finding], chart: ChartFacts) -> None:
    """Leave standing only what nothing in the chart has ended."""
    for finding in findings:
        if finding.assertion is Assertion.STOPPED and finding.bearing is not Bearing.NONE:
            finding.bearing = Bearing.AGAINST
    against = {
        (f.concept, f.fact.order, f.assertion): f
        for f in findings
        if f.bearing is Bearing.AGAINST or f.assertion is Assertion.ALLERGY
    }
    endings = list(map(_as_weighed, against.values()))
    for finding in findings:
        if finding.bearing in (Bearing.FOR, Bearing.DOUBT) and (why := why_over(_as_weighed(finding), endings, chart)):
            finding.out_of_window, finding.bearing, finding.remark = True, Bearing.NONE, why


def _as_weighed(finding: Finding) -> Fact:
    """A value may stand in for a diagnosis."""
    return replace(finding.fact, concept=finding.concept)
