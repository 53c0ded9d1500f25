"""One chart against many trials. It gives marks alone: sentences are found when someone opens a case."""

import datetime
from collections import defaultdict
from collections.abc import Container, Sequence

from msgspec import Struct

from chartsift.engine.eligibility.checker import Checker
from chartsift.engine.eligibility.judges.reasons import Judged
from chartsift.engine.eligibility.summarizer import VALUES
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Chart
from chartsift.engine.terminology.annotator import MakeAnnotator
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.trials.days import Days, first_day
from chartsift.engine.trials.doubts import Doubt
from chartsift.engine.trials.misgivings import Misgivings
from chartsift.engine.trials.outlook import Mark, Marked, is_outlived, mark_of
from chartsift.engine.trials.presentations import is_first_presentation, presentation_reader
from chartsift.engine.trials.signs import SignReader

DAYS_LOOKED_AHEAD = 92
LONGEST_WASHOUT_DAYS = 2048


class TrialCriteria(Struct, frozen=True, cache_hash=True):
    """What one trial asks. Its criteria's wording has been read."""

    criteria: tuple[Criterion, ...]
    disease: tuple[str, ...]
    check_only: tuple[str, ...]


Cells = list[Mark | Doubt]


class Screened(Struct, frozen=True, gc=False):
    marks: dict[int, dict[datetime.date, Marked]]
    """By the place of each trial whose disease the chart shows, then by the day from which they hold."""
    known_until: datetime.date
    """The first day for which the same chart must be read again."""
    in_hospice: bool


class Prescreener:
    def __init__(
        self, trials: Sequence[TrialCriteria], terminology: Terminology, make_annotator: MakeAnnotator
    ) -> None:
        self._trials, self._terminology = trials, terminology
        diseases = {name for trial in trials for name in trial.disease}
        self._signs = SignReader(diseases, knowledge_of(terminology), make_annotator)
        self._diseases = {name: concept for name in diseases if (concept := terminology.find(name))}
        self._make_annotator = make_annotator
        criteria = {criterion.id: criterion for trial in trials for criterion in trial.criteria}
        self._checker = Checker(criteria.values(), terminology, make_annotator)
        self._knowledge = knowledge_of(terminology)
        self._misgivings = Misgivings(((trial.criteria, trial.disease) for trial in trials), self._knowledge)
        self._criteria, self._askers = criteria, defaultdict[Target, set[str]](set)
        for id_ in criteria:
            for target in self._checker.targets_of(id_):
                self._askers[target].add(id_)
        # Most criteria are of things that a chart never names, and their verdict is that on an empty chart.
        blank, self._if_silent = self._checker.read(Chart("", ())), dict[Target, Judged]()
        self._silent_rows = [
            [self._mark(each, blank, self._if_silent, None) for each in trial.criteria] for trial in trials
        ]
        self._places = defaultdict[str, list[int]](list)
        for place, trial in enumerate(trials):
            for criterion in trial.criteria:
                self._places[criterion.id].append(place)
        self._watched = [self._checker.watched_by(each.id for each in trial.criteria) for trial in trials]

    def screen(self, chart: Chart, as_of: datetime.date) -> Screened:
        """The chart's index date is `as_of`."""
        signs = self._signs.facts(chart)
        shown, in_hospice = self._signs.read(signs)
        if is_first_presentation(chart):
            shown |= presentation_reader(self._knowledge, self._make_annotator).read(chart, self._diseases)
        places = tuple(
            i for i, trial in enumerate(self._trials) if not (trial.disease and shown.isdisjoint(trial.disease))
        )
        dates = [*(note.date for note in chart.notes), *(row.date for row in chart.rows)]
        last_entry = max((date for date in dates if date and date <= as_of), default=None)
        dates += [
            row.end_date + datetime.timedelta(1) for row in chart.rows if row.end_date and row.end_date.year < 9999
        ]
        known_until = min((date for date in dates if date and date > as_of), default=datetime.date.max)
        if not places:
            return Screened({}, known_until, in_hospice)
        known_until = min(known_until, as_of + datetime.timedelta(DAYS_LOOKED_AHEAD))
        facts = self._checker.read(chart, set[Concept]().union(*(self._watched[at] for at in places)), signs)
        named = facts.concepts
        judged = {target: silent for target, silent in self._if_silent.items() if target.watched.isdisjoint(named)}
        asked = {criterion.id for place in places for criterion in self._trials[place].criteria}
        told = asked & set[str]().union(*(ids for target, ids in self._askers.items() if target not in judged))
        days = Days(self._checker, facts, judged, as_of)

        def row_on(day: datetime.date, trial: TrialCriteria, row: Cells, ids: Container[str]) -> Cells:
            return [
                self._mark(each, *days.on(day), last_entry) if each.id in ids else mark
                for each, mark in zip(trial.criteria, row, strict=True)
            ]

        rows = {place: {as_of: row_on(as_of, self._trials[place], self._silent_rows[place], told)} for place in places}
        for day, ids in sorted(days.changes(map(self._criteria.__getitem__, told), known_until).items()):
            for place in {place for id_ in ids for place in self._places[id_]}.intersection(places):
                row = next(reversed(rows[place].values()))
                if (later := row_on(day, self._trials[place], row, ids)) != row:
                    rows[place][day] = later
        marks = {
            place: {day: self._marked(self._trials[place], row, days, day) for day, row in each.items()}
            for place, each in rows.items()
        }
        return Screened(marks, known_until, in_hospice)

    def _mark(
        self,
        criterion: Criterion,
        facts: ChartFacts,
        judged: dict[Target, Judged],
        last_entry: datetime.date | None,
    ) -> Mark | Doubt:
        verdict, findings = self._checker.verdict(criterion, facts, judged)
        if verdict.ask:
            return Mark.ASK
        mark = mark_of(criterion.role, VALUES[verdict.holds], silent=verdict.assumed and not findings)
        if mark is not Mark.AGAINST:
            return mark
        if verdict.assumed:
            return Mark.SILENT
        if is_outlived([finding.evidence() for finding in verdict.cited], last_entry, criterion, self._terminology):
            return Mark.AGED
        return self._misgivings.about(criterion, self._checker.targets_of(criterion.id), judged, facts) or mark

    def _marked(self, trial: TrialCriteria, row: Cells, days: Days, day: datetime.date) -> Marked:
        doubts = {index: cell for index, cell in enumerate(row) if type(cell) is Doubt}
        marks = "".join(Mark.DOUBT if index in doubts else cell for index, cell in enumerate(row))
        return Marked(marks, self._eligible_from(trial, marks, days, day), doubts)

    def _eligible_from(self, trial: TrialCriteria, row: str, days: Days, day: datetime.date) -> datetime.date | None:
        marked = zip(trial.criteria, row, strict=True)
        against = [each for each, mark in marked if mark == Mark.AGAINST and each.id not in trial.check_only]

        def is_clear(later: datetime.date) -> bool:
            return all(days.verdict(each, later).holds is (each.role == "inclusion") for each in against)

        # A poor result that merely grows old is no washout.
        if against and all(any(leaf.within and not leaf.bounds for leaf in each.leaves()) for each in against):
            return first_day(is_clear, day, LONGEST_WASHOUT_DAYS)
        return None
