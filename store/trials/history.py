"""Each time that a trial was screened, and what the predictions then said."""

import datetime
import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chartsift.store.project import Project
from chartsift.store.trials.protocols import Trial

# Enough that the week before outlasts a few screenings as of a mistyped day.
SCREENINGS_WITH_MARKS = 6


class Screening(NamedTuple):
    id: int
    run: str
    as_of: datetime.date
    last_answer: int
    corpus: str
    columns: list[str]


def list_screenings(project: Project, trial: Trial) -> list[Screening]:
    """Latest first."""
    sql = """
        select screenings.id, sources.name, as_of, last_answer, corpus, columns
        from screenings join sources on sources.id = run where trial = ? order by 1 desc
    """
    return [
        Screening(id_, run, datetime.date.fromisoformat(as_of), last_answer, corpus, json.loads(columns))
        for id_, run, as_of, last_answer, corpus, columns in project.execute(sql, [trial.id])
    ]


def screening_before(screenings: Sequence[Screening]) -> Screening | None:
    """What the latest is compared with: the one as of the nearest day up to its own, but for a repeat of it."""
    latest, *others = screenings[:SCREENINGS_WITH_MARKS]
    earlier = (s for s in others if s.as_of < latest.as_of or (s.as_of == latest.as_of and s.corpus != latest.corpus))
    return max(earlier, key=lambda screening: screening.as_of, default=None)


def add_screening(
    project: Project, trial: Trial, run: int, as_of: datetime.date, columns: Sequence[str], marks: Mapping[str, str]
) -> None:
    """Screening the same charts as of the same day replaces the last screening, so the week's changes stay in view."""
    with project.transaction():
        sql = (
            "select count(*) || ' ' || coalesce(sum(digest % (1 << 32)), 0) from patients where note_count + row_count"
        )
        corpus = project.execute(sql).fetchone()[0]
        last_answer = project.count("select max(id) from answers")
        earlier = list_screenings(project, trial)
        if earlier and (earlier[0].as_of, earlier[0].corpus) == (as_of, corpus):
            replaced = earlier.pop(0)
            last_answer = replaced.last_answer
            project.execute("delete from screenings where id = ?", [replaced.id])
        forgotten = [[old.id] for old in earlier[SCREENINGS_WITH_MARKS - 1 :]]
        project.connection.executemany("delete from screened where screening = ?", forgotten)
        id_ = project.execute(
            "insert into screenings (trial, run, as_of, last_answer, corpus, columns) values (?, ?, ?, ?, ?, ?)",
            (trial.id, run, as_of.isoformat(), last_answer, corpus, json.dumps(columns)),
        ).lastrowid
        project.connection.executemany("insert into screened values (?, ?, ?)", ((id_, *row) for row in marks.items()))


def screened_marks(project: Project, screening: Screening) -> dict[str, str]:
    return dict(project.execute("select patient_id, marks from screened where screening = ?", [screening.id]))
