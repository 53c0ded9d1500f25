"""The question that a model is asked about a criterion."""

import datetime

from msgspec.structs import replace

from chartsift.engine.eligibility.matching import is_open
from chartsift.engine.eligibility.rules import decide
from chartsift.engine.eligibility.summarizer import Summary
from chartsift.engine.llm.chart_text import IS_DATA, chart_block, numbered_lines, room_for_chart, whole_notes
from chartsift.engine.llm.prompts import Prompt
from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.plurals import counted
from chartsift.engine.questions.types import YesNo
from chartsift.engine.records import FAILED, Answer, Basis, Evidence
from chartsift.engine.text.dates import months_between

_TASK = f"Answer the question about this patient. {IS_DATA}"
_REPLY = '"reason": one short sentence, "value": "yes", "no" or "unknown"'
FROM_SUMMARY = (
    f"{_TASK} Its lines are excerpts; before each | is what software worked out."
    f' Reply in JSON: {{{_REPLY}, "cited": [line numbers]}}'
)
FROM_FULL_TEXT = f"{_TASK} Reply in JSON: {{{_REPLY}}}"
IN_ONE_WORD = f"{_TASK} Reply with one word: yes or no."

VERDICTS = YesNo()
_WORD_FOR = {value: word for word, value in VERDICTS.reply_words.items()}


def criterion_prompt(summary: Summary, settings: ModelSettings) -> Prompt | Answer:
    """The prompt or, where the chart is silent and the criterion says what that means, the answer itself."""
    criterion, chart, paper = summary.criterion, summary.chart, settings.is_paper
    is_silent = summary.is_silent and not (summary.sentences and is_open(criterion))
    if (summary.is_to_ask or is_silent) and not (paper or settings.full_text):
        return decide(summary)
    instructions = IN_ONE_WORD if paper else FROM_FULL_TEXT if settings.full_text else FROM_SUMMARY
    question = _question(summary, paper)
    room = room_for_chart(settings, instructions, question)
    shown: list[Evidence] = []
    if settings.full_text:
        # The paper kept each chart's start. Otherwise the latest notes matter most.
        lines, cut = whole_notes(chart.notes_until_now(with_rows=True), room, keep_start=paper)
        trace = replace(summary.trace, dropped_sentences=0, cut_characters=cut)
    else:
        lines, dropped = numbered_lines([_sentence(summary, e, paper) for e in summary.sentences], room)
        shown = summary.sentences[dropped:]
        trace = replace(summary.trace, dropped_sentences=summary.trace.dropped_sentences + dropped)
    unanswered = Answer(criterion.id, chart.patient_id, None, FAILED, Basis.MODEL, "", tuple(shown), trace)
    return Prompt(unanswered, instructions, f"{chart_block(lines)}\n{question}", VERDICTS, one_word=paper)


def _sentence(summary: Summary, evidence: Evidence, paper: bool) -> tuple[str, str]:
    """A sentence can name several things, so what was worked out is given under the concept that it is about."""
    line = summary.line(evidence)
    known = ", ".join(filter(None, [str(evidence.date or "undated"), evidence.section]))
    worked_out = ", ".join(filter(None, [evidence.value, evidence.mark, summary.facts(evidence)]))
    if not paper and worked_out:
        known += f"; {evidence.concept}: {worked_out}"
    elif not (paper or summary.criterion.unread or evidence.concept.lower() in line.lower()):
        known += f"; {evidence.concept}"
    return known, line


def _question(summary: Summary, paper: bool) -> str:
    criterion, chart = summary.criterion, summary.chart
    parts = [f"Today, the index date, is {chart.now}." if chart.now else ""]
    # The patient table's facts are in no note, and are sent only where they may matter.
    if criterion.unread or any(leaf.sex or leaf.measure == "age" for leaf in criterion.leaves()):
        parts += [f"Age: {_age(chart.birth_date, chart.now)}." if chart.birth_date and chart.now else ""]
        parts += [f"Sex: {chart.sex}." if chart.sex else ""]
    if criterion.context and (criterion.unread or any(leaf.another for leaf in criterion.leaves())):
        parts.append(f"The trial is for {', '.join(criterion.context)}.")
    wording = criterion.question.strip()
    # A trial states its criteria, and a model that is left to guess may answer whether the patient is eligible.
    parts.append(wording if "?" in wording else f"Is this true of the patient? {wording.removesuffix('.')}.")
    if not paper:
        parts.append(f"If nothing shows it either way: {_WORD_FOR[criterion.if_silent or summary.if_silent]}.")
    return " ".join(filter(None, parts))


def _age(born: datetime.date, now: datetime.date) -> str:
    years, months = divmod(months_between(born, now), 12)
    return counted(years, "year") if years >= 2 else counted(12 * years + months, "month")
