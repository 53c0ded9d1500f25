"""What is left to settle once a thing is found: how long, how often, from what age, in what order, of what kind."""

import datetime
import operator
import re
from collections.abc import Sequence

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict, finding_of
from chartsift.engine.eligibility.judges.reasons import bearing_so, told
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.eligibility.wording.words import telling_stems, wording_data
from chartsift.engine.facts.demographics import AGE
from chartsift.engine.facts.fact import Fact, in_order_of_time
from chartsift.engine.facts.history import age_at, times_of
from chartsift.engine.facts.phrases import site_named
from chartsift.engine.facts.placing import is_at
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.spelling import fold
from chartsift.engine.text.dates import Period
from chartsift.engine.text.numbers import ROMAN
from chartsift.engine.text.wordlists import phrases

Settled = tuple[bool | None, str]
# Mentions that are dated closer together than this may be of one event.
APART = datetime.timedelta(30)
_RANK = r"\b(?:[0-5]|i{1,3}|i?v)(?=[ab]?\b)"
_RANKED = re.compile(rf"(stage|class|grade) ((?:{_RANK}[ab]?(?: (?:or |to )?(?={_RANK}))?)+)")
_REVERSED = re.compile(r"(?:un|non ?)([a-z]{5,})")
OLDEST_GAUGE = datetime.timedelta(183)


def with_modifiers(target: Target, verdict: Verdict, findings: Sequence[Finding], chart: ChartFacts) -> Verdict:
    condition = target.condition
    if verdict.holds is None and condition.only_with:
        return _contradicted(condition.only_with[0], findings) or _gauged(target, findings, chart) or verdict
    if not verdict.holds or condition.ask:
        return verdict
    settled = []
    facts = [finding.fact for finding in bearing_so(findings, Bearing.FOR)]
    ever = [finding.fact for finding in findings if finding.assertion is Assertion.AFFIRMED]
    if condition.lasting:
        settled.append(_lasts(ever, Period.parse(condition.lasting), chart))
    if condition.times > 1:
        settled.append(_recurs(facts, condition.times))
    if condition.onset_before or condition.onset_from:
        settled.append(_began(ever, condition.onset_from or 0, condition.onset_before or 200, chart))
    if target.landmarks:
        settled.append(_in_order(facts, chart.of(target.landmarks), condition.before, condition.after))
    if not settled:
        return verdict
    values = [holds for holds, _ in settled]
    holds = False if False in values else None if None in values else True
    return Verdict(holds, "; ".join([verdict.reason, *(reason for _, reason in settled)]), verdict.cited)


def with_check(target: Target, verdict: Verdict, findings: Sequence[Finding]) -> Verdict:
    """The words that were not understood narrow what was found, unless the chart has them too."""
    condition = target.condition
    if not verdict.holds or condition.ask:
        return verdict
    candidates = verdict.cited if condition.bounds or condition.stage else bearing_so(findings, Bearing.FOR)
    if said := _saying(condition.check, [each.fact for each in reversed(candidates)]):
        finding = next(each for each in candidates if each.fact is said)
        return verdict if finding in verdict.cited else Verdict(True, told(finding), [finding])
    if candidates and all(_says_otherwise(each.fact, condition.check) for each in candidates):
        return Verdict(False, f"{told(candidates[-1])}, but not “{condition.check}”", candidates[-1:])
    return Verdict(None, f"{verdict.reason}; check: “{condition.check}”", verdict.cited)


def _contradicted(qualifier: str, findings: Sequence[Finding]) -> Verdict | None:
    """ "Well controlled" answers "uncontrolled", if it is said in the latest note that names the thing."""
    opposites = phrases(wording_data("opposites").get(qualifier, ""))
    doubts = bearing_so(findings, Bearing.DOUBT)
    for finding in (each for each in doubts if each.fact.order == doubts[-1].fact.order):
        words = f" {fold(finding.fact.statement)} {fold(finding.fact.description)} "
        is_all = all(each.concept == finding.concept for each in doubts) and " not " not in words
        if is_all and (said := next((word for word in opposites if f" {word} " in words), None)):
            return Verdict(False, f"{finding.fact.name}, said to be {said}", [finding])
    return None


def _gauged(target: Target, findings: Sequence[Finding], chart: ChartFacts) -> Verdict | None:
    """The latest blood pressure answers "uncontrolled" for a hypertension that the chart only names."""
    named = [each for each in bearing_so(findings, Bearing.DOUBT) if each.fact.is_affirmed]
    if not (named and (gauge := target.gauge)):
        return None
    values = in_order_of_time(fact for fact in chart.of([gauge.measurement]) if fact.is_affirmed and fact.amount)
    if not (values and (amount := values[-1].amount)) or amount.is_vague:
        return None
    if chart.now and (values[-1].date or chart.now) < chart.now - OLDEST_GAUGE:
        return None
    is_high = any(map(operator.ge, (amount.low, amount.under or 0), gauge.uncontrolled_from))
    is_low = all(map(operator.lt, (amount.high, amount.under or 0), gauge.controlled_below))
    value = finding_of(values[-1])
    return Verdict(is_high, f"{named[-1].fact.name}; {told(value)}", [named[-1], value]) if is_high or is_low else None


