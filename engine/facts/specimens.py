"""A test that is named as in blood may be of something else: "UA: WBC 2", "CSF glucose 45"."""

import re
from functools import cache

from chartsift.engine.facts.fact import Fact
from chartsift.engine.text.spacing import fold
from chartsift.engine.text.wordlists import data_file, phrases

LONGEST_PANEL = 500
_OF_BLOOD = re.compile(
    r"\b(?:cbc|[bc]mp|chem\w*|serum|plasma|peripheral|hematology|metabolic|labs?|blood (?:work|tests?))\b"
)
_COUNTED_IN_BLOOD = re.compile(
    r"[^.\n]{0,25}\n?\b(?:hgb|hb|hct|h[ae]+mo(?:globin|crit)|h[ae]+matocrit|platelets?|plts?)\b"
)
_IS_ANSWERED = re.compile(
    r"[\s:-]*(?:(?:is|was)\s)?(?:neg|normal|wnl|clean|clear[,.] (?!yellow|color)"
    r"|unremarkable|bland|pending|sent|not?\b)"
)
_OPENS_ITS_RESULTS = re.compile(
    r"(?:\s[\w/]+){0,4}?\s?(?:[:(-]|\b(?:show|reveal|demonstrat|with|w/|had|has|notable|significant|positive))|\s\Z"
)
_HEADS_A_LIST = re.compile(r"[^\n.]{0,40}\n(?:[^\n]+\n)*[^\n]{0,3}\Z")


def other_specimen(fact: Fact) -> str:
    """The words for it, if the last that is named before a result is not blood."""
    if not (pattern := _specimens().get(fact.concept.name)):
        return ""
    folded, start = fold(fact.note.text), (fact.name_span or fact.term)[0]
    *_, named = None, *pattern.finditer(folded, max(0, start - LONGEST_PANEL), start)
    if (
        not named
        or _OF_BLOOD.search(folded, named.end(), fact.term[1])
        or _COUNTED_IN_BLOOD.match(folded, fact.term[1])
    ):
        return ""
    between = folded[named.end() : start]
    if _IS_ANSWERED.match(between):
        return ""
    is_in_sentence = named.start() >= fact.sentence[0] and _OPENS_ITS_RESULTS.match(between)
    opens_line = not folded[folded.rfind("\n", 0, named.start()) + 1 : named.start()].strip(" \t*#-")
    return named[0] if is_in_sentence or (opens_line and _HEADS_A_LIST.match(between)) else ""


@cache
def _specimens() -> dict[str, re.Pattern[str]]:
    """For each test, the names of the other specimens that it is done on."""
    names: dict[str, list[str]] = {}
    for specimen in data_file("knowledge", __package__)["specimen"]:
        for test in phrases(specimen["tests"]):
            names.setdefault(test, []).extend(phrases(specimen["names"]))
    return {test: re.compile(rf"\b(?:{'|'.join(each)})\b") for test, each in names.items()}
