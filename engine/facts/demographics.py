"""The Facts of age and sex. The patient table outranks the notes, and a later note an earlier one."""

import datetime
import re
from collections.abc import Sequence

from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.records import Chart, Note
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.dates import dates_in, months_between
from chartsift.engine.text.person import Stated, stated_ages, stated_sex
from chartsift.engine.text.sentences import sentence_around

AGE, SEX = (Concept(name, name, Kind.OTHER) for name in ("age", "sex"))
BY_PRONOUN = "a pronoun"
DAYS_IN_YEAR = 365.25
MOST_RESTATEMENTS = 2
LONGEST_HEAD = 500
# With two digits, a year of birth could be of either century.
_BORN = re.compile(r"(?<![a-z] )(?:DOB|D\.O\.B\.|Date of [Bb]irth):? *((?:[\w,]+[ /-]){0,2}\d{4}(?:-\d\d-\d\d)?)\b")
_DAYS_IN = {"years": DAYS_IN_YEAR, "months": DAYS_IN_YEAR / 12, "weeks": 7, "days": 1}
AGE_IN = {unit: Concept(f"age in {unit}", "age", Kind.OTHER) for unit in _DAYS_IN} | {"years": AGE}


def from_patient_table(chart: Chart, concept: Concept, *, amount: Amount | None = None, result: str = "") -> Fact:
    return Fact(Note(chart.patient_id, "", None, ""), -1, concept, (0, 0), (0, 0), amount=amount, result=result)


def age_facts(chart: Chart, notes: Sequence[Note], unit: str = "years") -> list[Fact]:
    """In whole units at the index date, but for an infant. A note that opens with an abstract gives it again."""
    born, now = chart.birth_date, chart.now
    if born and now:
        return [from_patient_table(chart, AGE_IN[unit], amount=_age_on(now, born, unit))]
    for order, note in reversed(list(enumerate(notes))):
        if ages := list(stated_ages(note.text)):
            since = _years_since(note.date, now)
            facts = [_stated(note, order, AGE_IN[unit], each) for each in ages if each.years == ages[0].years]
            # A child of 2 is from 24 to 35 months old.
            told_in = next((each for each in _DAYS_IN if re.search(rf"(?i)[\d\W]{each[0]}", facts[0].name)), "years")
            slack, per_year = max(0, _DAYS_IN[told_in] / _DAYS_IN[unit] - 1), DAYS_IN_YEAR / _DAYS_IN[unit]
            youngest, oldest = (round((years + since) * per_year, 6) for years in (ages[0].years, ages[0].or_up_to))
            for fact in facts:
                fact.amount = _age(unit, youngest, max(youngest + slack, oldest))
            return facts[: 1 + MOST_RESTATEMENTS]
    for order, note in reversed(list(enumerate(notes))):
        if now and (label := _BORN.search(note.text, 0, LONGEST_HEAD)):
            dates = dates_in(note.text, *label.span(1), note.date)
            if dates and dates[0].earliest == dates[0].latest <= now and not dates[0].relative:
                fact = _stated(note, order, AGE_IN[unit], Stated(*label.span()))
                fact.amount = _age_on(now, dates[0].date, unit)
                return [fact]
    return []


def _age_on(now: datetime.date, born: datetime.date, unit: str) -> Amount:
    months = months_between(born, now)
    return _age(unit, {"years": months // 12, "months": months}.get(unit) or (now - born).days / _DAYS_IN[unit])


def sex_facts(chart: Chart, notes: Sequence[Note]) -> list[Fact]:
    if chart.sex:
        return [from_patient_table(chart, SEX, result=chart.sex)]
    for order, note in reversed(list(enumerate(notes))):
        if (stated := stated_sex(note.text)) and stated.sex:
            fact = _stated(note, order, SEX, stated)
            fact.result, fact.context = stated.sex, Context(cue=BY_PRONOUN if fact.name.isalpha() else "")
            return [fact]
    return []


def _years_since(then: datetime.date | None, now: datetime.date | None) -> float:
    return (now - then).days / DAYS_IN_YEAR if now and then else 0


def _age(unit: str, youngest: float, oldest: float = 0) -> Amount:
    is_years = unit == "years"
    low, high = (round(age, 2) if is_years and age < 2 else int(age) for age in (youngest, max(youngest, oldest)))
    return Amount(low, high, (f"{low:g}" if low == high else f"at most {high:g}") + ("" if is_years else f" {unit}"))


def _stated(note: Note, order: int, concept: Concept, stated: Stated) -> Fact:
    term = stated.start, stated.end
    return Fact(note, order, concept, term, sentence_around(note.text, *term))
