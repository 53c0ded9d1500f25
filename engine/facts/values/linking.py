"""From a name to its values: words are read one by one for as long as they still speak of it.

data/words.toml gives each word's part.
"""

import re

from msgspec.structs import replace

from chartsift.engine.facts.values import numerals
from chartsift.engine.facts.values.measure import VALUE, Name, Value
from chartsift.engine.facts.values.vocabulary import roles, words_of
from chartsift.engine.text.numbers import COMPARATOR, SIGNS
from chartsift.engine.text.sentences import is_wrapped

MOST_STRANGE_WORDS = 3

_DATE_OR_TIME = r"\d{1,4}(?:/\d\d?/|\.\d\d?\.|-\d\d?-)\d{2,4}|\d{1,2}/(?:19|2[01])\d\d|\d{1,2}:\d\d"
_ARROW = r"-+>|=+>|[→⟶➔⇒]|(?:verging|bordering|going)\son\b|result(?:ed|ing)\sin\b|vs\."
_LEGEND = r"\((?:0|100)%?\s?[=a-z-][^()\d]{3,40}(?:[45]|0|100)\b[^()]{3,40}\)"
_RANGE_OF_SCALE = (
    r"(?:(?:which\s)?(?:rang\w+|runs|goes)\s|(?=from\s0\s\())"
    r"from\s0%?(?:\s\([^()]+\))?\sto\s(?:[45]|100)\b%?(?:\s\([^()]+\))?"
)
_REMARK = r"[^()\d]{2,100}(?:(?<=al\.,\s)\d{4})?"
_INSTRUCTION = r"\([a-z]+\s[^()]{4,80}\)(?=\s?:\s*\d)"
_CYCLE = r"(?:c|wk|(?:cycle|week|visit)\s)\d\d?(?:d\d\d?)?(?=(?:\s\([a-z ]+\))?[ :=]+\d)"
_TAGS = r"(?>(?:[ ]*+</?[a-z]+>)*)"
_TOKEN = rf"""(?x:(?:-(?<=\w-)(?=[a-z])|{_TAGS}[ \t*_"'`\\+~\#)\]?]*)(?:
      (?P<date>{_DATE_OR_TIME}) | (?P<value>(?-x:{VALUE})) | (?P<arrow>{_ARROW}) | {COMPARATOR}
    | (?P<when>(?:this|last)\s(?:week|month|year|visit|cycle)\b|{_CYCLE})
    | (?P<short>(?:dr|approx|i\.e|prev)\.|in\s(?:fact|reality)|on\sbalance|{_RANGE_OF_SCALE})
    | (?P<word>[^\W\d_][^\W_]*) | (?P<number>\d[\d.,/]*(?<![.,])[a-z%]*)
    | (?P<remark>\((?!(?:grade\s|score\s)?(?:i+v?|zero|one|two|three|four)\b){_REMARK}\)|{_LEGEND}|{_INSTRUCTION})
    | (?P<colon>[:=|]|\.(?:[ ]?\.)+|-+) | (?P<comma>[,;]) | (?P<open>[(\[])
    | (?P<stop>[.!]) | (?P<line>\n) | (?P<other>.)
    ))"""
_DATE_NEXT = re.compile(rf"[ \t|(]+(?:{_DATE_OR_TIME})")
_OR_BEYOND = re.compile(
    r"\s(?:points?\s)?(?:or|and)\s(?:(?P<down>less|lower|below|under|better)|more|greater|higher|above|over|worse)\b"
)
_CHANGE = re.compile(r"(?P<old>.+?)[ ]*to[ ]*(?P<new>.+)")
_FROM = re.compile(r"([a-z]+)\sfrom\s(?:an?\s)?\Z")
_BETWEEN = rf"\sand\s({VALUE})"
_BY_AS_MUCH = re.compile(r"(?<= up )(?<!follow up )|(?<= down )|(?<= lost )|(?<= gained )")
# In small letters, these are a flag and the patient.
_ANOTHER_TEST = re.compile(r"H ?(?:and|&|/) ?H\b|PT\b")
_ADVERBS = ("ably", "ally", "ately", "dly", "ntly", "ingly", "fully", "ously", "ively", "ppily")
_SAME_SUBJECT = frozenset(("it", "time", "score", "grade", "she", "he", "patient", "pt"))
_BRINGS_ANOTHER = frozenset(("time", "change", "arrow", "verb", "to"))
_MAIN_VERBS = frozenset(("is", "was", "were", "remains", "remained", "change", "colon"))
_DISTANCE = frozenset(("strange", "comma", "joint", "aside", "stop", "line", "grade"))


def linked_values(text: str, folded: str, name: Name, end: int) -> list[Value]:
    reader, position = _Reader(text, folded, name), name.end
    tokens = name.measure.pattern(_TOKEN)
    while position < end and (token := tokens.match(folded, position)) and token.end() <= end:
        position = reader.read(token) or end
    return reader.values


