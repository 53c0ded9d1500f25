"""The highlights of a blind review: where a question's terms occur, and nothing of what they mean."""

import re

from chartsift.engine.performance.extractor import find_scores
from chartsift.engine.records import Chart, Evidence, Note
from chartsift.engine.text.sentences import sentence_around
from chartsift.store.project import Project
from chartsift.store.questions import Question
from chartsift.store.workflows.screening import screening_plan

_WORD = re.compile(r"[^\W\d_]+")


def neutral_terms(project: Project, question: Question, chart: Chart) -> tuple[Evidence, ...]:
    """Found in the text itself, in reading order. No run's answer is read, so none can show through."""
    if question.per_note:
        # How far a mention reaches shows whether a score was read from it, so each is cut to its first word.
        mentions = ((note, each) for note in chart.notes for each in find_scores(note) if each.term)
        words = ((each, _WORD.search(note.text, *each.term or ())) for note, each in mentions)
        found = [(each, word.span()) for each, word in words if word]
    else:
        (summary,) = screening_plan(project, [question.criterion()]).screener().summarize(chart)
        found = [(each, each.term) for each in (*summary.sentences, *getattr(summary, "dropped", ())) if each.term]
    notes = {note.note_id: (place, note) for place, note in enumerate(chart.notes)}
    spans = sorted({(notes[each.note_id][0], term, each.note_id) for each, term in found})
    return tuple(_bare(notes[note_id][1], term) for _, term, note_id in spans)


def _bare(note: Note, term: tuple[int, int]) -> Evidence:
    return Evidence(note.note_id, *sentence_around(note.text, *term), term=term, date=note.date, revision=note.revision)
