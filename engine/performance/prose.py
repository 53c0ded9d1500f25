"""Values in running text: "ECOG 1", "KPS on admission was 60%", "was 2+ now +3", "2 on the WHO scale".

After a name, words are read one by one for as long as they still speak of it. data/words.toml gives each word's part.
"""

import re

from chartsift.engine.performance import numerals
from chartsift.engine.performance.names import Name
from chartsift.engine.performance.values import VALUE, Value, numbers_in
from chartsift.engine.performance.vocabulary import first_cue, roles
from chartsift.engine.text.sentences import is_wrapped

REACH = 200
MOST_STRANGE_WORDS = 3

_DATE_OR_TIME = r"\d{1,4}[/.-]\d{1,2}[/.-]\d{2,4}|\d{1,2}/(?:19|2[01])\d\d|\d{1,2}:\d\d"
_ARROW = r"-+>|=+>|[→⟶➔⇒]|(?:verging|bordering|going)\son\b|result(?:ed|ing)\sin\b|vs\."
_BOUND = (
    r"(?P<at_most>[≤⩽≦]|<\s?/?=|=\s?/?\\?<|(?:less\sthan|<)\sor\s(?:equal\sto|=)|no\s(?:more|worse)\sthan|at\smost)"
    r"|(?P<at_least>[≥⩾≧]|>\s?/?=|=\s?/>|(?:(?:greater|more)\sthan|>)\sor\s(?:equal\sto|=)|at\sleast|no\sless\sthan)"
    r"|(?P<below>[<＜]|(?:less|lower)\sthan|below|under(?=\s\d))"
    r"|(?P<above>[>＞]|(?:greater|more|higher|better|worse)\sthan|above|over(?=\s\d)|exceed\w*)"
)
_LEGEND = r"\((?:0|100)%?\s?[=a-z-][^()\d]{3,40}(?:[45]|0|100)\b[^()]{3,40}\)"
_SIGNS = {"at_most": "≤", "at_least": "≥", "below": "<", "above": ">"}
_TOKEN = re.compile(
    rf"""(?:(?<=\w)-(?=[a-z])|[ \t*_"'`\\+~\#)\]?]*)(?:
      (?P<date>{_DATE_OR_TIME}) | (?P<value>{VALUE}) | (?P<arrow>{_ARROW}) | {_BOUND}
    | (?P<when>(?:this|last)\s(?:week|month|year|visit|cycle)\b)
    | (?P<short>(?:dr|approx|i\.e|prev)\.) | (?P<word>[^\W\d_][^\W_]*) | (?P<number>\d[\d.,/]*(?<![.,])[a-z%]*)
    | (?P<remark>\((?!(?:grade\s|score\s)?(?:i+v?|zero|one|two|three|four)\b)[^()\d]{{3,100}}\)|{_LEGEND})
    | (?P<colon>[:=|]|\.{{2,}}|-+) | (?P<comma>[,;]) | (?P<open>[(\[]) | (?P<stop>[.!]) | (?P<line>\n) | (?P<other>.)
    )""",
    re.VERBOSE,
)
_OR_BEYOND = re.compile(
    r"\s(?:points?\s)?(?:or|and)\s(?:(?P<down>less|lower|below|under|better)|more|greater|higher|above|over|worse)\b"
)
_CHANGE = re.compile(r"(?P<old>.+?)[ ]*to[ ]*(?P<new>.+)")
_BETWEEN = re.compile(r"\sand\s(\d+%?)")
_BEFORE = re.compile(
    rf"(?:(?<![\w./-])(?P<value>{VALUE})\)?\s(?:points?\s|(?:functional|performance)\s\w+\s)?\(?"
    r"(?P<link>(?:on|in|by|per|of(?=\sthe)|according\sto|using)\s(?:the\s)?(?:modified\s)?)?)\Z"
)
_LEADS_TO_VALUE = (" a ", " an ", "grade ", " is ", " was ", " with ", " of ")
_AFTER_WORDING = re.compile(
    r"[\s*)]*+(?:[:=|-]|(?<=  ))\s*+(?P<wording>[^\n:]{8,220}?)"
    r"(?:\(|\s[-=]\s|,\s|  )(?:grade\s|score\s)?(\d{1,3}%?)(?:\)|\s*$|\.?\s*\n)"
)
_COORDINATED = re.compile(r"(?:(?:,| and)[a-z ,()]{3,70})? were ((?:both )?\d(?:[^.]|\.\d){0,80})")
_WHOLE_NUMBER = re.compile(r"(?<![\w./])(?:100|[1-9]0|[0-4])(?![\d/]|\.\d)")
_RESTATED = re.compile(r" (?:an?|(?<=him |her )at|(?<=make )that) (\d0?|zero|one|two|three|four)\b(?![/.-]\d|%|-)")
_RESTATES = re.compile(r"(?:\b(?:is|s?he's|now|make|(?:call|put|rate) h(?:im|er))|more like|closer to) \Z")
_SAME_SUBJECT = frozenset(("it", "time", "score", "grade", "she", "he", "patient", "pt"))
_BRINGS_ANOTHER = frozenset(("time", "change", "arrow", "verb", "to"))
_MAIN_VERBS = frozenset(("is", "was", "were", "remains", "remained", "change", "colon"))
_DISTANCE = frozenset(("strange", "comma", "joint", "aside", "stop", "grade"))


