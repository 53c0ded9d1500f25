"""Values in running text: "ECOG 1", "KPS on admission was 60%", "was 2+ now +3", "2 on the WHO scale".

After a name, words are read one by one for as long as they still speak of it. data/words.toml gives each word's part.
"""

import re

from chartsift.engine.performance.names import KARNOFSKY, Name
from chartsift.engine.performance.values import VALUE, Value, numbers_in
from chartsift.engine.performance.vocabulary import first_cue, roles, words_of

REACH = 200
MOST_STRANGE_WORDS = 3

_DATE_OR_TIME = r"\d{1,4}[/.-]\d{1,2}[/.-]\d{2,4}|\d{1,2}/(?:19|2[01])\d\d|\d{1,2}:\d\d"
_AT_MOST = (
    r"≤|⩽|≦|<\s?/?=|=\s?/?<|(?:less\sthan|<)\sor\s(?:equal\sto|=)|no\s(?:more|greater|higher|worse)\sthan|at\smost"
)
_AT_LEAST = r"≥|⩾|≧|>\s?/?=|=\s?/>|(?:(?:greater|more)\sthan|>)\sor\s(?:equal\sto|=)|at\sleast|no\sless\sthan"
_BELOW = r"<|＜|(?:less|lower)\sthan|below|under(?=\s\d)"
_ABOVE = r">|＞|(?:greater|more|higher|better|worse)\sthan|above|over(?=\s\d)|exceed\w*"
_BOUNDS = {"at_most": "≤", "at_least": "≥", "below": "<", "above": ">"}
_TOKEN = re.compile(
    rf"""[ \t*_"'`\\+~\#)\]?]*(?:
      (?P<date>{_DATE_OR_TIME}) | (?P<value>{VALUE}) | (?P<arrow>-+>|=+>|[→⟶➔⇒])
    | (?P<at_most>{_AT_MOST}) | (?P<at_least>{_AT_LEAST}) | (?P<below>{_BELOW}) | (?P<above>{_ABOVE})
    | (?:(?:dr|approx|vs|i\.e|prev)\.|(?P<word>[^\W\d_][^\W_]*)) | (?P<number>\d[\d.,/]*(?<![.,])[a-z%]*)
    | (?P<colon>[:=|]|\.{{2,}}|-+) | (?P<comma>[,;]) | (?P<open>[(\[]) | (?P<stop>[.!]) | (?P<line>\n) | (?P<other>.)
    )""",
    re.VERBOSE,
)
_NEXT = re.compile(r"(?P<gap>[ -]?)(?P<word>[a-z][a-z0-9]*)(?P<label>[ a-z]{0,12}:)?|(?P<more>\s?/\s?\d|[%°]|-\d)")
_OR_BEYOND = re.compile(
    r"\s(?:points?\s)?(?:or|and)\s(?:(?P<down>less|lower|below|under|better)|more|greater|higher|above|over|worse)\b"
)
_CHANGE = re.compile(rf"(?P<old>.+?)[ ]*to[ ]*(?P<new>{VALUE})")
_BETWEEN = re.compile(rf"\sand\s({VALUE})")
_LIST_NUMBER = re.compile(r"[.)]\s+[a-z]")
_BEFORE = re.compile(
    rf"(?<![\w./-])(?:(?P<linked>{VALUE})\)?\s(?:points?\s)?\(?(?:on|in|by|per|according\sto|using)\s(?:the\s)?(?:modified\s)?"
    rf"|(?:an?|grade|is|was|with|of)\s(?P<bare>{VALUE})\s\(?|(?P<percent>\d0\s?%|100\s?%)\s\(?)\Z"
)
_AFTER_WORDING = re.compile(
    rf"[\s*)]*[:=-](?P<wording>[^\n:]{{8,220}}?)(?:\(|\s[-=]\s)(?:grade\s|score\s)?({VALUE})(?:\)|\s*$|\.?\s*\n)"
)


def values_after(text: str, folded: str, name: Name, end: int) -> list[Value]:
    """The values that follow a name, up to `end`."""
    reader = _Reader(text, folded, name)
    position, end = name.end, min(end, name.end + REACH)
    while position < end and (token := _TOKEN.match(folded, position)) and token.end() <= end:
        position = reader.read(token) or end
    if not reader.values and name.sure and (worded := _AFTER_WORDING.match(folded, name.end, end + 40)):
        value = Value(*worded.span(2), numbers_in(worded[2]))
        if fits(name, value) and worded[2][0].isdigit() and first_cue("grade", folded, *worded.span("wording")):
            return [value]
    return reader.values


