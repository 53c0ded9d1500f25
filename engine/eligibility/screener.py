"""The screening pipeline: criteria become concepts, a chart is read once, and each criterion gets a summary."""

from collections.abc import Collection, Iterable

from chartsift.engine.eligibility.criteria import Criterion
from chartsift.engine.eligibility.rules import decide
from chartsift.engine.eligibility.summarizer import Summary, read_hit, summarize
from chartsift.engine.eligibility.wording import read_wording
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Answer, Chart
from chartsift.engine.terminology.annotator import DictionaryAnnotator, MakeAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.terminology.concepts import Concept, Terminology


class Screener:
    def __init__(
        self,
        criteria: Iterable[Criterion],
        terminology: Terminology | None = None,
        make_annotator: MakeAnnotator = DictionaryAnnotator,
    ) -> None:
        self._terminology = terminology or builtin_terminology()
        self.criteria = [read_wording(criterion, self._terminology) for criterion in criteria]
        sought: set[Concept] = set()
        self._concepts = {}
        for criterion in self.criteria:
            for leaf in criterion.leaves():
                wanted, unwanted = self._expand(criterion, leaf.concepts), self._expand(criterion, leaf.leave_out)
                sought |= wanted | unwanted
                self._concepts[leaf] = {concept.name for concept in wanted - unwanted}
        self._annotator = make_annotator(self._terminology, sought, {}, ())

    def summarize(self, chart: Chart, only: Collection[str] | None = None) -> list[Summary]:
        """A summary for each criterion, or for those whose ids are in `only`."""
        notes = chart.notes_until_now()
        mentions = [read_hit(note, hit) for note in notes for hit in self._annotator.annotate(note.text)]
        asked = (criterion for criterion in self.criteria if only is None or criterion.id in only)
        return [summarize(chart, criterion, self._concepts, mentions) for criterion in asked]

    def screen(self, chart: Chart, only: Collection[str] | None = None) -> list[Answer]:
        """The rules' answer to each criterion."""
        return [decide(summary) for summary in self.summarize(chart, only)]

    def _expand(self, criterion: Criterion, names: Iterable[str]) -> set[Concept]:
        concepts: set[Concept] = set()
        for name in names:
            concept = self._terminology.find(name)
            if not concept:
                raise ChartsiftError(f"{criterion.id}: the {self._terminology.name} terminology has no {name!r}")
            concepts |= self._terminology.with_descendants(concept)
        return concepts
