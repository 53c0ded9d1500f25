"""Each time that a trial was screened, and what the rules then said."""

import datetime
import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from chartsift.engine.trials.outlook import Marked
from chartsift.store.corpus.notes import date_from
from chartsift.store.project import Project
from chartsift.store.trials.protocols import Trial, list_trials

# Enough that the week before outlasts a few screenings as of a mistyped day.
SCREENINGS_WITH_MARKS = 6


class Method(msgspec.Struct, frozen=True):
    """All that decides a screening's marks, besides the charts and the day."""

    ruleset: int = 0
    versions: tuple[int, ...] = ()
    """Of each column's question."""
    check_only: tuple[str, ...] = ()
    named: tuple[str, ...] | None = None
    """The disease as the user named it."""
    disease: tuple[str, ...] = ()


class Screening(NamedTuple):
    id: int
    run: str
    as_of: datetime.date
    last_answer: int
    corpus: str
    columns: list[str]
    pass_: int | None
    method: Method


def list_screenings(project: Project, trial: Trial) -> list[Screening]:
    """Latest first."""
    sql = """
        select screenings.id, sources.name, as_of, last_answer, corpus, columns, pass, method
        from screenings join sources on sources.id = run where trial = ? order by 1 desc
    """
    return [
        Screening(
            id_, run, datetime.date.fromisoformat(as_of), last, corpus, json.loads(columns), pass_, _method(method)
        )
        for id_, run, as_of, last, corpus, columns, pass_, method in project.execute(sql, [trial.id])
    ]


_method = msgspec.json.Decoder(Method).decode


def screening_before(screenings: Sequence[Screening]) -> Screening | None:
    """What the latest is compared with: the one as of the nearest day up to its own, but for a repeat of it."""
    latest, *others = screenings[:SCREENINGS_WITH_MARKS]
    earlier = (s for s in others if s.as_of < latest.as_of or (s.as_of == latest.as_of and s.corpus != latest.corpus))
    return max(earlier, key=lambda screening: screening.as_of, default=None)


def corpus_of(project: Project) -> str:
    sql = "select count(*) || ' ' || coalesce(sum(digest % (1 << 32)), 0) from patients where note_count + row_count"
    return str(project.execute(sql).fetchone()[0])


def add_screening(project: Project, trial: Trial, screening: Screening) -> int:
    """Its marks are added next, and then `forget_old_marks` is called, all in one transaction."""
    _, run, as_of, last_answer, corpus, columns, pass_, method = screening
    sql = """
        insert into screenings (trial, run, as_of, last_answer, corpus, columns, pass, method)
        select ?, id, ?, ?, ?, ?, ?, ? from sources where name = ?
    """
    cells = as_of.isoformat(), last_answer, corpus, json.dumps(columns), pass_, msgspec.json.encode(method).decode()
    return project.execute(sql, (trial.id, *cells, run)).lastrowid or 0


def forget_old_marks(project: Project, trial: Trial) -> None:
    """Screening the same charts as of the same day replaces the last screening, so the week's changes stay in view."""
    latest, *earlier = list_screenings(project, trial)
    project.connection.executemany("delete from later_marks where screening = ?", ([old.id] for old in earlier[:1]))
    if earlier and (earlier[0].as_of, earlier[0].corpus) == (latest.as_of, latest.corpus):
        replaced = earlier.pop(0)
        project.execute("update screenings set last_answer = ? where id = ?", (replaced.last_answer, latest.id))
        project.execute("delete from screenings where id = ?", [replaced.id])
    for old in earlier[SCREENINGS_WITH_MARKS - 1 :]:
        project.execute("delete from screened where screening = ?", [old.id])
        project.execute("update screenings set pass = null where id = ?", [old.id])


def cells_of(marked: Marked) -> tuple[str, str | None, str | None]:
    marks, day, doubts = marked
    return marks, day.isoformat() if day else None, json.dumps(doubts) if doubts else None


def put_marks(project: Project, screening: int, marks: Mapping[str, Marked]) -> None:
    """A patient who was withdrawn meanwhile is left out."""
    sql = "insert or replace into screened select ?, patient_id, ?, ?, ? from patients where patient_id = ?"
    rows = ((screening, *cells_of(marked), patient_id) for patient_id, marked in marks.items())
    project.connection.executemany(sql, rows)


def screened_marks(project: Project, screening: Screening) -> dict[str, str]:
    return dict(project.execute("select patient_id, marks from screened where screening = ?", [screening.id]))


def screened_doubts(project: Project, screening: Screening) -> dict[str, dict[int, str]]:
    """By patient and column."""
    sql = "select patient_id, doubts from screened where screening = ? and doubts is not null"
    return {id_: msgspec.json.decode(text, type=dict[int, str]) for id_, text in project.execute(sql, [screening.id])}


def eligible_from(project: Project, screening: Screening) -> dict[str, datetime.date | None]:
    sql = "select patient_id, eligible_from from screened where screening = ? and eligible_from is not null"
    return {patient_id: date_from(day) for patient_id, day in project.execute(sql, [screening.id])}


def screened_trials(project: Project) -> tuple[int, datetime.date | None, set[str]]:
    """How many trials have been screened, the day of the latest screening, and their questions."""
    sql = "select count(distinct trial), (select as_of from screenings order by id desc limit 1) from screenings"
    count, day = project.execute(sql).fetchone()
    questions = project.execute("select question from trial_items where trial in (select trial from screenings)")
    besides = {question.id for trial in list_trials(project) for question in trial.questions} if count else set()
    return count, date_from(day), {id_ for (id_,) in questions} | besides
