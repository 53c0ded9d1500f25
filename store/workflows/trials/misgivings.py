"""Why a run's answers against a patient may not rule them out."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec.structs import replace

from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import Chart
from chartsift.engine.trials.doubts import Doubt
from chartsift.engine.trials.second_look import SecondLook
from chartsift.store.answers.sources import Source
from chartsift.store.answers.terminology import Setup, setup_of
from chartsift.store.corpus.notes import get_chart
from chartsift.store.project import Project
from chartsift.store.workflows.runs.pipeline import annotator_of
from chartsift.store.workflows.trials.columns import Column

MOST_CHARTS_READ = 500
"""For one grid. To read more is a screening's job."""


class RunDoubts:
    def __init__(self, project: Project, run: Source, columns: Sequence[Column], disease: tuple[str, ...]) -> None:
        self._project, self._run, self._columns = project, run, columns
        self._trial = tuple(column.question.criterion() for column in columns), disease, setup_of(project)

    def of(self, patient_id: str, against: Collection[int]) -> dict[int, Doubt]:
        """By column."""
        ids = {self._columns[index].question.id: index for index in against}
        by_model = [id_ for id_, index in ids.items() if self._run.settings.model and self._columns[index].is_item]
        doubts = _second_look(*self._trial).at_wording(by_model) if by_model else {}
        if by_rules := tuple(id_ for id_ in ids if id_ not in by_model):
            chart = get_chart(self._project, patient_id)
            chart = replace(chart, index_date=self._run.settings.as_of or chart.index_date)
            doubts |= _at_chart(self._trial, chart, by_rules)
        return {ids[id_]: doubt for id_, doubt in doubts.items()}


@lru_cache(maxsize=MOST_CHARTS_READ)
def _at_chart(
    trial: tuple[tuple[Criterion, ...], tuple[str, ...], Setup], chart: Chart, ids: tuple[str, ...]
) -> dict[str, Doubt]:
    """The app makes its grid anew after each label."""
    return _second_look(*trial).at_chart(chart, ids)


@lru_cache(maxsize=1)
def _second_look(criteria: tuple[Criterion, ...], disease: tuple[str, ...], setup: Setup) -> SecondLook:
    return SecondLook(criteria, disease, setup.terminology(), annotator_of(setup))
