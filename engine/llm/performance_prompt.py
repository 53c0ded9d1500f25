"""The question that a model is asked about a note's performance status."""

from chartsift.engine.llm.chart_text import IS_DATA, chart_block, numbered_lines, room_for_chart, whole_notes
from chartsift.engine.llm.prompts import Prompt
from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.performance.extractor import passages, silence
from chartsift.engine.performance.question import ECOG
from chartsift.engine.records import FAILED, Answer, Basis, Evidence, Note, Trace

_TASK = (
    f"Give the patient's latest documented performance score as an ECOG grade. {IS_DATA}"
    " WHO and Zubrod count as ECOG. Karnofsky 90-100 is 0, 70-80 is 1, 50-60 is 2, 30-40 is 3, 10-20 is 4, 0 is 5;"
    " an ECOG given with it wins. A range takes its worse end. Ignore scale legends, blank forms, trial criteria and"
    " other people. Infer nothing from description."
)
_REPLY = '"reason": one short sentence, "value": "0" to "5" or "not reported"'
FROM_PASSAGES = f'{_TASK} Reply in JSON: {{{_REPLY}, "cited": [line numbers]}}'
FROM_FULL_TEXT = f"{_TASK} Reply in JSON: {{{_REPLY}}}"


def performance_prompt(note: Note, settings: ModelSettings) -> Prompt | Answer:
    """The prompt or, for a note with no keyword, the answer itself."""
    instructions = FROM_FULL_TEXT if settings.full_text else FROM_PASSAGES
    room = room_for_chart(settings, instructions, ECOG.wording)
    shown: list[Evidence] = []
    if settings.full_text:
        lines, cut = whole_notes([note], room, keep_start=False)
        trace = Trace(cut_characters=cut)
    elif found := passages(note):
        # Forms and tables lose their sense without their line breaks.
        quotes = [" ¶ ".join(filter(str.strip, e.quote(note).splitlines())) for e in found]
        lines, dropped = numbered_lines([(f"note of {note.date or 'unknown date'}", quote) for quote in quotes], room)
        shown, trace = found[dropped:], Trace(dropped_sentences=dropped)
    else:
        return silence(note)
    unanswered = Answer(ECOG.id, note.patient_id, note.note_id, FAILED, Basis.MODEL, "", tuple(shown), trace)
    return Prompt(unanswered, instructions, f"{chart_block(lines)}\n{ECOG.wording}", ECOG.type.reply_words)
