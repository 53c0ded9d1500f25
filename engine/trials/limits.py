"""What a trial asks besides its protocol's items: the record's limits on age and sex, and that the patient lives."""

from msgspec import Struct

from chartsift.engine.questions.criteria import Condition, Criterion
from chartsift.engine.records import Sex

DIED = Criterion(id="TRIAL-DIED", question="The patient has died", role="exclusion", died=True, when="now")
_IN_A_DAY = {"hour": 24, "minute": 1440}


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

    def criterion(self, trial_id: str) -> Criterion:
        """A limit of 75 years holds until the 76th birthday."""
        parts = [Condition(sex=self.sex)] if self.sex else []
        if self.youngest:
            count, unit = _age(self.youngest)
            parts.append(Condition(measure="age", unit=unit, at_least=count // 1))
        if self.oldest:
            count, unit = _age(self.oldest)
            parts.append(Condition(measure="age", unit=unit, below=-(-count // 1) + 1))
        return Criterion(id=f"{trial_id}-AGE-SEX", question=str(self), parts=tuple(parts))


def _age(written: str) -> tuple[float, str]:
    count, unit = written.removesuffix("s").split()
    return (int(count) / _IN_A_DAY[unit], "days") if unit in _IN_A_DAY else (int(count), f"{unit}s")
