"""The screening pipeline: criteria become concepts, a chart is read once, and each criterion gets a summary."""

from collections.abc import Collection, Container, Iterable

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Verdict
from chartsift.engine.eligibility.judges.leaf import judge_leaf
from chartsift.engine.eligibility.judges.modifiers import with_check, with_modifiers
from chartsift.engine.eligibility.judges.reasons import Judged
from chartsift.engine.eligibility.matching import Search, is_open
from chartsift.engine.eligibility.reasoner import combine
from chartsift.engine.eligibility.related import related_findings
from chartsift.engine.eligibility.rules import decide
from chartsift.engine.eligibility.summarizer import VALUES, Summary, summarize
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.facts.vocabulary import Vocabulary
from chartsift.engine.questions.criteria import Condition, Criterion
from chartsift.engine.reader import ChartFacts, with_inputs
from chartsift.engine.records import Answer, Chart, Evidence
from chartsift.engine.terminology.annotator import DictionaryAnnotator, MakeAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.terminology.concepts import Concept, Terminology


class Screener:
    def __init__(
        self,
        criteria: Iterable[Criterion],
        terminology: Terminology | None = None,
        make_annotator: MakeAnnotator = DictionaryAnnotator,
        also: Collection[Target] = (),
        *,
        is_read: bool = False,
    ) -> None:
        """`also` is what else the one reading of each chart must find."""
        self.terminology = terminology = terminology or builtin_terminology()
        self._knowledge = knowledge_of(terminology)
        given = list(criteria)
        self.criteria = given if is_read else [read_wording(criterion, terminology) for criterion in given]
        """With what each left out derived from its wording."""
        self._shared: dict[tuple[object, ...], Target] = {}
        self._targets = {c.id: {leaf: self._target(leaf, c) for leaf in c.leaves()} for c in self.criteria}
        worded = {criterion.id for criterion in given if not any(criterion.leaves())}
        self._search = Search((c for c in self.criteria if c.id in worded or is_open(c)), self._knowledge)
        targets = [*self._shared.values(), *also]
        self._watched = with_inputs(set[Concept]().union(*(t.watched | t.landmarks for t in targets)), self._knowledge)
        self._watched |= {target.gauge.measurement for target in targets if target.gauge}
        related = self._search.concepts.union(*(target.related for target in targets))
        own_terms = {term: concept for target in targets for term, concept in target.own_terms.items()}
        self._annotator = Vocabulary(make_annotator, terminology, [*self._watched, *related - self._watched], own_terms)
        blank = self.read(Chart("", ()))
        self._if_silent = {c.id: VALUES[self.verdict(c, blank, {})[0].holds] for c in self.criteria}

    def summarize(self, chart: Chart, only: Collection[str] | None = None) -> list[Summary]:
        """A summary for each criterion, or for those whose ids are in `only`."""
        return self._summaries(self.read(chart), only)

    def _summaries(self, facts: ChartFacts, only: Collection[str] | None) -> list[Summary]:
        summaries, best_sentences = [], self._search.within(facts)
        for criterion in self.criteria:
            if only is None or criterion.id in only:
                verdict, findings = self.verdict(criterion, facts, {})
                if VALUES[verdict.holds] == self._if_silent[criterion.id]:
                    findings += related_findings(list(self._targets[criterion.id].values()), facts)
                matching = best_sentences(criterion, verdict)
                if_silent = self._if_silent[criterion.id]
                summaries.append(summarize(criterion, facts, findings, verdict, if_silent, matching))
        return summaries

    def screen(self, chart: Chart, only: Collection[str] | None = None) -> list[Answer]:
        """The rules' answer to each criterion."""
        return [decide(summary) for summary in self.summarize(chart, only)]

    def findings(self, chart: Chart) -> list[Evidence]:
        """Every term that bears on the criteria, with none chosen over another."""
        facts = self.read(chart)
        return [found.evidence() for criterion in self.criteria for found in self.verdict(criterion, facts, {})[1]]

    def targets_of(self, id_: str) -> Collection[Target]:
        return self._targets[id_].values()

    def watched_by(self, ids: Iterable[str]) -> set[Concept]:
        targets = {target for id_ in ids for target in self._targets[id_].values()}
        return with_inputs(
            set[Concept]().union(*(target.watched | target.landmarks for target in targets)), self._knowledge
        )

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

    def _target(self, leaf: Condition, criterion: Criterion) -> Target:
        key = leaf.another and criterion.context, *(getattr(leaf, name) for name in Condition.__struct_fields__)
        if key not in self._shared:
            wider = leaf.check and self._target(replace(leaf, check=""), criterion)
            self._shared[key] = wider.narrowed(leaf) if wider else Target(leaf, criterion, self._knowledge)
        return self._shared[key]