class _Reader:
    def __init__(self, text: str, folded: str, name: Name) -> None:
        self.values: list[Value] = []
        self._text, self._folded, self._name = text, folded, name
        self._begin("name")

    def _begin(self, after: str) -> None:
        self._last = after
        """The part played by the last token that mattered."""
        self._seen: set[str] = set()
        """The words since the name or the last value, and their parts."""
        self._strange = 0
        self._bound = ""
        self._in_aside = self._new_clause = self._new_sentence = False

    def read(self, token: re.Match[str]) -> int | None:
        """Where to read on, or None when the words have left the subject."""
        kind = token.lastgroup
        if kind == "word":
            return token.end() if self._word(token["word"], token.end()) else None
        if kind == "value":
            return self._value(token)
        if kind == "line" and is_wrapped(self._text, token.end() - 1) and self._last not in ("name", "colon"):
            return token.end()
        if self._last == "number" and token["comma"] == ";" and self.values and "strange" in self._seen:
            return None
        if kind == "when":
            self._last = "time"
            self._seen.add("time")
        elif kind in ("comma", "open", "stop", "line"):
            return token.end() if self._pause(kind) else None
        elif kind in SIGNS and not (self.values and token[kind] == ">"):
            self._bound, self._last = SIGNS[kind], "verb"
        elif kind in ("colon", "arrow", "above"):
            self._last, self._in_aside = kind, False
            self._seen.add("colon" if kind == "colon" else "arrow")
        elif kind in ("date", "number"):
            if kind == "number" and not (self._in_aside or self._last in ("open", "name") or "/" in token[0]):
                return None
            self._last, self._bound = kind, ""
        return token.end()

    def _pause(self, kind: str) -> bool:
        # A line may break between a name and its value.
        if kind == "stop" or (kind == "line" and (self.values or self._strange or self._last == "line")):
            if self._new_sentence and self._seen - {"line", "stop"}:
                return False
            self._new_sentence = True
        self._in_aside = kind == "open" and not self.values
        self._new_clause |= not self._in_aside
        self._last = "strange" if self._in_aside and self._last == "strange" else kind
        self._seen.add(kind)
        if kind == "comma" and self.values:
            self._seen.discard("strange")
        return True

    def _word(self, word: str, end: int) -> bool:
        is_test = not self._name.measure.has_grades and _ANOTHER_TEST.match(self._text, end - len(word))
        role = "measure" if is_test else roles().get(word)
        if self._folded[end : end + 1] == ":" and self._seen & {"line", "stop"} and self._seen & words_of("quality"):
            # The name has had its answer in words, and this is the next field.
            return False
        if not (role or self._in_aside or self.values) and word.endswith("ed") and self._last != "colon":
            role = "verb"
        elif not role and word.endswith("ed") and self._folded.endswith(f"has {word} to ", 0, end + 4):
            role = "change"
        elif not role and word.endswith(_ADVERBS):
            role = "filler"
        # Until the name has its verb, anything may stand in an aside: "PS, because of back pain, was 3".
        awaits_verb = self._in_aside and not self.values and not self._seen & _MAIN_VERBS
        if role == "measure" or (word == "stage" and self._last != "name"):
            self._last = "strange"
            self._seen.add("strange")
            return awaits_verb and not self._folded.startswith(":", end)
        if role is None or (word == "with" and awaits_verb):
            return self._strange_word(end)
        if role in ("verb", "change"):
            has_own_subject = self._last == "strange" and "strange" in self._seen and self._in_aside and not awaits_verb
            if has_own_subject and word in ("is", "was", "were"):
                return False
            self._in_aside, self._last = False, "verb"
        elif role == "joint":
            self._new_clause, self._in_aside, self._last = True, False, role
            if self.values and self._folded.startswith((" is ", " was "), end):
                self._seen.discard("strange")
        elif role == "aside" or (self._in_aside and word in ("of", "at") and self._last != "time"):
            self._in_aside, self._last = not self._new_sentence or word in ("on", "at"), "aside"
        elif role == "to":
            self._in_aside, self._last = True, role
        elif role == "time" and self._last not in ("aside", "strange"):
            self._in_aside |= word in ("last", "pre", "post", "prior", "previous")
            self._last = role
        elif self._last in ("aside", "number", "date"):
            self._last = "time" if role == "time" else "strange"
        self._seen.update((word, role))
        self._bound = self._bound if role in ("filler", "to") else ""
        return True

    def _strange_word(self, end: int) -> bool:
        if not self._in_aside:
            self._strange += 1
            starts_field = self._last == "colon" or self._folded.startswith(":", end)
            if self._new_clause or self.values or starts_field or not self._name.sure:
                return False
        self._seen.add("strange")
        self._last = "strange"
        return self._strange <= MOST_STRANGE_WORDS

    def _value(self, token: re.Match[str]) -> int | None:
        text, folded, written = self._text, self._folded, token["value"]
        measure = self._name.measure
        value = measure.value(folded, *token.span("value"))
        value.bound, self._bound = self._bound, ""
        if written[0].isalpha():
            stray = len(written) == 1 and self._last in ("comma", "stop", "line", "joint")
            if stray or not numerals.is_numeral(text, folded, value):
                return value.end if self._word(written, value.end) else None
        if (measure.is_legend_in_prose(folded, value) and not self._has_changed()) or numerals.is_reference(
            folded, value
        ):
            self._last = "name"
            return value.end
        if not (measure.fits(value) and self._is_introduced(value) and self._counts_nothing(value)):
            stays = (self._in_aside or self._last == "open") and not self._new_sentence
            self._last = "number"
            return value.end if stays else None
        if "between" in self._seen and (upper := measure.pattern(_BETWEEN).match(folded, value.end)):
            value = replace(
                last := measure.value(folded, *upper.span(1)), start=value.start, numbers=value.numbers + last.numbers
            )
        if beyond := _OR_BEYOND.match(folded, value.end):
            value.end, value.bound = beyond.end(), "≤" if beyond["down"] else "≥"
        self.values += self._split_change(value, written) if "to" in written else [value]
        self._begin("value")
        return value.end

    def _has_changed(self) -> bool:
        """As in "ECOG rose from 1 to 4", and "rose from ECOG 1 to 4"."""
        lead = _FROM.search(self._folded, max(0, self._name.start - 25), self._name.start)
        return "change" in self._seen or bool(lead and roles().get(lead[1]) == "change")

    def _is_introduced(self, value: Value) -> bool:
        seen, folded = self._seen, self._folded
        if folded.endswith(("_/", "] / ", "_ / ", "]/"), 0, value.start) or _BY_AS_MUCH.match(folded, value.start):
            return False
        if folded[value.start] == "." and folded[value.start - 1].isalpha() and self._seen:
            return False
        if folded[value.end - 1] == "s" and folded.endswith(" in the ", 0, value.start):
            return not self._strange
        if self._last == "aside" and folded.endswith(" at ", 0, value.start) and not (self.values or self._new_clause):
            return bool(value.unit) or (not value.scale and numerals.ends_phrase(folded, value))
        if self._last == "strange" and self._in_aside and self._name.sure and not (self.values or self._new_clause):
            return "open" not in seen and numerals.closes_aside(folded, value)
        if self._last in ("strange", "aside") or (self._last == "number" and self.values):
            return False
        if self.values and _DATE_NEXT.match(folded, value.end) and _DATE_NEXT.match(folded, self.values[-1].end):
            return True
        if self._new_sentence and not seen & _SAME_SUBJECT:
            return not (self.values or seen - {"line", "colon"} or numerals.numbers_a_list(folded, self._name, value))
        if self.values:
            is_plain = numerals.ends_phrase(folded, value) or numerals.is_placed_in_time(folded, value)
            if self._new_sentence and not is_plain:
                return False
            if self._name.measure.is_pair and value.scale != self.values[-1].scale:
                return True
            if seen & _BRINGS_ANOTHER:
                return not {"strange", "verb"} <= seen
            is_next = seen in ({"and", "joint"}, {"but", "joint"})
            if is_next and numerals.ends_phrase(folded, value):
                return True
            return bool(seen & {"joint", "comma"}) and numerals.is_placed_in_time(folded, value)
        if self._last == "line" and numerals.numbers_a_list(folded, self._name, value):
            return False
        if numerals.numbers_next_item(folded, self._name, value):
            return False
        return "strange" not in seen or self._name.measure.may_stand_apart(value)

    def _counts_nothing(self, value: Value) -> bool:
        if value.unit or (self._name.measure.is_pair and self._folded.startswith("/", value.end)):
            return True
        is_first = not self.values
        return numerals.counts_nothing(
            self._text,
            self._folded,
            self._name,
            value,
            beside_name=is_first and not self._seen & _DISTANCE,
            after_verb=is_first and self._last == "verb",
        )

    def _split_change(self, value: Value, written: str) -> list[Value]:
        """There are two scores in "from 3 to 1", and one in "0 to 1"."""
        if len(value.numbers) == 2 and (change := _CHANGE.fullmatch(written)):
            old, new = value.numbers
            is_range = self._name.measure.is_range(old, new)
            if not is_range or ("from" in self._seen and not self._seen & {"ranged", "ranges", "ranging", "varies"}):
                first = replace(value, end=value.start + change.end("old"), numbers=(old,))
                return [first, replace(value, start=value.start + change.start("new"), numbers=(new,))]
        return [value]
