"""Whether there is disease to measure: as stated, or from a lesion's size on imaging by RECIST 1.1."""

import datetime
import re
from collections.abc import Iterator

from chartsift.engine.facts.cancer.grading import LENGTHS, UNIT, lengths_in
from chartsift.engine.facts.cancer.report import Report, Span, Weighed, settled, words
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.assertion import Context

MEASURABLE = Concept("cancer:measurable disease", "measurable disease", Kind.OTHER)
"""Its Facts have the result "yes" or "no"."""
LEAST_LESION_CM, LEAST_NODE_CM = 1.0, 1.5
OLDEST_SCAN = datetime.timedelta(183)
OF_A_PART, SEEN, STATED = range(3)
"""What is said of some lesions gives way to what is seen, and that to what is said of them all."""

_MEASURABLE = re.compile(
    r"(?<=non-)target(?= \w+ only)|cannot be measured|evaluable(?= \w+ only| only)|"
    r"(?:measure?able|measurability|can (?:be measured|measure)|(?<=disease )to measure)"
    r"(?=[ \t]*(?:[^\w \t]|\Z)"
    r"| (?:by|per|on|in|at|and|or|according|as)\b"
    r"| (?!residual d)(?:[\w-]+ ){0,3}(?:disease|lesion|target|mass|tumou?r|site|nod|metasta|lymph))"
)
_OF_A_PART = re.compile(r"(?:\bnon[ -]?|\bun|(?:\bnot|n't|too small to be) (?:(?:considered|recist|\w+ly)[ -])?)$")
_NO_DISEASE = re.compile(
    r"\bned\b|\bcomplete (?:\w+ )?(?:response|remission)|\bfree of disease|\bdisease.free(?! surv| interval)"
    r"|\b(?:no|without) (?:\w+ )?evidence of (?:disease|recurrence)"
    r"|\b(?:no|without) (?:evidence of )?(?:\w+,? (?:or )?)?(?:residual|recurrent|active),? "
    r"(?:\w+,? ){0,3}?(?:disease|tumou?r|malig)"
)
_NED = re.compile("NED")
_OF_HISTORY = re.compile(r"(?i)\b(?:pmh|remote|(?:resected|excised|removed|treated|cured) (?:in )?\d{4})\b")
_PAST_HISTORY = re.compile(r"\b(?:p[ms]hx?|past (?:medical|surgical) history)\b.*")
_IN_ONE_PLACE = re.compile(r"(?i) (?:in|within|at|progression|elsewhere|outside)\b(?! the chest, abd| this time)")
_NOTHING = re.compile(r"\b(?:nothing|none|no(?: longer)?|without|lacks?|(?:not|n't) (?:have|meet))\b[^.,;:\n]{0,45}$")
_TARGET = re.compile(
    r"(?<!non-)(?<!non )\b(?:target(?: lesions?| ?#?\d(?=[:.)]\D| [a-z-]))|index lesions?|tl ?\d"
    r"|sld\b|sum of (?:the )?(?:longest )?diameters)"
)
_NONE_FOLLOWS = re.compile(r"[^.:\n]{0,25}[:?=-]\s*(?:none|no|n/a|0|absent)\b(?!\.\d)")
_SIZE = re.compile(rf"(?<![\w.]){LENGTHS}(?! ?(?:hg|h2o|from|above|below|prox|distal|slice|thick|margin))")
_EARLIER_SIZE = re.compile(
    r"\b(?:from|previously|was|prior|formerly|initially|originally|vs|versus|compared)\b\D{0,22}$"
)
_AT_MOST = re.compile(r"(?:<|less than|under|below|smaller than|sub-?)\s*$")
_ITEM_END = re.compile(r";|\b(?:and|with|but)\b(?! (?:the )?(?:largest|larger|dominant|now|measur))|\d\) ")


def measurable_facts(report: Report) -> list[Fact]:
    """The one that is not `superseded` is the note's answer. Of two that weigh the same, it is the later."""
    return settled([*_statements(report), *_cleared(report), *_sizes(report)])


def _weighed(report: Report, span: Span, weight: int, *, is_measurable: bool) -> Weighed:
    fact = report.fact(MEASURABLE, span, "yes" if is_measurable else "no")
    if not is_measurable and fact.context.assertion is Assertion.NEGATED:
        fact.context = Context()
    return (weight, span), fact


