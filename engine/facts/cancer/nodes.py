"""Lymph nodes: how many were examined, how many held cancer, and whether any did."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.facts.cancer.attributes import CATEGORIES, NODE_STATUS, NODES_EXAMINED, POSITIVE_NODES
from chartsift.engine.facts.cancer.report import GAP, Report, Weighed, exactly, words
from chartsift.engine.facts.cancer.spread import metastases
from chartsift.engine.facts.cancer.tnm import category_facts
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion
from chartsift.engine.text.numbers import COUNT, VAGUE_COUNTS, count_of

MOST_NODES = 150
RESTATED_WITHIN = 110
_N = rf"(?<![\w./-])(?!half|some|many|few|several|couple|an? )(?:zero|none|{COUNT})(?![\d/]|\.\d)"
_ECHO = r"(?:\s*\(\d+\))?"
_KIND = r"(?:(?!of\b|cm\b|mm\b)[a-z-]+\.?\s+){0,3}"
_NODES = r"(?:lymph\.?\s*)?(?:nodes?|s?lns?)\b(?:\s?\(s\))?"
_CLEAR = (
    r"negative|benign|reactive|uninvolved|not involved|(?:tumou?r|cancer)[ -]free|free (?:of|from)|without"
    r"|no (?:evidence|tumou?r|meta|malig|carcin)"
)
_INVOLVED = r"positive|involved|metasta\w+|micrometasta\w+|macrometasta\w+"
_FRACTION = re.compile(r"(?<![\w/.-])(?P<some>\d{1,2}|o)\s?/\s?(?P<all>\d{1,3})(?![\w/%]|[.,]\d|\s?(?:cm|mm|hpf))")
_SOME_OF = re.compile(
    rf"(?P<some>{_N}){_ECHO}\.?\s+{_KIND}(?:out\.?\s+)?of\.?\s+(?:the\s+|a total of\s+)?(?P<all>{_N})(?!\s?[cm]m)"
)
_COUNTED = re.compile(rf"(?P<all>{_N}){_ECHO}\.?\s+(?P<kind>{_KIND}){_NODES}")
_NOT_A_COUNT = re.compile(r"(?:level|station|zone|part|grade|score|#|no\.?|page|block|slides?|on|dated|stage)\s*:?\s*$")
_OF_NODES = rf"(?:of{GAP}+)?(?:[\w-]+\s+){{0,3}}?"
_FIELD = (
    rf"(?:number|no\.|#|nodes?)\s+{_OF_NODES}(?:WHICH)(?:\s+(?:lymph|nodes?|by|with|for|tumou?r|metastas\w+"
    rf"|carcinoma|is))*{GAP}*?[:=\s]{GAP}*(?P<count>\d+|o)(?![\w/]|\.\d|\s?[cm]m|\s+of\b)"
)
_POSITIVE_FIELD = re.compile(_FIELD.replace("WHICH", r"(?<!not )involved|positive|with (?:macro|micro)?metastas\w+"))
_EXAMINED_FIELD = re.compile(_FIELD.replace("WHICH", r"examined|identified|sampled|retrieved|harvested|removed"))
_TOTAL = re.compile(r"\b(?:total|overall|altogether|in all|summary)\b[^/]{0,70}$|pn\w+[\s,(]*(?:sn\W*)?$")
_SAID_POSITIVE = re.compile(
    rf"\bnodes?(?: status)?(?:[\s:-]+|\s(?:is|are|was|were)\s)(?:positive|involved)\b(?!{GAP}*(?:\d|o\b|none|no\b))"
    rf"|(?<!of )\b(?:positive|involved) {_KIND}{_NODES}(?!{GAP}*(?:\d|none|no\b))|\bnodal "
    r"(?:involvement|disease)(?!\s*:)"
)
_SAID_NEGATIVE = re.compile(
    rf"\b{_NODES}(?: status)?{GAP}*(?:[\w#-]+{GAP}+){{0,6}}?(?:{_CLEAR})(?!\w* (?:extra|perinod|vascular|lympho))"
    rf"|\b(?:{_CLEAR})\w*\.? {_KIND}(?:in {_KIND})?{_NODES}"
)


class Count(NamedTuple):
    positive: int
    examined: int
    span: tuple[int, int]


def node_facts(report: Report) -> list[Weighed]:
    if not words("nodes").search(report.text) and not report.read(category_facts):
        return []
    counts = list(_counted(report))
    weighed: list[Weighed] = [((), fact) for fact in counts] + list(_statuses(report, counts))
    statuses = [fact for _, fact in weighed if fact.concept == NODE_STATUS and fact.is_affirmed]
    if statuses and all(fact.result == "negative" for fact in statuses):
        said = statuses[-1]
        derived = [CATEGORIES["N", ""], *([CATEGORIES["N", "p"]] if report.is_pathology or counts else [])]
        weighed += [((False, False, ""), replace(said, concept=concept, result="N0")) for concept in derived]
        if report.is_pathology and not any(fact.concept == POSITIVE_NODES for fact in counts):
            weighed.append(((), replace(said, concept=POSITIVE_NODES, result="", amount=exactly(0))))
    # A count of none is of only some specimens, if another holds cancer.
    is_positive = any(fact.result == "positive" for fact in statuses)
    return [(w, f) for w, f in weighed if not (is_positive and f.concept == POSITIVE_NODES and f.amount == exactly(0))]


def _statuses(report: Report, counts: list[Fact]) -> Iterator[Weighed]:
    """The N category outranks a count, and a count outranks words. Nodes that are clear say nothing of the others."""
    for (*_, value), fact in report.read(category_facts):
        if fact.concept == CATEGORIES["N", ""] and value != "X":
            is_clinical = report.is_pathology and report.text[fact.term[0]] == "c"
            result = "negative" if fact.result == "N0" else "positive"
            yield (0 if is_clinical else 3, result), replace(fact, concept=NODE_STATUS, result=result)
    for fact in counts:
        if fact.concept == POSITIVE_NODES and fact.amount:
            result = "positive" if fact.amount.low else "negative"
            yield (2 if fact.amount.low else 1, result), replace(fact, concept=NODE_STATUS, result=result, amount=None)
    for fact, reach in report.read(metastases):
        if reach == "nodes" and fact.context.assertion in (Assertion.AFFIRMED, Assertion.NEGATED):
            result = "positive" if fact.is_affirmed else "negative"
            yield (1, result), report.fact(NODE_STATUS, fact.term, result)
    for said in _SAID_POSITIVE.finditer(report.text):
        is_denied = re.search(
            r"\b(?:no|not|without|negative for|0|zero)\b[^.,;:]{0,25}$", report.before(said.start(), 40)
        )
        if not re.search(r"number[^.:]*$", report.before(said.start(), 40)):
            result = "negative" if is_denied else "positive"
            yield (1, result), report.fact(NODE_STATUS, said.span(), result)
    for said in _SAID_NEGATIVE.finditer(report.text):
        if report.is_pathology or re.search(
            r"node[ -]negative|sentinel|sln|biops|dissect", report.before(said.end(), 80)
        ):
            yield (1, "negative"), report.fact(NODE_STATUS, said.span(), "negative")


def _counted(report: Report) -> Iterator[Fact]:
    """A stated total wins. Without one, the specimens are summed."""
    parts = _specimens(report, sorted(_counts(report), key=lambda count: count.span))
    shown = max(parts, key=lambda part: part.positive, default=None)
    for concept, field, summed in (
        (POSITIVE_NODES, _POSITIVE_FIELD, sum(part.positive for part in parts)),
        (NODES_EXAMINED, _EXAMINED_FIELD, sum(part.examined for part in parts)),
    ):
        stated = [m for m in field.finditer(report.text) if _is_field(report, m)]
        numbers = [_number(each["count"]) for each in stated]
        if stated:
            is_restated = summed == max(numbers) or (len(set(numbers)) == 1 and summed != sum(numbers))
            yield report.fact(concept, stated[-1].span(), amount=exactly(max(numbers) if is_restated else sum(numbers)))
        elif shown:
            yield report.fact(concept, shown.span, amount=exactly(summed))


def _is_field(report: Report, field: re.Match[str]) -> bool:
    is_labelled = field[0].startswith(("number", "no.", "#")) or ":" in field[0]
    return is_labelled and _number(field["count"]) <= MOST_NODES and report.is_near("nodes", field.span(), 150)


def _specimens(report: Report, counts: list[Count]) -> list[Count]:
    """Each specimen once, however often the report restates it."""
    parts: list[Count] = []
    last = None
    for count in counts:
        start = count.span[0]
        specimen = report.specimen_at(start)
        is_new = (
            bool(last) and specimen is not None and specimen > last.span[0] and start - specimen < 250 if last else True
        )
        positive, examined = sum(part.positive for part in parts), sum(part.examined for part in parts)
        is_close = last and start - last.span[1] < RESTATED_WITHIN and not is_new
        if last and is_close and count.examined == last.examined and parts[-1] == last:
            # "Four lymph nodes, one positive (1/4)": the fraction is the surer.
            parts[-1] = count
        elif count.examined >= examined > 0 and (
            _TOTAL.search(report.before(start, 80))
            or (count.positive == positive and not is_new and (positive or count.examined == examined))
        ):
            parts = [count]
        elif not any(
            part[:2] == count[:2] and (start - part.span[1] > 700 or not is_new) and count.positive for part in parts
        ):
            parts.append(count)
        last = count
    return parts


def _counts(report: Report) -> Iterator[Count]:
    text, taken = report.text, set()
    for match in (*_FRACTION.finditer(text), *_SOME_OF.finditer(text)):
        before, after = report.before(match.start(), 130), text[match.end() : match.end() + 50]
        some, every = _number(match["some"]), _number(match["all"])
        is_of_nodes = words("nodes").search(before + " " + after) and not re.match(
            r"\W*(?:\w+ )?(?:cores?|cycles?|blocks?)", after
        )
        is_result = re.search(rf"{_CLEAR}|{_INVOLVED}|carcinoma|tumou?r|pn", before[-90:] + after) or before.endswith(
            "("
        )
        is_date = (
            "/" in match[0]
            and not report.is_pathology
            and not re.search(r"nodes?\W*(?:positive\W*)?$", before)
            and not re.match(rf"\s*{_KIND}{_NODES}", after)
        )
        if (
            is_of_nodes
            and is_result
            and not is_date
            and some <= every <= MOST_NODES
            and every
            and not _NOT_A_COUNT.search(before)
        ):
            is_clear = "/" not in match[0] and some == every and re.search(_CLEAR, before[-40:] + after)
            taken.add(match.start("all"))
            if report.fact(POSITIVE_NODES, match.span()).is_affirmed:
                yield Count(0 if is_clear else some, every, match.span())
    for match in _COUNTED.finditer(text):
        before, every = report.before(match.start(), 50), _number(match["all"])
        if match.start() in taken or _NOT_A_COUNT.search(before) or every > MOST_NODES or re.match(r"\d+\.", match[0]):
            continue
        lead = re.search(r"[^.;:]*\b(?:in|involving|to)\.?\s+$", before)
        sequel = re.match(
            rf"(?:{GAP}|\b(?:all|are|is|were|was|with|show\w*|examined|identified)\b)*(?:{_CLEAR}|{_INVOLVED})",
            text[match.end() : match.end() + 50],
        )
        said = (lead[0] if lead else "") + match["kind"] + (sequel[0] if sequel else "")
        is_clear = re.search(_CLEAR, said)
        if (is_clear or re.search(_INVOLVED, said)) and report.fact(POSITIVE_NODES, match.span()).is_affirmed:
            yield Count(0 if is_clear else every, every, match.span())


def _number(written: str) -> int:
    return 0 if written in ("o", "zero", "none") or written in VAGUE_COUNTS else int(count_of(written))
