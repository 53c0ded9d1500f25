"""Scoring one source against another."""

from dataclasses import dataclass
from typing import Any

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.stats.n2c2 import OfficialTable, official_table
from chartsift.store.comparisons import Comparison, compare
from chartsift.store.project import Project
from chartsift.store.questions import current_questions
from chartsift.store.sources import GOLD, Source, get_source, latest_run


@dataclass(frozen=True)
class Evaluation:
    source: Source
    against: Source
    comparisons: list[Comparison]

    @property
    def scored(self) -> list[Comparison]:
        return [comparison for comparison in self.comparisons if comparison.confusion.n]

    @property
    def official(self) -> OfficialTable | None:
        criteria = {c.question.id: c.confusion for c in self.scored if not c.question.per_note}
        return official_table(criteria) if criteria else None

    @property
    def left_out(self) -> str:
        counts = {
            f"not answered by {self.source.name}": sum(c.unanswered for c in self.comparisons),
            "stale": sum(c.stale for c in self.comparisons),
            f"undecided by {self.against.name}": sum(c.undecided for c in self.comparisons),
        }
        return ", ".join(f"{count:,} {why}" for why, count in counts.items() if count)

    def as_json(self) -> dict[str, Any]:
        questions = {comparison.question.id: _figures(comparison) for comparison in self.scored}
        figures: dict[str, Any] = {"source": self.source.name, "against": self.against.name, "questions": questions}
        if table := self.official:
            for id_, scores in table.criteria.items():
                questions[id_] |= scores._asdict()
            figures |= {"micro_f1": table.micro.overall_f1, "macro_f1": table.macro.overall_f1}
            figures |= {"micro": table.micro._asdict(), "macro": table.macro._asdict()}
        return figures


def evaluate(project: Project, source: str | None = None, against: str = GOLD) -> Evaluation:
    scored = get_source(project, source) if source else latest_run(project)
    if not scored:
        raise ChartsiftError("There is no run to evaluate yet")
    truth = get_source(project, against)
    evaluation = Evaluation(scored, truth, [compare(project, q, scored, truth) for q in current_questions(project)])
    if not evaluation.scored:
        why = evaluation.left_out or "label some cases in review, or import labels"
        raise ChartsiftError(f"No case can be scored between {scored.name} and {truth.name}: {why}")
    return evaluation


def _figures(comparison: Comparison) -> dict[str, Any]:
    confusion = comparison.confusion
    matrix: dict[str, dict[str, int]] = {}
    for (truth, answer), count in sorted(confusion.counts.items()):
        matrix.setdefault(truth, {})[answer] = count
    return {
        "n": confusion.n,
        "accuracy": confusion.accuracy,
        "accuracy_ci": confusion.accuracy_interval,
        "kappa": confusion.kappa,
        "confusion": matrix,
        "unanswered": comparison.unanswered,
        "stale": comparison.stale,
        "undecided": comparison.undecided,
    }
