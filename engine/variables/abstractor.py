"""Criteria and variables, answered from one reading of each chart."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Verdict
from chartsift.engine.eligibility.related import related_findings
from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.eligibility.summarizer import Summary, summarize
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.questions.note_reader import NoteReader
from chartsift.engine.questions.question import Variable
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import NOT_REPORTED, UNKNOWN, Answer, Chart, Evidence, Note
from chartsift.engine.terminology.annotator import DictionaryAnnotator, MakeAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.terminology.concepts import Kind, Terminology
from chartsift.engine.variables.dates import pick_date
from chartsift.engine.variables.presence import pick_history, pick_list, pick_presence
from chartsift.engine.variables.subject import ReadAs, Subject
from chartsift.engine.variables.values import pick_value

_PICKERS = {
    ReadAs.VALUE: pick_value,
    ReadAs.FIELD: pick_value,
    ReadAs.DATE: pick_date,
    ReadAs.PRESENCE: pick_presence,
    ReadAs.HISTORY: pick_history,
    ReadAs.LIST: pick_list,
}


class Abstractor(Screener):
    def __init__(
        self,
        criteria: Iterable[Criterion],
        variables: Iterable[Variable],
        terminology: Terminology | None = None,
        make_annotator: MakeAnnotator = DictionaryAnnotator,
    ) -> None:
        terminology = terminology or builtin_terminology()
        self.subjects = [Subject(variable, knowledge_of(terminology)) for variable in variables]
        super().__init__(criteria, terminology, make_annotator, [subject.target for subject in self.subjects])

    def findings(self, chart: Chart) -> list[Evidence]:
        of_criteria, facts = super().findings(chart) if self.criteria else [], self.read(chart)
        found = (fact for subject in self.subjects for fact in subject.facts(facts) if fact.note.note_id)
        return of_criteria + [replace(fact.evidence(), term=fact.name_span or fact.term) for fact in found]

    def note_reader(self) -> NoteReader:
        """For its one variable. Each note is a chart of its own."""

        def chart(note: Note) -> Chart:
            return Chart(note.patient_id, (note,))

        def answer(note: Note) -> Answer:
            return replace(self.screen(chart(note))[0], note_id=note.note_id)

        return NoteReader(
            answer, lambda note: self.findings(chart(note)), lambda note: self.summarize(chart(note))[0].sentences
        )

    def _summaries(self, facts: ChartFacts, only: Collection[str] | None) -> list[Summary]:
        asked = (subject for subject in self.subjects if only is None or subject.variable.id in only)
        return super()._summaries(facts, only) + [_summary(subject, facts) for subject in asked]


def _summary(subject: Subject, chart: ChartFacts) -> Summary:
    findings = subject.findings(chart)
    value, reason, cited = _PICKERS[subject.reading](subject, findings, chart)
    if value == NOT_REPORTED:
        findings += (related := related_findings([subject.target], chart))
        # "Preoperative creatinine" is not answered by a creatinine, nor is the chart silent on it.
        if not subject.asked.concept and (
            measured := [each for each in related if each.concept.kind is Kind.MEASUREMENT]
        ):
            value, reason, cited = UNKNOWN, f"has {measured[0].concept.name}; check: {subject.asked.name}", measured[:1]
    verdict = Verdict(None, reason, cited, assumed=value == NOT_REPORTED)
    written = [each for each in findings if each.fact.note.note_id]
    return replace(summarize(subject.criterion, chart, written, verdict, NOT_REPORTED), value=value)
