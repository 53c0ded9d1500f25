"""Making grids: a screening's marks where they still hold, else a run's predictions, with labels over both."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.trials.outlook import Mark, Outlook, Scale, Weight
from chartsift.store.answers.sources import Source, get_source, list_runs
from chartsift.store.corpus.patients import coded_status_notice
from chartsift.store.project import Project
from chartsift.store.trials.columns import (
    charted_patients,
    has_answered,
    labelled_questions,
    questions_in_double_review,
    sealed_patients,
)
from chartsift.store.trials.history import (
    Screening,
    eligible_from,
    list_screenings,
    screened_doubts,
    screened_marks,
    screening_before,
)
from chartsift.store.trials.log import list_entries
from chartsift.store.trials.passes import patients_in_pass, unchanged_charts
from chartsift.store.trials.protocols import Trial, get_trial
from chartsift.store.workflows.trials.columns import DEATH, Column, questions_by_id, trial_columns
from chartsift.store.workflows.trials.grid import Change, Row, TrialGrid
from chartsift.store.workflows.trials.marks import Override, death_overrides, mark_now, overrides, predicted_marks
from chartsift.store.workflows.trials.misgivings import MOST_CHARTS_READ, RunDoubts
from chartsift.store.workflows.trials.one_pass import disease_of, marks_now

Labels = dict[int, Override]


def trial_grid(
    project: Project,
    trial_id: str | None = None,
    *,
    source: str | None = None,
    cohort: str | None = None,
    viewer: str | None = None,
) -> TrialGrid:
    return Grids(project, cohort, viewer).grid(get_trial(project, trial_id), source)


class Grids:
    """Reads once what trials share. A `viewer` is shown nothing that a double review hides, in a cell or a rank."""

    def __init__(self, project: Project, cohort: str | None = None, viewer: str | None = None) -> None:
        if notice := coded_status_notice(project):
            raise ChartsiftError(notice)
        self._project, self._viewer = project, viewer
        self._questions, self._patients = questions_by_id(project), charted_patients(project, cohort)
        self._labelled, self._doubled = labelled_questions(project), questions_in_double_review(project)
        self._unchanged = cache(partial(unchanged_charts, project))
        self._in_pass = cache(partial(patients_in_pass, project))
        self._mark_now = cache(partial(mark_now, project))

    def grid(self, trial: Trial, source: str | None = None, *, with_apart: bool = True) -> TrialGrid:
        project = self._project
        columns, screenings = trial_columns(project, trial, self._questions), list_screenings(project, trial)
        run = _run_to_show(project, source or (screenings[0].run if screenings else None), columns)
        latest = screenings[0] if screenings and run and run.name == screenings[0].run else None
        last = latest if latest and latest.pass_ and run and latest.as_of == run.settings.as_of else None
        unchanged = self._unchanged(last.pass_) if last else {}
        screened = {id_: row for id_, row in screened_marks(project, last).items() if id_ in unchanged} if last else {}
        labels, judge = self._labels(run, columns, screenings), _Judge(columns)
        disease = last.method.disease if last and last.method.named == trial.disease else None
        apart = unchanged.keys() - screened.keys() if disease else set()
        if last and (back := [id_ for id_, given in labels.items() if id_ in apart and judge.fits(given)]):
            apart.difference_update(back)
            if last.columns == [column.key for column in columns]:
                screened |= marks_now(project, columns, last.as_of, back)
        patients = [id_ for id_ in self._patients if with_apart or id_ not in apart] if columns else []
        predicted = self._marks(trial, run, last, columns, patients, screened, apart)
        washouts = eligible_from(project, last) if last else {}
        entries = {entry.patient_id: entry for entry in list_entries(project, trial)}
        rows = []
        for id_, marks in predicted.items():
            outlook, cells = judge.judged(marks, labels.get(id_, {}), id_ in apart)
            is_waiting = id_ in washouts and judge.is_as_screened(cells, screened.get(id_))
            flags = washouts[id_] if is_waiting else None, unchanged.get(id_, False), entries.get(id_)
            rows.append(Row(id_, outlook, cells, labels.get(id_, {}), *flags))
        rank = cache(judge.scale.rank)
        rows.sort(key=lambda row: (row.in_hospice and row.outlook.is_candidate, row.patient_id))
        rows.sort(key=lambda row: rank(row.outlook, row.marks))
        previous, changes = screening_before(screenings) if latest else None, {}
        if previous:
            then = screened_marks(project, previous)
            changes = judge.changes(rows, predicted, previous.columns, then, self._in_pass(previous.pass_))
        is_as_asked = last and _asked_in(last) == [(column.key, column.question.version) for column in columns]
        doubts = screened_doubts(project, last) if last and is_as_asked else {}
        doubts = {id_: each for id_, each in doubts.items() if id_ in unchanged}
        return TrialGrid(trial, run, columns, rows, previous, changes, disease, predicted, doubts)

    def _marks(
        self,
        trial: Trial,
        run: Source | None,
        last: Screening | None,
        columns: Sequence[Column],
        patients: Sequence[str],
        screened: dict[str, str],
        apart: set[str],
    ) -> dict[str, str]:
        """Before labels and weights."""
        kept = _asked_in(last) if last else []
        by_rules, by_column = run if run and not run.settings.model else None, []
        unweighed = defaultdict[int, list[int]](list)
        for number, column in enumerate(columns):
            key = column.key, column.question.version
            source = run if column.is_item else by_rules
            place = kept.index(key) if key in kept and (by_rules or not column.is_item) else None
            marks = [Mark.PENDING if place is None or id_ not in screened else screened[id_][place] for id_ in patients]
            places = {id_: index for index, id_ in enumerate(patients) if marks[index] == Mark.PENDING}
            predicted = predicted_marks(self._project, source, column.question, places) if places else {}
            for id_, index in places.items():
                if id_ in predicted or id_ in apart:
                    marks[index] = predicted.get(id_, Mark.UNASKED)
                elif not column.is_item:
                    marks[index] = self._mark_now(run and run.settings.as_of, column.question, id_)
                if marks[index] == Mark.AGAINST and column.is_item:
                    unweighed[index].append(number)
            by_column.append(marks)
        if run and unweighed:
            is_known = last and last.method.named == trial.disease
            disease = last.method.disease if last and is_known else disease_of(self._project, trial, columns)
            doubts = RunDoubts(self._project, run, columns, disease)
            is_too_many = by_rules and len(unweighed) > MOST_CHARTS_READ
            for index, against in unweighed.items():
                for number in against if is_too_many else doubts.of(patients[index], against):
                    by_column[number][index] = Mark.PENDING if is_too_many else Mark.DOUBT
        return dict(zip(patients, map("".join, zip(*by_column, strict=True)), strict=True))

    def _labels(self, run: Source | None, columns: Sequence[Column], screenings: list[Screening]) -> dict[str, Labels]:
        labels: dict[str, Labels] = {}
        for index, column in enumerate(columns):
            question, given = column.question, dict[str, Override]()
            if question.id in self._labelled and column.name == DEATH:
                given.update(death_overrides(self._project, question))
            elif question.id in self._labelled:
                given.update(overrides(self._project, run, question, screenings))
            if self._viewer and question.id in self._doubled and column.name != DEATH:
                given |= dict.fromkeys(sealed_patients(self._project, question, self._viewer), Override(Mark.BLIND))
            for patient_id, override in given.items():
                labels.setdefault(patient_id, {})[index] = override
        return labels


def _asked_in(screening: Screening) -> list[tuple[str, int]]:
    return list(zip(screening.columns, screening.method.versions, strict=True))


def _run_to_show(project: Project, name: str | None, columns: Sequence[Column]) -> Source | None:
    if name:
        if not (run := get_source(project, name)).is_run:
            raise ChartsiftError(f"{run.name} is not a run. Labels are always laid over the run's predictions")
        return run
    questions = [column.question for column in columns if column.is_item]
    return next((run for run in list_runs(project) if any(has_answered(project, run, q) for q in questions)), None)


class _Judge:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._names = [column.key for column in columns]
        self._check_only = [index for index, column in enumerate(columns) if column.weight is Weight.CHECK_ONLY]
        # Age and sex fit nearly everyone, so they are no sign that a patient is likely.
        self._roles = [column.role if column.is_item else "exclusion" for column in columns]
        death = [index for index, column in enumerate(columns) if column.name == DEATH]
        self.scale = Scale([(role, column.weight) for role, column in zip(self._roles, columns, strict=True)], death)

    def fits(self, labels: Labels | None) -> bool:
        """Whether a reviewer has found that an inclusion fits, and so that the patient is worth screening."""
        return any(self._roles[i] == "inclusion" and label.given is Mark.FITS for i, label in (labels or {}).items())

    def judged(self, marks: str, labels: Labels, is_apart: bool = False) -> tuple[Outlook, str]:
        if labels or self._check_only:
            cells = list(marks)
            for index, label in labels.items():
                cells[index] = label.mark
            for index in self._check_only:
                cells[index] = cells[index].replace(Mark.AGAINST, Mark.DOUBT)
            marks = "".join(cells)
        return Outlook.NO_SIGN if is_apart else self.scale.outlook(marks), marks

    def is_as_screened(self, marks: str, screened: str | None) -> bool:
        """Whether the patient is excluded, and only by what excluded them at the screening."""
        then = (screened or "").ljust(len(marks))
        return Mark.AGAINST in marks and all(then[i] == mark for i, mark in enumerate(marks) if mark == Mark.AGAINST)

    def changes(
        self,
        rows: Sequence[Row],
        predicted: dict[str, str],
        names_then: list[str],
        then: dict[str, str],
        read: set[str],
    ) -> dict[str, Change]:
        """Who is new, who has another outlook, and which candidates differ on a criterion.

        Both sides are judged with today's labels and weights, so that a reviewer's own work is not news.
        """
        places = [names_then.index(name) if name in names_then else None for name in self._names]
        unasked = [Mark.CLEAR if name == DEATH else Mark.UNDECIDED for name in self._names]
        changes = {}
        for row in rows:
            old, new = then.get(row.patient_id), predicted[row.patient_id]
            if old is None and row.patient_id in read:
                if row.outlook.is_candidate and not self.fits(row.labels):
                    changes[row.patient_id] = Change(row, Outlook.NO_SIGN, [])
            elif old is None:
                if row.outlook is not Outlook.NO_SIGN:
                    changes[row.patient_id] = Change(row, None, [])
            elif old != new or names_then != self._names:
                aligned = (
                    mark if mark == Mark.PENDING else default if place is None else old[place]
                    for place, mark, default in zip(places, new, unasked, strict=True)
                )
                was, marks = self.judged("".join(aligned), {i: label.as_given() for i, label in row.labels.items()})
                differing = [index for index, mark in enumerate(row.marks) if mark != marks[index]]
                if differing and (row.outlook.is_candidate or was.is_candidate):
                    changes[row.patient_id] = Change(row, was, differing)
        return changes
