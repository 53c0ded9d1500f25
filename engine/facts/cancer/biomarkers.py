"""The biomarkers of a note: which are results, and which of those stand."""

import re
from collections.abc import Sequence
from functools import lru_cache

from chartsift.engine.facts.cancer.report import words
from chartsift.engine.facts.cancer.result_words import ANOTHER_MARKER
from chartsift.engine.facts.cancer.results import (
    BY_STAIN,
    NAMED,
    OTHER_MARKERS,
    STATED,
    MarkerResult,
    reading_of,
)
from chartsift.engine.facts.cancer.variants import ALTERATION, KINDS, ORIGINS, SPECIFIC, is_specific, variant_in
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.concepts import Kind, Terminology
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.spacing import fold

LONGEST_RESULT = 320
_ANSWERED = re.compile(r"(?!\W*\w+ control)(?:[^.,;]{0,30}:|\W*(?:pos|neg))")
# A request for pathology gives the results of the last biopsy, which are no less results for that.
_QUOTES_RESULTS = ("indication", "preoperative", "gross")
_UNCERTAIN_VARIANT = re.compile(
    r"\b(vus|variants? of un(?:certain|known) significance)(?: \(vus\))?(?: (?:was )?(?:identified|detected|found))?"
    r"(?::| in\b| -)(?:(?!pathogenic| and | but )[^;])*$"
)
_CLAUSE_START = re.compile(
    rf".*(?:;|(?<=[a-z]{{4}})(?<!example)(?<!ion)(?<!ions)(?<!ants), (?!and|or)"
    rf"|\b(?:but|given|(?:for|of|to|with) h(?:er|is)(?= \D))\b|{words('shown').pattern}(?<!to show))",
    re.DOTALL,
)
_CLAUSE_END = re.compile(r"[;(]|,(?! ?[a-z]+\d)|\b(?:which|so|and is|making|therefore|with good)\b| - ")
_NOT_A_RESULT = re.compile(r"(?:[ -]\w*(?:\d|mutation|fusion)\w*)?(?:\?|[ -](?:trial|inhibitor|directed|targeted))")
_AN_ALTERATION = re.compile(r"(?:mutation|fusion|rearrangement|translocation|amplification|alteration|expression)s?\b")
_AS_A_FINDING = re.compile(
    rf"(?:^|[^\w\s]|\d|\n|  |oma|(?:ib|mab)\b[^,]* for|{words('has_a_marker').pattern})"
    rf"(?:\s*(?:{words('of_a_marker').pattern}|{SPECIFIC}))*\s*$"
)
_UNREAD_ANSWER = re.compile(
    r"(?: by \w+)? *(?::|\||\.\.| - )[ .]*(?!on |continue|start)[a-z]"
    r"|(?:(?:,| and) [\w-]{2,6}\b)+ (?:are|were|have) "
    r"(?!(?:both |all |also )?(?:seen|noted|observed|det|pres|pos|ident|found))"
)
# The descriptor of a molecular test's CPT code lists the variants that the test looks for.
_PROCEDURE_CODE = re.compile(r"(?<![\w.>])81[1-4]\d\d\b|gene analysis, (?:common|full|\w+ variant)")
_REQUEST = re.compile(r"(?i)\b(?:requisition|tests? (?:requested|ordered)|pending(?=[^.\n]*:))\b[^.]*\Z")
_DENIED = re.compile(r"\bno\b[^,;:]{0,40}$|\b(?:not|non|nor|neither|never|against|negative for)[ -](?:an? )?$")
_SUPPOSED = re.compile(r"\b(?:if|whether|unless|in case|in the event)\b|\bshould (?:the |her |his )?$")
_OF_GENES = re.compile(rf"[A-Z\d]{{2}}|(?i:{ALTERATION}|driver|target|marker|stain|express|rece|\w+in\b)")
_NEXT_GENE = re.compile(r";|\b(?:and|with|plus|but|no)\b|, (?:(?:an? )?vus (?:in )?[a-z]|(?!a )\w+ vus)")
_OF_A_POPULATION = re.compile(
    r"%\)? of (?:[\w-]+ ){0,3}(?:cancers|\w+omas|patients|cases|tumou?rs|nsclcs?|people|women|men)\b(?! cell| nuclei)"
    r"|\b(?:cancers|tumou?rs|\w+omas|mutations|fusions) "
    r"(?:are(?! not| pend| neg| pos| abs| pres| det| ide)|tend|can|may)\b"
)
_SYMBOL = r"(?:[A-Z][A-Z\d-]{1,7}(?:/\d)*|and|or)"
_LIST_BEFORE = re.compile(rf"(?>\b{_SYMBOL}\b[\s,;/()•*|-]*)*\Z")
_LIST_GOES_ON = re.compile(rf"[ \t)]*(?:[,;/(.\n]|\Z|{_SYMBOL}\b)")
_LIST_HEAD = re.compile(
    r"(?:(?P<negative>\bno\b[^.:\n]{0,90}(?:alteration|mutation|variant|fusion|rearrangement|change|abnormalit)"
    r"|negative|no(?:t|ne) (?:detected|identified)|wild.?type)|(?:alteration|mutation|pathogenic variant)s? "
    r"(?:detected|identified|found)|mutations|mutated|positive)[^.:\n]{0,60}(?:[:\n(]|\b(?:on|by) )[\s•*-]*\Z"
)
_LABEL = (
    r"(?:(?:variant|mutation|alteration|gene|marker|hotspot)s? )?"
    r"(?:(not (?:detected|identified|found|seen|present)|wild.?type)"
    r"|(?:not )?(?:tested|assayed|analy[sz]ed|interrogated|covered|assessed)|failed)"
)
_ITEM = r"(?:(?!\b(?:but|positive|detected|present)\b)(?:[^:.\n]|\.\S))"
# A variant is named in what a report lacks, and in what its test looks for.
_UNDER_LABEL = re.compile(
    rf"(?:(?:\A|\n|\. ) *{_LABEL}:\s*{_ITEM}*|(?:\A|\n\n) *{_LABEL}:?(?:\n{_ITEM}+)*\n{_ITEM}*)\Z"
)
_RESULT = r"(?i:pos(?:itive)?\b|neg(?:ative)?\b|equivocal|[<>]?\d+ ?%|[0-3]\+|0\b|[+-](?!\w))"
_ROW_OF_RESULTS = re.compile(
    rf"(?:[ \t,/|]+(?:[A-Z][\w-]+|and)){{0,6}}?(?::|[ \t]*\n| (?:are|were))\s*"
    rf"(?P<results>{_RESULT}(?:(?:[ \t,/|]|and)+{_RESULT})+)"
)
_NO_PARTNER = r"(?!IHC|F?ISH|NON|ANTI|TKI|POS|NEG|WT|WILD|MUT|AMP|NGS|PCR|[DR]NA|EGFR|NSCLC|D5F3|[A-Z]\d+[A-Z]\b)"
_PARTNER = rf"\b{_NO_PARTNER}[A-Z][A-Z\d]{{2,7}}\b"
_EXON = r"(?: ?\(\w{1,12}\))?"
_PARTNER_BEFORE = re.compile(rf"{_PARTNER}{_EXON}(?:::|--?|–)\Z")
_PARTNER_AFTER = re.compile(rf"{_EXON}(?:::|--?|–){_PARTNER}")
_FUSED = ("ALK", "ROS1", "RET", "NTRK", "FGFR", "NRG1", "BRAF")
_ORIGIN = re.compile(r"germline|somatic|\bg(?=brca)")


