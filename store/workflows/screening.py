"""The screener that a project's criteria and terminology make."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from chartsift.engine.eligibility.criteria import Criterion
from chartsift.engine.eligibility.screener import Screener
from chartsift.store.project import Project


class ScreeningPlan(Struct, frozen=True):
    """Small enough to send with each batch. A worker builds the screener once."""

    criteria: tuple[Criterion, ...]
    terminology: str

    def screener(self) -> Screener:
        return _build(self)


def screening_plan(project: Project, criteria: Sequence[Criterion]) -> ScreeningPlan:
    return ScreeningPlan(tuple(criteria), "built-in")


@lru_cache(maxsize=2)
def _build(plan: ScreeningPlan) -> Screener:
    return Screener(plan.criteria)
