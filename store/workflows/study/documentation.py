"""Each note's performance status as the study counts it: gold, else a run's answer, else the rules' reading now."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.facts.values.reasons import UNMARKED_SCALE
from chartsift.engine.performance.extractor import find_scores, performance_status
from chartsift.engine.performance.question import ECOG, PERFORMANCE_STATUS
from chartsift.engine.performance.timeline import ScoredNote
from chartsift.engine.records import Case
from chartsift.store.answers.log import get_answer
from chartsift.store.answers.performance import NoteScore, Scores, latest_run_on
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import Source, SourceKind, claim_source, get_run
from chartsift.store.corpus.notes import get_note
from chartsift.store.corpus.patients import Patient
from chartsift.store.project import Project
from chartsift.store.review.blinding import Exposure
from chartsift.store.review.cases import CaseFilter
from chartsift.store.workflows.review.request import ReviewRequest


class PatientGroup(NamedTuple):
    """The patients behind a count."""

    title: str
    patients: list[Patient]


class Scoring:
    """A note with no answer, or a failed or stale one, must not pass for a note with no score. So the rules read it."""

    def __init__(self, project: Project, run: str | None = None) -> None:
        self._project = project
        self.question = next((each for each in current_questions(project) if each.topic == PERFORMANCE_STATUS), ECOG)
        self.run: Source | None = get_run(project, run) if run else latest_run_on(project, self.question)
        self.scores = Scores(project, self.question, self.run)

    @property
    def run_name(self) -> str | None:
        return self.run.name if self.run else None

    def value(self, note: NoteScore) -> str:
        return note.gold or note.predicted or self.reading(note).answer.value

    def reading(self, scored: NoteScore) -> ScoredNote:
        case = scored.patient_id, scored.note_id
        note = get_note(self._project, *case)
        stored = get_answer(self._project, self.run, self.question, *case) if scored.predicted else None
        return ScoredNote(note, stored.answer if stored else performance_status(note), scored.gold)

    def has_unmarked_scale(self, scored: NoteScore) -> bool:
        if scored.is_silent:
            return False
        note = get_note(self._project, scored.patient_id, scored.note_id)
        return any(score.cue == UNMARKED_SCALE for score in find_scores(note))

    def show_to(
        self, reviewer: str, notes: Iterable[tuple[str, str]], most: int | None = None
    ) -> list[tuple[str, str]]:
        """The notes whose scores a reviewer may see outside a double review. That they saw them is recorded."""
        viewer = claim_source(self._project, reviewer, SourceKind.REVIEWER)
        shown = list(islice((note for note in notes if not self.scores.is_sealed(*note, viewer)), most))
        exposure = Exposure(self._project, viewer, self.question)
        for note in shown:
            exposure.add(note, prediction=True)
        exposure.save()
        return shown

    def review(self, title: str, notes: list[tuple[str, str]]) -> ReviewRequest:
        if not self.question.version:
            raise ChartsiftError(
                "Notes open in review once performance status is a question. Choose Answer notes in the study"
            )
        only = tuple(Case(*note) for note in notes)
        return ReviewRequest(self.question.id, self.run_name, case_filter=CaseFilter(only=only, title=title))
