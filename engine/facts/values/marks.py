"""The ways in which one grade of a list is marked: a box, a tick, an arrow, bold, a star, a ring, capitals."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

TICKED = r"[\[({<]\s?[x✓✔√*+•●yvo/]{1,2}\s?[\])}>]|\|x\||_+[x✓✔]_+|[☒☑✅⊠⌧■◼●◉⦿🗹🔘]"
EMPTY = r"[\[({]\s{0,3}(?:_{1,3}|-)?[\])}]|\|_\||< >|_{2,}|[☐□▢◻○◯❑⬜⚪]"
BOX = re.compile(f"{TICKED}|{EMPTY}")
LEFT_BLANK = "***"
SIGNS = "+#@!~=>[{•●■"
GRADE_PREFIX = r"(?:ecog|who|kps|ps|zubrod|karnofsky|grade|score)"

_MARKS = {
    "box": TICKED,
    "tick": r"[✓✔√✗✘^]|(?<![a-z])xx?(?![a-z-])",
    "after": r"<-+|<=+|<<+|(?<=\d)<|[←⬅◄◀]"
    r"|\b(?:yes|selected|checked|ticked|circled|chosen|marked"
    r"|current|today|true|y(?= *\n| *$|  )|applies|this\s(?:one|patient)"
    r"|(?<![a-z,] )(?:patient|pt)|(?:patient|pt)(?! [a-z]))\b|[#!@]+ *$",
    "before": r"-+>|=+>|>>+|[→➔➡►▶]|>(?=\s*(?:\d(?!\d)|[a-z])|\s(?!50)\d+\s?%?\s(?!of))",
    "bold": r"\*\*[^*\n]+\*\*|__\w[^_\n]*__|<b>",
    "star": r"\*+",
    "ring": r"[(\[{<_]\d{1,3}%?[)\]}>_]",
}
"""The plainest first."""
_ANY_MARK = "|".join(f"(?P<{kind}>{form})" for kind, form in (_MARKS | {"empty": EMPTY}).items())
# None starts at a space or inside a word, and saying so first is much quicker than trying each.
_MARK = re.compile(rf"(?![ \n]|(?<=[a-z])[a-z])(?:{_ANY_MARK})", re.MULTILINE)
_BEFORE_LABEL = re.compile(rf"[ \t|*_(\[-]*(?:{GRADE_PREFIX}[ :=-]{{0,3}}){{0,3}}[(\[]?")
_LEAD = re.compile(rf"\s|{GRADE_PREFIX}[ :=*(-]*|^.*:.*")
_WORDING = re.compile(r"\W*([A-Za-z]{3}[A-Za-z -]{3,})")


def marked_grades(text: str, folded: str, labels: Sequence[int], start: int, end: int) -> list[int]:
    """Of grades whose numbers stand at `labels`, the indexes of those that bear a mark which the others lack."""
    lines = [folded.rfind("\n", start, label) + 1 or start for label in labels]
    one_to_a_line = len(set(lines)) == len(lines)
    boxes_lead = bool(BOX.search(folded, start, labels[0]))
    bearers: defaultdict[str | None, set[int]] = defaultdict(set)
    for mark in _MARK.finditer(folded, start, end):
        is_above = mark.end() <= labels[0]
        if (is_above and mark.lastgroup in ("after", "bold")) or (
            mark[0] == LEFT_BLANK and (is_above or not one_to_a_line)
        ):
            continue
        index = bisect_right(lines if one_to_a_line else labels, mark.start()) - 1
        if not one_to_a_line and index + 1 < len(labels):
            index += _leads(folded, mark, labels[index + 1], boxes_lead, first=index < 0)
        if index >= 0:
            bearers[mark.lastgroup].add(index)
    wordings = [_WORDING.match(text[label : label + 30].lstrip("0123456789")) for label in labels]
    if all(wordings):
        bearers["capitals"] = {index for index, wording in enumerate(wordings) if wording and wording[1].isupper()}
    if one_to_a_line:
        leads = [_LEAD.sub("", folded[line:label]) for line, label in zip(lines, labels, strict=True)]
    else:
        leads = [folded[max(start, label - 3) : label].split("  ")[-1].strip() for label in labels]
    bearers["odd"] = _odd_one_out(leads)
    for kind in (*_MARKS, "capitals", "odd"):
        if 0 < len(bearers[kind]) <= min(2, len(labels) - 1):
            return sorted(bearers[kind])
    return []


def _odd_one_out(leads: list[str]) -> set[int]:
    """Any sign marks a line that alone begins with it."""
    odd = {index for index, lead in enumerate(leads) if leads.count(lead) == 1}
    return {index for index in odd if len(odd) == 1 and 0 < len(leads[index]) < 4 and leads[index][-1] in SIGNS}


def _leads(folded: str, mark: re.Match[str], label: int, boxes_lead: bool, *, first: bool) -> bool:
    """On one line, whether a mark belongs to the number after it rather than the one before."""
    if mark.end() > label:
        return True
    if mark.lastgroup == "box":
        return boxes_lead
    if mark.lastgroup in ("after", "bold") or not _BEFORE_LABEL.fullmatch(folded, mark.end(), label):
        return False
    before, between = folded[max(0, mark.start() - 4) : mark.start()], folded[mark.end() : label]
    # Two spaces after a mark are a lost line break.
    closer = not between.startswith("  ") and len(between) - len(between.lstrip()) <= len(before) - len(before.rstrip())
    return "|" not in between and (first or closer or mark.lastgroup == "before")


def ticks_in(folded: str, start: int, end: int) -> list[int]:
    return [mark.start() for mark in _MARK.finditer(folded, start, end) if mark.lastgroup in ("box", "tick")]


def marked_column(heading: str, labels: Sequence[int], row: str) -> int | None:
    """Of grades whose numbers stand at `labels` in a heading, the index of the one that a row marks."""
    marks = ticks_in(row, 0, len(row))
    if len(marks) != 1:
        return None
    if len(boxes := [box.start() for box in BOX.finditer(row)]) == len(labels):
        return boxes.index(marks[0]) if marks[0] in boxes else None
    for rule in "|\t":
        if rule in row:
            columns = [heading.count(rule, 0, label) for label in labels]
            return columns.index(column) if (column := row.count(rule, 0, marks[0])) in columns else None
    distance, index = min((abs(label - marks[0]), index) for index, label in enumerate(labels))
    return index if distance <= 2 else None
