"""Trials: which questions each asks, and what each may do to a patient."""

from collections.abc import Sequence

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question, criterion_question
from chartsift.engine.trials.limits import DIED, Limits
from chartsift.engine.trials.outlook import Weight
from chartsift.engine.trials.sections import Role
from chartsift.store.answers.questions import MOST_IDS_LISTED, add_versions, current_questions
from chartsift.store.project import Project


class TrialItem(msgspec.Struct, frozen=True):
    question: str
    text: str
    role: Role
    weight: Weight = Weight.ORDINARY


class Trial(msgspec.Struct, frozen=True):
    id: str
    title: str = ""
    limits: Limits = Limits()
    disease: tuple[str, ...] | None = None
    """As the user named it. None leaves it to be found."""

    @property
    def questions(self) -> list[Question]:
        """Those that are not its protocol's items: its limits, if it has any, then death."""
        return list(map(criterion_question, [self.limits.criterion(self.id), DIED] if self.limits else [DIED]))


def list_trials(project: Project) -> list[Trial]:
    rows = project.execute("select id, title, limits, disease from trials order by rowid")
    return [
        Trial(
            id_, title, msgspec.json.decode(limits, type=Limits), None if named is None else tuple(named.splitlines())
        )
        for id_, title, limits, named in rows
    ]


def get_trial(project: Project, id_: str | None) -> Trial:
    """With no id, the project's one trial."""
    trials = list_trials(project)
    if not trials:
        raise ChartsiftError("The project has no trials. Add a ClinicalTrials.gov file or a trial's eligibility text")
    found = [trial for trial in trials if id_ is None or trial.id.casefold() == id_.strip().casefold()]
    if len(found) == 1:
        return found[0]
    known = ", ".join(trial.id for trial in trials[:MOST_IDS_LISTED]) + ("…" if trials[MOST_IDS_LISTED:] else "")
    raise ChartsiftError(f"{f'There is no trial {id_!r}' if id_ else 'Name a trial'}. The project has: {known}")


def trial_items(project: Project, trial_id: str) -> list[TrialItem]:
    sql = "select question, text, role, weight from trial_items where trial = ? order by rowid"
    rows = project.execute(sql, [trial_id])
    return [TrialItem(question, text, role, Weight(weight)) for question, text, role, weight in rows]


def put_trial(project: Project, trial: Trial, items: Sequence[TrialItem]) -> None:
    sql = """
        insert into trials (id, title, limits) values (?, ?, ?)
        on conflict do update set title = excluded.title, limits = excluded.limits
    """
    rows = [(trial.id, item.question, item.text, item.role, item.weight) for item in items]
    with project.transaction():
        if trial.limits and any(old.id == trial.id and old.limits != trial.limits for old in list_trials(project)):
            add_versions(project, trial.questions[:1])
        project.execute(sql, (trial.id, trial.title, msgspec.json.encode(trial.limits).decode()))
        project.execute("delete from trial_items where trial = ?", [trial.id])
        project.connection.executemany("insert into trial_items values (?, ?, ?, ?, ?)", rows)


def add_missing_questions(project: Project, trials: Sequence[Trial]) -> None:
    """A trial from the first release lacks them."""
    known = {question.id for question in current_questions(project)}
    if missing := {each.id: each for trial in trials for each in trial.questions if each.id not in known}:
        add_versions(project, missing.values())


def set_weight(project: Project, trial: Trial, question_id: str, weight: Weight) -> None:
    with project.transaction():
        sql = "update trial_items set weight = ? where trial = ? and question = ?"
        project.execute(sql, (weight, trial.id, question_id))


def set_disease(project: Project, trial: Trial, names: Sequence[str] | None) -> None:
    with project.transaction():
        project.execute(
            "update trials set disease = ? where id = ?", (None if names is None else "\n".join(names), trial.id)
        )
