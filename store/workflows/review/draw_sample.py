"""Drawing a sample."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.stats.sampling import Candidate, draw, lot, split_by_patient
from chartsift.store.answers.questions import current_questions, get_question
from chartsift.store.answers.sources import Source, get_source, latest_run
from chartsift.store.corpus.notes import get_note
from chartsift.store.project import Project
from chartsift.store.review.samples import Design, Sample, add_sample, candidates, check_name_is_free, known_splits
from chartsift.store.review.scope import Scope, in_scope
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.runs.pipeline import plan_for

CASES_BETWEEN_REPORTS = 1000


def draw_sample(
    project: Project,
    name: str,
    design: Design,
    *,
    among: Collection[tuple[str, str | None]] | None = None,
    progress: Listener = unheard,
) -> Sample:
    """Draw from the whole project, or from `among` alone. A population smaller than the size is taken whole."""
    check_name_is_free(project, name)
    if design.size < 1:
        raise ChartsiftError("A sample needs a size of 1 or more")
    if not 0 <= design.test_share < 1:
        raise ChartsiftError("The test share must be at least 0% and under 100%")
    if 0 < design.test_share < 0.01:
        raise ChartsiftError("The test share is a percentage: 30 means 30%")
    questions = questions_of(project, design)
    run = _run_of(project, design, questions)
    # A double review must not seal the criteria that are added later.
    ids = tuple(question.id for question in questions) if design.questions or design.double else ()
    design = replace(design, questions=ids, run=run and run.name)
    members = draw(population(project, design, among, progress), design.size, design.seed)
    if not members:
        keyword = f" No note has a keyword of {questions[0].id}." if _wants_keyword(design, questions[0], among) else ""
        raise ChartsiftError(f"There are no such cases to draw from.{keyword}")
    if design.test_share:
        known = known_splits(project, {member.patient_id for member in members})
        members = split_by_patient(members, design.test_share, design.seed, known)
    return add_sample(project, name, design, members, unit=questions[0].unit)


def population(
    project: Project,
    design: Design,
    among: Collection[tuple[str, str | None]] | None = None,
    progress: Listener = unheard,
) -> Iterator[Candidate]:
    questions = questions_of(project, design)
    question, run = questions[0], _run_of(project, design, questions)
    condition = in_scope(project, Scope(cohort=design.cohort), question)
    cases: Iterable[Candidate] = candidates(project, question, run, condition, design.basis)
    if among is not None:
        wanted = set(among)
        cases = (case for case in cases if case[:2] in wanted)
    if _wants_keyword(design, question, among):
        cases = _one_keyword_note_each(project, questions, cases, design.seed)
    for done, case in enumerate(cases):
        if done % CASES_BETWEEN_REPORTS == 0:
            progress(Progress(done, None, "cases"))
        yield case._replace(stratum=question.type.class_of(case.stratum) if design.stratified else "")


def questions_of(project: Project, design: Design) -> list[Question]:
    questions = list({q.id: q for q in (get_question(project, id_) for id_ in design.questions)}.values())
    if not questions:
        every = current_questions(project)
        questions = [question for question in every if question.unit is Unit.PATIENT] or every
    if not questions:
        raise ChartsiftError("The project has no questions to draw a sample for. Add some first")
    if len({question.unit for question in questions}) > 1:
        raise ChartsiftError(
            "A sample holds patients or notes, and these questions are asked of both. Draw one of each"
        )
    return questions


def _run_of(project: Project, design: Design, questions: list[Question]) -> Source | None:
    if not (design.stratified or design.basis):
        return None
    if len(questions) > 1:
        raise ChartsiftError("Name the one question whose predictions the sample is drawn by")
    run = get_source(project, design.run) if design.run else latest_run(project)
    if not run or not run.is_run:
        raise ChartsiftError("Drawing by prediction needs a run")
    return run


def _wants_keyword(design: Design, question: Question, among: object) -> bool:
    return question.unit is Unit.NOTE and not (design.any_note or design.basis) and among is None


def _one_keyword_note_each(
    project: Project, questions: list[Question], notes: Iterable[Candidate], seed: int
) -> Iterator[Candidate]:
    readers = list(map(plan_for(project, []).note_reader, questions))
    for _, chart in groupby(notes, key=lambda note: note.patient_id):
        for note in sorted(chart, key=lambda note: lot(seed, "note", *note[:2])):
            read = get_note(project, note.patient_id, str(note.note_id))
            if any(reader.has_keyword(read) for reader in readers):
                yield note
                break
