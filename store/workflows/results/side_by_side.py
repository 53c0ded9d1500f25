"""Two runs on the cases that both were scored on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.engine.stats.confusion import Array, accuracy
from chartsift.engine.stats.n2c2 import macro_f1, micro_f1
from chartsift.engine.stats.paired import Difference, Paired
from chartsift.store.answers.sources import Source, has_answers, list_runs
from chartsift.store.models.usage import Usage, usage_of
from chartsift.store.project import Project
from chartsift.store.workflows.results.evaluate import Evaluation, NothingToScore, evaluate
from chartsift.store.workflows.results.weighting import weigh_back


class Pairing(NamedTuple):
    """The names of a run to start from, and of one that might do better."""

    first: str
    second: str


class Change(NamedTuple):
    paired: Paired
    figure: Difference


@dataclass(frozen=True)
class SideBySide:
    first: Evaluation
    second: Evaluation
    questions: dict[Question, Change]
    """In accuracy."""
    pooled: dict[str, Change]
    """In micro and macro F1, where there are criteria."""
    unpaired: int
    """How many cases only one of the two was scored on."""
    usage: tuple[Usage | None, Usage | None]


def side_by_side(project: Project, baseline: str, second: Evaluation) -> SideBySide:
    first = evaluate(project, baseline, second.against.name, second.scope)
    if first.source.id == second.source.id:
        raise NothingToScore(f"Choose two sources to compare: both of these are {first.source.name}")
    questions, before, after, unpaired = {}, [], [], 0
    for one, other in zip(first.results, second.results, strict=True):
        earlier = {(case.patient_id, case.note_id, case.truth): case.answer for case in one.comparison.scored}
        shared = [case for case in other.comparison.scored if (case.patient_id, case.note_id, case.truth) in earlier]
        unpaired += len(earlier) + len(other.comparison.scored) - 2 * len(shared)
        if not shared:
            continue
        now = weigh_back(project, other.question, shared, second.scope, other.within).cases
        was = [replace(case, answer=earlier[case.patient_id, case.note_id, case.truth]) for case in now]
        paired = Paired([was], [now], other.card.values)
        questions[other.question] = Change(paired, paired.difference(_accuracy))
        if other.question.is_criterion:
            before.append(was)
            after.append(now)
    if not questions:
        raise NothingToScore(f"No case is scored for both {first.source.name} and {second.source.name}")
    pooled = {}
    if before:
        paired = Paired(before, after, second.criteria[0].card.values)
        pooled = {
            name: Change(paired, paired.difference(f1)) for name, f1 in (("micro", micro_f1), ("macro", macro_f1))
        }
    usage = usage_of(project, first.source), usage_of(project, second.source)
    return SideBySide(first, second, questions, pooled, unpaired, usage)


def _accuracy(stack: Array) -> Array:
    return accuracy(stack.sum(-3))


def last_two(project: Project) -> Pairing:
    return _latest_pair(project, lambda first, second: True, "There are not yet two runs to compare")


def ablation(project: Project) -> Pairing:
    """One model on the full text, and the same model under the same protocol on summaries."""

    def fits(first: Source, second: Source) -> bool:
        full, summary = first.settings.model, second.settings.model
        same = full and summary and not summary.full_text and replace(summary, full_text=True).title == full.title
        return bool(same) and first.settings.as_of == second.settings.as_of

    missing = "Summary against full text needs one model run twice, with full text and without, as of the same date"
    return _latest_pair(project, fits, missing)


def rules_and_model(project: Project) -> Pairing:
    """The latest run of each."""

    def fits(first: Source, second: Source) -> bool:
        return (
            not first.settings.model and bool(second.settings.model) and first.settings.as_of == second.settings.as_of
        )

    missing = "Rules against model needs a run with a model and a run without, as of the same date"
    return _latest_pair(project, fits, missing)


def _latest_pair(project: Project, fits: Callable[[Source, Source], bool], missing: str) -> Pairing:
    runs = [run for run in list_runs(project) if has_answers(project, run)]
    for second in runs:
        for first in runs:
            if first is not second and fits(first, second):
                return Pairing(first.name, second.name)
    raise ChartsiftError(missing)
