"""What the judges share: their findings in words, and the verdict on silence."""

import datetime
from collections.abc import Sequence

from chartsift.engine.eligibility.describe import bounds_in_words
from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Kind

Judged = tuple[Verdict, list[Finding]]


def silence(target: Target, findings: Sequence[Finding]) -> Verdict:
    """Nothing speaks of the patient. The nearest miss is named, so that a reviewer knows where to look."""
    reason = f"nothing on {'sex' if target.condition.sex else target.title}"
    misses = [finding for finding in findings if finding.out_of_window] or findings
    nearest = [max(reversed(misses), key=lambda f: f.date or datetime.date.min)] if misses else []
    for finding in nearest:
        reason = told(finding) + (
            f", outside the {target.window}" if finding.out_of_window and finding.date and target.window else ""
        )
    return Verdict(None if target.is_required else False, reason, nearest, assumed=True)


def told(finding: Finding) -> str:
    """A finding in a colleague's words: "NSTEMI on 2019-05-20, 74 days before the index date"."""
    fact, date = finding.fact, finding.date
    # A term may stop short of the exon's number.
    name = fact.name.removesuffix(" exon")
    # Such a term is the value itself in the note's words, as "NSCLC" is of histology.
    is_restated = fact.concept.kind is Kind.OTHER and not (fact.amount or fact.name_span)
    value = f"({finding.value})" if is_restated else finding.value
    words = name if finding.value.lower() in name.lower() else f"{name} {value}"
    if finding.assertion is not Assertion.AFFIRMED:
        words += f" ({finding.assertion.value}: {finding.cue})"
    dated = fact.dated
    if date and dated and not dated.since and dated.earliest != dated.latest and date == dated.date:
        words += f" in {date:%Y-%m}" if (dated.latest - dated.earliest).days < 100 else f" around {date:%Y}"
    elif date:
        words += f" on {date}" if (dated and not dated.since) or not fact.context.past else f", noted {date}"
    return f"{words}, {finding.remark}" if finding.remark else words


def bearing_so(findings: Sequence[Finding], bearing: Bearing) -> list[Finding]:
    return [finding for finding in findings if finding.bearing is bearing]


def fit_in_words(admitted: bool | None, target: Target) -> str:
    return {True: "", False: "not ", None: "which may or may not be "}[admitted] + bounds_in_words(target.bounds)
