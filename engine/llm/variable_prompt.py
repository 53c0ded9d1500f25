"""The question that a model is asked about a variable: of a patient's summary, or of a note's passages."""

from msgspec.structs import replace

from chartsift.engine.eligibility.rules import decide
from chartsift.engine.eligibility.summarizer import Summary
from chartsift.engine.llm.chart_text import IS_DATA, chart_block, numbered_lines, room_for_chart, whole_notes
from chartsift.engine.llm.prompts import Prompt
from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.questions.note_reader import Brief, NoteReader, silence
from chartsift.engine.questions.question import Question
from chartsift.engine.records import FAILED, Answer, Basis, Evidence, Note, Trace

_RULES = (
    "Unless asked otherwise, give the latest. A range gives its middle, and a limit its bound. A drug is its generic"
    ' name. Ignore plans, goals and other people. If the chart does not say: "not reported".'
    ' If it is unclear: "unknown".'
)


def variable_prompt(summary: Summary, question: Question, settings: ModelSettings) -> Prompt | Answer:
    """The prompt or, where no text bears on the variable, the answer itself."""
    if not (summary.sentences or settings.full_text):
        return decide(summary)
    chart, instructions = summary.chart, _instructions(_brief(question), settings)
    asked = f"Today, the index date, is {chart.now}. " * bool(chart.now) + _asked(question)
    room = room_for_chart(settings, instructions, asked)
    shown: list[Evidence] = []
    if settings.full_text:
        lines, cut = whole_notes(chart.notes_until_now(with_rows=True), room, keep_start=False)
        trace = replace(summary.trace, dropped_sentences=0, cut_characters=cut)
    else:
        lines, dropped = numbered_lines([(_known(summary, e), summary.line(e)) for e in summary.sentences], room)
        shown = summary.sentences[dropped:]
        trace = replace(summary.trace, dropped_sentences=summary.trace.dropped_sentences + dropped)
    unanswered = Answer(question.id, chart.patient_id, None, FAILED, Basis.MODEL, "", tuple(shown), trace)
    return Prompt(unanswered, instructions, f"{chart_block(lines)}\n{asked}", question.type)


def note_prompt(note: Note, question: Question, reader: NoteReader, settings: ModelSettings) -> Prompt | Answer:
    """The prompt or, for a note with no keyword, the answer itself."""
    instructions, asked = _instructions(reader.brief or _brief(question), settings), _asked(question)
    room = room_for_chart(settings, instructions, asked)
    shown: list[Evidence] = []
    if settings.full_text:
        lines, cut = whole_notes([note], room, keep_start=False)
        trace = Trace(cut_characters=cut)
    elif found := reader.passages(note):
        # Forms and tables lose their sense without their line breaks.
        quotes = [" ¶ ".join(filter(str.strip, e.quote(note).splitlines())) for e in found]
        lines, dropped = numbered_lines([(f"note of {note.date or 'unknown date'}", quote) for quote in quotes], room)
        shown, trace = found[dropped:], Trace(dropped_sentences=dropped)
    else:
        return silence(question.id, note)
    unanswered = Answer(question.id, note.patient_id, note.note_id, FAILED, Basis.MODEL, "", tuple(shown), trace)
    return Prompt(unanswered, instructions, f"{chart_block(lines)}\n{asked}", question.type)


def _brief(question: Question) -> Brief:
    return Brief("Give the value that is asked for this patient.", _RULES, question.type.reply_form)


def _instructions(brief: Brief, settings: ModelSettings) -> str:
    reply = f'"reason": one short sentence, "value": {brief.values}' + ', "cited": [line numbers]' * (
        not settings.full_text
    )
    return f"{brief.task} {IS_DATA} {brief.rules} Reply in JSON: {{{reply}}}"


def _asked(question: Question) -> str:
    return f"{question.wording}\n{question.instructions}".strip()


def _known(summary: Summary, evidence: Evidence) -> str:
    value = evidence.value and f"{evidence.concept}: {evidence.value}"
    known = str(evidence.date or "undated"), evidence.section, value, evidence.mark, summary.facts(evidence)
    return ", ".join(filter(None, known))
