"""Suggesting a sample's size."""

from collections.abc import Iterator
from typing import NamedTuple

from chartsift.engine.stats.sample_size import Vocabulary, size_for_margin
from chartsift.engine.stats.sampling import draw, lot
from chartsift.store.corpus.notes import get_chart, get_note
from chartsift.store.project import Project
from chartsift.store.review.samples import Design
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.review.draw_sample import population

WORKING_CORPUS = 10_000
MARGIN, EXPECTED, CAPTURE = 0.05, 0.9, 0.95


class Suggestion(NamedTuple):
    population: int
    margin: float
    expected: float
    for_margin: int
    for_capture: int | None
    notes_read: int

    def __str__(self) -> str:
        too_few = ", which is more than there are" if self.for_margin > self.population else ""
        capture = f"{self.for_capture:,}" if self.for_capture else f"more than the {self.notes_read:,} that were read"
        return (
            f"Cases to draw from: {self.population:,}\n"
            f"For a 95% interval of ±{self.margin * 100:g} points around an accuracy of {self.expected * 100:g}%: "
            f"{self.for_margin:,}{too_few}\n"
            f"To capture {CAPTURE:.0%} of the vocabulary: {capture}"
        )


def suggest_size(
    project: Project,
    questions: tuple[str, ...] = (),
    cohort: str | None = None,
    margin: float = MARGIN,
    expected: float = EXPECTED,
    *,
    progress: Listener = unheard,
) -> Suggestion:
    for_margin = size_for_margin(margin, expected)
    design = Design(WORKING_CORPUS, questions=questions, cohort=cohort)
    members = draw(population(project, design, progress=progress), design.size, design.seed)

    def one_note_each() -> Iterator[str]:
        for done, (patient_id, note_id, *_) in enumerate(members):
            progress(Progress(done, len(members), "notes"))
            notes = [get_note(project, patient_id, note_id)] if note_id else get_chart(project, patient_id).notes
            yield min(notes, key=lambda note: lot(design.seed, note.patient_id, note.note_id)).text

    for_capture = Vocabulary(one_note_each()).size_for(CAPTURE)
    cases = round(sum(member.weight for member in members))
    return Suggestion(cases, margin, expected, for_margin, for_capture, len(members))
