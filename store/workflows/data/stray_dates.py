"""Notes with a mistyped year. One would become its chart's "now", and put all the others outside every window."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from chartsift.engine.records import Note
from chartsift.store.corpus.intake import Outcome, note_dates, set_aside
from chartsift.store.project import Project
from chartsift.store.readers.rows import Place, Rejection

YEARS_INTO_FUTURE, YEARS_OF_A_LIFE = 10, 100
MOST_IN_A_CHART = 5


class _Suspect(NamedTuple):
    date: datetime.date
    note_id: str
    place: Place
    outcome: Outcome


class StrayDates:
    """Research dates are shifted into the future, so only the rest of its chart, read last, can tell against one."""

    def __init__(self) -> None:
        self._today = datetime.date.today()
        self._latest: dict[str, list[_Suspect]] = defaultdict(list)

    def watch(self, place: Place, note: Note, outcome: Outcome) -> None:
        if note.date and note.date > self._today:
            latest = [*self._latest[note.patient_id], _Suspect(note.date, note.note_id, place, outcome)]
            self._latest[note.patient_id] = sorted(latest, key=lambda each: each.date)[-MOST_IN_A_CHART:]

    def take_out(self, project: Project) -> Iterator[tuple[Outcome, Rejection]]:
        """Each stray note, with what it was counted as."""
        for patient_id, suspects in self._latest.items():
            gaps = (pair for pair in pairwise(note_dates(project, patient_id)) if self._is_too_long(*pair))
            if not (gap := next(gaps, None)):
                continue
            for date, note_id, place, outcome in (each for each in suspects if each.date >= gap[1]):
                with project.transaction():
                    set_aside(project, (patient_id, note_id))
                cause = f"its date, {date}, is {date.year - gap[0].year} years after the rest of its chart"
                yield outcome, Rejection(place, f"{cause}. Is the year mistyped?")

    def _is_too_long(self, before: datetime.date, after: datetime.date) -> bool:
        longest = YEARS_INTO_FUTURE if before <= self._today else YEARS_OF_A_LIFE
        return after > self._today and after.year - before.year > longest
