"""Criteria against a chart, as far as their verdicts: they become concepts, and the chart is read once for them all."""

from collections.abc import Collection, Container, Iterable

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Verdict
from chartsift.engine.eligibility.judges.leaf import judge_leaf
from chartsift.engine.eligibility.judges.modifiers import with_check, with_modifiers
from chartsift.engine.eligibility.judges.reasons import Judged
from chartsift.engine.eligibility.reasoner import combine
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.facts.vocabulary import Vocabulary
from chartsift.engine.questions.criteria import Condition, Criterion
from chartsift.engine.reader import ChartFacts, with_inputs
from chartsift.engine.records import Chart
from chartsift.engine.terminology.annotator import MakeAnnotator
from chartsift.engine.terminology.concepts import Concept, Terminology


class Checker:
    def __init__(
        self,
        criteria: Iterable[Criterion],
        terminology: Terminology,
        make_annotator: MakeAnnotator,
        also: Collection[Target] = (),
        to_locate: Collection[Concept] = (),
    ) -> None:
        """Their wording has been read. A reading finds `also` too, and where the terms of `to_locate` stand."""
        self.terminology, self._knowledge = terminology, knowledge_of(terminology)
        self._shared: dict[tuple[object, ...], Target] = {}
        self._targets = {c.id: {leaf: self._target(leaf, c) for leaf in c.leaves()} for c in criteria}
        targets = [*self._shared.values(), *also]
        self._watched = self._watched_for(targets)
        related = set(to_locate).union(*(target.related for target in targets))
        own_terms = {term: concept for target in targets for term, concept in target.own_terms.items()}
        self._annotator = Vocabulary(make_annotator, terminology, [*self._watched, *related - self._watched], own_terms)

    def targets_of(self, id_: str) -> Collection[Target]:
        return self._targets[id_].values()

    def watched_by(self, ids: Iterable[str]) -> set[Concept]:
        return self._watched_for({target for id_ in ids for target in self._targets[id_].values()})

    def read(
        self, chart: Chart, watched: Container[Concept] | None = None, like: ChartFacts | None = None
    ) -> ChartFacts:
        watched = self._watched if watched is None else watched
        return ChartFacts(chart, self._annotator.only(watched), watched, self._knowledge, like)

    def verdict(self, criterion: Criterion, facts: ChartFacts, judged: dict[Target, Judged]) -> Judged:
        """Without the sentences that only a reader needs. `judged` keeps the chart's leaves, which criteria share."""
        verdicts, findings = {}, []
        for leaf, target in self._targets[criterion.id].items():
            verdicts[leaf], found = self.judged(target, facts, judged)
            findings += found
        if not criterion.unread or criterion.to_check():
            return combine(criterion, verdicts), findings
        # Never a confident answer to an easier question.
        unread = ", ".join(f"“{words}”" for words in criterion.unread)
        return Verdict(None, f"the rules did not understand {unread}"), findings

    def judged(self, target: Target, facts: ChartFacts, judged: dict[Target, Judged]) -> Judged:
        if target in judged:
            return judged[target]
        if target.wider:
            verdict, found = self.judged(target.wider, facts, judged)
            judged[target] = with_check(target, verdict, found), found
        else:
            verdict, found = judge_leaf(target, facts)
            judged[target] = with_modifiers(target, verdict, found, facts), found
        return judged[target]

    def _watched_for(self, targets: Collection[Target]) -> set[Concept]:
        concepts = set[Concept]().union(*(target.watched | target.landmarks for target in targets))
        concepts |= {target.gauge.measurement for target in targets if target.gauge}
        return with_inputs(concepts, self._knowledge)

    def _target(self, leaf: Condition, criterion: Criterion) -> Target:
        key = leaf.another and criterion.context, *(getattr(leaf, name) for name in Condition.__struct_fields__)
        if key not in self._shared:
            wider = leaf.check and self._target(replace(leaf, check=""), criterion)
            self._shared[key] = wider.narrowed(leaf) if wider else Target(leaf, criterion, self._knowledge)
        return self._shared[key]