@lru_cache(maxsize=2)
def marker_annotator(terminology: Terminology) -> DictionaryAnnotator:
    return DictionaryAnnotator(terminology, [each for each in terminology.concepts if each.kind is Kind.BIOMARKER])


def read_biomarkers(facts: Sequence[Fact], terminology: Terminology) -> None:
    """Give the biomarkers of one note their results, and mark those that another outranks."""
    weighed = [(_read(fact, terminology), fact) for fact in facts]
    standing = [(weight, fact) for weight, fact in weighed if fact.result and fact.is_affirmed]
    for weight, fact in standing:
        fact.superseded = any(_outranks(other, fact, is_heavier=more > weight) for more, other in standing)


def _read(fact: Fact, terminology: Terminology) -> int:
    """Returns the weight of its result."""
    before, after = fact.before.lower(), fact.after.lower()
    if _is_cued_by_a_neighbour(fact):
        fact.context = Context()
    reading = _reading(fact, terminology)
    assertion, is_stated = fact.context.assertion, reading.weight >= STATED
    lead, rest = _CLAUSE_START.sub("", before[-110:]), _CLAUSE_END.split(after[:90])[0]
    is_answered = is_stated and (_ANSWERED.match(after) or "tive for" in before)
    cue = _SUPPOSED.search(lead) or (None if is_answered else words("explains").search(f"{lead} {rest}"))
    if cue := cue or words("legends").search(before) or _OF_A_POPULATION.search(f"{lead} {rest}"):
        fact.context = Context(Assertion.SET_ASIDE, cue[0])
        return 0
    is_open = words("orders").search(lead.rpartition(" with ")[2]) or _NOT_A_RESULT.match(after)
    if not is_stated and (
        is_open or _PROCEDURE_CODE.search(f"{before} {after[:60]}") or _is_only_a_topic(fact, reading, lead)
    ):
        return 0
    if reading.result != "negative" and (
        cue := _UNCERTAIN_VARIANT.search(before) or words("benign").search(_NEXT_GENE.split(after)[0])
    ):
        fact.context = Context(Assertion.SET_ASIDE, cue[cue.lastindex or 0])
        return 0
    is_quoted = is_stated and fact.section.part.kind in _QUOTES_RESULTS
    is_denied = _DENIED.search(before) and not after.startswith(":")
    is_negated = assertion is Assertion.NEGATED or (fact.is_affirmed and before.endswith("against "))
    if is_quoted or (is_negated and not fact.context.denied_of):
        is_awaited = reading.weight == NAMED and not reading.result
        if is_denied or not (is_stated or is_awaited):
            reading = reading._replace(result="negative", weight=STATED)
        fact.context = Context()
    elif (
        assertion in (Assertion.UNCERTAIN, Assertion.PLANNED)
        and is_stated
        and fact.context.cue in f"testing for {after}"
    ):
        # In "HER2 equivocal, FISH pending" the doubt is the result's own.
        fact.context = Context()
    fact.result, fact.variant, fact.amount = reading.result, reading.variant, reading.amount
    if origin := _ORIGIN.search(f"{lead[-50:]}{fact.name.lower()}{after[:50]}"):
        fact.variant = f"{fact.variant} {'somatic' if origin[0] == 'somatic' else 'germline'}".lstrip()
    return 0 if reading.result == "equivocal" else reading.weight


