"""A biomarker's result, with its variant, score or percentage."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.facts.cancer.report import Report, words
from chartsift.engine.facts.cancer.variants import ALTERATION, KINDS, variant_in
from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.numbers import COMPARATOR, NUMBER, number_of
from chartsift.engine.text.spacing import fold

LONGEST_RESULT = 220
AMPLIFIED_RATIO = 2.0
_COMPARATOR = re.sub(r"\?P<\w+>", "?:", COMPARATOR)
_ROLES = {
    "no_result": words("no_result").pattern,
    "ish": r"\b(?:[fcsd]?ish|in.situ hybridi[sz]ation)\b",
    "ratio": rf"(?:her-?2/cep ?17 )?ratio(?: of| is)?[\s:=]*{NUMBER}",
    "equivocal": r"equivocal|borderline",
    "negative": (
        r"neg(?:ative)?\b|wild[\s-]?type|wt\b|not\.?\s+(?:detected|amplified|mutated|identified"
        r"|found|present|seen|over-?expressed)"
        r"|non-?\s?(?:amplified|mutated|reactive)|un(?:mutated|amplified|methylated|detected)|absent"
        r"|none\b|stable|proficient|intact|normal\b"
    ),
    "denial": r"(?:no|not|without)\b(?: evidence of)?",
    "low": r"(?:ultra-?)?low\b(?![ -](?:pos|grade|level))|l\b",
    "positive": (
        r"(?:low[ -])?pos(?:itive|itivity)?\b|detected|present|identified|found|high\b|h\b"
        r"|methylated|deficient|unstable|carrier"
    ),
    "percent": (
        rf"(?:(?:tps|cps)[\s:=]*(?:of )?)?(?:(?:{_COMPARATOR})\s*)?{NUMBER}(?:\s*%?\s*(?:-|to)\s*{NUMBER})?\s*%"
        rf"|cps[\s:=]*(?:of )?(?:(?:{_COMPARATOR})\s*)?{NUMBER}"
    ),
    "score": r"[0-3]\s?\+|\+[1-3]\b|0(?![\d/]|\.\d)|zero",
    "alteration": ALTERATION,
    "plus": r"\++(?:ve\b)?(?!/-)",
    "minus": r"-ve\b|-(?=\s*(?:[,;/)]|\.?\s*$|\.\s)|\s+(?:breast|invasive|disease|cancer|idc|and|(?:er|pr|her)\b))",
    "test": words("marker_tests").pattern,
    "link": rf"{words('marker_links').pattern}|tps|cps|\(tps\)|\d/8|[\s:=(),;./'\[\]-]",
}
_TOKEN = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _ROLES.items()))
_RESULTS = ("no_result", "equivocal", "negative", "positive", "low", "percent", "score", "plus", "minus", "ratio")
# The result of a list of markers follows the last of them: "ER, PR and HER2 negative".
_OTHER_MARKERS = re.compile(
    r"(?:\s*(?:,? ?(?i:and|or)\b|[,/&])\s*(?:(?i:progesterone|her-?2)|"
    r"(?!(?:IHC|FISH|ISH|NEU|POS|NEG|NOT|WILD)|[A-Z]\d\d)[A-Z][A-Za-z]?[A-Z\d][A-Z\d-]{0,5}(?<!-)|PR|ER)\b)*"
)
_LEAD = re.compile(
    r"(?:(?P<negative>negative for|wild[\s-]?type(?: for)?|absence of|lacks?)|positive for"
    r"|harbou?r\w*|carrier of|mutant|mutated"
    rf"|(?:{ALTERATION})\s+(?:\w+\s+){{0,2}}?(?:in|of))\s(?:(?!positive|negative|\bbut\b)[^.;:]){{0,50}}$"
)
_SAYS_ITS_RESULT = re.compile(r"msi-?h|dmmr|pmmr|mss|stable|ficient|eml4|philadelphia")
_GOES_ON = ("ish", "ratio")
RECEPTORS = ("HER2", "estrogen receptor", "progesterone receptor")
_BY_STAIN = (*RECEPTORS, "hormone receptor", "PD-L1")


class Reading(NamedTuple):
    result: str = ""
    variant: str = ""
    amount: Amount | None = None
    weight: int = 0
    """Hybridization outranks a stated result, that a score, and that an alteration which is only named."""
    length: int = 0
    """Of the text after the name that was read."""


def read_biomarkers(facts: Sequence[Fact]) -> None:
    """Give the biomarkers of one note their results, and mark those that another outranks."""
    weights = {}
    for fact in facts:
        text, (start, end) = fact.note.text, fact.term
        reading = reading_of(
            fact.concept.name, fold(text)[fact.sentence[0] : start], fact.name, text[end : end + LONGEST_RESULT]
        )
        sentence = fold(text)[max(fact.sentence[0], start - 90) : min(fact.sentence[1], end + 70)]
        is_field = reading.weight > 1 and re.match(r"[^.,;]{0,30}:|\W*(?:pos|neg)", fact.after.lower())
        if not is_field and (cue := words("explains").search(sentence)):
            fact.context = Context(Assertion.SET_ASIDE, cue[0])
            continue
        if fact.context.assertion is Assertion.NEGATED and not fact.context.denied_of:
            is_own = reading.weight > 1 and not re.search(r"\bno\b[^,;]*$", fact.before.lower())
            if not is_own and not (reading.length and not reading.result and reading.weight):
                reading = reading._replace(result="negative", weight=2)
            fact.context = Context()
        elif (
            fact.context.assertion is Assertion.UNCERTAIN
            and reading.weight > 1
            and fact.context.cue in fact.after.lower()
        ):
            fact.context = Context()
        fact.result, fact.variant, fact.amount = reading.result, reading.variant, reading.amount
        if reading.result and fact.is_affirmed:
            weights[id(fact)] = 0 if reading.result == "equivocal" else reading.weight
    standing = [fact for fact in facts if id(fact) in weights]
    for fact in standing:
        fact.superseded = any(_outranks(other, fact, weights[id(other)] - weights[id(fact)]) for other in standing)


def _outranks(other: Fact, fact: Fact, lead: int) -> bool:
    if other.concept != fact.concept or other.result == fact.result:
        return False
    if fact.concept.name in _BY_STAIN:
        return ("mutation" in other.variant) == ("mutation" in fact.variant) and lead > 0
    if other.result == "positive" and not set(fact.variant.split()) <= set(other.variant.split()):
        # A gene with one variant is not wild type for lacking another.
        return True
    return (
        lead > 0
        and set(other.variant.split()) - KINDS <= set(fact.variant.split())
        and (
            other.result == "positive"
            or other.variant in ("", fact.variant)
            or set(other.variant.split()) <= set(fact.variant.split())
        )
    )


def reading_of(marker: str, before: str, name: str, after: str) -> Reading:
    """`before` is in lower case. A result may be part of the name, as in "EGFR-mutant"."""
    name = name.lower()
    listed = _OTHER_MARKERS.match(after)
    skipped = listed.end() if listed else 0
    tokens, length = _tokens(_own_words(name), after[skipped:].lower().replace("–", "-").replace("—", "-"))
    roles = [role for role, _ in tokens]
    lead = _LEAD.search(before)
    named = " ".join(
        [
            lead[0] if lead and not lead["negative"] and " for " not in lead[0] else "",
            name,
            *(text for role, text in tokens if role == "alteration"),
        ]
    )
    variant = variant_in(named.replace("p53", "").replace("cd117", ""), marker)
    amount = next((_amount(text) for role, text in tokens if role == "percent"), None)
    scores = [re.sub(r"[^1-3]", "", text) or "0" for role, text in tokens if role == "score"]
    result, weight = _stated(tokens, marker)
    if not result and not weight:
        if lead and (lead["negative"] or "test" not in roles):
            result, weight = "negative" if lead["negative"] else "positive", 2 if " for " in lead[0] else 1
        elif amount:
            limit = 10 if marker == "tumor mutational burden" else 1
            result, weight = "positive" if amount.low >= limit else "negative" if amount.high < limit else "", 2
        elif scores and marker in _BY_STAIN:
            by_score = {"0": "negative", "1": "negative", "2": "equivocal"} if marker == "HER2" else {"0": "negative"}
            result, weight = by_score.get(scores[0], "positive"), 2
        elif ("alteration" in roles or variant or _SAYS_ITS_RESULT.search(name)) and "test" not in roles:
            result, weight = "positive", 1
    if marker == "HER2" and (scores or "low" in roles):
        level = f"{scores[0]}+".replace("0+", "0") if scores else ""
        variant = f"{variant} {level} {'low' * (result == 'negative' and level not in ('0', '3+'))}"
    if any("cps" in text for _, text in tokens[: roles.index("percent") + 1 if amount else 0]) or "combined" in name:
        variant += " CPS"
    return Reading(result, " ".join(variant.split()), amount, weight, length and skipped + length)


@cache
def _own_words(name: str) -> str:
    """What a name says after the marker itself."""
    gaps = re.finditer(r"[\s-](?=[a-z])", name)
    return next(
        (
            name[gap.start() :]
            for gap in gaps
            if (m := _TOKEN.match(name, gap.end()))
            and m.lastgroup != "link"
            and not name[m.end() : m.end() + 1].isalpha()
        ),
        "",
    )


def _tokens(own: str, after: str) -> tuple[list[tuple[str, str]], int]:
    """The run of words that can be part of a result. Once it has one, only a second test carries it past a pause."""
    text, position, reached = own + after, 0, 0
    tokens: list[tuple[str, str]] = []
    pause = ""
    while (token := _TOKEN.match(text, position)) and not (
        token[0][-1].isalpha() and text[token.end() : token.end() + 1].isalpha()
    ):
        role, position = token.lastgroup or "", token.end()
        if role == "link":
            pause += token[0] if token[0] in ",;.\n" or token[0] in ("and", "but") else ""
            continue
        has_result = any(each in _RESULTS for each, _ in tokens)
        is_stop = bool(re.search(r"[.;\n]", pause))
        is_answer = role in _RESULTS and not re.match(r" (?:for|control|margin|lymph|node)", text[position:])
        is_detail = role in ("percent", "score", "alteration") or (
            role in _RESULTS and not is_stop and tokens[-1:] and tokens[-1][0] in ("score", "percent", "ratio")
        )
        if pause and role not in _GOES_ON:
            if has_result and (not is_detail or (is_stop and role == "alteration")) and tokens[-1][0] != "ish":
                break
            if (
                not has_result
                and (not is_answer or (role == "no_result" and is_stop))
                and (is_stop or role in ("denial", "test"))
            ):
                break
        tokens.append((role, token[0]))
        pause, reached = "", position
    return tokens, max(0, reached - len(own))


def _stated(tokens: list[tuple[str, str]], marker: str) -> tuple[str, int]:
    """The result that is given in words, and its weight. A test that is awaited has a weight and no result."""
    said: list[tuple[int, str]] = []
    weight, is_denied = 2, False
    for place, (role, text) in enumerate(tokens):
        following = [each for each, _ in tokens[place + 1 : place + 2]]
        weight = 3 if role == "ish" or (following == ["ish"] and not said and len(tokens) == place + 2) else weight
        if role == "denial":
            is_denied = True
        elif role == "ratio":
            said.append((2, "positive" if number_of(re.findall(NUMBER, text)[-1]) >= AMPLIFIED_RATIO else "negative"))
        elif role == "no_result" and not said and not any(each in _RESULTS for each, _ in tokens[:place]):
            return "", 1
        elif role in ("negative", "minus", "low") or (is_denied and role in ("positive", "alteration")):
            said.append((weight, "negative"))
        elif role in ("positive", "plus") or text == "amplified":
            is_of_cells = place and tokens[place - 1][0] == "percent"
            said += [] if is_of_cells else [(weight, "positive")]
        elif role == "equivocal":
            said.append((1, "equivocal"))
    weight, result = max(said, key=lambda each: each[0], default=(0, ""))
    return result, max(weight, 2 * bool(result))


def _amount(written: str) -> Amount:
    numbers = list(map(number_of, re.findall(NUMBER, written)))
    low, high, sign = numbers[0], numbers[-1], re.search(COMPARATOR, written)
    if sign and sign.lastgroup in ("below", "at_most"):
        low, high = 0, high - 0.01 * (sign.lastgroup == "below")
    elif sign:
        low, high = low + 0.01 * (sign.lastgroup == "above"), 100
    return Amount(low, high, " ".join(written.upper().split()) if "ps" in written else written)


def triple_negative_facts(report: Report) -> list[Fact]:
    named = report.knowledge.named
    said = [
        fact for fact in report.cancers if fact.concept == named("triple-negative breast cancer") and fact.is_affirmed
    ]
    return [replace(fact, concept=named(marker), result="negative") for fact in said for marker in RECEPTORS]
