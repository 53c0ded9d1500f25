"""The odds of an outcome by one factor, against a reference level and adjusted for covariates. Needs statsmodels."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from chartsift.engine.study.logistic import NoEstimate, fit_logistic
from chartsift.engine.study.variables import MOST_LEVELS, Levels, Numbers, Variable

SMALLEST_GROUP = 10
PER_UNIT = "per unit"


class Odds(Struct, frozen=True):
    """One level against the reference. It has figures or a problem, never both."""

    level: str
    n: int
    odds_ratio: float | None = None
    interval: tuple[float, float] | None = None
    p: float | None = None
    problem: str = ""


class Model(Struct, frozen=True):
    factor: str
    reference: str | None
    """None for a factor that is a number."""
    reference_n: int
    covariates: tuple[str, ...]
    odds: tuple[Odds, ...]
    missing: int
    """Patients left out because they lack the factor or a covariate."""
    uninformative: int
    """Patients left out because all who share their level of a covariate have the same outcome."""


def odds_by(factor: Variable, reference: str | None, covariates: Sequence[Variable], outcome: Sequence[bool]) -> Model:
    complete = [row for row in range(len(outcome)) if all(v.values[row] is not None for v in (factor, *covariates))]
    rows = _informative(complete, covariates, outcome) or complete
    if isinstance(factor, Levels):
        sizes = Counter(str(factor.values[row]) for row in rows)
        levels = {level: sizes[level] for level in sorted(factor.counts, key=str.casefold) if level != reference}
    else:
        sizes, levels = Counter(), {PER_UNIT: len(rows)}
    try:
        odds = _estimate(factor, reference, levels, covariates, rows, outcome)
    except NoEstimate as problem:
        odds = tuple(Odds(level, n, problem=str(problem)) for level, n in levels.items())
    names, left_out = tuple(v.name for v in covariates), (len(outcome) - len(complete), len(complete) - len(rows))
    return Model(factor.name, reference, sizes[reference or ""], names, odds, *left_out)


def _one_sided(variable: Levels, rows: Sequence[int], outcome: Sequence[bool]) -> dict[str | None, bool]:
    """The levels whose patients all have the same outcome, and that outcome."""
    seen = {(variable.values[row], outcome[row]) for row in rows}
    return {level: had for level, had in seen if (level, not had) not in seen}


def _informative(rows: list[int], variables: Sequence[Variable], outcome: Sequence[bool]) -> list[int]:
    """A one-sided level's own coefficient is infinite, and the others' estimates are those of a fit without it."""
    before = None
    while before != len(rows):
        before = len(rows)
        for variable in variables:
            if isinstance(variable, Levels):
                one_sided = _one_sided(variable, rows, outcome)
                rows = [row for row in rows if variable.values[row] not in one_sided]
    return rows


def _estimate(
    factor: Variable,
    reference: str | None,
    levels: dict[str, int],
    covariates: Sequence[Variable],
    rows: list[int],
    outcome: Sequence[bool],
) -> tuple[Odds, ...]:
    for covariate in covariates:
        if isinstance(covariate, Levels) and covariate.is_too_varied:
            raise NoEstimate(f"{covariate.name} has more than {MOST_LEVELS} levels")
    if len(rows) < SMALLEST_GROUP:
        raise NoEstimate(f"fewer than {SMALLEST_GROUP} patients have every value that the model needs")
    if len({outcome[row] for row in rows}) == 1:
        raise NoEstimate(f"{'every' if outcome[rows[0]] else 'no'} patient has the outcome")
    problems = _level_problems(factor, [*levels, reference], rows, outcome) if isinstance(factor, Levels) else {}
    if reference in problems:
        raise NoEstimate(f"in the reference group, {problems[reference]}")
    rows = _informative(rows, [factor, *covariates], outcome)
    own = _columns(factor, rows, reference)
    columns = [*own.values(), *(column for v in covariates for column in _columns(v, rows, None).values())]
    happened = np.array([outcome[row] for row in rows], dtype=bool)
    estimates = {}
    if own:
        if (rarer := min(happened.sum(), (~happened).sum())) < len(columns):
            raise NoEstimate(f"the rarer outcome has {rarer} patients, too few for {len(columns)} terms")
        estimates = dict(zip(own, fit_logistic(np.column_stack(columns), happened), strict=False))
    unexplained = "no variation" if rows else "separation: the covariates predict the outcome exactly"
    return tuple(
        Odds(level, n, found.odds_ratio, (found.low, found.high), found.p)
        if level not in problems and (found := estimates.get(level))
        else Odds(level, n, problem=problems.get(level, unexplained))
        for level, n in levels.items()
    )


def _level_problems(
    factor: Levels, levels: Sequence[str | None], rows: Sequence[int], outcome: Sequence[bool]
) -> dict[str | None, str]:
    sizes = Counter(factor.values[row] for row in rows)
    separated = {
        level: f"separation: {'all' if had else 'none'} of them had the outcome"
        for level, had in _one_sided(factor, rows, outcome).items()
    }
    return separated | {
        level: f"fewer than {SMALLEST_GROUP} patients" for level in levels if sizes[level] < SMALLEST_GROUP
    }


def _columns(variable: Variable, rows: Sequence[int], reference: str | None) -> dict[str, list[float]]:
    """The variable's terms in a model: one for a number, and one for each level but the reference."""
    values = [variable.values[row] for row in rows]
    if len(set(values)) < 2:
        return {}
    if isinstance(variable, Numbers):
        return {PER_UNIT: [float(value or 0) for value in values]}
    levels = [str(level) for level in dict.fromkeys(values)]
    base = reference or levels[0]
    return {level: [float(value == level) for value in values] for level in levels if level != base}