def _is_cued_by_a_neighbour(fact: Fact) -> bool:
    """What was stopped is a drug, a share of the cells is no general remark, and "never smoker," denies no gene."""
    assertion, cue, before = fact.context.assertion, fact.context.cue, fact.before
    if assertion is Assertion.NEGATED and not fact.context.denied_of:
        item = re.search(rf"(?i:\b{re.escape(cue)})\b([^,]*), (?!.*(?i:\b{re.escape(cue)}\b))", before)
        is_a_result = fact.concept.name == "microsatellite stable"
        return bool(item and (is_a_result or (cue not in fact.after.lower() and not _OF_GENES.search(item[1]))))
    return assertion is Assertion.STOPPED or (cue == "% of" and bool(re.search("cells|nuclei", before)))


def _is_only_a_topic(fact: Fact, reading: MarkerResult, lead: str) -> bool:
    """An "EGFR mutation" is also the name of a test, so it counts only where it stands as a finding does."""
    said = f"{fact.name}{fact.after[: reading.length]}".lower()
    if is_specific(reading.variant) or not _AN_ALTERATION.search(said) or fact.context.assertion is Assertion.NEGATED:
        return False
    is_requested = _REQUEST.search(fact.note.text, max(0, fact.term[0] - 120), fact.term[0])
    has_result_field = re.match(r"(?i)[^.]{0,80}\nresult:", fact.note.text[fact.term[1] : fact.term[1] + 90])
    return not _AS_A_FINDING.search(lead) or bool(
        has_result_field or is_requested or _UNREAD_ANSWER.match(fact.after.lower(), reading.length)
    )


