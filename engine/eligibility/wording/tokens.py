"""A criterion's question as a row of tokens: concepts, bounds, periods and the small words between them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from chartsift.engine.facts.cancer.asked import asked_in
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.terminology.labs import LOWER_LIMIT, UPPER_LIMIT
from chartsift.engine.text.dates import PERIOD, Period
from chartsift.engine.text.numbers import COUNT, NUMBER, count_of, number_of
from chartsift.engine.text.units import UNIT
from chartsift.engine.text.wordlists import data_file, phrases

LONGEST_TERM = 8


class Token(NamedTuple):
    role: str
    text: str
    value: Any = None


class Limits(NamedTuple):
    bounds: dict[str, float]
    unit: str


_SIGNS = str.maketrans(
    {
        "≥": ">=",
        "⩾": ">=",
        "≧": ">=",
        "≤": "<=",
        "⩽": "<=",
        "≦": "<=",
        "–": "-",
        "~": "-",
        "，": ",",
        "；": ";",
        "（": "(",
        "）": ")",
        "—": "-",
        "’": "'",
        "＞": ">",
        "＜": "<",
        "\\": "",
    }
)
_NUMBERING = re.compile(r"^\s*(?:[-*•]|\(?(?:\d{1,2}|[ivx]{1,4}|[a-z])[.)])\s+")
_WORD = re.compile(r"[^\W_]+(?:['.][^\W_]+)*|\S")
_COMPARISONS = {
    "at_least": (
        r">\s*=|=\s*>|>/=|at least|(?:no|not) (?:less|lower|younger) than|"
        r"(?:greater|more|higher|older) than or equal to|equal to or (?:greater|more|higher|older) than"
        r"|at or above|a minimum of"
    ),
    "at_most": (
        r"<\s*=|=\s*<|</=|at most|up to|(?:no|not) (?:more|greater|higher|older) than|"
        r"(?:less|lower|younger) than or equal to|equal to or (?:less|lower) than|at or below|not exceeding"
        r"|a maximum of"
    ),
    "above": r">|(?:greater|more|higher|older|longer) than|above|over|exceed(?:s|ing)?|in excess of",
    "below": r"<|(?:less|lower|younger|fewer) than|below|under",
}
_COMPARISON = "|".join(f"(?P<{name}>{words})" for name, words in _COMPARISONS.items())
_NORMAL = (
    r"(?:the\s+)?(?:institutional\s+)?(?:uln|lln|n\b|(?:upper|lower)\s+(?:limits?\s+of\s+(?:the\s+)?normal"
    r"(?:\s+range)?|normal\s+limit|reference\s+limit))(?:\s*\([ul]ln\))?"
)
_BOUND_UNIT = (
    rf"(?:(?:[x×*]|times|fold)?\s*{_NORMAL}|kg/m\^?[2²]|[cf]\b|{UNIT}|(?:years?|yrs?|y|months?|weeks?|days?)"
    r"(?=old|\b)|drinks (?:a|per) week)"
)
_AMOUNT = rf"(?P<number>{NUMBER})\s*(?P<unit>{_BOUND_UNIT})?"
_OF_AGE = r"(?P<of_age>[\s-]*(?:old|of age))?"
_BOUND_FORMS = [
    rf"(?:{_COMPARISON})\s*(?P<the_age>(?:the\s+)?age\s+(?:of\s+)?)?{_AMOUNT}{_OF_AGE}",
    rf"(?:{_COMPARISON})\s*(?P<unit>{_NORMAL})",
    (
        rf"{_AMOUNT}{_OF_AGE}\s*(?:(?:or|and)\s+(?:(?P<at_least>older|more|greater|higher|above|over)|"
        r"(?P<at_most>younger|less|lower|below|under))\b|(?P<plus>\+))"
    ),
    (
        rf"(?:between\s+(?:the\s+(?P<the_age>ages)\s+of\s+)?|from\s+)?(?P<first>{NUMBER})\s*(?:%|years?)?\s*"
        rf"(?:(?:-|to|through|and|or|,\s*\d\s*,?\s*or|,\s*\d\s*,|,)\s*){_AMOUNT}{_OF_AGE}"
    ),
    r"(?:=\s*)?(?P<first>(?P<number>\d))(?![\w.])",
]
# Every moment at which a patient joins a trial is taken to be now.
_JOINING = (
    r"the|of|first|1st|study|trial|day|1|cycle|c1d1|screening|visit|enrol+ment|entry|randomi[sz]ation|registration"
    r"|inclusion|baseline|obtaining|signing|informed|consent|form|dose|dosing|administration|drugs?|treatment|therapy"
    r"|intervention|medication|start|starting|initiation|index|date|planned|protocol"
)
_SINCE = rf"(?:\s+(?:prior to|before|preceding|of|from)(?:\s+(?:{_JOINING})\b)+)?"
_WINDOW = re.compile(
    rf"(?:(?:with)?in|during|over|for)\s+(?:the\s+)?(?:past|last|previous|preceding|prior)\s+{PERIOD}{_SINCE}|"
    rf"(?:within|in the)\s+(?P<period>{COUNT}[\s-]*\w+){_SINCE}"
)
_SCALE = re.compile(
    r"(?:(?P<karnofsky>karnofsky|kps)|eastern cooperative oncology group|ecog|zubrod|who(?=\s+p))"
    r"(?:[\s/-]*(?:\((?:ecog|kps|ps|ecog[ -]ps)\)|performance|physical|status|scale|score|ps|who)\b\)?|\s*\("
    r"(?:ecog|kps|ps|ecog[ -]ps)\))*|performance status(?!\s*\(?(?:ecog|k))"
)
_NEED = re.compile(
    rf"(?:at least\s+(?P<count>{COUNT})|(?P<or_more>{COUNT})\s+or more)"
    r"(?P<of>\s+of(?:\s+the\s+following)?\s*:?)?(?:\s+different)?(?=\s+[a-z(])"
)
_OUTRANK_CONCEPTS = ("ever", "family", "not", "never", "with", "have", "another")


@cache
def _roles() -> dict[str, str]:
    data = data_file("wording", __package__)
    roles = dict.fromkeys(phrases(data["exceptions"]["words"]), "excepted")
    roles |= dict.fromkeys(data["qualifiers"], "qualifier")
    for role, listed in reversed(data["roles"].items()):
        roles |= dict.fromkeys(phrases(listed), role)
    for role in ("now", "ever"):
        roles |= dict.fromkeys(phrases(data["roles"][role]), role)
    return {" ".join(_WORD.findall(phrase)): role for phrase, role in roles.items()}


def is_function_word(word: str) -> bool:
    return word in _roles() or word in ("for", "from", "than", "will", "which", "within", "study", "trial", "least")


def concepts_in(text: str, terminology: Terminology) -> list[Concept]:
    return [token.value for token in tokens_of(text, terminology) if token.role == "concept"]


def tokens_of(question: str, terminology: Terminology) -> Iterator[Token]:
    text = _NUMBERING.sub("", " ".join(question.replace("İ", "I").translate(_SIGNS).split())).rstrip(" .;?:-")
    lowered, words = text.lower(), list(_WORD.finditer(text))
    position = 0
    asked = {
        start: Token("stage", text[start:end], fields["stage"])
        if "stage" in fields
        else Token("asked", text[start:end], fields)
        for start, end, fields in asked_in(text, terminology)
    }
    for index, word in enumerate(words):
        if word.start() < position:
            continue
        following = words[index : index + 2 * LONGEST_TERM]
        cue, concept = _cue(lowered, following), _concept(text, following[: LONGEST_TERM + 2], terminology)
        if cue and cue.role in _OUTRANK_CONCEPTS and concept and " of " in f"{cue.text} ":
            concept = None
        # The longest reading wins, and a small word wins a tie with a concept.
        found: list[Token | None] = [*_patterns(lowered, word.start()), cue, concept]
        found.insert(0, asked.get(word.start()))
        token = max(filter(None, found), key=lambda token: len(token.text), default=None)
        token = token or Token(word[0] if word[0] in ",;:()-" else "unknown", word[0])
        position = word.start() + len(token.text)
        written = text[word.start() : position]
        if token.role == "bound" and (unit := re.search(re.escape(token.value.unit), written, re.IGNORECASE)):
            token = token._replace(
                value=token.value._replace(
                    unit=unit[0] if "/" in unit[0] or "hg" in token.value.unit else token.value.unit
                )
            )
        if token.role != "-":
            yield token._replace(text=written)
        if rest := re.match(r"[^\W_]+", text[position:]) if written[-1].isalnum() else None:
            yield Token("unknown", written + rest[0])


def _cue(lowered: str, words: list[re.Match[str]]) -> Token | None:
    for last in reversed(range(len(words))):
        phrase = " ".join(word[0].lower() for word in words[: last + 1] if word[0] != "-")
        if words[last][0] != "-" and words[0][0] != "-" and (role := _roles().get(phrase)):
            return Token(role, lowered[words[0].start() : words[last].end()], phrase)
    return None


def _concept(text: str, words: list[re.Match[str]], terminology: Terminology) -> Token | None:
    for last in reversed(words):
        written = text[words[0].start() : last.end()]
        if (
            not (written[0].isalnum() and last[0][-1].isalnum())
            or written.isdigit()
            or re.search(r"[,;:(<>]| or ", written)
        ):
            continue
        # "Non-pregnant" is in the terminology only to hide "pregnant" in notes.
        if re.match(r"(?i)non-?\s?(?:pregnant|lactating|diabetic)", written):
            continue
        if concept := terminology.find(written):
            terms = terminology.terms(concept)
            # Typed in lower case, "mi" is an infarction; but "all" and "as" are only words.
            if written in terms or written not in phrases(
                data_file("wording", __package__)["exceptions"]["plain_words"]
            ):
                return Token("concept", written, concept)
    return None


def _patterns(lowered: str, start: int) -> Iterator[Token]:
    if window := _WINDOW.match(lowered, start):
        try:
            period = Period.parse(window["period"] or f"{window['count'] or 1} {window['unit']}")
            yield Token("window", window[0], str(period))
        except ValueError:
            pass
    if scale := _SCALE.match(lowered, start):
        yield Token("scale", scale[0], "Karnofsky" if scale["karnofsky"] else "ECOG")
    if (need := _NEED.match(lowered, start)) and (
        need["of"] or not re.match(rf"\s*{_BOUND_UNIT}", lowered[need.end() :])
    ):
        count = count_of(need["count"] or need["or_more"])
        if count == int(count) and 1 < count <= 5 and (need["of"] or not need[0][-1].isdigit() or need["or_more"]):
            yield Token("need" if need["of"] else "distinct", need[0], int(count))
    for form in _BOUND_FORMS:
        if bound := re.compile(form).match(lowered, start):
            yield Token("bound", bound[0].rstrip(), _limits(bound))


def _limits(match: re.Match[str]) -> Limits:
    parts = match.groupdict()
    number, unit = number_of(parts.get("number") or "1"), parts.get("unit") or ""
    if re.search(rf"(?<![a-z/]){_NORMAL}", unit):
        unit = UPPER_LIMIT if not re.search("lln|lower", unit) else LOWER_LIMIT
    elif parts.get("of_age") or parts.get("the_age") or re.search("older|younger", match[0]):
        unit = f"{unit or 'years'} old"
    if parts.get("first"):
        return Limits({"at_least": number_of(parts["first"]), "at_most": number}, unit)
    return Limits({next((name for name in _COMPARISONS if parts.get(name)), "at_least"): number}, unit)
