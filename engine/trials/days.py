"""One chart's verdicts on the days to come, if nothing more is written."""

import datetime
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property

from msgspec.structs import replace

from chartsift.engine.eligibility.checker import Checker
from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict
from chartsift.engine.eligibility.judges.reasons import Judged
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.present import may_lapse
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion

ONE_DAY = datetime.timedelta(1)
Judging = tuple[ChartFacts, dict[Target, Judged]]


class Days:
    """Later days are asked about once all the criteria have been judged today."""

    def __init__(self, checker: Checker, facts: ChartFacts, judged: dict[Target, Judged], today: datetime.date) -> None:
        self._checker, self._today = checker, today
        self._days: dict[datetime.date, Judging] = {today: (facts, judged)}

    def on(self, day: datetime.date) -> Judging:
        if day not in self._days:
            self._days[day] = self._days[self._today][0].on(day), self._still.copy()
        return self._days[day]

    def verdict(self, criterion: Criterion, day: datetime.date) -> Verdict:
        return self._checker.verdict(criterion, *self.on(day))[0]

    def changes(self, criteria: Iterable[Criterion], until: datetime.date) -> dict[datetime.date, set[str]]:
        """Each day before `until` on which verdicts may change, with the ids of their criteria."""
        changed = defaultdict[datetime.date, set[str]](set)
        days_of = cache(lambda target: list(self._changes(target, self._today, until - ONE_DAY)))
        for criterion in criteria:
            for target in self._checker.targets_of(criterion.id):
                for day in () if target in self._still else days_of(target):
                    changed[day].add(criterion.id)
        return changed

    def _changes(self, target: Target, first: datetime.date, last: datetime.date) -> Iterator[datetime.date]:
        """Time moves a condition only one way, so a search by halves will do."""
        before, after = (self._checker.judged(target, *self.on(day))[0] for day in (first, last))
        if _gist(before) == _gist(after):
            return
        if last - first == ONE_DAY:
            yield last
        else:
            middle = first + (last - first) // 2
            yield from self._changes(target, first, middle)
            yield from self._changes(target, middle, last)

    @cached_property
    def _still(self) -> dict[Target, Judged]:
        facts, judged = self._days[self._today]
        return {target: each for target, each in judged.items() if not _may_move(target, each[1], facts.knowledge)}


def _may_move(target: Target, findings: Sequence[Finding], knowledge: Knowledge) -> bool:
    """Whether the mere passing of time could change its verdict."""
    condition = target.condition
    if condition.measure == "age" or not findings:
        return condition.measure == "age"
    counting = (
        each for each in findings if each.bearing is not Bearing.NONE and each.assertion is not Assertion.NEGATED
    )
    if target.window or target.gauge or condition.lasting:
        return any(counting)
    facts = (replace(each.fact, concept=each.concept) for each in counting)
    return condition.when in ("now", "formerly") and any(may_lapse(fact, knowledge) for fact in facts)


def _gist(verdict: Verdict) -> object:
    """A mark also depends on what a firm verdict rests on."""
    is_firm = verdict.holds is not None and not verdict.assumed
    return verdict.holds, verdict.assumed, {finding.concept for finding in verdict.cited} if is_firm else None


def first_day(holds: Callable[[datetime.date], bool], after: datetime.date, days: int) -> datetime.date | None:
    if not holds(after + days * ONE_DAY):
        return None
    return after + bisect_left(range(days), True, 1, key=lambda n: holds(after + n * ONE_DAY)) * ONE_DAY