def values_after(text: str, folded: str, name: Name, end: int) -> list[Value]:
    """The values that follow a name, up to `end`."""
    reader = _Reader(text, folded, name)
    position, end = name.end, min(end, name.end + REACH)
    while position < end and (token := _TOKEN.match(folded, position)) and token.end() <= end:
        position = reader.read(token) or end
    if not reader.values and name.sure and (worded := _AFTER_WORDING.match(folded, name.end, end + 40)):
        value = Value(*worded.span(2), numbers_in(worded[2]))
        if name.fits(value) and first_cue("grade", folded, *worded.span("wording")):
            return [value]
    if reader.values and (restated := _RESTATED.search(folded, reader.values[-1].end, end)):
        value = Value(*restated.span(1), numbers_in(restated[1]))
        is_said = _RESTATES.search(folded, max(0, restated.start() - 30), restated.start() + 1)
        if (
            is_said
            and name.fits(value)
            and (numerals.ends_phrase(folded, value) or numerals.is_placed_in_time(folded, value))
        ):
            return [*reader.values, value]
    return reader.values or _among_coordinated(folded, name, end)


def _among_coordinated(folded: str, name: Name, end: int) -> list[Value]:
    """In "height, weight and ECOG were 155 cm, 50 kg and 1", only one of the numbers can be the score."""
    if not name.scales or not (listed := _COORDINATED.match(folded, name.end, end)):
        return []
    numbers = [Value(*found.span(), numbers_in(found[0])) for found in _WHOLE_NUMBER.finditer(folded, *listed.span(1))]
    values = [value for value in numbers if name.fits(value) and numerals.ends_phrase(folded, value)]
    return values if len(values) == 1 else []


def value_before(folded: str, name: Name, start: int, *, linked_only: bool) -> list[Value]:
    """One that is linked to its name, as in "2 on the ECOG scale", or only beside it, as in "a 90% Karnofsky"."""
    found = _BEFORE.search(folded, max(start, name.start - 44), name.start)
    if not found or found["value"] in ("i", "o"):
        return []
    value = Value(*found.span("value"), numbers_in(found["value"]))
    is_beside = "%" in found["value"] or f" {folded[max(0, value.start - 6) : value.start]}".endswith(_LEADS_TO_VALUE)
    return [value] if name.fits(value) and (found["link"] or (is_beside and not linked_only)) else []


