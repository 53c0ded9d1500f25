"""The screener that a project's criteria and terminology make."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.terminology.annotator import DictionaryAnnotator, MakeAnnotator
from chartsift.engine.terminology.medcat import MedcatAnnotator
from chartsift.store.answers.terminology import Setup, setup_of
from chartsift.store.project import Project

if TYPE_CHECKING:
    from chartsift.engine.eligibility.screener import Screener


class ScreeningPlan(Struct, frozen=True):
    """Small enough to send with each batch. A worker builds the screener once."""

    criteria: tuple[Criterion, ...]
    setup: Setup

    @property
    def terminology(self) -> str:
        return self.setup.name

    def screener(self) -> "Screener":
        return _build(self)


def screening_plan(project: Project, criteria: Sequence[Criterion]) -> ScreeningPlan:
    return ScreeningPlan(tuple(criteria), setup_of(project))


@lru_cache(maxsize=2)
def _build(plan: ScreeningPlan) -> "Screener":
    # Slow to import, and a run of performance status alone does not need it.
    from chartsift.engine.eligibility.screener import Screener

    pack = plan.setup.pack
    make_annotator: MakeAnnotator = partial(MedcatAnnotator, Path(pack.path)) if pack else DictionaryAnnotator
    return Screener(plan.criteria, plan.setup.terminology(), make_annotator)
