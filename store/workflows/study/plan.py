"""What the study is to be. A project keeps one plan, which the app edits and commands start from."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.study.filters import Filter, known_column
from chartsift.engine.study.quality import QOPI_DAYS, QOPI_TARGET
from chartsift.store.corpus.cohorts import EVERYONE
from chartsift.store.project import Project
from chartsift.store.properties import get_property, set_property

PLAN = "study plan"
NONE = "none"
LONGEST_WINDOW = 36_500

# The published study's choices, by the words that such columns have in their names.
_USUAL_FACTORS = {"race", "ethnicity", "language", "sex", "marital", "married"}
_USUAL_COVARIATES = {"age", "sex", "comorbidity", "charlson"}


class Factor(NamedTuple):
    column: str
    reference: str = ""

    def __str__(self) -> str:
        return f"{self.column}={self.reference}" if self.reference else self.column


class StudyPlan(msgspec.Struct, frozen=True):
    """What is None is chosen from the project as it stands."""

    cohort: str = EVERYONE.name
    days: int = QOPI_DAYS
    target: float = QOPI_TARGET
    run: str | None = None
    characteristics: tuple[str, ...] | None = None
    factors: tuple[Factor, ...] | None = None
    covariates: tuple[str, ...] | None = None
    outcome: Filter | None = None
    """In place of a documented performance status."""

    @property
    def columns(self) -> list[str]:
        """Those that it names, among which may be questions."""
        return [*(self.characteristics or ()), *(self.covariates or ()), *(each.column for each in self.factors or ())]

    def factors_among(self, columns: Iterable[str]) -> tuple[Factor, ...]:
        if self.factors is not None:
            return self.factors
        return tuple(Factor(column) for column in columns if _USUAL_FACTORS & set(column.split("_")))

    def covariates_among(self, columns: Collection[str]) -> tuple[str, ...]:
        """One column for each of age, sex and comorbidity: age beside age group would overlap."""
        if self.covariates is not None:
            return self.covariates
        named = ([column for column in columns if word in column.split("_")] for word in sorted(_USUAL_COVARIATES))
        return tuple(dict.fromkeys(min(found, key=len) for found in named if found))


def saved_plan(project: Project) -> StudyPlan:
    return msgspec.json.decode(get_property(project, PLAN) or "{}", type=StudyPlan)


def save_plan(project: Project, plan: StudyPlan) -> None:
    set_property(project, PLAN, msgspec.json.encode(plan).decode())


def read_days(typed: str) -> int:
    days = typed.lower().removesuffix("days").strip()
    if not (days.isdecimal() and len(days) < 9 and int(days) <= LONGEST_WINDOW):
        raise ChartsiftError(f"The window is a whole number of days from 0 to {LONGEST_WINDOW:,}, not {typed!r}")
    return int(days)


def read_target(typed: str) -> float:
    """75, 75% and 0.75 are the same."""
    try:
        number = float(typed.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        number = 0
    if not 0 < number <= 100:
        raise ChartsiftError(f"The target is a percentage above 0 and up to 100, not {typed!r}")
    return number if number <= 1 and "%" not in typed else number / 100


def read_columns(typed: str, columns: Collection[str]) -> tuple[str, ...] | None:
    factors = read_factors(typed, columns)
    if factors and any(factor.reference for factor in factors):
        raise ChartsiftError(f"Only a factor takes a reference level, so {typed!r} should name columns alone")
    return None if factors is None else tuple(factor.column for factor in factors)


def read_factors(typed: str, columns: Collection[str]) -> tuple[Factor, ...] | None:
    """From `race=White, sex`. Nothing typed leaves the choice open, and `none` chooses none."""
    if not typed.strip():
        return None
    if typed.strip().lower() == NONE:
        return ()
    items: list[str] = []
    for item in filter(str.strip, typed.split(",")):
        if items and items[-1].count('"') % 2:
            items[-1] += f",{item}"
        else:
            items.append(item)
    parts = (item.partition("=") for item in items)
    return tuple(dict.fromkeys(Factor(known_column(name, columns), level.strip(' "')) for name, _, level in parts))