class _Reader:
    def __init__(self, text: str, folded: str, name: Name) -> None:
        self.values: list[Value] = []
        self._text, self._folded, self._name = text, folded, name
        self._is_series = False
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
        if kind == "when":
            self._last = "time"
            self._seen.add("time")
        elif kind in ("comma", "open", "stop", "line"):
            return token.end() if self._pause(kind) else None
        elif kind in _SIGNS and not (self.values and token[kind] == ">"):
            self._bound, self._last = _SIGNS[kind], "verb"
        elif kind in ("colon", "arrow", "above"):
            self._last, self._in_aside = kind, False
            self._seen.add("colon" if kind == "colon" else "arrow")
        elif kind in ("date", "number"):
            if kind == "number" and not (self._in_aside or self._last in ("open", "name") or "/" in token[0]):
                return None
            self._last = kind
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
        role = roles().get(word)
        if not (role or self._in_aside or self.values) and word.endswith("ed") and self._last != "colon":
            role = "verb"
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
            if self.values:
                self._seen.discard("strange")
        elif role == "aside" or (self._in_aside and word in ("of", "at")):
            self._in_aside, self._last = not self._new_sentence or word in ("on", "at"), "aside"
        elif role == "to":
            self._in_aside, self._last = True, role
        elif role == "time" and self._last not in ("aside", "strange"):
            self._in_aside |= word in ("last", "pre", "post", "prior", "previous")
            self._last = role
        elif self._last in ("aside", "number", "date"):
            self._last = "time" if role == "time" else "strange"
        self._seen.update((word, role))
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
        value = Value(*token.span("value"), numbers_in(written), self._bound)
        self._bound = ""
        if not written[0].isdigit():
            stray = len(written) == 1 and self._last in ("comma", "stop", "line", "joint")
            if stray or not numerals.is_numeral(text, folded, value):
                return value.end if self._word(written, value.end) else None
        if (value.is_whole_scale and "change" not in self._seen) or numerals.is_reference(folded, value):
            self._last = "name"
            return value.end
        if not (self._name.fits(value) and self._is_introduced(value) and self._counts_nothing(value)):
            stays = self._in_aside or self._last == "open"
            self._last = "number"
            return value.end if stays else None
        if "between" in self._seen and (upper := _BETWEEN.match(folded, value.end)):
            value.end, value.numbers = upper.end(), value.numbers + numbers_in(upper[1])
        if beyond := _OR_BEYOND.match(folded, value.end):
            value.end, value.bound = beyond.end(), "≤" if beyond["down"] else "≥"
        self._is_series |= bool(self._seen & {"history", "trend", "visits"})
        self.values += self._split_change(value, written) if "to" in written else [value]
        self._begin("value")
        return value.end

    def _is_introduced(self, value: Value) -> bool:
        seen, folded = self._seen, self._folded
        if self._last in ("strange", "aside") or (self._last == "number" and self.values):
            return False
        if self._new_sentence and not seen & _SAME_SUBJECT:
            return not (self.values or seen - {"line", "colon"} or numerals.numbers_a_list(folded, value))
        if self.values:
            if len(self._name.scales) > 1 and value.is_percent != self.values[-1].is_percent:
                return True
            if seen & _BRINGS_ANOTHER:
                return not {"strange", "verb"} <= seen
            is_pair = (seen == {"and", "joint"} or (self._is_series and seen == {"comma"})) and numerals.ends_phrase(
                folded, value
            )
            return is_pair or (bool(seen & {"joint", "comma"}) and numerals.is_placed_in_time(folded, value))
        if self._last == "line":
            return not numerals.numbers_a_list(folded, value)
        if value.is_percent and not self._name.scales:
            return "strange" not in seen and (self._name.sure or "%" in folded[value.start : value.end])
        return True

    def _counts_nothing(self, value: Value) -> bool:
        if len(self._name.scales) > 1 and self._folded.startswith("/", value.end):
            return True
        is_first = not self.values
        return numerals.counts_nothing(
            self._text,
            self._folded,
            value,
            beside_name=is_first and not self._seen & _DISTANCE,
            after_verb=is_first and self._last == "verb",
        )

    def _split_change(self, value: Value, written: str) -> list[Value]:
        """There are two scores in "from 3 to 1", and one in "0 to 1"."""
        if len(value.numbers) == 2 and (change := _CHANGE.fullmatch(written)):
            old, new = value.numbers
            is_range = (
                (abs(new - old) <= 10 or new == 100) if value.is_percent else new == old + 1 or (old == 0 and new < 4)
            )
            if not is_range or ("from" in self._seen and not self._seen & {"ranged", "ranges", "ranging", "varies"}):
                first = Value(value.start, value.start + change.end("old"), (old,))
                return [first, Value(value.start + change.start("new"), value.end, (new,))]
        return [value]
