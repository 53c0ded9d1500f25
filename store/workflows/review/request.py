"""What to review, and what that lets a reviewer see."""

from dataclasses import dataclass, field, replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.store.answers.questions import current_questions, get_question
from chartsift.store.answers.sources import ADJUDICATED, GOLD, Source, get_source, latest_run
from chartsift.store.corpus.cohorts import EVERYONE, get_cohort
from chartsift.store.project import Project
from chartsift.store.review.bookmarks import get_bookmarks
from chartsift.store.review.cases import CaseFilter, Show, Viewpoint, find_cases
from chartsift.store.review.samples import Sample, get_sample
from chartsift.store.review.scope import Scope


@dataclass(frozen=True)
class ReviewRequest:
    """Left empty, it is every case of the first question, with the latest run against gold."""

    question: str | None = None
    source: str | None = None
    against: str = GOLD
    case_filter: CaseFilter = field(default_factory=CaseFilter)
    scope: Scope = field(default_factory=Scope)
    blind: bool = False
    form: bool = False
    """Whether each case's questions are gone through before the next case."""

    @property
    def adjudicating(self) -> bool:
        return self.case_filter.show in (Show.DISPUTED, Show.SETTLED)


@dataclass(frozen=True)
class Plan:
    """A request with its names looked up."""

    request: ReviewRequest
    view: Viewpoint
    sample: Sample | None
    questions: list[Question]
    """Those that the reviewer can turn to."""

    @property
    def is_quick(self) -> bool:
        """Whether the cases are found at once, however large the project."""
        return self._is_everything or self.request.case_filter.only is not None or self.sample is not None

    def find(self, project: Project) -> list[str] | None:
        if self._is_everything:
            return None
        return find_cases(project, self.view, self.request.case_filter, self.request.scope)

    @property
    def _is_everything(self) -> bool:
        return self.request.case_filter == CaseFilter() and not self.request.scope


def plan_review(project: Project, reviewer: Source, request: ReviewRequest, *, blind: bool = False) -> Plan:
    sample = get_sample(project, request.scope.sample) if request.scope.sample else None
    questions = [question for question in current_questions(project) if not sample or sample.asks(question)]
    if not questions:
        raise ChartsiftError("The project has no questions to review. Add some first")
    last_open = next(iter(get_bookmarks(project, sample, reviewer)), None) if sample else None
    question = next((question for question in questions if question.id == last_open), questions[0])
    question = get_question(project, request.question) if request.question else question
    # A figure about a double-review sample opens its finished cases in full; the store holds the rest back.
    double = sample is not None and sample.is_double and not request.case_filter.tells_answers
    if blind or request.blind or double:
        cohort = get_cohort(project, request.scope.cohort) if request.scope.cohort else EVERYONE
        if request.case_filter.tells_answers or question.id in cohort.questions:
            raise ChartsiftError("That list of cases would give answers away, so it does not open in blind review")
        request, view = replace(request, blind=True), Viewpoint(question, reviewer, reviewer, blind=True)
    elif request.adjudicating:
        # Gold must owe nothing to the run that it will judge, so an adjudicator is shown no prediction.
        view = Viewpoint(question, reviewer, get_source(project, ADJUDICATED), adjudicating=True)
    else:
        source = get_source(project, request.source) if request.source else latest_run(project)
        # A run that starts later must not take this one's place.
        request = replace(request, source=source.name if source else None)
        rival = get_source(project, request.case_filter.rival) if request.case_filter.rival else None
        view = Viewpoint(question, reviewer, get_source(project, request.against), source, rival)
    return Plan(replace(request, question=question.id), view, sample, questions)
