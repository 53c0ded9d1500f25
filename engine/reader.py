"""The one reader of charts. Terms are scanned for once; what has a reader of its own is read if a question asks."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Sequence, Set
from copy import copy
from functools import cached_property, lru_cache, partial
from operator import attrgetter

from msgspec.structs import replace

from chartsift.engine.facts.cancer.attributes import ATTRIBUTES
from chartsift.engine.facts.cancer.biomarkers import read_biomarkers
from chartsift.engine.facts.cancer.lesions import MEASURABLE, measurable_facts
from chartsift.engine.facts.cancer.reading import attribute_facts
from chartsift.engine.facts.cancer.report import Report, is_billing_tag
from chartsift.engine.facts.cancer.secondaries import irradiated_brain, sited_metastases
from chartsift.engine.facts.cancer.sites import sited_cancers
from chartsift.engine.facts.cancer.spread import sited_recurrences
from chartsift.engine.facts.cancer.stages import staged_spread
from chartsift.engine.facts.cancer.subtypes import mismatch_repair_facts, receptor_facts
from chartsift.engine.facts.computed import FORMULAS, computed_facts, inputs_of
from chartsift.engine.facts.death import DEATH, DEATH_BY_TODAY, death_facts
from chartsift.engine.facts.demographics import AGE_IN, SEX, age_facts, sex_facts
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.gestation import gestation_facts
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.lines import LINES, line_facts
from chartsift.engine.facts.measurements import measured_facts
from chartsift.engine.facts.mentions import mentioned_facts
from chartsift.engine.facts.pack_years import pack_year_facts
from chartsift.engine.facts.phrases import OpenTerm
from chartsift.engine.facts.rows import row_facts
from chartsift.engine.performance.extractor import SCORES, score_facts
from chartsift.engine.records import ROW, Chart, Note
from chartsift.engine.terminology.annotator import Annotator, Hit
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.cleaning import cleaned
from chartsift.engine.text.sections import has_medication_list

_PLACE = attrgetter("order", "term", "concept.id")
_AGES = frozenset(AGE_IN.values())


class ChartFacts:
    def __init__(
        self,
        chart: Chart,
        annotator: Annotator,
        watched: Container[Concept],
        knowledge: Knowledge,
        like: "ChartFacts | None" = None,
    ) -> None:
        """`like` is another reading of the same chart, whose reports need not be read again."""
        self.chart, self.knowledge, self.now = chart, knowledge, chart.now
        rows = {row.as_note(): row for row in chart.rows if not (self.now and row.date and row.date > self.now)}
        self.notes = list(map(cleaned, chart.notes_until_now()))
        """With the rows' lines among them, oldest first. A Fact's `order` is a place here."""
        self.later_notes = len(chart.notes) - len(self.notes)
        if rows:
            # A row that has ended stands at its end, and so ends what was written meanwhile.
            ends = {
                line: row.end_date for line, row in rows.items() if self.now and (row.end_date or self.now) < self.now
            }
            self.notes = sorted([*rows, *self.notes], key=lambda note: ends.get(note) or note.date or datetime.date.min)
        self.reports: list[Report] = (
            like.reports if like else [Report(note, order, knowledge) for order, note in enumerate(self.notes)]
        )
        self.passed_over: list[tuple[int, Hit]] = []
        """With its note's place, each hit that no question watches, or that names a test and gives no value."""
        self._facts: defaultdict[Concept, list[Fact]] = defaultdict(list)
        self._to_compute = _computable(knowledge)
        for order, note in enumerate(self.notes):
            read = partial(self._read, note, order, annotator, watched)
            facts = (
                row_facts(rows[note], note, order, self.now, watched, knowledge, read)
                if note.revision == ROW
                else read()
            )
            read_biomarkers([fact for fact in facts if fact.concept.kind is Kind.BIOMARKER], knowledge.terminology)
            for fact in facts:
                self._facts[fact.concept].append(fact)
                if isinstance(fact.concept, OpenTerm):
                    fact.concept = fact.concept.names
        self._possible = {*self._facts, *_READERS, *self._to_compute}

    def of(self, concepts: Collection[Concept]) -> list[Fact]:
        """In the order of the chart."""
        for concept in _HAVE_READERS.intersection(concepts):
            if concept not in self._facts:
                self._facts[concept] = _READERS[concept](self)
        for concept in self._to_compute.intersection(concepts):
            self._to_compute -= {concept}
            stated = self._facts[concept]
            self._facts[concept] = stated + computed_facts(concept, stated, self.of, self.knowledge)
        found = [fact for concept in self._possible.intersection(concepts) for fact in self._facts[concept]]
        if not self.knowledge.implied.isdisjoint(concepts):
            found += [fact for fact in self._implied if fact.concept in concepts]
        return sorted(found, key=_PLACE)

    @property
    def concepts(self) -> set[Concept]:
        """All that it has Facts of, or may have once they are asked for."""
        return self._possible | {fact.concept for fact in self._implied}

    def on(self, day: datetime.date) -> "ChartFacts":
        """The same Facts on a later day, if nothing more is written."""
        later = copy(self)
        later.now, later.chart = day, replace(self.chart, index_date=day)
        later._facts = defaultdict(list, {key: facts for key, facts in self._facts.items() if key not in _AGES})
        return later

    def first(self, concept: Concept) -> Fact | None:
        return next(iter(self.of((concept,))), None)

    @cached_property
    def _implied(self) -> list[Fact]:
        """The cancers and biomarkers that a chart tells of without their names."""
        of_spread = sited_metastases, sited_recurrences, staged_spread, irradiated_brain
        readers = sited_cancers, *of_spread, receptor_facts, mismatch_repair_facts
        return [fact for report in self.reports for read in readers for fact in report.read(read)]

    @cached_property
    def last_medication_list(self) -> int:
        """The place of the latest note that lists all medications, or -1."""
        return next((i for i in reversed(range(len(self.notes))) if has_medication_list(self.notes[i].text)), -1)

    def _read(self, note: Note, order: int, annotator: Annotator, watched: Container[Concept]) -> list[Fact]:
        hits = annotator.annotate(note.text)
        measured: list[Hit] = []
        named: list[Hit] = []
        for hit in hits:
            if hit.concept in watched and not is_billing_tag(note.text, hit):
                (measured if self.knowledge.terminology.lab(hit.concept) else named).append(hit)
        facts = list(mentioned_facts(note, order, named, self.knowledge))
        if measured:
            facts += measured_facts(note, order, measured, self.knowledge)
        if self.knowledge.gestation in watched:
            facts += gestation_facts(note, order, self.knowledge)
        if self.knowledge.pack_years in watched:
            valued = {fact.sentence for fact in facts if fact.concept == self.knowledge.pack_years and fact.amount}
            facts += (fact for fact in pack_year_facts(note, order, self.knowledge) if fact.sentence not in valued)
        starts = {(fact.name_span or fact.term)[0] for fact in facts}
        self.passed_over += [(order, hit) for hit in hits if hit.start not in starts]
        return facts