def _saying(words: str, facts: Sequence[Fact]) -> Fact | None:
    """The first that the chart narrows in the criterion's own words."""
    if (site := site_named(words)) and (placed := [fact for fact in facts if is_at(fact.note.text, fact.term, site)]):
        return placed[0]
    if not (wanted := telling_stems(words)) or not words.isascii() or any(map(str.isdigit, words)):
        return None
    # A stem is how its word begins, but for a last letter.
    longest = max(wanted, key=len)[:-1].encode()
    likely = (fact for fact in facts if longest in fact.likeness[0])
    return next((fact for fact in likely if wanted <= telling_stems(f"{fact.statement} {fact.description}")), None)


def _says_otherwise(fact: Fact, words: str) -> bool:
    """As "provoked" does of "unprovoked", and "stage 2" of "stage 4 or 5"."""
    if not (asked := _RANKED.fullmatch(wanted := fold(words)) or _REVERSED.fullmatch(wanted)):
        return False
    said = fold(fact.description)
    if asked.re is _REVERSED:
        return f" {asked[1]} " in f" {said} " and not any(word in said for word in (wanted, "not ", "non "))
    given = _RANKED.search(said)
    return bool(given and given[1] == asked[1] and _ranks(given[2]).isdisjoint(_ranks(asked[2])))


def _ranks(written: str) -> set[int]:
    """All from its lowest to its highest."""
    ranks = [int(each) if each.isdigit() else ROMAN.get(each, 5) for each in re.findall(_RANK, written)]
    return set(range(min(ranks), max(ranks) + 1))


def _start(facts: Sequence[Fact]) -> tuple[datetime.date | None, datetime.date | None]:
    """The earliest and the latest day on which it can have begun. Only a stated start gives the first."""
    stated = [each for fact in facts if (each := fact.course.start or (fact.dated and fact.dated.since and fact.dated))]
    seen = [day for fact in facts if (day := fact.dated.latest if fact.dated else fact.note.date)]
    latest = min([*seen, *(each.latest for each in stated)], default=None)
    earliest = min((each.earliest for each in stated), default=None)
    return earliest if earliest and latest and earliest <= latest else None, latest


def _lasts(facts: Sequence[Fact], period: Period, chart: ChartFacts) -> Settled:
    earliest, latest = _start(facts)
    edge = period.before(chart.now) if chart.now else None
    if edge and latest and latest <= edge:
        return True, f"since {latest} or before"
    if edge and earliest and earliest > edge:
        return False, f"begun after {edge}"
    return None, f"check: for at least {period}"


def _recurs(facts: Sequence[Fact], times: int) -> Settled:
    """The chart may not tell of every time, so too few are an answer only where it gives the count."""
    counts = [count for fact in facts if (count := times_of(fact)) is not None]
    days = sorted((fact.dated.earliest, fact.dated.latest) for fact in facts if fact.dated and not fact.dated.since)
    separate = days[:1]
    for span in days[1:]:
        separate += [span] if span[0] - separate[-1][1] > APART else []
    most = max([*counts, len(separate)])
    if most >= times or counts:
        return most >= times, f"{most} time{'s' * (most != 1)}"
    return None, f"check: at least {times} times"


def _began(facts: Sequence[Fact], first: int, too_late: int, chart: ChartFacts) -> Settled:
    stated = [onset for fact in facts if (onset := age_at(fact)) is not None]
    youngest, oldest = (min(stated), min(stated)) if stated else (0.0, 200.0)
    if not stated and chart.now and (age := chart.first(AGE)) and age.amount:
        earliest, latest = _start(facts)
        earliest = earliest or min((fact.dated.earliest for fact in facts if fact.dated), default=None)
        youngest = age.amount.low - (chart.now - earliest).days / 365.25 if earliest else 0
        oldest = age.amount.high + 0.99 - (chart.now - (latest or chart.now)).days / 365.25
    if first <= youngest and oldest < too_late:
        return True, f"begun by age {int(oldest)}"
    if oldest < first or youngest >= too_late:
        return False, f"begun at about age {int((youngest + oldest) / 2) if youngest else int(oldest)}"
    return None, "check: the age at which it began"


def _in_order(facts: Sequence[Fact], others: Sequence[Fact], before: str | None, after: str | None) -> Settled:
    """Only dates that the sentences give can order two events."""
    wanted = f"before {before}" if before else f"after {after}"
    landmarks = [fact for fact in others if fact.is_affirmed]
    earlier, later = (facts, landmarks) if before else (landmarks, facts)
    firsts, seconds = (
        [each for fact in side if (each := fact.dated or fact.course.start)] for side in (earlier, later)
    )
    if any(first.latest < second.earliest for first in firsts for second in seconds) or _saying(wanted, facts):
        return True, wanted
    if firsts and seconds and all(second.latest < first.earliest for first in firsts for second in seconds):
        return False, f"not {wanted}"
    return None, f"check: {wanted}"