def _statements(report: Report) -> Iterator[Weighed]:
    for match in (
        *report.matches(
            _MEASURABLE, "easurab", "easureab", "can measure", "to measure", "be measured", "non-target", "evaluable"
        ),
        *report.matches(_TARGET, "target", "index l", " tl", "\ntl", "sld", "sum of"),
    ):
        said = report.mention(MEASURABLE, match.span())
        before, after = said.before.lower(), said.after.lower()
        if words("asks_of_disease").search(f"{before.rpartition(',')[2]} {re.split('[,;]', after)[0]}"):
            continue
        is_denied = _NOTHING.search(before) or said.context.assertion is Assertion.NEGATED
        is_partial = _OF_A_PART.search(before) or match[0].startswith(("cannot", "evaluable"))
        if is_partial or (is_denied and _IN_ONE_PLACE.match(re.sub(r"^ \w+(?= in)", "", after))):
            yield _weighed(report, match.span(), OF_A_PART, is_measurable=False)
        elif is_denied or _NONE_FOLLOWS.match(report.text, match.end()):
            is_whole = not re.search(r"\b(?:new|other|additional)\b", before[-30:])
            yield from [_weighed(report, match.span(), STATED, is_measurable=False)] * is_whole
        elif match.re is _MEASURABLE or UNIT.search(report.text, match.start(), match.end() + 120):
            yield _weighed(report, match.span(), STATED, is_measurable=True)


def _cleared(report: Report) -> Iterator[Weighed]:
    signs = (
        _NED,
        "evidence of",
        "complete ",
        "residual",
        "recurrent",
        "no active",
        "disease-free",
        "disease free",
        "free of",
    )
    for match in report.matches(_NO_DISEASE, *signs):
        said = report.mention(MEASURABLE, match.span())
        is_of_cancer = report.cancers or said.name == "NED" or words("imaging").search(report.text)
        is_partial = _IN_ONE_PLACE.match(said.after) or "patholog" in match[0] or report.is_pathology
        if is_of_cancer and not (is_partial or words("going_on").search(said.after.lower().partition(" no ")[0])):
            # A history may list another cancer, or an earlier remission of this one.
            is_history = said.section.kind == "history" or _OF_HISTORY.search(said.before)
            yield _weighed(report, match.span(), OF_A_PART if is_history else SEEN, is_measurable=False)


def _sizes(report: Report) -> Iterator[Weighed]:
    for match in report.matches(_SIZE, UNIT):
        if not report.is_near("lesions", match.span(), 120) or report.is_pathology:
            continue
        said = report.mention(MEASURABLE, match.span())
        before, after = said.before.lower(), said.after.lower()
        item = f"{_ITEM_END.split(before)[-1]} {re.split(rf'{_ITEM_END.pattern}|, [^,]*[0-9]', after)[0]}"
        lesion = words("lesions").search(item) or words("lesions").search(before)
        if not lesion or _EARLIER_SIZE.search(before) or _is_gone(report, said):
            continue
        is_nodal = bool(words("nodes").search(lesion.string)) and not re.search("mass|nodule|metasta", item)
        is_in_bone = words("in_bone").search(item) and "soft" not in before + after
        is_spread = re.search(r"metasta|\bmets?\b", before + after)
        if (
            is_in_bone
            or words("not_a_tumor").search(item)
            or not (is_spread or lesion[0] == "mass" or words("imaging").search(report.text))
        ):
            continue
        lengths = lengths_in(match)
        size = (min(lengths) if is_nodal else max(lengths)) - 0.01 * bool(_AT_MOST.search(before))
        if size < (LEAST_NODE_CM if is_nodal else LEAST_LESION_CM):
            if re.search(r"\b(?:largest|all|each|only|none|up to)\b", before + after):
                yield _weighed(report, match.span(), OF_A_PART, is_measurable=False)
        elif not (_AT_MOST.search(before) or said.context.assertion is Assertion.NEGATED):
            (weight, span), fact = _weighed(report, match.span(), SEEN, is_measurable=True)
            # A mass that is "suspicious for" cancer is there all the same.
            fact.context = Context() if fact.context.assertion is Assertion.UNCERTAIN else fact.context
            yield (weight, span), fact


def _is_gone(report: Report, said: Fact) -> bool:
    """It was measured long ago, or the note goes on to tell of its removal."""
    is_old = said.date and report.note.date and report.note.date - said.date > OLDEST_SCAN
    before = re.split(r"\b(?:now|new)\b", said.before.lower())
    later = words("other_surgery").sub("", _PAST_HISTORY.sub("", before[-1] + report.text[said.term[1] :]))
    return bool((is_old and len(before) == 1) or words("removed").search(later))
