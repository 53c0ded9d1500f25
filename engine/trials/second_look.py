"""One trial's misgivings, outside a screening: about an answer that was stored, or to explain a mark."""

from collections.abc import Collection, Sequence

from chartsift.engine.eligibility.judges.reasons import Judged
from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import Chart
from chartsift.engine.terminology.annotator import MakeAnnotator
from chartsift.engine.terminology.concepts import Terminology
from chartsift.engine.trials.doubts import Doubt
from chartsift.engine.trials.misgivings import Misgivings


class SecondLook:
    def __init__(
        self,
        criteria: Sequence[Criterion],
        disease: Sequence[str],
        terminology: Terminology,
        make_annotator: MakeAnnotator,
    ) -> None:
        self._screener = Screener(criteria, terminology, make_annotator)
        self._criteria = {criterion.id: criterion for criterion in self._screener.criteria}
        self._misgivings = Misgivings([(self._screener.criteria, disease)], knowledge_of(terminology))

    def at_chart(self, chart: Chart, ids: Collection[str]) -> dict[str, Doubt]:
        """For criteria on which the rules answer against the patient. Those that may exclude are left out."""
        facts, judged = self._screener.read(chart, self._screener.watched_by(ids)), dict[Target, Judged]()
        doubts = {}
        for id_ in ids:
            self._screener.verdict(self._criteria[id_], facts, judged)
            if doubt := self._misgivings.about(self._criteria[id_], self._screener.targets_of(id_), judged, facts):
                doubts[id_] = doubt
        return doubts

    def at_wording(self, ids: Collection[str]) -> dict[str, Doubt]:
        doubts = {
            id_: self._misgivings.about_wording(self._criteria[id_], self._screener.targets_of(id_)) for id_ in ids
        }
        return {id_: doubt for id_, doubt in doubts.items() if doubt}
