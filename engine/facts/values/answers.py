"""A value that stands away from its name: on a form's result line, beside its grade's wording, or in a verdict."""

import re

from msgspec.structs import replace

from chartsift.engine.facts.values.cells import value_at
from chartsift.engine.facts.values.marks import EMPTY
from chartsift.engine.facts.values.measure import Name, Value
from chartsift.engine.facts.values.numerals import ends_phrase, is_placed_in_time
from chartsift.engine.facts.values.vocabulary import cues_in, first_cue, roles

LONGEST_BLOCK = 320
NEAREST_SUBJECT = 25

SCORE_NOUN = (
    r"\b(?:scores?|grade|value|level|category|rating|result|answer|response|number|choice|option|selection|status"
    r"|data)\b"
)
_RESULT = re.compile(
    rf"{SCORE_NOUN}(?: \([^()]{{1,20}}\))?(?: (?:today|at this visit|selected|recorded|obtained))?"
    r"(?: ?[:=?][\s*\[(]*(?:grade )?(?=\d)|\s*\n\s*(?=\d+%? *\n)|(?<=result) (?=\d))"
)
_FIELD_END = re.compile(r"\n|\t|  |\||(?<=\w{3})\. ")
_NO_ANSWER = re.compile(r"\*\*\*|\b(?:not(?! detected)|no data|unable|unknown|deferred|pending|n/a)\b")
_LEFT_BLANK = re.compile(rf"[ :=()\[-]*(?:{_NO_ANSWER.pattern})(?: [a-z]+)*[)\].]*(?:  |\t| ?\n)")
_NOT_CHOSEN = re.compile(rf"(?:{EMPTY}) ?[a-z]+")
_WORD = re.compile(r"[a-z]+")
_AFTER_WORDING = re.compile(
    r"[\s*)]*+(?:(?:[a-z]+ ){0,4}[a-z]*[:=|?-]|(?<=  )|(?<=\n))\s*+(?P<wording>[^:\n]{6,220}?(?:\n[a-z ,.;]{4,90}?)??)"
    r"(?:[(\[]|\s[-=]\s|[,.]\s|  |\s*\n\s*|[ .]+(?=score|grade))(?:(?:grade|score)[ :=]+)?"
    r"(?P<value>\d{1,3}%?)(?: points?)?(?:[)\]]|\s*$|\.(?!\d)(?! [a-z]+ [a-z])|\s*\n|  )"
)
_BEFORE_WORDING = re.compile(r"(?:[:\n>(]|  | - )[ (]*(?P<value>\d{1,3}%?)(?:\) ?-?| ?[-=:|]|\t|  )[ \t]*(?=[a-z])")
_WORDING_FIRST = re.compile(r"(?:^|[\n:]|  )[ (]*(?P<value>\d{1,3}%?)\)?[ =-]+(?P<wording>[a-z][^\n:\d]{8,})[-(] ?\Z")
_IN_A_SENTENCE = re.compile(r"[,)]?(?>(?: [a-z(),-]++)*)(?:\. (?!result|score)| \d)")
_HEADS_LIST = re.compile(r"\)?(?: (?:history|trend|over time|by visit))?:?(?= ?\n|  )")
_TIMED_ROW = re.compile(r"(?: \([^()]*\))?(?: ?\n|  )[\s*•-]*([a-z0-9][^:\n]{1,30}): *(?=\d)")
_OPENS_TIME = re.compile(r"(?:on|at|in|pre|post|end|start|cycle|week|day|month|visit|c\d+(?:d\d+)?)\b")
_SMALL_NUMBER = re.compile(r" (?:[0-9]0?|100|zero|one|two|three|four)\b(?![/.]\d|-[a-z])")
# Trying these first is much quicker than the whole pattern.
_LAST_OF_VERDICT = (
    *(" a", " an", " as", " at", " to", " is", " was", " be", " her", " him", " now", " say", " down", " only"),
    *("about", "around", "today", "grade", "read", "that", "that,", "correction,", "score of", "scores", "scored"),
    *("score:", "grade:", "patient", "veteran"),
)
_JUDGES = r"(?:call|put|rat|scor|grad|plac|class|mak|giv|assess|record|mark|estimat)[a-z]*"
_VERDICT = re.compile(
    r"\b(?:(?:is|s?he's|now|actually|remains|still|is\s\w+ly|make|more\slike|closer\sto|scores|rates|equates\sto|left\sas)\san?"
    r"|(?:fits|matches|corresponds\sto)\sgrade"
    rf"|(?P<person>{_JUDGES}\s(?:him|her|the\s(?:patient|veteran))|(?:subject|patient|pt|veteran|s?he|m(?:rs?|s)\.?\s[\w-]+)\sscore[sd])"
    r"(?:\s(?:down|today|now|as|at|an?|about|around|grade|score\sof))*"
    rf"|{_JUDGES}\s(?:this|it|that)\s(?:as|at)(?:\san?)?"
    r"|(?:make|strike|scratch)\sthat,?|correction,|corrected\sto|should\sread|correct\s\w+\s(?:is|should\sbe)"
    r"|(?:subject|patient|pt|veteran)'s\s(?:score|grade)(?::|\sis)"
    r"|(?:hers|his|yours|theirs)\s(?:is|was)(?:\san?)?|(?:s?he|patient|pt|m(?:rs?|s)\.?\s\w+)\sis\sat"
    r"|i(?:'d|\swould)\ssay(?:\san?)?"
    r"|(?P<bare>(?:and|but|s?he|it)\sis\s(?:now|back\s(?:to|at))|(?<=\.\s)it\sis)"
    r"|(?P<change>it\s(?:ha[sd]\s)?(?:\w+ly\s|then\s)?(?:improved|deteriorated|worsened|declined|recovered)\sto"
    r"|it\s(?:was|is)\s(?:only|down\sto|up\sto)))\s\Z"
)


