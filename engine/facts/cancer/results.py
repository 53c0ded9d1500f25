"""The result that is written for a biomarker, with its variant, score or percentage."""

import re
from typing import NamedTuple

from chartsift.engine.facts.cancer.result_words import (
    IN_WORDS,
    ISH,
    RESULTS,
    Token,
    run_of,
    runs_further_on,
    without_asides,
)
from chartsift.engine.facts.cancer.variants import ALTERATION, SPECIFIC, variant_in
from chartsift.engine.facts.fact import Amount
from chartsift.engine.text.numbers import COMPARATOR, NUMBER, number_of
from chartsift.engine.text.spacing import fold

NAMED, STATED, BY_HYBRIDIZATION = 1, 2, 3
"""How much a result weighs. "EGFR mutation" only names an alteration."""
AMPLIFIED_RATIO = 2.0
LEAST_REARRANGED = 10
"""Up to this percentage of cells, split signals are noise."""
LEAST_ALLRED_SCORE = 3
HIGH_FROM = {"tumor mutational burden": 10}
"""Any other marker is positive from 1%."""
RECEPTORS = ("HER2", "estrogen receptor", "progesterone receptor")
BY_STAIN = (*RECEPTORS, "hormone receptor", "PD-L1")

# The result of a list of markers follows the last of them: "ER, PR and HER2 negative".
OTHER_MARKERS = re.compile(
    r"(?:\s*(?:,? ?(?i:and|or)\b|[,/&])\s*(?:(?i:progesterone|her-?2)|[a-z]{3,}(?<!a)in|"
    r"(?!(?:IHC|FISH|ISH|NEU|POS|NEG|NOT|WILD|[TC]PS|CEP|VAF)|[A-Z]\d\d)"
    r"[A-Z][A-Za-z]?[A-Z\d][A-Z\d-]{0,5}(?<!-)|PR|ER)\b)*"
)
_LEAD = re.compile(
    r"(?:(?P<negative>neg(?:ative)? for|wild[\s-]?type(?: for)?|absence of|lacks?"
    r"|(?:not |non-?)(?:immuno)?reactive for)"
    r"|(?:pos|positive|reactive) for|cells (?:over-?)?express|harbou?r\w*|carrier of|mutant|mutated"
    rf"|(?:(?:{ALTERATION})[\s()]+)+(?:\w+\s+){{0,2}}?(?:in|of|involving))\s"
    r"(?:(?!positive|negative|\bbut\b)(?:[^.;:]|\.\S)){0,60}$"
    rf"|(?:^|[,:]|\b(?:with|and|an?|for|has)\b) ?(?:(?P<denial>negative|absent)|positive|high|amplified|{SPECIFIC}) $"
    r"|\bexon \d+ $"
)
_STAINED = re.compile(rf"((?:[<>≥] ?)?{NUMBER} ?%) of (?:\w+ ){{0,3}}(?:cells|nuclei) (?:(?!neg|no)\w+ ){{1,5}}$")
_DENIABLE = ("positive", "alteration", "shown")
_SECOND_TEST = re.compile(rf"(?<!eber )(?<!ebv )(?<!hpv ){ISH}(?! for (?:eb|hpv|kappa|high))")
_FOUND = ("amplified", "rearranged")
_NEXT_VARIANT = re.compile(rf"\W*(?={SPECIFIC})")
_SAYS_ITS_RESULT = re.compile(r"msi-?h|[dp]mmr|mmr-?[dp]\b|mss|stable|ficien|philadelphia")
_RUN_TOGETHER = re.compile(r"(?<=\w{3})(?:(?P<mutant>m)|(?:[a-z]\d{2,3}[a-z]|ex\d\d\w*|mu?t|wt|neg|pos))$")


class MarkerResult(NamedTuple):
    result: str = ""
    variant: str = ""
    amount: Amount | None = None
    weight: int = 0
    length: int = 0
    """Of the text after the name that was read."""


