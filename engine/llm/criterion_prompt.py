"""The question that a model is asked about a criterion."""

from msgspec.structs import replace

from chartsift.engine.eligibility.rules import decide
from chartsift.engine.eligibility.summarizer import Summary
from chartsift.engine.llm.chart_text import IS_DATA, chart_block, numbered_lines, room_for_chart, whole_notes
from chartsift.engine.llm.prompts import Prompt
from chartsift.engine.llm.replies import VERDICTS
from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.records import FAILED, Answer, Basis, Evidence

_TASK = f"Answer the question about this patient. {IS_DATA}"
_REPLY = '"reason": one short sentence, "value": "yes", "no" or "unknown"'
FROM_SUMMARY = (
    f"{_TASK} Before each | are the date and what software worked out."
    f' Reply in JSON: {{{_REPLY}, "cited": [line numbers]}}'
)
FROM_FULL_TEXT = f"{_TASK} Reply in JSON: {{{_REPLY}}}"
IN_ONE_WORD = f"{_TASK} Reply with one word: yes or no."

_WORD_FOR = {value: word for word, value in VERDICTS.items()}


def criterion_prompt(summary: Summary, settings: ModelSettings) -> Prompt | Answer:
    """The prompt or, where the chart is silent and the criterion says what that means, the answer itself."""
    criterion, chart, paper = summary.criterion, summary.chart, settings.is_paper
    if not (paper or settings.full_text or summary.sentences):
        return decide(summary)
    instructions = IN_ONE_WORD if paper else FROM_FULL_TEXT if settings.full_text else FROM_SUMMARY
    question = _question(summary, paper)
    room = room_for_chart(settings, instructions, question)
    shown: list[Evidence] = []
    if settings.full_text:
        # The paper kept each chart's start. Otherwise the latest notes matter most.
        lines, cut = whole_notes(chart.notes_until_now(), room, keep_start=paper)
        trace = replace(summary.trace, dropped_sentences=0, cut_characters=cut)
    else:
        lines, dropped = numbered_lines([_sentence(summary, e, paper) for e in summary.sentences], room)
        shown = summary.sentences[dropped:]
        trace = replace(summary.trace, dropped_sentences=summary.trace.dropped_sentences + dropped)
    unanswered = Answer(criterion.id, chart.patient_id, None, FAILED, Basis.MODEL, "", tuple(shown), trace)
    return Prompt(unanswered, instructions, f"{chart_block(lines)}\n{question}", VERDICTS, one_word=paper)


def _sentence(summary: Summary, evidence: Evidence, paper: bool) -> tuple[str, str]:
    note = next(note for note in summary.chart.notes if note.note_id == evidence.note_id)
    known = [str(evidence.date or "undated"), evidence.section]
    if not paper:
        known += [evidence.mark]
    return ", ".join(filter(None, known)), evidence.quote(note)


def _question(summary: Summary, paper: bool) -> str:
    criterion, chart = summary.criterion, summary.chart
    parts = [f"Today is {chart.now}." if chart.now else "", criterion.question.strip()]
    if not paper and criterion.if_silent:
        parts.append(f"If nothing shows it either way: {_WORD_FOR[criterion.if_silent]}.")
    return " ".join(filter(None, parts))
