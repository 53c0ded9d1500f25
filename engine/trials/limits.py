"""A trial's limits on age and sex, tested against the patient table or else the notes."""

import datetime
import math
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.facts.demographics import DAYS_IN_YEAR
from chartsift.engine.records import Chart, Evidence, Note, Sex
from chartsift.engine.text.person import Stated, stated_age, stated_sex
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import plainly_spaced


class Limits(Struct, frozen=True, omit_defaults=True):
    """The sex and ages that a record gives apart from its text. An age is written as there: "18 years"."""

    sex: Sex | None = None
    youngest: str | None = None
    oldest: str | None = None

    def __bool__(self) -> bool:
        return bool(self.sex or self.youngest or self.oldest)

    def __str__(self) -> str:
        ages = " ".join(f"{word} {age}" for word, age in (("from", self.youngest), ("up to", self.oldest)) if age)
        return ", ".join(filter(None, [self.sex, ages and f"aged {ages}"])).capitalize()

    def admit(self, sex: Sex | None, born: datetime.date | None, today: datetime.date | None) -> bool | None:
        """None if a fact that they need is missing. A limit of 75 years holds until the 76th birthday."""
        verdicts = [sex == self.sex if sex else None] if self.sex else []
        for limit, sign in ((self.youngest, 1), (self.oldest, -1)):
            if limit:
                count, unit = limit.split()
                verdicts.append(sign * (_age_in(unit, born, today) - int(count)) >= 0 if born and today else None)
        return False if False in verdicts else None if None in verdicts else True

    def admit_chart(self, chart: Chart, today: datetime.date) -> tuple[bool | None, list[Evidence]]:
        """With the sentences that give what the patient table lacks. The latest note that states a fact is believed."""
        notes = replace(chart, index_date=today).notes_until_now()[::-1]
        sex, births, evidence = chart.sex, {chart.birth_date}, []
        if self.sex and not sex and (found := _latest(notes, self._stated_sex)):
            sex = found[0].sex
            evidence.append(found[1])
        if (self.youngest or self.oldest) and not chart.birth_date and (found := _latest(notes, stated_age)):
            births = set(_birth_range(found[0], found[1].date or today))
            evidence.append(found[1])
        verdicts = {self.admit(sex, born, today) for born in births}
        return verdicts.pop() if len(verdicts) == 1 else None, list(dict.fromkeys(evidence))

    def _stated_sex(self, text: str) -> Stated | None:
        """A pronoun may be a doctor's or a relative's, so it never excludes."""
        stated = stated_sex(text)
        return None if stated and stated.sex != self.sex and text[stated.start : stated.end].isalpha() else stated


def _latest(notes: Sequence[Note], read: Callable[[str], Stated | None]) -> tuple[Stated, Evidence] | None:
    for note in map(plainly_spaced, notes):
        if stated := read(note.text):
            start, end = sentence_around(note.text, stated.start, stated.end)
            return stated, Evidence(note.note_id, start, end, cited=True, date=note.date, revision=note.revision)
    return None


def _birth_range(age: Stated, on: datetime.date) -> Iterator[datetime.date]:
    """The days of birth that an age allows: someone who is 17 may be 18 tomorrow. They lie at most a month apart."""
    youngest = math.ceil(age.years * DAYS_IN_YEAR) + 1
    oldest = max(youngest, math.floor((max(age.years, age.or_up_to) + 1) * DAYS_IN_YEAR) - 2)
    for days in (*range(youngest, oldest, 28), oldest):
        yield datetime.date.fromordinal(max(1, on.toordinal() - days))


def _age_in(unit: str, born: datetime.date, today: datetime.date) -> int:
    months = 12 * (today.year - born.year) + today.month - born.month - (today.day < born.day)
    days = (today - born).days
    ages = {"year": months // 12, "month": months, "week": days // 7, "day": days}
    return (ages | {"hour": 24 * days, "minute": 1440 * days})[unit.removesuffix("s")]