@lru_cache(maxsize=2)
def _computable(knowledge: Knowledge) -> frozenset[Concept]:
    return frozenset(map(knowledge.named, FORMULAS))


def with_inputs(concepts: Set[Concept], knowledge: Knowledge) -> set[Concept]:
    """All that must be watched to read these, some of which are counted or computed from others."""
    inputs = (each for concept in _computable(knowledge) & concepts for each in inputs_of(concept, knowledge))
    return {*concepts, *inputs, *(knowledge.systemic_therapies if LINES in concepts else ())}


def _of_whole_chart(read: Callable[[Chart, Sequence[Note]], list[Fact]], chart: ChartFacts) -> list[Fact]:
    return read(chart.chart, chart.notes)


def _deaths_by_today(chart: ChartFacts) -> list[Fact]:
    facts = death_facts(replace(chart.chart, index_date=None), list(map(cleaned, chart.chart.notes)))
    return [replace(fact, concept=DEATH_BY_TODAY) for fact in facts]


def _scores(scale: Concept, chart: ChartFacts) -> list[Fact]:
    return [fact for order, note in enumerate(chart.notes) for fact in score_facts(note, order, scale) if fact.amount]


def _attribute(attribute: Concept, chart: ChartFacts) -> list[Fact]:
    return [fact for report in chart.reports for fact in attribute_facts(attribute, report)]


_READERS: dict[Concept, Callable[[ChartFacts], list[Fact]]] = {
    **{age: partial(_of_whole_chart, partial(age_facts, unit=unit)) for unit, age in AGE_IN.items()},
    SEX: partial(_of_whole_chart, sex_facts),
    DEATH: partial(_of_whole_chart, death_facts),
    DEATH_BY_TODAY: _deaths_by_today,
    **{attribute: partial(_attribute, attribute) for attribute in ATTRIBUTES.values()},
    MEASURABLE: lambda chart: [fact for report in chart.reports for fact in report.read(measurable_facts)],
    LINES: lambda chart: line_facts(chart.notes, chart.of(chart.knowledge.systemic_therapies), chart.knowledge),
    **{scale: partial(_scores, scale) for scale in SCORES.values()},
}
"""The concepts that no term names."""
_HAVE_READERS = frozenset(_READERS)