def reading_of(marker: str, before: str, name: str, after: str) -> MarkerResult:
    """`before` is in lower case. A result may be part of the name, as in "EGFR-mutant"."""
    skipped = listed.end() if (listed := OTHER_MARKERS.match(after)) else 0
    name, after = _taken_apart(name.lower(), marker), without_asides(fold(after[skipped:]))
    own = "" if marker == "microsatellite stable" else _own_words(name, after)
    lead = _LEAD.search(before)
    tokens, end = _tokens(own + after, marker, is_led=bool(lead))
    if any(role == "alteration" for role, _ in tokens) or re.fullmatch(SPECIFIC, name):
        # A protein that is retained is normal, but a mutation that is retained is still there.
        tokens = [("positive" if text in ("retained", "preserved") else role, text) for role, text in tokens]
    said = dict(reversed(tokens))
    is_lead_negative = lead and (lead["negative"] or lead["denial"] or " not " in lead[0])
    altered = [lead[0] if lead and not is_lead_negative else "", name[: len(name) - len(own)]]
    variant = variant_in(" ".join(altered + [text for role, text in tokens if role == "alteration"]), marker)
    share = said.get("percent") or ((stained := _STAINED.search(before)) and stained[1])
    amount = _amount(share) if share else None
    score = (
        (re.sub(r"[^1-3]", "", said["score"]) or "0") if "score" in said and (marker in BY_STAIN or not variant) else ""
    )
    result, weight = _stated(tokens)
    if variant and marker not in (*BY_STAIN, *HIGH_FROM):
        # The share of a gene's copies that have a variant says nothing more, unless it is none.
        least = LEAST_REARRANGED if variant == "fusion" and re.search("cells|nuclei", after[: end + 20]) else 0
        result, weight = ("negative", STATED) if amount and amount.high <= least and not weight else (result, weight)
        amount = None
    if not weight and lead and (is_lead_negative or "test" not in said) and not (amount or score):
        result = "negative" if is_lead_negative else "positive"
        weight = STATED if " for " in lead[0] or lead["denial"] else NAMED
    elif not weight and (by_number := _by_number(marker, score, amount, said.get("points", ""))):
        result, weight = by_number, STATED
    elif not weight and _names_an_alteration(tokens, bool(variant or _SAYS_ITS_RESULT.search(name))):
        result, weight = "positive", NAMED
    if weight == STATED and not score and re.search(rf"{ISH}[^,;]*$", before[-40:]):
        weight = BY_HYBRIDIZATION
    if marker == "PD-L1" and result == "negative" and not amount and "low" not in said:
        amount = Amount(0, 0.99, "", is_vague=True)
    elif marker not in ("HER2", *HIGH_FROM) and marker in BY_STAIN and "low" in said:
        result = _by_number(marker, score, amount, "") or "positive"
    if score and marker not in (*BY_STAIN, "ALK", "ROS1"):
        variant = "expression"
    if marker == "HER2":
        is_low = result == "negative" and (score in ("1", "2") or "low" in said)
        variant += f" {score}{'+' * (score > '0')} {'low' * is_low}"
    variant += " CPS" * ("cps" in said.get("percent", "") or "combined" in name)
    length = skipped + end - len(own) if end > len(own) else 0
    return MarkerResult(result, " ".join(variant.split()), amount, weight, length)


