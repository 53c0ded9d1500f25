"""One chart against many trials. It gives marks alone: sentences are found when someone opens a case."""

import datetime
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from chartsift.engine.eligibility.findings import Verdict
from chartsift.engine.eligibility.judges.reasons import Judged
from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.eligibility.summarizer import VALUES
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Chart, Note
from chartsift.engine.terminology.annotator import MakeAnnotator
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.trials.outlook import Mark, is_outlived, mark_of
from chartsift.engine.trials.signs import SignReader

DAYS_LOOKED_AHEAD = 92
LONGEST_WASHOUT_DAYS = 2048


class Asked(Struct, frozen=True, cache_hash=True):
    """What one trial asks. Its criteria's wording has been read."""

    criteria: tuple[Criterion, ...]
    disease: tuple[str, ...]
    check_only: tuple[str, ...]


class Screened(Struct, frozen=True, gc=False):
    marks: dict[int, tuple[str, datetime.date | None]]
    """By the place of each trial whose disease the chart shows: the marks, and when washouts alone cease to exclude."""
    changes_on: datetime.date
    """The first day on which the same chart may be marked otherwise."""
    in_hospice: bool


class Prescreener:
    def __init__(self, trials: Sequence[Asked], terminology: Terminology, make_annotator: MakeAnnotator) -> None:
        self._trials, self._terminology = trials, terminology
        diseases = {name for trial in trials for name in trial.disease}
        self._signs = SignReader(diseases, knowledge_of(terminology), make_annotator)
        criteria = {criterion.id: criterion for trial in trials for criterion in trial.criteria}
        self._screener = Screener(criteria.values(), terminology, make_annotator, is_read=True)
        self._knowledge = knowledge_of(terminology)
        self._of_age = {id_ for id_, each in criteria.items() if any(leaf.measure == "age" for leaf in each.leaves())}
        self._may_change_back = {
            id_
            for id_, each in criteria.items()
            if sum(bool(x.within or x.lasting or x.measure == "age") for x in each.leaves()) > 1
        }
        self._watched = lru_cache(maxsize=256)(self._watched_by)

    def screen(self, chart: Chart, as_of: datetime.date) -> Screened:
        """The chart's index date is `as_of`."""
        shown, in_hospice = self._signs.read(chart)
        places = tuple(
            i for i, trial in enumerate(self._trials) if not (trial.disease and shown.isdisjoint(trial.disease))
        )
        dates = [*(note.date for note in chart.notes), *(row.date for row in chart.rows)]
        last_entry = max((date for date in dates if date and date <= as_of), default=None)
        dates += [
            row.end_date + datetime.timedelta(1) for row in chart.rows if row.end_date and row.end_date.year < 9999
        ]
        changes_on = min((date for date in dates if date and date > as_of), default=datetime.date.max)
        if not places:
            return Screened({}, changes_on, in_hospice)
        facts, judged, marks = self._screener.read(chart, self._watched(places)), dict[Target, Judged](), {}
        for place in places:
            trial = self._trials[place]
            criteria = trial.criteria
            row = "".join(self._mark(criterion, trial, facts, judged, last_entry) for criterion in criteria)
            against = [
                c
                for c, mark in zip(criteria, row, strict=True)
                if mark == Mark.AGAINST and c.id not in trial.check_only
            ]
            marks[place] = row, self._eligible_from(against, facts, as_of)
        asked = {criterion.id: criterion for place in places for criterion in self._trials[place].criteria}
        return Screened(marks, min(changes_on, self._first_change(asked.values(), facts, judged, as_of)), in_hospice)

    def _first_change(
        self, criteria: Iterable[Criterion], facts: ChartFacts, judged: dict[Target, Judged], as_of: datetime.date
    ) -> datetime.date:
        """Time only ever takes a finding out of a window, or a patient past an age, so a search by halves will do."""

        def gist(criterion: Criterion, facts: ChartFacts, judged: dict[Target, Judged]) -> object:
            if criterion.id not in self._may_change_back:
                return _gist(self._screener.verdict(criterion, facts, judged)[0])
            self._screener.verdict(criterion, facts, own := dict[Target, Judged]())
            return [_gist(verdict) for verdict, _ in own.values()]

        def differing(criteria: Iterable[Criterion], day: datetime.date) -> list[Criterion]:
            later, shared = facts.on(day), dict[Target, Judged]()
            return [criterion for criterion in criteria if gist(criterion, later, shared) != now[criterion.id]]

        telling = [c for c in criteria if c.id in self._of_age or self._screener.verdict(c, facts, judged)[1]]
        now = {criterion.id: gist(criterion, facts, judged) for criterion in telling}
        horizon = as_of + datetime.timedelta(DAYS_LOOKED_AHEAD)
        changing = differing(telling, horizon)
        return (
            changing and _first_day(lambda day: bool(differing(changing, day)), as_of, DAYS_LOOKED_AHEAD)
        ) or horizon

    def _watched_by(self, places: tuple[int, ...]) -> set[Concept]:
        return self._screener.watched_by(criterion.id for place in places for criterion in self._trials[place].criteria)

    def _mark(
        self,
        criterion: Criterion,
        trial: Asked,
        facts: ChartFacts,
        judged: dict[Target, Judged],
        last_entry: datetime.date | None,
    ) -> Mark:
        verdict, findings = self._screener.verdict(criterion, facts, judged)
        if verdict.ask:
            return Mark.ASK
        mark = mark_of(criterion.role, VALUES[verdict.holds], silent=verdict.assumed and not findings)
        if mark is not Mark.AGAINST:
            return mark
        if verdict.assumed:
            return Mark.SILENT
        if criterion.role == "exclusion" and self._rests_on_own_disease(criterion, trial, verdict, facts.now):
            return Mark.DOUBT
        cited = [finding.evidence() for finding in verdict.cited]
        return Mark.AGED if is_outlived(cited, last_entry, criterion, self._terminology) else mark

    def _rests_on_own_disease(
        self, exclusion: Criterion, trial: Asked, verdict: Verdict, now: datetime.date | None
    ) -> bool:
        """No trial excludes its disease as such, so an exclusion that its bare name would meet was read too widely."""
        cited = {finding.concept for finding in verdict.cited} - self._knowledge.episodes
        own = [concept for concept in map(self._terminology.find, trial.disease) if concept]
        if not (cited and all(any(self._knowledge.are_related(one, other) for other in own) for one in cited)):
            return False
        named = Chart("", (Note("", "", now, ". ".join(trial.disease)),), now)
        return bool(self._screener.verdict(exclusion, self._screener.read(named), {})[0].holds)

    def _eligible_from(
        self, against: Sequence[Criterion], facts: ChartFacts, as_of: datetime.date
    ) -> datetime.date | None:
        def is_clear(day: datetime.date) -> bool:
            later = facts.on(day)
            return all(self._is_washed_out(criterion, later) for criterion in against)

        if against and all(any(leaf.within for leaf in criterion.leaves()) for criterion in against):
            return _first_day(is_clear, as_of, LONGEST_WASHOUT_DAYS)
        return None

    def _is_washed_out(self, criterion: Criterion, facts: ChartFacts) -> bool:
        """A poor result that merely grows old is no washout, and nor is a drug that is still taken."""
        verdict, _ = self._screener.verdict(criterion, facts, {})
        return verdict.holds is (criterion.role == "inclusion")


def _gist(verdict: Verdict) -> tuple[bool | None, bool]:
    return verdict.holds, verdict.assumed


def _first_day(holds: Callable[[datetime.date], bool], after: datetime.date, days: int) -> datetime.date | None:
    if not holds(after + datetime.timedelta(days)):
        return None
    return after + datetime.timedelta(
        bisect_left(range(days), True, 1, key=lambda n: holds(after + datetime.timedelta(n)))
    )