def is_left_blank(folded: str, name: Name) -> bool:
    """Whether its field says that there is no answer, and ends."""
    return bool(_LEFT_BLANK.match(folded, name.end))


def answer_in_block(folded: str, name: Name, end: int) -> list[Value]:
    """For a name with no value beside it, what answers it before `end`."""
    end = min(end, name.end + LONGEST_BLOCK)
    is_scale, may_be_field = name.measure.has_grades, not _IN_A_SENTENCE.match(folded, name.end)
    if may_be_field and (value := _result_line(folded, name, end) or (is_scale and _beside_wording(folded, name, end))):
        return [replace(value, tabled=True)]
    return [value] if is_scale and (value := verdict(folded, name, name.end, end)) else []


def rows_in_time(folded: str, name: Name, end: int) -> list[Value]:
    """The name heads a list whose labels say when: "On referral: 1", "In clinic today: 2"."""
    values: list[Value] = []
    row = _HEADS_LIST.match(folded, name.end)
    while row and (row := _TIMED_ROW.match(folded, values[-1].end if values else row.end(), end)):
        is_time = _OPENS_TIME.match(row[1]) or cues_in(folded, *row.span(1), ("time", "calendar"))
        value = is_time and not names_a_measure(row[1]) and value_at(folded, name, row.end(), end)
        if not value or not (ends_phrase(folded, value) or is_placed_in_time(folded, value)):
            break
        values.append(value)
    return values if len(values) > 1 else []


def verdict(folded: str, name: Name, start: int, end: int) -> Value | None:
    """Too far on to be linked word by word: "ECOG 3 on arrival, but after steroids he walks and is now a 1"."""
    for number in _SMALL_NUMBER.finditer(folded, start, end):
        at = number.start() + 1
        if not folded.endswith(_LAST_OF_VERDICT, 0, at - 1):
            continue
        if not (
            (lead := _VERDICT.search(folded, max(start, at - 45), at)) and (value := value_at(folded, name, at, end))
        ):
            continue
        between = folded[start : lead.start()]
        if (lead["change"] or lead["bare"]) and re.search(r"\d|\bwas\b", between):
            return None
        # "She is now 70" gives an age, and "it" is soon something else.
        if lead["bare"] and (value.scale or (lead[0].startswith("it") and len(between) > NEAREST_SUBJECT)):
            return None
        is_personal = lead["person"] or between.endswith("he ") or lead[0].startswith(("he", "she"))
        if names_a_measure(between.rpartition(". ")[2] if is_personal else between):
            return None
        goes_on = folded.startswith((" and ", " but ", " rather "), value.end)
        if goes_on or ends_phrase(folded, value) or is_placed_in_time(folded, value):
            return value
    return None


def names_a_measure(words: str) -> bool:
    return "measure" in map(roles().get, _WORD.findall(words))


def _result_line(folded: str, name: Name, end: int) -> Value | None:
    """Only fields that say when, how and by whom it was assessed may stand between."""
    if not (result := _RESULT.search(folded, name.end, end)):
        return None
    between = _NOT_CHOSEN.sub("", folded[name.end : result.start()])
    *fields, label = _FIELD_END.split(between)
    if not fields or _NO_ANSWER.search(fields[0]) or names_a_measure(between):
        return None
    is_plain = all(word in roles() or word in ("if", "subject", "new") for word in _WORD.findall(label))
    if is_plain and all(first_cue("clerical", field, 0, len(field)) for field in fields if _WORD.search(field)):
        return value_at(folded, name, result.end(), len(folded))
    return None


def _beside_wording(folded: str, name: Name, end: int) -> Value | None:
    """As in "Karnofsky: cares for self, unable to work (70%)" and "2 - in bed for under half of the day"."""
    is_worded = name.measure.is_worded
    worded = _AFTER_WORDING.match(folded, name.end, end) or _WORDING_FIRST.search(
        folded, max(0, name.start - LONGEST_BLOCK // 2), name.start
    )
    if worded and is_worded(folded, *worded.span("wording")) and not names_a_measure(worded["wording"]):
        return value_at(folded, name, *worded.span("value"))
    grades = [
        grade
        for grade in _BEFORE_WORDING.finditer(folded, name.end, end)
        if first_cue("descriptor", folded, grade.end(), grade.end() + 50)
    ]
    if len(grades) == 1 and not names_a_measure(folded[name.end : grades[0].start()]):
        return value_at(folded, name, *grades[0].span("value"))
    return None
