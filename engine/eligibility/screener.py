"""The screening pipeline: a chart is checked against the criteria, and each gets a summary."""

from collections.abc import Collection, Iterable

from chartsift.engine.eligibility.checker import Checker
from chartsift.engine.eligibility.matching import Search, is_open
from chartsift.engine.eligibility.related import related_findings
from chartsift.engine.eligibility.rules import decide
from chartsift.engine.eligibility.summarizer import VALUES, Summary, summarize
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Answer, Chart, Evidence
from chartsift.engine.terminology.annotator import DictionaryAnnotator, MakeAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.terminology.concepts import Terminology


class Screener(Checker):
    def __init__(
        self,
        criteria: Iterable[Criterion],
        terminology: Terminology | None = None,
        make_annotator: MakeAnnotator = DictionaryAnnotator,
        also: Collection[Target] = (),
    ) -> None:
        """`also` is what else the one reading of each chart must find."""
        terminology, given = terminology or builtin_terminology(), list(criteria)
        self.criteria = [read_wording(criterion, terminology) for criterion in given]
        """With what each left out derived from its wording."""
        worded = {criterion.id for criterion in given if not any(criterion.leaves())}
        self._search = Search((c for c in self.criteria if c.id in worded or is_open(c)), knowledge_of(terminology))
        super().__init__(self.criteria, terminology, make_annotator, also, self._search.concepts)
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
