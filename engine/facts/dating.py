"""Which of a sentence's dates is that of the thing that it names, or which date heads its list."""

import re
from collections.abc import Sequence

from chartsift.engine.records import Note
from chartsift.engine.text.date_forms import RANGE_JOINT
from chartsift.engine.text.dates import Dated, dates_in

FARTHEST_DATE = 60
LONGEST_LIST = 600
_DATE_OPENS = re.compile(r"[\W_]*(?:(?:[a-z/]+\s){0,4}\(?|[^.]{0,45}\()")
ONLY_LEADS = re.compile(r"(?:in|on|labs?|about|admitted|from|of|[\W_])*")
_ANOTHER_CLAUSE = re.compile(r"[,;]|\band\b")
_LIST_JOINT = re.compile(r"(?:,|,? and| &)(?: again)?(?: in| on)? ")
_ENDS_ITEM = re.compile(r" ?(?:[,.;)&\n]|and\b|$)")
_NOW = re.compile(r"\b(?:now|today|currently|presents)\b")
_ITEM = re.compile(r"[ \t]*[-*•]|[ \t]+\S")
_NOT_OF_EVENTS = re.compile(
    r"dob|birth|born|updated|reviewed|as of|printed|signed|next|due|admi|since|history|note|visit"
)
# The rows of Epic's oncology history: "3/1/2021 - Chemotherapy", with the regimen under it.
_OF_TIMELINE = re.compile(
    r"[\s|-]*(?:(?:neo)?adjuvant )?(?:(?:chemo|immuno|radio)therapy|(?:radiation|hormone|targeted|systemic)"
    r"(?: therapy)?|surgery|procedure|biopsy|imaging|initial diagnosis|progression|relapse|recurrence)\s*"
)
_OF_RESULTS = re.compile(
    r"\b(?:labs?|results?|collected|drawn|echo\w*|tte|cbc|[bc]mp|panel|bloods?|vitals|pfts?|mri|muga)\b"
    r"|^\W*(?:tests?|component|analyte|parameter)\b"
)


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
        if date.start < first < date.end <= last:
            # The term has taken the "post" of "two weeks post stroke".
            return date
        if first <= date.start and (date.end <= last or lead.fullmatch(folded, last, date.start)):
            return _last_of_run(folded, dates, date)
    for date in reversed(dates):
        if date.end <= first and not date.since:
            opening, between = folded[start : date.start], folded[date.end : first]
            heads = _DATE_OPENS.fullmatch(opening) and between.lstrip(" )*").startswith((":", "-"))
            is_close = len(between) <= FARTHEST_DATE and not _ANOTHER_CLAUSE.search(between)
            if heads or is_close or ONLY_LEADS.fullmatch(opening) or (in_story and len(opening) < 25):
                return None if _NOW.search(between) else date
    return None


def _last_of_run(folded: str, dates: Sequence[Dated], date: Dated) -> Dated:
    """The end of a range, or the latest in a list: "MI x2 (2016, 2/2024)"."""
    for other in dates:
        is_listed = _LIST_JOINT.fullmatch(folded, date.end, other.start) and _ENDS_ITEM.match(folded, other.end)
        if RANGE_JOINT.fullmatch(folded, date.end, other.start) or (is_listed and other.date > date.date):
            date = other
    return date


def date_over(note: Note, folded: str, position: int, *, of_results: bool = False) -> Dated | None:
    """Of a line above in the same block, which has little but a date: "March 2019:", "Labs 3/2/24"."""
    end = above = folded.rfind("\n", max(0, position - LONGEST_LIST), position)
    is_item = bool(_ITEM.match(folded, end + 1))
    while end > max(0, position - LONGEST_LIST):
        start = folded.rfind("\n", 0, end) + 1
        line = folded[start:end].strip()
        dates = dates_in(note.text, start, end, note.date) if len(line) < FARTHEST_DATE else []
        if dates and not dates[-1].since:
            date, rest = dates[-1], folded[start : dates[0].start] + folded[dates[-1].end : end]
            # A bare date may as well belong to the line above it.
            is_bare = not re.search("[a-z]{3}", rest) and (is_item or start < 2 or folded[start - 2] in "\n:")
            heads = (
                is_bare
                or line.endswith(":")
                or ((is_item or end == above) and _OF_TIMELINE.fullmatch(rest))
                or (_OF_RESULTS.search(rest) if of_results else is_item and not _ITEM.match(rest))
            )
            is_earlier = not note.date or date.latest < note.date
            return date if heads and is_earlier and not _NOT_OF_EVENTS.search(rest) else None
        if not line or line.endswith((":", ".")) or (is_item and not of_results and not _ITEM.match(folded, start)):
            return None
        end = start - 1
    return None
