"""How many lymph nodes were examined, and how many held cancer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chartsift.engine.facts.cancer.attributes import NODES_EXAMINED, POSITIVE_NODES
from chartsift.engine.facts.cancer.report import GAP, Report, Span, exactly, words
from chartsift.engine.facts.fact import Fact
from chartsift.engine.text.numbers import COUNT, count_of

MOST_NODES = 150
RESTATED_WITHIN = 110
LONGEST_DIAGNOSIS = 700

KIND = r"(?:(?!(?:of|and|[cm]m)\b)[a-z-]+\.?\s+){0,3}"
NODES = r"(?:lymph\.?\s*)?(?:nodes?|s?lns?)\b(?:\s?\(s\))?"
OF_NODES = ("node", "nodal", "lymph", "ln", "sentinel", "axilla")
CLEAR = words("clear").pattern
_INVOLVED = r"positive|involved|(?:m[ia]cro)?metasta\w+"
_NUMBER = rf"(?<![\w./-])(?!half|some|many|few|several|couple|an?\b)(?:zero|none|{COUNT})(?![\d/]|\.\d)"
_ECHO = r"(?:\s*\(\d+\))?"

_FRACTION = re.compile(r"(?<![\w/.-])(?P<some>\d\d?|o)\s?/\s?(?P<all>\d{1,3})(?![\w/%]|[.,]\d|\s?(?:[cm]m|hpf|mito))")
_SOME_OF = re.compile(
    rf"(?P<some>{_NUMBER}){_ECHO}\.?\s+\(?{KIND}(?:out\.?\s+)?of\.?\s+(?:the\s+|a total of\s+)?"
    rf"(?P<all>{_NUMBER})(?!\s?[cm]m)"
)
_COUNTED = re.compile(rf"(?P<all>{_NUMBER}){_ECHO}\)?\.? +(?P<kind>{KIND}){NODES}(?!\s+positive:)")
_FOUND_IN = re.compile(r"[^.;:]*\b(?:in|involving|to)\.?\s+$")
_FOUND_TO_BE = re.compile(
    rf"(?:{GAP}|\b(?:all|are|is|were|was|with|show\w*|examined|identified)\b)*(?:{CLEAR}|{_INVOLVED})"
)
_NOT_A_COUNT = re.compile(
    r"(?:\b(?:level|station|zone|part|grade|score|page|block|slides?|on|dated|stage)|#|no\.)\s*:?\s*$"
)
_OF_OTHER_THINGS = re.compile(r"\W*(?:\w+ )?(?:cores?|cycles?|blocks?|slides?)")
_BESIDE_NODES = re.compile(rf"{NODES}\W*(?:positive\W*)?\(?0/0|0/0\)?\s*{KIND}{NODES}")
_TOTAL = re.compile(r"\b(?:total|overall|altogether|in all|summary|node status)\b[^/]{0,70}$|pn\w+[\s,(]*(?:sn\W*)?$")

_FIELD = (
    r"(?:number|no\.|#|nodes?)\s+(?:of\W+)?(?:[\w-]+\s+){0,4}?(?:WHICH)"
    r"(?:,?\s+(?:lymph|nodes?|by|with|for|tumou?r|metasta\w+|carcinoma|is|left|right))*"
    rf"{GAP}+(?P<count>\d+|o|none)(?![a-z\d/]|\.\d|\s?[cm]m|\s+of\b)"
)
_FIELDS = {
    POSITIVE_NODES: re.compile(
        _FIELD.replace("WHICH", r"(?<!not )involved|positive|with (?:(?:m[ia]cro)?metastas\w+|tumou?r)")
    ),
    NODES_EXAMINED: re.compile(_FIELD.replace("WHICH", "examined|identified|sampled|retrieved|harvested|removed")),
}


class Count(NamedTuple):
    positive: int
    examined: int
    span: Span


def count_facts(report: Report) -> Iterator[Fact]:
    """A stated total wins. Without one, the specimens are summed."""
    counts = (count for count in _counts(report) if report.fact(POSITIVE_NODES, count.span).is_affirmed)
    parts = _specimens(report, sorted(counts, key=lambda count: count.span))
    sums = {POSITIVE_NODES: sum(p.positive for p in parts), NODES_EXAMINED: sum(p.examined for p in parts)}
    for concept, summed in sums.items():
        fields = [match for match in report.matches(_FIELDS[concept], *OF_NODES) if _is_field(report, match)]
        if numbers := [_number(field["count"]) for field in fields]:
            # A form may have a field for each station, and may be printed twice.
            is_restated = summed == max(numbers) or (len(set(numbers)) == 1 and summed not in (0, sum(numbers)))
            total = max(numbers) if is_restated else sum(numbers)
            yield report.fact(concept, fields[numbers.index(max(numbers))].span(), amount=exactly(total))
        elif parts:
            yield report.fact(concept, max(parts).span, amount=exactly(summed))


def _is_field(report: Report, field: re.Match[str]) -> bool:
    is_labelled = field[0].startswith(("number", "no.", "#")) or ":" in field[0]
    return is_labelled and _number(field["count"]) <= MOST_NODES and report.is_near("nodes", field.span(), 150)


def _specimens(report: Report, counts: list[Count]) -> list[Count]:
    """Each specimen once, however often the report restates it."""
    parts: list[Count] = []
    for count in counts:
        if not parts:
            parts.append(count)
            continue
        start, last = count.span[0], parts[-1]
        is_new = (report.specimen_at(start) or 0) > last.span[0] or _opens_item(report, last, count)
        positive, examined = sum(part.positive for part in parts), sum(part.examined for part in parts)
        is_sum = count.positive == positive and not is_new and (positive or count.examined == examined)
        repeated = (part for part in parts if part[:2] == count[:2] and count.positive)
        if not is_new and start - last.span[1] < RESTATED_WITHIN and count.examined == last.examined:
            # "Four lymph nodes, one positive (1/4)": the fraction is the surer.
            parts[-1] = count
        elif count.examined >= examined and (is_sum or _TOTAL.search(report.before(start, 80))):
            parts = [count]
        elif not any(not is_new or start - part.span[1] > LONGEST_DIAGNOSIS for part in repeated):
            parts.append(count)
    return parts


def _opens_item(report: Report, last: Count, count: Count) -> bool:
    """A station or a side is named between them, as where specimens have no letters."""
    between = report.text[last.span[1] : count.span[0]]
    return len(between) < RESTATED_WITHIN and bool(re.search(r"(?:level|station|left|right|#)[^.]{0,40}:", between))


def _counts(report: Report) -> Iterator[Count]:
    text, taken = report.text, set()
    for match in (*report.matches(_FRACTION, *OF_NODES), *report.matches(_SOME_OF, *OF_NODES)):
        before, after = report.before(match.start(), 130), text[match.end() : match.end() + 50]
        some, every = _number(match["some"]), _number(match["all"])
        if some <= every <= MOST_NODES and every and _is_of_nodes(report, before, match[0], after):
            # "Three of three nodes are negative"
            is_clear = "/" not in match[0] and some == every and re.search(CLEAR, before[-40:] + after)
            taken.add(match.start("all"))
            yield Count(0 if is_clear else some, every, match.span())
    for match in report.matches(_COUNTED, "node", "ln"):
        before, every = report.before(match.start(), 50), _number(match["all"])
        if match.start() in taken or _NOT_A_COUNT.search(before) or every > MOST_NODES or re.match(r"\d+\.", match[0]):
            continue
        around = _FOUND_IN.search(before), _FOUND_TO_BE.match(text, match.end(), match.end() + 50)
        said = " ".join([match["kind"], *(each[0] for each in around if each)])
        if (is_clear := re.search(CLEAR, said)) or re.search(_INVOLVED, said):
            yield Count(0 if is_clear else every, every, match.span())


def _is_of_nodes(report: Report, before: str, written: str, after: str) -> bool:
    if _OF_OTHER_THINGS.match(after) or _NOT_A_COUNT.search(before) or not words("nodes").search(f"{before} {after}"):
        return False
    # Outside a pathology report, 3/12 is most often a date.
    if "/" in written and not report.is_pathology:
        return bool(_BESIDE_NODES.search(f"{before[-30:]}0/0{after}"))
    return before.endswith("(") or bool(re.search(rf"{CLEAR}|{_INVOLVED}|carcinoma|tumou?r|pn", before[-90:] + after))


def _number(written: str) -> int:
    return 0 if written in ("o", "zero", "none") else int(count_of(written))
