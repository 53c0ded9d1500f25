"""Whether tumor reaches the cut edge."""

import re
from collections.abc import Iterator

from chartsift.engine.facts.cancer.attributes import MARGIN
from chartsift.engine.facts.cancer.report import GAP, Report, Weighed
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context

_MARGIN = re.compile(
    r"\bmargins?\b(?:\s?\(s\))?|\b(?:resection|excision) (?:lines?|edges?|planes?|surfaces?)\b|\bink\b"
)
_RESIDUE = re.compile(
    r"(?:[tnmlvg] ?[\dxo]\w{0,2}\)?[,\s]+|\bresidual tumou?r\W+)r ?([012o])\b"
    r"|\br([012])[ -](?:resection|status|margins?)"
)
_WHICH = r"(?:(?!from|within|near|close|but|with|for|no\b|not\b)[a-z/-]+[.,]?\s+){0,5}"
_LINKS = (
    rf"(?:{GAP}|\b(?:of|resection|excision|status|is|are|was|were|all|appears?|remains?|focally|widely|extensively"
    r"|grossly|microscopically|histologically|also|both|biopsy|final|surgical|examined)\b)*"
)
_CLEAR = (
    r"negative|free|clear|clean|uninvolved|not\.?\s+involved|(?:tumou?r|cancer|carcinoma)[ -]free|benign|no\.?\s+"
    r"(?:evidence|tumou?r|carcinoma|malignan|residual|invasive)|without (?:tumou?r|evidence)"
)
_CLEAR_AFTER = re.compile(rf"{_LINKS}(?:{_CLEAR})|[^.:;]{{0,70}}?\b(?:is|are|were|was)\.?\s+(?:\w+\s+)?(?:{_CLEAR})")
_CLEAR_BEFORE = re.compile(rf"\b(?:{_CLEAR})\s+{_WHICH}$|\d\s?[cm]m\.?\s+(?:away\s+)?from\s+{_WHICH}$")
_INVOLVED_AFTER = re.compile(
    rf"{_LINKS}(?:positive|involved|infiltrated|\+|(?:tumou?r|carcinoma) (?:is )?present"
    rf"|involvement{GAP}+(?:present|yes))"
)
_INVOLVED_BEFORE = re.compile(
    r"\b(?:positive|involved|involv(?:es?|ing|ement of)|"
    r"(?:present|seen|identified|tumou?r|carcinoma|focally)\.?\s+(?:is\s+)?(?:at|on)"
    rf"|exten(?:ds?|ding|sion)\.?\s+(?:\w+ly\s+)?(?:in)?to|reach(?:es|ing)?|transected at)\.?\s+{_WHICH}$"
)
_DENIED = re.compile(r"\b(?:no|not|without|none|neither|nor|negative for)\b(?:(?!\bbut\b)[^.;:]|\.(?= [a-z]))*$")
_OF_A_FORM = re.compile(r"\b(?:if|distance|(?:nature|extent|length|location|site|number) of|grade of)\b[^:;]{0,45}$")
_ANSWER = re.compile(
    rf"(?:\s+(?:by|for)(?:\s+[a-z-]+){{1,3}}?\s*(?::|component\b)|\s*:){GAP}*(?P<answer>\w*)|{GAP}*not\s"
)


def margin_facts(report: Report) -> Iterator[Weighed]:
    """One involved margin outranks any number of clear ones, unless the note goes on to give the final margins."""
    for margin in _MARGIN.finditer(report.text):
        before, end = report.before(margin.start(), 110), margin.end()
        if _OF_A_FORM.search(before) or not (
            report.is_pathology
            or report.cancers
            or re.search("surgical|resection|positive|negative", before[-25:] + report.text[end : end + 15])
        ):
            continue
        involved = _INVOLVED_AFTER.match(report.text, end)
        if not involved and (clear := _CLEAR_AFTER.match(report.text, end)):
            result, end = "negative", clear.end()
        elif (lead := _INVOLVED_BEFORE.search(before)) or involved:
            end = involved.end() if involved else end
            answer = _ANSWER.match(report.text, end)
            if (
                answer
                and answer["answer"] not in ("yes", "present", "no", "none", "absent")
                and not (
                    involved
                    and re.match(r"(?:ant|post|sup|inf)erior|deep|medial|lateral|left|right|ap", answer["answer"] or "")
                )
            ):
                continue
            is_denied = _DENIED.search(before[: lead.start()] if lead else before[-30:]) or (
                answer and answer["answer"] in ("no", "none", "absent")
            )
            result = "negative" if is_denied else "positive"
        elif _CLEAR_BEFORE.search(before):
            result = "negative"
        else:
            continue
        fact = report.fact(MARGIN, (margin.start(), end), result)
        said = before[-50:] + report.text[end : end + 45].split(". ")[0]
        if result == "positive" and re.search(r"in.situ|[dl]cis\b|dysplasia", said) and "invasive" not in said:
            fact.context = Context(Assertion.UNCERTAIN, "in situ")
        is_final = bool(re.search(r"\bfinal\b(?! diag| path)[^.:]{0,25}$|re-?excision[^.]{0,40}$", before))
        yield (is_final, result == "positive"), fact
    for code in _RESIDUE.finditer(report.text):
        is_left = (code[1] or code[2]) in "12"
        yield (True, is_left), report.fact(MARGIN, code.span(), "positive" if is_left else "negative")
