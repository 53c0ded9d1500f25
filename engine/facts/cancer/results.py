"""The result that is written beside a biomarker's name, with its variant, score or percentage."""

import re
from typing import NamedTuple

from chartsift.engine.facts.cancer.ranges import ANY_COMPARATOR, PER_MEGABASE
from chartsift.engine.facts.cancer.report import words
from chartsift.engine.facts.cancer.variants import ALTERATION, variant_in
from chartsift.engine.facts.fact import Amount
from chartsift.engine.text.numbers import COMPARATOR, NUMBER, number_of
from chartsift.engine.text.spacing import fold

NAMED, STATED, BY_HYBRIDIZATION = 1, 2, 3
"""How much a result weighs. "EGFR mutation" only names an alteration."""
AMPLIFIED_RATIO = 2.0
HIGH_FROM = {"tumor mutational burden": 10}
"""Any other marker is positive from 1%."""
Token = tuple[str, str]
"""A role, and its words."""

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
    "low": r"(?:ultra-?)?low\b(?![ -](?:pos|grade|level))|(?<=^-)l\b",
    "positive": (
        r"(?:low[ -])?pos(?:itive|itivity)?\b|detected|present|identified|found|high\b|(?<=^-)h\b"
        r"|methylated|deficient|unstable|carrier"
    ),
    "percent": (
        rf"(?:(?:tps|cps)[\s:=]*(?:of )?)?(?:(?:{ANY_COMPARATOR})\s*)?{NUMBER}(?:\s*%?\s*(?:-|to)\s*{NUMBER})?"
        rf"\s*(?:%|{PER_MEGABASE})"
        rf"|cps[\s:=]*(?:of )?(?:(?:{ANY_COMPARATOR})\s*)?{NUMBER}"
    ),
    "score": r"[0-3]\s?\+|\+[1-3]\b|0(?![\d/]|\.\d)|zero",
    "alteration": ALTERATION,
    "plus": r"\++(?:ve\b)?(?!/-)",
    "minus": r"-ve\b|-(?=\s*(?:[,;/)]|\.?\s*$|\.\s)|\s+(?:breast|invasive|disease|cancer|idc|and|(?:er|pr|her)\b))",
    "test": words("marker_tests").pattern,
    "link": rf"(?:by|on|via) (?:{words('marker_tests').pattern})"
    rf"|codons? \d+(?:/\d+)?|{words('marker_links').pattern}|tps|cps|\(tps\)|\d/8|[\s:=(),;./'\[\]-]",
}
_TOKEN = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _ROLES.items()))
_RESULTS = ("no_result", "equivocal", "negative", "positive", "low", "percent", "score", "plus", "minus", "ratio")
# The result of a list of markers follows the last of them: "ER, PR and HER2 negative".
_OTHER_MARKERS = re.compile(
    r"(?:\s*(?:,? ?(?i:and|or)\b|[,/&])\s*(?:(?i:progesterone|her-?2)|[a-z]{3,}(?<!a)in|"
    r"(?!(?:IHC|FISH|ISH|NEU|POS|NEG|NOT|WILD)|[A-Z]\d\d)[A-Z][A-Za-z]?[A-Z\d][A-Z\d-]{0,5}(?<!-)|PR|ER)\b)*"
)
_LEAD = re.compile(
    r"(?:(?P<negative>negative for|wild[\s-]?type(?: for)?|absence of|lacks?|(?:not |non-?)(?:immuno)?reactive for)"
    r"|(?:positive|reactive) for|cells express|harbou?r\w*|carrier of|mutant|mutated"
    rf"|(?:{ALTERATION})\s+(?:\w+\s+){{0,2}}?(?:in|of))\s(?:(?!positive|negative|\bbut\b)[^.;:]){{0,50}}$"
)
_DENIED_NEXT = re.compile(rf"(?: mutation)?(?:[\s:-]|is|was)+(?:{_ROLES['negative']})")
_SAYS_ITS_RESULT = re.compile(r"msi-?h|dmmr|pmmr|mss|stable|ficient|eml4|philadelphia")
RECEPTORS = ("HER2", "estrogen receptor", "progesterone receptor")
BY_STAIN = (*RECEPTORS, "hormone receptor", "PD-L1")


class MarkerResult(NamedTuple):
    result: str = ""
    variant: str = ""
    amount: Amount | None = None
    weight: int = 0
    length: int = 0
    """Of the text after the name that was read."""


