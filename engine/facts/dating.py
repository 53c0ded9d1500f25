"""Which of a sentence's dates is that of the thing that it names."""

import re
from collections.abc import Sequence

from chartsift.engine.text.dates import Dated

FARTHEST_DATE = 60
_DATE_OPENS = re.compile(r"[\W_]*(?:(?:[a-z/]+\s){0,4}\(?|[^.]{0,45}\()")
_ONLY_LEADS = re.compile(r"(?:in|on|labs?|about|admitted|from|of|[\W_])*")
_ANOTHER_CLAUSE = re.compile(r"[,;]|\band\b")
_NOW = re.compile(r"\b(?:now|today|currently|presents)\b")


def date_beside(
    folded: str,
    dates: Sequence[Dated],
    start: int,
    span: tuple[int, int],
    lead: re.Pattern[str],
    *,
    in_story: bool = False,
) -> Dated | None:
    """Inside `span`, or joined to its end by `lead`; else one before it in its clause, or that opens the sentence."""
    first, last = span
    for date in dates:
        if date.end <= first and not folded[start : date.start].strip() and not folded[date.end : first].strip():
            return date
        if first <= date.start and (date.end <= last or lead.fullmatch(folded, last, date.start)):
            return date
    for date in reversed(dates):
        if date.end <= first and not date.since:
            opening, between = folded[start : date.start], folded[date.end : first]
            heads = _DATE_OPENS.fullmatch(opening) and between.lstrip(" )*").startswith((":", "-"))
            is_close = len(between) <= FARTHEST_DATE and not _ANOTHER_CLAUSE.search(between)
            if heads or is_close or _ONLY_LEADS.fullmatch(opening) or (in_story and len(opening) < 25):
                return None if _NOW.search(between) else date
    return None
