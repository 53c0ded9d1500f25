"""Performance status as a variable that is asked of each note."""

from chartsift.engine.performance.extractor import passages, performance_status
from chartsift.engine.performance.mentions import find_mentions
from chartsift.engine.performance.names import has_keyword
from chartsift.engine.performance.question import PERFORMANCE_STATUS
from chartsift.engine.questions.note_reader import Brief, NoteReader
from chartsift.engine.records import Evidence, Note
from chartsift.engine.text.spacing import fold

_BRIEF = Brief(
    "Give the patient's latest documented performance score as an ECOG grade.",
    "WHO and Zubrod count as ECOG. Karnofsky 90-100 is 0, 70-80 is 1, 50-60 is 2, 30-40 is 3, 10-20 is 4, 0 is 5;"
    " an ECOG given with it wins. A range takes its worse end. Ignore scale legends, blank forms, trial criteria and"
    " other people. Infer nothing from description.",
    '"0" to "5" or "not reported"',
)


def _terms(note: Note) -> list[Evidence]:
    mentions = find_mentions(note, fold(note.text))
    return [Evidence(note.note_id, *each.sentence, term=(each.name.start, each.name.end)) for each in mentions]


NOTE_READERS = {PERFORMANCE_STATUS: NoteReader(performance_status, _terms, passages, has_keyword, _BRIEF)}
"""By topic."""
