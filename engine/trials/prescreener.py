"""One chart against many trials. It gives marks alone: sentences are found when someone opens a case."""

import datetime
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict
from chartsift.engine.eligibility.judges.reasons import Judged
from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.eligibility.summarizer import VALUES
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.questions.criteria import Condition, Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion, Chart, Note
from chartsift.engine.terminology.annotator import MakeAnnotator
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.trials.misgivings import Misgivings
from chartsift.engine.trials.outlook import Mark, is_outlived, mark_of
from chartsift.engine.trials.signs import SignReader

DAYS_LOOKED_AHEAD = 92
LONGEST_WASHOUT_DAYS = 2048


class TrialCriteria(Struct, frozen=True, cache_hash=True):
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
    def __init__(
        self, trials: Sequence[TrialCriteria], terminology: Terminology, make_annotator: MakeAnnotator
    ) -> None:
        self._trials, self._terminology = trials, terminology
        diseases = {name for trial in trials for name in trial.disease}
        self._signs = SignReader(diseases, knowledge_of(terminology), make_annotator)
        criteria = {criterion.id: criterion for trial in trials for criterion in trial.criteria}
        self._screener = Screener(criteria.values(), terminology, make_annotator, is_read=True)
        self._knowledge = knowledge_of(terminology)
        self._misgivings = Misgivings(self._knowledge)
        self._criteria, self._askers = criteria, defaultdict[Target, set[str]](set)
        for id_ in criteria:
            for target in self._screener.targets_of(id_):
                self._askers[target].add(id_)
        # Most criteria are of things that a chart never names, and their verdict is that on an empty chart.
        blank, self._if_silent = self._screener.read(Chart("", ())), dict[Target, Judged]()
        self._silent_marks = {id_: self._mark(each, (), blank, self._if_silent, None) for id_, each in criteria.items()}
        self._watched = [self._screener.watched_by(each.id for each in trial.criteria) for trial in trials]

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
        facts, marks = self._screener.read(chart, set[Concept]().union(*(self._watched[at] for at in places))), {}
        asked, named = {criterion.id for place in places for criterion in self._trials[place].criteria}, facts.concepts
        judged = {target: silent for target, silent in self._if_silent.items() if target.watched.isdisjoint(named)}
        told = asked & set[str]().union(*(ids for target, ids in self._askers.items() if target not in judged))
        for place in places:
            trial = self._trials[place]
            row = "".join(
                self._mark(each, trial.disease, facts, judged, last_entry)
                if each.id in told
                else self._silent_marks[each.id]
                for each in trial.criteria
            )
            excluding = (criterion for criterion, mark in zip(trial.criteria, row, strict=True) if mark == Mark.AGAINST)
            marks[place] = (
                row,
                self._eligible_from([c for c in excluding if c.id not in trial.check_only], facts, as_of),
            )
        return Screened(marks, min(changes_on, self._first_change(told, facts, judged, as_of)), in_hospice)

    def _first_change(
        self, asked: set[str], facts: ChartFacts, judged: dict[Target, Judged], as_of: datetime.date
    ) -> datetime.date:
        """Time moves each condition only one way, so a search by halves will do."""
        moving = {target for target, (_, findings) in judged.items() if _may_move(target.condition, findings)}
        still = {target: each for target, each in judged.items() if target not in moving}

        def gist(id_: str, facts: ChartFacts, judged: dict[Target, Judged]) -> object:
            verdict, _ = self._screener.verdict(self._criteria[id_], facts, judged)
            # With two that move, as in "7 to 28 days old", the whole may change and change back.
            own = [_gist(judged[target][0]) for target in self._screener.targets_of(id_) if target in moving]
            return own if len(own) > 1 else _gist(verdict)

        def differing(ids: Iterable[str], day: datetime.date) -> list[str]:
            later, shared = facts.on(day), still.copy()
            return [id_ for id_ in ids if gist(id_, later, shared) != now[id_]]

        now = {
            id_: gist(id_, facts, judged) for id_ in asked & set[str]().union(*map(self._askers.__getitem__, moving))
        }
        horizon = as_of + datetime.timedelta(DAYS_LOOKED_AHEAD)
        changing = differing(now, horizon)
        return (
            changing and _first_day(lambda day: bool(differing(changing, day)), as_of, DAYS_LOOKED_AHEAD)
        ) or horizon

    def _mark(
        self,
        criterion: Criterion,
        disease: Sequence[str],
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
        if criterion.role == "exclusion" and self._rests_on_own_disease(criterion, disease, verdict, facts.now):
            return Mark.DOUBT
        if self._misgivings.about(verdict, criterion.role, self._screener.targets_of(criterion.id)):
            return Mark.DOUBT
        cited = [finding.evidence() for finding in verdict.cited]
        return Mark.AGED if is_outlived(cited, last_entry, criterion, self._terminology) else mark

    def _rests_on_own_disease(
        self, exclusion: Criterion, disease: Sequence[str], verdict: Verdict, now: datetime.date | None
    ) -> bool:
        """No trial excludes its disease as such, so an exclusion that its bare name would meet was read too widely."""
        cited = {finding.concept for finding in verdict.cited} - self._knowledge.episodes
        own = [concept for concept in map(self._terminology.find, disease) if concept]
        if not (cited and all(any(self._knowledge.are_related(one, other) for other in own) for one in cited)):
            return False
        named = Chart("", (Note("", "", now, ". ".join(disease)),), now)
        return bool(self._screener.verdict(exclusion, self._screener.read(named), {})[0].holds)

    def _eligible_from(
        self, against: Sequence[Criterion], facts: ChartFacts, as_of: datetime.date
    ) -> datetime.date | None:
        def is_clear(day: datetime.date) -> bool:
            later = facts.on(day)
            return all(self._is_washed_out(criterion, later) for criterion in against)

        # A poor result that merely grows old is no washout.
        if against and all(
            any(leaf.within and not leaf.bounds for leaf in criterion.leaves()) for criterion in against
        ):
            return _first_day(is_clear, as_of, LONGEST_WASHOUT_DAYS)
        return None

    def _is_washed_out(self, criterion: Criterion, facts: ChartFacts) -> bool:
        verdict, _ = self._screener.verdict(criterion, facts, {})
        return verdict.holds is (criterion.role == "inclusion")


def _may_move(condition: Condition, findings: Sequence[Finding]) -> bool:
    """Whether the mere passing of time could change its verdict."""
    is_timed = condition.within or condition.lasting or condition.when in ("now", "formerly")
    counting = (each.bearing is not Bearing.NONE and each.assertion is not Assertion.NEGATED for each in findings)
    return condition.measure == "age" or bool(is_timed and any(counting))


def _gist(verdict: Verdict) -> tuple[bool | None, bool]:
    return verdict.holds, verdict.assumed


def _first_day(holds: Callable[[datetime.date], bool], after: datetime.date, days: int) -> datetime.date | None:
    if not holds(after + datetime.timedelta(days)):
        return None
    return after + datetime.timedelta(
        bisect_left(range(days), True, 1, key=lambda n: holds(after + datetime.timedelta(n)))
    )