def value_before(folded: str, name: Name, start: int, *, linked_only: bool) -> list[Value]:
    """ "2 on the ECOG scale" is linked to its name, and "a 90% Karnofsky" only stands beside it."""
    found = _BEFORE.search(folded, max(start, name.start - 45), name.start)
    if not found or not (form := found.lastgroup) or (linked_only and form != "linked") or found[form] in ("i", "o"):
        return []
    value = Value(*found.span(form), numbers_in(found[form]))
    return [value] if fits(name, value) else []


def fits(name: Name, value: Value) -> bool:
    """Whether a value is on the scale that was named."""
    if value.is_percent:
        return KARNOFSKY in name.scales or not name.scales
    return name.scales != (KARNOFSKY,) or value.numbers == (0,)


class _Reader:
    def __init__(self, text: str, folded: str, name: Name) -> None:
        self.values: list[Value] = []
        self._text, self._folded, self._name = text, folded, name
        self._last = "name"
        """The part played by the last token that mattered."""
        self._words: set[str] = set()
        """The words since the name or the last value, and their parts."""
        self._strange = 0
        self._in_aside = self._new_clause = self._new_sentence = False
        self._bound = ""

    def read(self, token: re.Match[str]) -> int | None:
        """Where to read on, or None when the words have left the subject."""
        kind = token.lastgroup or "abbreviation"
        if kind == "value":
            return self._value(token)
        if kind == "word":
            return token.end() if self._word(token["word"], token.end()) else None
        if kind in _BOUNDS:
            self._bound, self._last = _BOUNDS[kind], "verb"
            self._words.add("arrow" if kind == "above" and self.values else kind)
        elif kind in ("comma", "open", "stop", "line"):
            if kind == "stop" or (
                kind == "line" and (self.values or self._strange or token.string[token.start() - 1] == "\n")
            ):
                if self._new_sentence and self._words - {"line", "stop"}:
                    return None
                self._new_sentence = True
            self._new_clause |= kind != "open" or bool(self.values)
            self._in_aside = kind == "open" and not self.values
            self._last = kind if kind != "open" or self._last != "strange" else "strange"
            self._words.add(kind)
        elif kind in ("colon", "arrow"):
            self._last, self._in_aside = kind, False
            self._words.add(kind)
        elif kind in ("date", "number"):
            if kind == "number" and not (self._in_aside or self._last in ("open", "name") or "/" in token[0]):
                return None
            self._last = kind
        return token.end()

    def _word(self, word: str, end: int) -> bool:
        role = roles().get(word)
        if role == "measure" or (word == "stage" and self._last != "name"):
            return False
        if role is None:
            if not self._in_aside:
                self._strange += 1
                starts_field = self._folded.startswith(":", end) or self._last == "colon"
                if self._new_clause or self.values or starts_field or self._strange > MOST_STRANGE_WORDS:
                    return False
            self._words.add("strange")
            self._last = "strange"
            return self._name.sure or bool(self.values) or self._in_aside
        self._words.update((word, role))
        if role == "joint":
            self._new_clause, self._in_aside, self._last = True, False, role
        elif role in ("verb", "change"):
            self._in_aside, self._last = False, "verb"
        elif role == "aside" or (role == "to" and (self._in_aside and word in ("of", "at"))):
            self._in_aside, self._last = not self._new_sentence or word in ("on", "at"), "aside"
        elif role == "to":
            self._in_aside, self._last = True, role
        elif role == "time" and self._last not in ("aside", "strange"):
            self._in_aside |= word in ("last", "pre", "post", "prior", "previous")
            self._last = role
        elif self._last in ("aside", "number", "date"):
            self._last = "time" if role == "time" else "strange"
        return True

    def _value(self, token: re.Match[str]) -> int | None:
        start, end = token.span("value")
        written = token["value"]
        value = Value(start, end, numbers_in(written), self._bound)
        self._bound = ""
        if not written[0].isdigit() and not self._is_numeral(start, end):
            return end if self._word(written, end) else None
        if self._is_whole_scale(value):
            self._last = "name"
            return end
        if not (fits(self._name, value) and self._is_introduced(value) and self._stands_alone(value)):
            stays = self._in_aside or self._last == "open" or self._folded.startswith("/", end)
            self._last = "number"
            return end if stays else None
        if "between" in self._words and (upper := _BETWEEN.match(self._folded, end)):
            value.end, value.numbers = upper.end(), value.numbers + numbers_in(upper[1])
        if beyond := _OR_BEYOND.match(self._folded, value.end):
            value.end, value.bound = beyond.end(), "≤" if beyond["down"] else "≥"
        if self.values and "arrow" in self._words:
            value.bound = ""
        self.values += self._split_change(value, written)
        self._words, self._strange, self._last = set(), 0, "value"
        self._in_aside = self._new_clause = self._new_sentence = False
        return value.end

    def _is_numeral(self, start: int, end: int) -> bool:
        """Not the pronoun "I", the "IV" of a drip, or the "one" of "one of the factors"."""
        written, following = self._text[start:end], _NEXT.match(self._folded, end)
        word = following["word"] if following and not following["label"] else None
        if written.lower() in ("i", "o", "iv"):
            closed = word is None or roles().get(word) in ("joint", "aside", "to", "time")
            return written.isupper() and closed and self._last not in ("comma", "stop", "line", "joint")
        return word != "of" and not self._folded[end : end + 1].isalpha()

    def _is_whole_scale(self, value: Value) -> bool:
        """As in "ECOG (0-4): 2"."""
        whole = len(value.numbers) == 2 and min(value.numbers) <= 1 and max(value.numbers) >= 4
        return whole and "change" not in self._words

    def _is_introduced(self, value: Value) -> bool:
        words = self._words
        if self._last in ("strange", "aside") or (self._last == "number" and self.values):
            return False
        if self._new_sentence and not words & {"it", "time", "score", "she", "he", "patient", "pt", "grade"}:
            return not self.values and not words - {"line", "colon"} and not self._is_list_number(value)
        if self.values:
            both_scales = len(self._name.scales) > 1 and value.is_percent != self.values[-1].is_percent
            listed = bool(words & {"joint", "comma"}) and self._next_role(value) in ("aside", "to", "time", "open")
            told = words & {"time", "change", "arrow", "verb", "to", "from"} and not {"strange", "verb"} <= words
            return both_scales or listed or bool(told)
        if self._last == "line" and self._is_list_number(value):
            return False
        if value.is_percent and not self._name.scales:
            return "strange" not in words and (self._name.sure or "%" in self._folded[value.start : value.end])
        return True

    def _is_list_number(self, value: Value) -> bool:
        numbered = _LIST_NUMBER.match(self._folded, value.end)
        return bool(numbered) and not first_cue("grade", self._folded, value.end, value.end + 25)

    def _next_role(self, value: Value) -> str | None:
        if following := _NEXT.match(self._folded, value.end):
            return roles().get(following["word"]) if following["word"] != "of" else None
        return "open" if self._folded.startswith(" (", value.end) else None

    def _stands_alone(self, value: Value) -> bool:
        """Whether it is free of a unit or a thing counted. The further from its name, the plainer that must be."""
        following = _NEXT.match(self._folded, value.end)
        if not following:
            return True
        if following["more"]:
            return len(self._name.scales) > 1 and "/" in following["more"]
        word = following["word"]
        capital = self._text[following.start("word")].isupper()
        if following["label"] and capital:
            return True
        beside_name = not self.values and not self._words & {"strange", "comma", "joint", "aside", "stop"}
        if word in words_of("unit"):
            # A capital starts the next field: "ECOG 1 HR 80", "PS 0 Cycle 2".
            return beside_name and capital and bool(following["gap"]) and word not in ("gy", "l", "fr", "am", "pm")
        if not following["gap"]:
            return capital and self._text[following.start("word") + 1 : following.end("word")].islower()
        if word == "of":
            return False
        if beside_name or capital:
            return True
        if word in words_of("adjective") and self._folded[following.end("word") :][:4].strip() not in ("to", ""):
            return False
        role = roles().get(word)
        told_outright = not self.values and self._last == "verb" and not word.endswith("s")
        return told_outright or role not in (None, "measure")

    def _split_change(self, value: Value, written: str) -> list[Value]:
        """ "From 3 to 1" is two scores, where "0 to 1" is one."""
        if len(value.numbers) == 2 and (change := _CHANGE.fullmatch(written)):
            old, new = value.numbers
            worsens = new < old if value.is_percent else new > old
            changes = "from" in self._words and not self._words & {"ranged", "ranges", "ranging", "varies"}
            if changes or not (worsens or value.is_percent) or (value.is_percent and new - old > 10 and new < 100):
                first = Value(value.start, value.start + change.end("old"), (old,))
                return [first, Value(value.start + change.start("new"), value.end, (new,))]
        return [value]
