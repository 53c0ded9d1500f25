"""Whether tumor reaches the cut edge."""

import re
from collections.abc import Iterator

from chartsift.engine.facts.cancer.attributes import MARGIN
from chartsift.engine.facts.cancer.report import GAP, Report, Weighed, words
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context

_MARGIN = re.compile(
    r"\bmargins?\b(?:\s?\(s\))?|\b(?:resection|excision) (?:lines?|edges?|planes?|surfaces?)\b"
    r"|(?<=\b(?:at|on|to) )ink\b|\bcrm\b"
)
_RESIDUE = re.compile(
    r"(?:[tnmlvg] ?[\dxo]\w{0,2}\)?[,\s]+|\bresidual tumou?r\W+)r ?([012o])\b"
    r"|\br([012])[ -](?:resection|status|margins?)"
)
_RESIDUE_CODE = re.compile(r"r ?[012o]\b")
_WHICH = r"(?:(?!(?:from|within|near|close|but|with|for|no|not)\b)[a-z/-]+[.,]?\s+){0,5}"
_LINKS = (
    rf"(?:{GAP}|\b(?:of|resection|excision|status|is|are|was|were|all|appears?|remains?|focally|widely|extensively"
    r"|grossly|microscopically|histologically|also|both|biopsy|final|surgical|examined)\b)*"
)
_CLEAR = rf"{words('clear').pattern}|\b(?:free|clear|clean)\b"
_CLEAR_AFTER = re.compile(rf"{_LINKS}(?:{_CLEAR})|[^.:;]{{0,70}}?\b(?:is|are|were|was)\.?\s+(?:\w+\s+)?(?:{_CLEAR})")
_CLEAR_BEFORE = re.compile(rf"(?:{_CLEAR}|\d\s?[cm]m\.?\s+(?:away\s+)?from)\s+{_WHICH}$")
_INVOLVED_AFTER = re.compile(
    rf"{_LINKS}(?:positive|involved|infiltrated|\+|(?:tumou?r|carcinoma) (?:is )?present"
    rf"|involvement{GAP}+(?:present|yes))"
)
_INVOLVED_BEFORE = re.compile(
    r"\b(?:positive|involved|involv(?:es?|ing|ement of)|"
    r"(?:present|seen|identified|tumou?r|carcinoma|focally)\.?\s+(?:is\s+)?(?:at|on)"
    rf"|exten(?:ds?|ding|sion)\.?\s+(?:\w+ly\s+)?(?:in)?to|reach(?:es|ing)?|transected at)\.?\s+{_WHICH}$"
)
_DENIED = re.compile(r"\b(?:no|not|without|none|neither|nor|negative for)\b(?:(?!\bbut\b)[^.;:\n])*$")
_OF_A_FORM = re.compile(r"\b(?:if|distance|(?:nature|extent|length|location|site|number) of|grade of)\b[^:;]{0,45}$")
_SURGICAL = re.compile(r"surgical|resection|positive|negative|status")
_IN_SITU = re.compile(r"in.situ|[dl]cis\b|dysplasia")
_FINAL = re.compile(r"\bfinal\b(?! diag| path)[^.:]{0,25}$|re-?excision[^.]{0,40}$")
_YES = re.compile(r"yes|present|(?:ant|post|sup|inf)erior|deep|medial|lateral|left|right|ap[ei]|distal|proximal")
_ANSWER = re.compile(
    rf"(?:\s+(?:by|for)(?:\s+[a-z-]+){{1,3}}?\s*(?::|component\b)|\s*:){GAP}*(?P<answer>\w*)|{GAP}*not\s"
)


def margin_facts(report: Report) -> Iterator[Weighed]:
    """One involved margin outranks any number of clear ones, unless the note goes on to give the final margins."""
    for margin in report.matches(_MARGIN, "margin", "resection ", "excision ", " ink", "crm"):
        before, after = report.before(margin.start(), 110), report.text[margin.end() : margin.end() + 130]
        is_surgical = (
            report.is_pathology
            or report.is_near("tumor", margin.span(), 150)
            or _SURGICAL.search(before[-25:] + after[:15])
        )
        if is_surgical and not _OF_A_FORM.search(before) and (result := _result(before, after)):
            fact = report.fact(MARGIN, margin.span(), result)
            said = before[-50:].split(". ")[-1] + after[:55].split(". ")[0]
            if result == "positive" and _IN_SITU.search(said) and "invasive" not in said:
                fact.context = Context(Assertion.UNCERTAIN, "in situ")
            yield (bool(_FINAL.search(before)), result == "positive"), fact
    for code in _RESIDUE.finditer(report.text) if _RESIDUE_CODE.search(report.text) else ():
        is_left = (code[1] or code[2]) in "12"
        yield (True, is_left), report.fact(MARGIN, code.span(), "positive" if is_left else "negative")


def _result(before: str, after: str) -> str:
    involved = _INVOLVED_AFTER.match(after)
    if not involved and _CLEAR_AFTER.match(after):
        return "negative"
    lead = _INVOLVED_BEFORE.search(before)
    if not (lead or involved):
        return "negative" if _CLEAR_BEFORE.search(before) else ""
    if field := _ANSWER.match(after, involved.end() if involved else 0):
        # "Margins involved:" is only a question, until it is answered.
        answer = field["answer"] or ""
        return "negative" if answer in ("no", "none", "absent") else "positive" if _YES.match(answer) else ""
    return "negative" if _DENIED.search(before[: lead.start()] if lead else before[-30:]) else "positive"
