"""What a note says of a cancer's course: whether it was treated, has come back, can be cut out, or is gone."""

import re
from functools import lru_cache

from chartsift.engine.facts.cancer.report import Report, words
from chartsift.engine.facts.fact import Fact
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.text.sentences import sentence_around

LONGEST_ACCOUNT = 320
LONGEST_LEAD = 45
_DENIED = re.compile(
    r"\b(?:no|not|cannot|never|without|nor|free of|negative for|declin\w+|refus\w+|non|yet to)\b"
    r"(?:(?!\b(?:but|now|however|and (?:is|has|was))\b)[^.,;:\n]|, (?=[\w ]+(?:,| or ))){0,50}$"
)
_NOT_YET = re.compile(
    r"\b(?:will|plan\w*|schedul\w+|refer\w*|consult\w*|consider(?:ing)?(?! it| h[ei])|recommend\w*|candidate"
    r"|to (?:be|see|start|discuss)"
    r"|await\w*|discuss\w*|needs?|if|should|in case|goal|aim|hop\w+|rule out|r/o|risk|rate|chance"
    r"|monitor\w*|watch\w*|surveillance for|signs of|prevent\w*|for$)\b[^.;\n]*$"
)
_STILL_TO_COME = re.compile(
    r"[^.,;\n]{0,15}\b(?:planned|scheduled|next|tomorrow|pending|recommended|to follow|consult)"
)
_NEXT_PROBLEM = re.compile(r"\n\s*(?:\n|#|\d+[.)]\s)")
_CLAUSE = re.compile(r".+?(?:[,;\n]|\.(?!\d)|\Z)", re.DOTALL)
_A_CANCER = r"(?:[\w/-]+ ){0,3}(?:disease|tumo|cancer|\w+oma|lesion|metast|malig|mass|leuk|enhanc)"
_OF_SOMETHING_ELSE = re.compile(
    rf"\b(?:recurrent|residual|recurrence of) (?!{_A_CANCER}|(?:in|and|or|since|after|on)\b|\d)"
    rf"|\bnew (?!{_A_CANCER}|diagnos|dx|onset|since|on\b|from|in\b)(?=[a-z])"
    r"|\brecurrence (?:score|risk)|\bno evidence of \w+ (?=outside|elsewhere|in the)"
)
_OF_NO_METASTASIS = re.compile(
    r"\b(?:no|or|without) new\b|\bnew\b(?! (?:\w+ ){0,3}(?:lesion|met))|\b(?:further|additional|more) \w+"
    r"|\w+ (?:to|of) (?:the |her |his )?(?:left |right )?(?:hip|breast|chest|lung|spine|pelvis|prostate|femur|primary)"
)
_NO_SUBJECT = re.compile(
    r"(?:\W|\b(?:s?he|which|patient|pt|it|now|remains|has|have|had|been|is|are|was|were|in(?! cr)|still"
    r"|complete|\w+ly|all|both|and|but|with|then|no|not|yet|never|since)\b)*"
)

Cue = tuple[str, bool]
"""Its words, and whether they are affirmed."""


def account_of(fact: Fact, report: Report) -> str:
    """The words about a cancer: its own clause, and what follows until another cancer or problem is named."""
    return _account(report, fact.concept, fact.sentence[0], *fact.term)


@lru_cache(maxsize=256)
def _account(report: Report, cancer: Concept, sentence: int, start: int, end: int) -> str:
    text, knowledge = report.text, report.knowledge
    others = [
        each.term
        for each in report.cancers
        if not (each.concept in knowledge.unsited_cancers or knowledge.are_related(each.concept, cancer))
        and (cancer in knowledge.metastases or each.concept not in knowledge.metastases)
    ]
    first = max(sentence, start - LONGEST_LEAD, *(last for _, last in others if last <= start))
    last = min(len(text), end + LONGEST_ACCOUNT)
    if problem := _NEXT_PROBLEM.search(text, end, last):
        last = problem.start()
    if other := next((term for term in others if end <= term[0] < last), None):
        last = max(sentence_around(report.note.text, *other)[0], text.rfind(",", end, other[0]), end)
        last = other[0] if last == end else last
    own, *later = _CLAUSE.findall(_OF_SOMETHING_ELSE.sub("", text[start:last]))
    return "".join([re.split(r";|(?<!ed),", text[first:start])[-1], own, *filter(_goes_on_about_it, later)])


def _goes_on_about_it(clause: str) -> bool:
    """True of "now in remission", and not of "Crohn's disease in remission"."""
    opening = _NO_SUBJECT.sub("", clause, count=1)
    return not words("other_surgery").search(clause) and bool(
        any(words(name).match(opening) for name in ("cured", "treated", "untreated", "going_on", "quiet"))
        or any(words(name).search(clause) for name in ("of_its_course", "local_therapy"))
        or "ectomy" in clause
    )


def last_cue(account: str, *lists: str) -> Cue | None:
    """The last of these words that is not only planned or feared."""
    cues = (cue for name in lists for cue in words(name).finditer(account))
    for cue in sorted(cues, key=lambda cue: cue.end(), reverse=True):
        before = account[: cue.start()]
        if _DENIED.search(before):
            return cue[0], False
        if not (_NOT_YET.search(before.rpartition(",")[2]) or _STILL_TO_COME.match(account, cue.end())):
            return cue[0], True
    return None


def is_treated(account: str) -> bool | None:
    """Of a metastasis, by surgery or radiation. One that is new is untreated until it is said to be treated."""
    account = _OF_NO_METASTASIS.sub("", account)
    if cue := last_cue(account, "treated", "local_therapy", "untreated"):
        return cue[1] != bool(words("untreated").fullmatch(cue[0]))
    # What is left of its treatment is only planned.
    return False if words("local_therapy").search(account) else None


def is_recurrent(account: str) -> bool | None:
    """One that came back and was treated again is recurrent still."""
    ends = [cue.end() for cue in words("recurred").finditer(account)]
    cues = [cue[1] for end in ends if (cue := last_cue(account[:end], "recurred"))]
    return (
        any(cues) if cues else False if re.search(r"newly diagnosed|\bned\b|no evidence of disease", account) else None
    )


def is_unresectable(account: str) -> bool | None:
    cue = last_cue(account, "resectable", "unresectable")
    if not cue or "borderline" in account:
        return None
    return cue[1] == bool(words("unresectable").fullmatch(cue[0]))


@lru_cache(maxsize=256)
def is_active(account: str) -> tuple[bool | None, str] | None:
    """With the words that say so. None if there are none, and no answer if it was only said to be treated."""
    cue = last_cue(account, "cured", "going_on", "recurred")
    if cue and words("cured").fullmatch(cue[0]):
        return not cue[1], cue[0]
    if cue and (cue[1] or words("denied_if_cured").fullmatch(cue[0])):
        return cue[1], cue[0] if cue[1] else f"no {cue[0]}"
    cue = last_cue(account, "treated")
    return (None, cue[0]) if cue and cue[1] else None