def _reading(fact: Fact, terminology: Terminology) -> MarkerResult:
    """From its own words, or else from the head of the list that it is in."""
    text, (start, end), marker, name = fact.note.text, fact.term, fact.concept.name, fact.name
    if marker.startswith(_FUSED):
        partner = _PARTNER_AFTER.match(text, end)
        if partner or _PARTNER_BEFORE.search(text, max(0, start - 30), start) or name.startswith("EML4"):
            name, end = f"{name} fusion", partner.end() if partner else end
    after = _own_column(fact, terminology) or text[end : end + LONGEST_RESULT]
    reading = reading_of(marker, fact.before.lower(), name, _until_next_marker(fact, after, terminology))
    if reading.weight == NAMED and (label := _UNDER_LABEL.search(fold(text), max(0, start - LONGEST_RESULT), start)):
        is_lacking = label.lastindex and reading.result
        return reading._replace(result="negative", weight=STATED) if is_lacking else reading._replace(result="")
    if reading.weight or not _LIST_GOES_ON.match(after):
        return reading
    earlier = text[max(0, start - LONGEST_RESULT) : start]
    if head := _LIST_HEAD.search(_LIST_BEFORE.sub("", earlier, count=1).lower()):
        if head["negative"] and fact.context.assertion is Assertion.NEGATED:
            fact.context = Context()
        return MarkerResult("negative" if head["negative"] else "positive", variant_in(head[0], marker), None, STATED)
    return reading


def _own_column(fact: Fact, terminology: Terminology) -> str:
    """Where a row of markers has a row of as many results: "ER/PR/HER2: +/+/-"."""
    text = fact.note.text
    row = _ROW_OF_RESULTS.match(text, fact.term[1])
    if not row:
        return ""
    first = max(0, fact.term[0] - 60)
    hits = marker_annotator(terminology).annotate(text[first : row.start("results")])
    results = re.findall(_RESULT, row["results"])
    starts = [first + hit.start for hit in hits[-len(results) :]]
    is_parallel = len(starts) == len(results) and fact.term[0] in starts
    is_parallel = is_parallel and not re.search(rf"[:\n]|\b{_RESULT}", text[starts[0] : starts[-1]])
    return f": {results[starts.index(fact.term[0])]}" if is_parallel else ""


def _until_next_marker(fact: Fact, after: str, terminology: Terminology) -> str:
    listed = OTHER_MARKERS.match(after)
    for concept, start, _ in marker_annotator(terminology).annotate(after):
        is_bracketed = after.rfind("(", 0, start) > after.rfind(")", 0, start)
        if concept != fact.concept and not is_bracketed and start >= (listed.end() if listed else 0):
            return after[:start] + ANOTHER_MARKER
    return after


def _outranks(other: Fact, fact: Fact, *, is_heavier: bool) -> bool:
    if other.concept != fact.concept or other.result == fact.result:
        return False
    theirs, own = set(other.variant.split()) - ORIGINS, set(fact.variant.split()) - ORIGINS
    if fact.concept.name in BY_STAIN:
        return is_heavier and ("mutation" in theirs) == ("mutation" in own)
    if other.result == "positive":
        # A gene with one variant is not wild type for lacking another.
        return is_heavier or not own - KINDS <= theirs
    return is_heavier and theirs <= own | {"mutation"}