def _tokens(text: str, marker: str, *, is_led: bool) -> tuple[list[Token], int]:
    """Those beside the name, then any that give its result further on, and then those of a second test."""
    tokens, end = run_of(text)
    while _stated(tokens)[0] == "negative" and re.search(SPECIFIC, text[:end]) and _NEXT_VARIANT.match(text, end):
        # Of a gene's exons or codons, one after another, the one that is altered is its result.
        others, length = run_of(text[end:].lstrip(" ,;.\n"))
        if not length or _stated(others)[0] == "":
            break
        tokens, end = others, len(text) - len(text[end:].lstrip(" ,;.\n")) + length
    roles = {role for role, _ in tokens}
    wanted = {"percent"} if marker == "PD-L1" else set(RESULTS if marker in (*BY_STAIN, *HIGH_FROM) else IN_WORDS)
    if roles.isdisjoint({*wanted, "no_result", "denial", "negative"}) and not is_led:
        is_named = _names_an_alteration(tokens, is_in_name=False)
        for run in runs_further_on(text, end, only_fields=is_named):
            is_variant = not is_named and any(re.match(SPECIFIC, words) for _, words in run)
            if is_variant or _stated(run)[1] or any(role in wanted for role, _ in run):
                tokens = tokens + run
                break
    if _stated(tokens)[1] < BY_HYBRIDIZATION and (second := _SECOND_TEST.search(text, end)):
        runs = (run_of(text[second.end() :])[0], *runs_further_on(text, second.end(), only_fields=False))
        tokens = tokens + next(([("ish", ""), *run] for run in runs if _stated([("ish", ""), *run])[1]), [])
    return tokens, end


def _names_an_alteration(tokens: list[Token], is_in_name: bool) -> bool:
    """And not a test for one."""
    last = next((role for role, _ in reversed(tokens) if role in ("alteration", "test")), "")
    return last == "alteration" or (is_in_name and not last)


def _by_number(marker: str, score: str, amount: Amount | None, points: str) -> str:
    if marker == "HER2":
        return {"0": "negative", "1": "negative", "2": "equivocal", "3": "positive"}.get(score, "")
    if points and marker in RECEPTORS:
        return "positive" if int(re.findall(r"\d+", points.split("/")[0])[-1]) >= LEAST_ALLRED_SCORE else "negative"
    if amount:
        least = HIGH_FROM.get(marker, 1)
        return "positive" if amount.low >= least else "negative" if amount.high < least else "equivocal"
    return score and ("negative" if score == "0" else "positive")


def _taken_apart(name: str, marker: str) -> str:
    """ "KRASG12C" and "EGFRm" are two words each."""
    joined = marker.lower() in name[:-1] and " " not in name and _RUN_TOGETHER.search(name)
    return f"{name[: joined.start()]} {'mutant' if joined['mutant'] else joined[0]}" if joined else name


def _own_words(name: str, after: str) -> str:
    """What a name says after the marker itself."""
    if name in ("cps", "tps"):
        return name
    if name.endswith(" score"):
        return " cps" if "combined" in name else " tps"
    rests = (name[gap.start() :] for gap in re.finditer(r"[\s-](?=[a-z])", name))
    return next((rest for rest in rests if run_of(rest + after)[1] >= len(rest)), "")


def _stated(tokens: list[Token]) -> tuple[str, int]:
    """The result that is given in words, and its weight. A test that is awaited has a weight and no result."""
    roles = [role for role, _ in tokens]
    said: list[tuple[int, str]] = []
    for place, (role, text) in enumerate(tokens):
        earlier, later = roles[:place], roles[place + 1 :]
        weight = BY_HYBRIDIZATION if "ish" in earlier or "ratio" in earlier or later == ["ish"] else STATED
        is_shown = role == "alteration" and "shown" in earlier and set(later).isdisjoint(IN_WORDS)
        if role == "no_result" and "shown" not in later and "ish" not in later[1:-1]:
            if set(earlier).isdisjoint(RESULTS):
                return "", NAMED
            break
        if role == "ratio":
            is_amplified = number_of(re.findall(NUMBER, text)[-1]) >= AMPLIFIED_RATIO
            said.append((STATED, "positive" if is_amplified else "negative"))
        elif role in ("negative", "minus", "low") or ("denial" in earlier and role in _DENIABLE):
            said.append((weight, "negative"))
        elif (role in ("positive", "plus") and earlier[-1:] != ["percent"]) or text in _FOUND or is_shown:
            is_only_seen = text in ("present", "identified", "detected", "expressed") and later[:1] == ["percent"]
            said += [] if is_only_seen and "alteration" not in earlier else [(weight, "positive")]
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
    return Amount(low, high, " ".join(written.upper().replace(")", "").split()) if "ps" in written else written)
