"""What a run is asked to do, and which run and questions that means."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.settings import Spending
from chartsift.engine.questions.question import Question, Unit
from chartsift.store.answers.pending import is_among
from chartsift.store.answers.questions import current_questions, get_question
from chartsift.store.answers.sources import RunSettings, Source, SourceKind, find_source, has_answers
from chartsift.store.corpus.notes import corpus_size
from chartsift.store.project import Project
from chartsift.store.review.scope import Scope, in_scope
from chartsift.store.workflows.runs.pipeline import ScreeningPlan, plan_for


@dataclass(frozen=True)
class RunRequest:
    name: str | None = None
    settings: RunSettings = RunSettings()  # noqa: RUF009  (frozen)
    questions: Collection[str] = ()
    """Empty means all."""
    workers: int | None = None
    """Processes for the rules, or calls at once for a model."""
    allowed_hosts: Collection[str] = ()
    cluster: str | None = None
    """The address of a Dask scheduler, whose workers take the place of this machine's."""
    spending: Spending = Spending()  # noqa: RUF009  (frozen)
    among: Sequence[str] = ()
    """Patients. Empty means all."""


@dataclass(frozen=True)
class RunPlan:
    run: Source
    """With the settings that it is to have. Its id is 0 if it has yet to be made."""
    questions: list[Question]
    screening: ScreeningPlan
    within: Mapping[Unit, str]
    """The cohort or sample that it keeps to, as the store's queries take it. Its own answers do not move it."""

    @property
    def of_patients(self) -> list[Question]:
        return [question for question in self.questions if question.unit is Unit.PATIENT]

    @property
    def of_notes(self) -> list[Question]:
        return [question for question in self.questions if question.unit is Unit.NOTE]


def plan_run(project: Project, request: RunRequest) -> RunPlan:
    """Changes nothing."""
    if request.cluster and request.settings.model:
        raise ChartsiftError("A cluster runs the rules; a model is asked from this machine")
    questions = _questions_to_ask(project, request)
    screening = plan_for(project, questions)
    scope, asked = Scope(request.settings.sample, cohort=request.settings.cohort), {q.unit: q for q in questions}
    within = {unit: in_scope(project, scope, asked[unit]) if unit in asked else "true" for unit in Unit}
    if request.among:
        within = {unit: f"{condition} and {is_among(project, request.among)}" for unit, condition in within.items()}
    settings = replace(request.settings, terminology=screening.terminology)
    name = _default_name(project, settings) if request.name is None else request.name
    known = find_source(project, name)
    if not (known and known.is_run):
        return RunPlan(Source(0, name, SourceKind.RUN, settings, None, None, None, 0), questions, screening, within)
    if _method(known.settings) != _method(settings) and has_answers(project, known):
        raise ChartsiftError(
            f"Run {known.name} was made with {known.settings.method} and the {known.settings.terminology}"
            " terminology. Continue it with the same settings, or give this run another name"
        )
    if request.name is not None:
        settings = replace(settings, as_of=settings.as_of or known.settings.as_of)
    return RunPlan(replace(known, settings=settings), questions, screening, within)


def _questions_to_ask(project: Project, request: RunRequest) -> list[Question]:
    if not corpus_size(project)[0]:
        raise ChartsiftError("The project has no notes. Import some first")
    chosen = {get_question(project, id_) for id_ in request.questions}
    questions = [question for question in current_questions(project) if question in chosen or not chosen]
    if not questions:
        raise ChartsiftError("The project has no questions. Add n2c2, ps or a file of criteria first")
    return questions


def _method(settings: RunSettings) -> tuple[object, ...]:
    """What a run keeps throughout. A model's address, key and context size can be put right part way."""
    return settings.model is None, settings.method, settings.terminology


def _default_name(project: Project, settings: RunSettings) -> str:
    """Named for its method, so that the same command given again continues the same run."""

    def identity(of: RunSettings) -> tuple[object, ...]:
        return _method(of), of.as_of, of.model and of.model.endpoint.root

    def is_free_or_same(name: str) -> bool:
        known = find_source(project, name)
        if not (known and known.is_run):
            return not known
        return identity(known.settings) == identity(settings) or not has_answers(project, known)

    return next(filter(is_free_or_same, (settings.method + (f"-{n}" if n > 1 else "") for n in count(1))))