def reading_of(marker: str, before: str, name: str, after: str) -> MarkerResult:
    """`before` is in lower case. A result may be part of the name, as in "EGFR-mutant"."""
    name, skipped = name.lower(), listed.end() if (listed := _OTHER_MARKERS.match(after)) else 0
    after = fold(after[skipped:])
    own = "" if marker == "microsatellite stable" else _own_words(name, after)
    tokens, end = _tokens(own + after)
    said = dict(reversed(tokens))
    lead = _LEAD.search(before)
    altered = [lead[0] if lead and " for " not in lead[0] and not lead["negative"] else "", name]
    variant = variant_in(" ".join(altered + [text for role, text in tokens if role == "alteration"]), marker)
    amount = _amount(said["percent"]) if "percent" in said else None
    score = (re.sub(r"[^1-3]", "", said["score"]) or "0") if "score" in said and marker in BY_STAIN else ""
    result, weight = _stated(tokens)
    if not weight and lead and (lead["negative"] or "test" not in said):
        result, weight = "negative" if lead["negative"] else "positive", STATED if " for " in lead[0] else NAMED
    elif not weight and (score or amount):
        result, weight = _by_number(marker, score, amount), STATED
    elif not weight and ("alteration" in said or variant or _SAYS_ITS_RESULT.search(name)) and "test" not in said:
        result, weight = "positive", NAMED
    if marker == "PD-L1" and result == "negative" and not amount:
        amount = Amount(0, 0.99, "", is_vague=True)
    if marker == "HER2":
        is_low = result == "negative" and (score in ("1", "2") or "low" in said)
        variant += f" {score}{'+' * (score > '0')} {'low' * is_low}"
    variant += " CPS" * ("cps" in said.get("percent", "") or "combined" in name)
    length = skipped + end - len(own) if end > len(own) else 0
    return MarkerResult(result, " ".join(variant.split()), amount, weight, length)


def _by_number(marker: str, score: str, amount: Amount | None) -> str:
    if marker == "HER2":
        return {"0": "negative", "1": "negative", "2": "equivocal", "3": "positive"}.get(score, "")
    if amount:
        least = HIGH_FROM.get(marker, 1)
        return "positive" if amount.low >= least else "negative" if amount.high < least else ""
    return "negative" if score == "0" else "positive"


def _own_words(name: str, after: str) -> str:
    """What a name says after the marker itself."""
    if name == "cps":
        return name
    rests = (name[gap.start() :] for gap in re.finditer(r"[\s-](?=[a-z])", name))
    return next((rest for rest in rests if _tokens(rest + after)[1] >= len(rest)), "")


def _tokens(text: str) -> tuple[list[Token], int]:
    """The run of words that can be part of a result, and where it ends."""
    tokens: list[Token] = []
    position, end, pause = 0, 0, ""
    while (token := _TOKEN.match(text, position)) and not re.fullmatch("[a-z]{2}", text[token.end() - 1 :][:2]):
        role, position = token.lastgroup or "", token.end()
        if role == "link":
            pause += token[0] if token[0] in (",", ";", ".", "\n", "and", "but") else ""
        elif pause and not _goes_on(tokens, role, text[position:], is_stop=bool(re.search(r"[.;\n]", pause))):
            break
        else:
            tokens.append((role, token[0]))
            pause, end = "", position
    return tokens, end


def _goes_on(tokens: list[Token], role: str, rest: str, *, is_stop: bool) -> bool:
    """Past a pause comes an answer to a bare name, a detail of a result, or a second test."""
    last = tokens[-1][0] if tokens else ""
    if role in ("ish", "ratio") or last == "ish":
        return True
    if re.match(r" (?:for|control|margin|lymph|node)", rest):
        return False
    if role == "alteration" and _DENIED_NEXT.match(rest) and any(each == "alteration" for each, _ in tokens):
        return False
    if not any(each in _RESULTS for each, _ in tokens):
        return role in _RESULTS if is_stop else role not in ("denial", "test")
    is_meaning = role in _RESULTS and last in ("score", "percent", "ratio")
    return role in ("percent", "score") or (not is_stop and (role == "alteration" or is_meaning))


def _stated(tokens: list[Token]) -> tuple[str, int]:
    """The result that is given in words, and its weight. A test that is awaited has a weight and no result."""
    roles = [role for role, _ in tokens]
    said: list[tuple[int, str]] = []
    for place, (role, text) in enumerate(tokens):
        earlier = roles[:place]
        weight = BY_HYBRIDIZATION if "ish" in earlier or roles[place + 1 :] == ["ish"] else STATED
        if role == "no_result" and set(earlier).isdisjoint(_RESULTS):
            return "", NAMED
        if role == "ratio":
            is_amplified = number_of(re.findall(NUMBER, text)[-1]) >= AMPLIFIED_RATIO
            said.append((STATED, "positive" if is_amplified else "negative"))
        elif role in ("negative", "minus", "low") or ("denial" in earlier and role in ("positive", "alteration")):
            said.append((weight, "negative"))
        elif (role in ("positive", "plus") and earlier[-1:] != ["percent"]) or text == "amplified":
            said.append((weight, "positive"))
        elif role == "equivocal":
            said.append((NAMED, "equivocal"))
    weight, result = max(said, key=lambda each: each[0], default=(0, ""))
    return result, max(weight, STATED) if result else 0


def _amount(written: str) -> Amount:
    numbers = list(map(number_of, re.findall(NUMBER, written)))
    low, high, sign = numbers[0], numbers[-1], re.search(COMPARATOR, written)
    if sign and sign.lastgroup in ("below", "at_most"):
        low, high = 0, high - 0.01 * (sign.lastgroup == "below")
    elif sign:
        low, high = low + 0.01 * (sign.lastgroup == "above"), 100
    return Amount(low, high, " ".join(written.upper().split()) if "ps" in written else written)
