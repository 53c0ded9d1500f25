"""Picking the date of an event, or of a course's start or end."""

import datetime
import re
from collections.abc import Sequence

from chartsift.engine.eligibility.findings import Bearing, Finding
from chartsift.engine.facts.cancer.attributes import DIAGNOSIS
from chartsift.engine.facts.death import DEATH
from chartsift.engine.questions.open_types import days_of
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import ROW, Assertion
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.text.dates import Dated, dates_in
from chartsift.engine.variables.picks import Pick, not_reported, taken, unclear
from chartsift.engine.variables.subject import Subject

_COUNTED_IN = re.compile(r"(?i)(?P<years>(?<!last )(?<!this )(?:year|yr))|month|\bmos?\b|week\b|weeks|wk")
LONGEST_MONTH, LONGEST_YEAR = 62, 550
"""In days, the loosest dates that are still given as a month and as a year."""


def pick_date(subject: Subject, findings: Sequence[Finding], chart: ChartFacts) -> Pick:
    if subject.asked.concept == DEATH and (died := chart.chart.death_date) and findings:
        return Pick(str(died), "from the patient table")
    told = [each for each in findings if each.bearing in (Bearing.FOR, Bearing.DOUBT)]
    dated, loose = [], set()
    for finding in findings:
        when = _when(subject, finding, chart) if finding.bearing is Bearing.FOR else None
        finding.value = (
            _written(when, finding.fact.note.text) if when and not (chart.now and when.earliest > chart.now) else ""
        )
        if when and finding.value:
            finding.date = when.date
            dated.append(finding)
            is_only_an_end = (
                subject.role != "end" and when is finding.fact.course.end and not finding.fact.course.last_dose
            )
            loose |= {id(finding)} if is_only_an_end or (when.relative and finding.value.count("-") < 2) else set()
    if not dated:
        is_due = any(subject.role != "end" or each.assertion is Assertion.STOPPED for each in told)
        return unclear(told[-1], "with no date") if is_due else not_reported(subject.asked.name, findings)
    if subject.asked.concept == DIAGNOSIS:
        minor = chart.knowledge.minor_cancers
        dated = [each for each in dated if subject.terminology.find(each.fact.name) not in minor] or dated
    dated.sort(key=lambda each: each.date or datetime.date.min)
    chosen = taken(dated, subject.variable.take, lambda _: 0, chart.now)
    if id(chosen) in loose:
        # "Six months ago", or the day on which a drug was dropped, gives way to a stated date near it.
        near = [each for each in dated if id(each) not in loose and _days_apart(each, chosen) <= LONGEST_MONTH]
        chosen = taken(near, subject.variable.take, lambda _: 0, chart.now) if near else chosen
    # Another sentence may give the day of what this one dates by its month or year.
    while finer := [each for each in dated if each.value.startswith(f"{chosen.value}-")]:
        chosen = taken(finer, subject.variable.take, lambda _: 0, chart.now)
    others = {each.value for each in dated if not chosen.value.startswith(each.value)}
    which = f" (the {subject.variable.take or 'latest'} of {len(others) + 1})" if others else ""
    chosen.date = min(chosen.date or datetime.date.max, days_of(chosen.value)[1])
    return Pick(chosen.value, f"{chosen.fact.name}: {chosen.value}{which}", [chosen])


def _days_apart(one: Finding, other: Finding) -> int:
    (first, last), (start, end) = days_of(one.value), days_of(other.value)
    return max(0, (start - last).days, (first - end).days)


def _when(subject: Subject, finding: Finding, chart: ChartFacts) -> Dated | None:
    fact, today = finding.fact, finding.fact.note.date
    of_note = Dated(*fact.term, today, today, today) if today else None
    if fact.concept.kind is Kind.DRUG or any(fact.course):
        start, last_dose, end = fact.course
        if subject.role == "start" or (not subject.role and subject.variable.take == "first"):
            return start or (of_note if fact.note.revision == ROW else last_dose)
        return (end or last_dose) if subject.role == "end" else last_dose or end
    if subject.role == "end":
        return fact.dated if finding.assertion is Assertion.STOPPED else None
    if fact.concept in chart.knowledge.habit_of and finding.assertion is Assertion.STOPPED:
        return None
    if fact.concept == DEATH:
        dates = dates_in(fact.note.text, *fact.sentence, today)
        return dates[0] if len(dates) == 1 else None
    if fact.amount or fact.note.revision == ROW or fact.concept == DIAGNOSIS:
        return fact.dated or (None if fact.context.past else of_note)
    if fact.concept in chart.knowledge.cancers and not fact.dated:
        is_new = any((each.order, each.term) == (fact.order, fact.term) for each in chart.of([DIAGNOSIS]))
        return of_note if is_new else None
    lasts = fact.concept.kind is Kind.CONDITION and fact.concept not in chart.knowledge.episodes
    if fact.dated:
        # "Diabetes is stable today" does not date the diabetes.
        return None if lasts and fact.dated.relative and fact.dated.date == today else fact.dated
    is_done_now = (
        fact.section.heading.startswith(("procedure", "operation", "exam")) and fact.concept.kind is Kind.PROCEDURE
    )
    is_new = fact.context.fresh and not lasts and fact.concept.kind is Kind.CONDITION
    return of_note if (is_done_now or is_new) and not fact.context.past else None


def _written(when: Dated, text: str) -> str:
    """As precise as the chart."""
    counted = when.relative and _COUNTED_IN.search(text, when.start, when.end)
    days = max((when.latest - when.earliest).days, (365 if counted["years"] else 7) if counted else 0)
    return when.date.isoformat()[: 10 if not days else 7 if days <= LONGEST_MONTH else 4 if days <= LONGEST_YEAR else 0]
