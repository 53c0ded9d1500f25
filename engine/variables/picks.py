"""What the pickers share: a picked value, and taking one of several."""

import datetime
from collections.abc import Callable, Sequence
from typing import NamedTuple

from chartsift.engine.eligibility.findings import Finding
from chartsift.engine.eligibility.judges.reasons import told
from chartsift.engine.records import NOT_REPORTED, UNKNOWN


class Pick(NamedTuple):
    value: str
    reason: str
    cited: Sequence[Finding] = ()


def unclear(finding: Finding, why: str = "") -> Pick:
    return Pick(UNKNOWN, ", ".join(filter(None, [told(finding), why])), [finding])


def not_reported(name: str, findings: Sequence[Finding]) -> Pick:
    """The nearest miss is named, so that a reviewer knows where to look."""
    return Pick(NOT_REPORTED, f"only {told(findings[-1])}" if findings else f"nothing on {name}")


def taken(
    findings: Sequence[Finding], take: str | None, size: Callable[[Finding], float], now: datetime.date | None
) -> Finding:
    """Of findings in order of time. Of equals, the latest stands."""
    match take:
        case "first":
            return findings[0]
        case "highest":
            return max(reversed(findings), key=size)
        case "lowest":
            return min(reversed(findings), key=size)
        case "nearest" if now:
            return min(reversed(findings), key=lambda each: abs((each.date or datetime.date.min) - now))
    return findings[-1]
