"""The highlights of a blind review: where a question's terms occur, and nothing of what they mean."""

from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import Chart, Evidence, Note
from chartsift.store.project import Project
from chartsift.store.review.packets import packed_terms
from chartsift.store.workflows.runs.pipeline import plan_for


def neutral_terms(project: Project, question: Question, chart: Chart) -> tuple[Evidence, ...]:
    """Found in the text itself, in reading order. No run's answer is read, so none can show through."""
    if question.unit is Unit.NOTE:
        terms = plan_for(project, []).note_reader(question).terms
        return tuple(_bare(note, (each.start, each.end), each.term) for note in chart.notes for each in terms(note))
    if (packed := packed_terms(project, question, chart.patient_id)) is not None:
        return packed
    found = plan_for(project, [question]).screener().findings(chart)
    notes = {note.note_id: (place, note) for place, note in enumerate(chart.texts)}
    found.sort(key=lambda each: (notes[each.note_id][0], each.start, each.term or ()))
    return tuple(dict.fromkeys(_bare(notes[each.note_id][1], (each.start, each.end), each.term) for each in found))


def _bare(note: Note, sentence: tuple[int, int], term: tuple[int, int] | None) -> Evidence:
    return Evidence(note.note_id, *sentence, term=term, date=note.date, revision=note.revision)
