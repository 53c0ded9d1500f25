"""The phrase tree of a cohort's notes."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from chartsift.engine.performance.phrases import Branch, ScoredPhrase, mentions_in, phrase_tree
from chartsift.store.answers.members import members_of
from chartsift.store.answers.performance import NOTES_IN_BATCH
from chartsift.store.corpus.cohorts import get_cohort
from chartsift.store.corpus.notes import get_note
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.runs.pool import open_pool
from chartsift.store.workflows.study.documentation import Scoring
from chartsift.store.workflows.study.plan import StudyPlan

EXAMPLES = 3


@dataclass(frozen=True)
class Phrases:
    cohort: str
    notes: int
    roots: list[Branch]

    @property
    def mentions(self) -> int:
        return sum(root.count for root in self.roots)

    def as_json(self) -> dict[str, Any]:
        return {"cohort": self.cohort, "notes": self.notes, "branches": [_branch_json(root) for root in self.roots]}


def find_phrases(project: Project, plan: StudyPlan, *, progress: Listener = unheard) -> Phrases:
    cohort, scores = get_cohort(project, plan.cohort), Scoring(project, plan.run).scores
    members = {patient.patient_id: patient.note_count for patient in members_of(project, cohort)}
    rows = scores.rows_with_keywords(members)
    mentions: list[ScoredPhrase] = []
    with open_pool() as pool:
        for batches, found in enumerate(pool.map(mentions_in, scores.notes_at(rows)), 1):
            mentions += found
            progress(Progress(min(batches * NOTES_IN_BATCH, len(rows)), len(rows), "notes"))
    return Phrases(cohort.name, sum(members.values()), phrase_tree(mentions))


def _branch_json(branch: Branch) -> dict[str, Any]:
    branches = [_branch_json(each) for each in branch.branches]
    return {"phrase": branch.label, "mentions": branch.count, "notes": len(branch.notes()), "branches": branches}


def examples_of(project: Project, branch: Branch, reviewer: str) -> list[str]:
    """The sentences of a branch's first mentions, from different notes."""
    first = {(mention.patient_id, mention.note_id): mention for mention in islice(branch.mentions(), 20 * EXAMPLES)}
    shown = Scoring(project).show_to(reviewer, first, EXAMPLES)
    return [get_note(project, *note).text[first[note].start : first[note].end] for note in shown]
