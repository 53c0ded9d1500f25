"""Scoring one source against another."""

from dataclasses import dataclass
from functools import cached_property

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.engine.stats.bootstrap import Bootstrap
from chartsift.engine.stats.intervals import Estimate
from chartsift.engine.stats.n2c2 import OfficialTable, macro_f1, micro_f1, official_table
from chartsift.engine.stats.scorecard import Scorecard
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import GOLD, Source, get_source, latest_run, list_runs, newer_rules_notice
from chartsift.store.project import Project
from chartsift.store.results.comparisons import Apart, Comparison, compare
from chartsift.store.review.scope import Scope, in_scope
from chartsift.store.workflows.results.weighting import Weighted, weigh_back


class NothingToScore(ChartsiftError):
    pass


@dataclass(frozen=True)
class Result:
    """How one question fared."""

    comparison: Comparison
    weighted: Weighted
    within: str
    """The scope, as the store's queries take it."""

    @property
    def question(self) -> Question:
        return self.comparison.question

    @cached_property
    def card(self) -> Scorecard:
        return Scorecard(self.weighted.cases, self.question.type.classes, self.question.type.levels)


@dataclass(frozen=True)
class Evaluation:
    source: Source
    against: Source
    scope: Scope
    results: list[Result]
    notices: list[str]
    """That newer rules exist than made either side."""

    @property
    def scored(self) -> list[Result]:
        return [result for result in self.results if result.comparison.scored]

    @property
    def labelled(self) -> list[Result]:
        return [result for result in self.results if result.comparison.unlabelled < result.comparison.cases]

    @property
    def criteria(self) -> list[Result]:
        return [result for result in self.scored if result.question.is_criterion]

    @property
    def variables(self) -> list[Result]:
        return [result for result in self.scored if not result.question.is_criterion]

    @cached_property
    def official(self) -> OfficialTable | None:
        matrices = {result.question.id: result.card.matrix for result in self.criteria}
        return official_table(matrices) if matrices else None

    @cached_property
    def pooled(self) -> dict[str, Estimate]:
        """Micro and macro F1, where there are criteria."""
        if not self.criteria:
            return {}
        bootstrap = Bootstrap([result.card.cases for result in self.criteria], self.criteria[0].card.values)
        return {"micro": bootstrap.estimate(micro_f1), "macro": bootstrap.estimate(macro_f1)}

    @property
    def apart(self) -> list[tuple[str, int]]:
        """The labelled cases that are not scored: each reason, with its count."""
        reasons = {
            Apart.WAITING: "waiting for a second reviewer",
            Apart.DISPUTED: "disputed",
            Apart.UNDECIDED: f"undecided by {self.against.name}",
            Apart.STALE: "stale",
            Apart.UNANSWERED: f"not answered by {self.source.name}",
        }
        counts = {why: sum(len(result.comparison.apart[why]) for result in self.results) for why in Apart}
        return [(reasons[why], count) for why, count in counts.items() if count]

    @property
    def left_out(self) -> str:
        return ", ".join(f"{count:,} {why}" for why, count in self.apart)

    def __str__(self) -> str:
        return f"{self.source.name} against {self.against.name}" + (f", on {self.scope}" if self.scope else "")


def evaluate(
    project: Project, source: str | None = None, against: str = GOLD, scope: Scope | None = None
) -> Evaluation:
    """By default, the latest run that has labelled cases, against gold on the whole project."""
    truth, scope = get_source(project, against), scope or Scope()
    if source:
        return _evaluate(project, get_source(project, source), truth, scope)
    latest, failures = latest_run(project), []
    for run in sorted(list_runs(project), key=lambda run: run != latest):
        try:
            if run == latest or run.id != truth.id:
                return _evaluate(project, run, truth, scope)
        except NothingToScore as failure:
            failures.append(failure)
    raise failures[0] if failures else NothingToScore("There is no run to evaluate yet")


def _evaluate(project: Project, scored: Source, truth: Source, scope: Scope) -> Evaluation:
    questions = current_questions(project)
    # A cohort is worked out from the whole patient table, so once for patients and once for notes.
    one_of_each = {question.unit: question for question in questions}
    conditions = {unit: in_scope(project, scope, question) for unit, question in one_of_each.items()}
    results = []
    for question in questions:
        within = conditions[question.unit]
        comparison = compare(project, question, scored, truth, within)
        results.append(Result(comparison, weigh_back(project, question, comparison.scored, scope, within), within))
    notices = [notice for side in (scored, truth) if (notice := newer_rules_notice(project, side))]
    evaluation = Evaluation(scored, truth, scope, results, notices)
    if not evaluation.scored:
        why = evaluation.left_out or "label some cases in review, or import labels"
        raise NothingToScore(f"No case can be scored for {evaluation}: {why}")
    return evaluation
