"""Whether a number is a result at all, going by what comes straight after it."""

import re

from chartsift.engine.facts.values.measure import Name, Value
from chartsift.engine.facts.values.vocabulary import roles, words_of
from chartsift.engine.text.sentences import WRAPPED_LINE

LONGEST_ITEM = 80

_NEW_LINE = re.compile(r"[ \r]*\n[A-Z][a-z]")
_NEXT = re.compile(
    r"(?P<gap> ?\n|[ -]?)(?P<word>[a-z][a-z0-9]*)(?P<label>[ a-z]{0,12}:)?|(?P<more>\s?/\s?\d|%|°[cf]|-\d)"
)
_READING = re.compile(r" \d")
_LIST_NUMBER = re.compile(r"[.)][ \t]+[a-z]")
_NEXT_ITEM = re.compile(r"\n *\d[.)] ")
_LEFT_OPEN = re.compile(r"\b(?:is|was|of|at|to|remain(?:s|ed))\s+\Z")
_REFERENCE = re.compile(r"[)\]]\s(?:was|is|of)\s\d")
_GOES_ON = ("joint", "aside", "to", "time")


def is_numeral(text: str, folded: str, value: Value) -> bool:
    """Of a value in letters: not the pronoun "I", the "IV" of a drip, or the "one" of "one of the factors"."""
    written, following = text[value.start : value.end], _NEXT.match(folded, value.end)
    word = following["word"] if following and not (following["label"] or _NEW_LINE.match(text, value.end)) else None
    if written.lower() in ("i", "o", "iv"):
        stands_alone = not folded.startswith("/", value.end) and (word is None or roles().get(word) in _GOES_ON)
        return stands_alone and (written.isupper() or written == "o")
    return word not in ("of", "weeks", "months", "years", "days") and not folded[value.end : value.end + 1].isalpha()


def numbers_a_list(folded: str, name: Name, value: Value) -> bool:
    """As in "1. Continue letrozole", but not "1. Restricted in strenuous activity"."""
    if value.end - value.start > 1 or not _LIST_NUMBER.match(folded, value.end):
        return False
    is_awaited = _LEFT_OPEN.search(folded, max(0, value.start - 16), value.start)
    line = folded[folded.rfind("\n", 0, name.start) + 1 : value.start].rstrip()
    is_wrapped = (
        len(line) in WRAPPED_LINE and line[-1] != ":" and not _NEXT_ITEM.search(folded, value.end, value.end + 300)
    )
    return not (is_awaited or is_wrapped or name.measure.is_worded(folded, value.end, value.end + 25))


def numbers_next_item(folded: str, name: Name, value: Value) -> bool:
    """As the 2 does in "1. Performance status 2. Nutrition 3. Pain"."""
    written = folded[value.start : value.end]
    if not (written.isdecimal() and folded[name.end : value.start].isspace() and _LIST_NUMBER.match(folded, value.end)):
        return False
    before, after = (f"{int(written) + step}{folded[value.end]} " for step in (-1, 1))
    rest = folded[value.end : value.end + LONGEST_ITEM].partition("\n")[0]
    return folded.endswith(before, 0, name.start) and f" {after}" in rest


def is_reference(folded: str, value: Value) -> bool:
    """As in "the ECOG score [3] was 1"."""
    return bool(_REFERENCE.match(folded, value.end))


def is_placed_in_time(folded: str, value: Value) -> bool:
    """As in "3 on admission", "1 today" or "2 (May)"."""
    if following := _NEXT.match(folded, value.end):
        return following["word"] != "of" and roles().get(following["word"]) in ("aside", "to", "time")
    return folded.startswith(" (", value.end)


def closes_aside(folded: str, value: Value) -> bool:
    """As in "KPS at consult 80", but not "ECOG at visit 3"."""
    word = folded[max(0, value.start - 20) : value.start].split()[-1]
    is_numbered = word in words_of("unit") or word in words_of("numbered") or roles().get(word) == "measure"
    return word.isalpha() and not is_numbered and folded[value.end : value.end + 1] in ".;\n"


def ends_phrase(folded: str, value: Value) -> bool:
    following = _NEXT.match(folded, value.end)
    return not following or following["word"] == "respectively" or "\n" in (following["gap"] or "")


def counts_nothing(text: str, folded: str, name: Name, value: Value, *, beside_name: bool, after_verb: bool) -> bool:
    """Whether it is free of a unit or a thing counted. The further from its name, the plainer that must be."""
    following = _NEXT.match(folded, value.end)
    if not following or following["more"]:
        return not following
    word, start = following["word"], following.start("word")
    # A capital starts the next field, as in "PS 0 Cycle 2" or "ECOG 1 HR 80".
    written = text[start : start + len(word)]
    new_field = written.istitle() or (written.isupper() and bool(_READING.match(folded, start + len(word))))
    if following["label"] and (written[0].isupper() or "\n" in following["gap"]):
        return True
    if word in ("ish", "point"):
        return word == "ish" or following["gap"] != "-"
    if not following["gap"]:
        return new_field and (beside_name or written.istitle()) and word not in words_of("unit") and len(word) > 1
    if folded.startswith(("d/t", "h/o"), start):
        return True
    if word in words_of("unit"):
        return beside_name and (new_field or len(word) == 1 or folded.startswith(("filed at", "filed on"), start))
    if "\n" in following["gap"] and word != "of":
        return True
    if word == "of" or beside_name or new_field:
        return word != "of"
    if word in words_of("adjective") and folded[start + len(word) : start + len(word) + 4].strip() not in ("to", ""):
        return False
    role = roles().get(word)
    if role is None:
        return (after_verb and not word.endswith("s")) or (name.measure.is_worded(folded, start, start + 20))
    return role != "measure"
