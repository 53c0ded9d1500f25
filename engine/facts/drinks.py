"""How much alcohol a sentence says is drunk, in standard drinks a week."""

import re
from functools import lru_cache
from itertools import islice

from chartsift.engine.text.numbers import COUNT, count_of

# Standard drinks in each, by the first pattern that fits.
_SERVINGS = {
    r"(?:six|6)[\s-]?packs?": 6,
    r"(?:twelve|12)[\s-]?packs?": 12,
    r"cases?": 24,
    r"fifths?": 17,
    r"handles?|half[\s-]gallons?": 39,
    r"(?:quarts?|lit(?:er|re)s?)(?= of (?!beer|wine))": 22,
    r"bottles?(?= (?:of )?(?:\w+ )?wine)|lit(?:er|re)s?": 5,
    r"bottles?(?= (?:of )?(?:vodka|whiske?y|gin|rum|scotch|bourbon|brandy|liquor|tequila|spirits))": 17,
    (
        r"(?:pints?|(?<=\d )pts?)(?! (?:of )?(?:beer|lager|ale|cider|bitter))"
        r"(?= of| a day| daily|/| (?:vodka|whisk|gin|rum))"
    ): 11,
    r"forties|40s|40[\s-]?oz": 4,
    r"units?": 0.57,
    r"(?:ounces|oz)(?= of (?!beer|wine))": 0.67,
    r"pints?": 1.3,
    (
        r"drinks?|beverages?|beers?|glass(?:es)?|shots?|cans?|bottles?|cocktails?|martinis?|highballs?|whiske?ys|scotch"
        r"(?:es)?|vodkas?|wines?"
    ): 1,
}
_SERVING = "|".join(f"(?P<serving{number}>{pattern})" for number, pattern in enumerate(_SERVINGS))
_AMOUNT = rf"(?:{COUNT}\s*(?:-|–|to|or)\s*)??(?P<count>{COUNT})\+?"
_KIND = r"(?:(?:standard|alcoholic|mixed|large|small|tall|light|stiff|hard|of|a)\s+){0,2}"
_QUANTITY = re.compile(
    rf"(?<![\w.])(?:{_AMOUNT}[\s-]*{_KIND})?(?:{_SERVING})\b|(?<![\w.]){_AMOUNT.replace('count', 'bare')}"
    r"(?=\s*(?:/|per|a)\s*(?:d|w|night|mo))"
)
_TIMES = re.compile(
    rf"(?:{COUNT}\s*(?:-|to|or)\s*)?(?:(?P<times>{COUNT})\s*(?:x|times|nights|days|evenings)|"
    r"(?P<word>once|twice))\s*(?:/|a|per|each|every)\s*(?P<per>w|mo|y)"
)
# Times a week.
_HOW_OFTEN = {
    r"every (?:other|two|2|couple of) (?:days?|nights?)": 3.5,
    r"weekends?|(?:fri|satur|sun)days?": 1.5,
    (
        r"(?:/|\b(?:a|per|each|every|most|typical)\s+)\s*(?:d|days?|nights?|evenings?)\b|daily|nightly|\bqd\b"
        r"|\bqhs\b|with dinner"
    ): 7,
    r"(?:/|\b(?:a|per|each|every)\s+)\s*(?:wk|week)\b|weekly": 1,
    r"(?:/|\b(?:a|per|each|every)\s+)\s*(?:mo|month)\b|monthly": 0.23,
    r"(?:/|\b(?:a|per|each|every)\s+)\s*(?:yr|year)\b": 0.02,
}
_LIGHT = re.compile(
    r"\b(?:social(?:ly)?(?! h)|occasional(?:ly)?|occ|rare(?:ly)?|seldom|minimal|infrequent(?:ly)?|light"
    r"(?:ly)?|holidays|on occasion|moderat\w+)\b"
)
_HEAVY = re.compile(r"\b(?:heav(?:y|ily)|excess\w*|binge\w*|too much|abus\w+|large (?:amounts?|quantit\w+))\b")
_PER_WEEK = re.compile(rf"(?:/|per)\s*week\s*:?\s*{_AMOUNT}")
_AUDIT = re.compile(r"audit-?c\W{0,4}(?:score\W{0,4})?(\d+)")
_CUT_DOWN = re.compile(rf"\bfrom\s+(?:{COUNT}\s*-\s*)?{COUNT}(?P<what>\s[^.;]*?)\s(?:down )?to\s+(?P<to>{COUNT})")
# The top third of AUDIT-C is reached only by drinking well past the weekly limits.
AUDIT_FOR_HEAVY = 8
MOST_QUANTITIES = 4
HEAVY, LIGHT = float("inf"), 0.0


@lru_cache(maxsize=256)
def drinks_a_week(text: str) -> float | None:
    """A range counts at its top. HEAVY and LIGHT stand for words with no number."""
    text = re.split(r"\b(?:but )?(?:denies|denied|never|no history|not to|without)\b", text.lower())[0]
    if audit := _AUDIT.search(text):
        return HEAVY if int(audit[1]) >= AUDIT_FOR_HEAVY else LIGHT if audit[1] == "0" else None
    if cut := _CUT_DOWN.search(text):
        # "From six beers a day to one" is one beer a day.
        text = f"{cut['to']} {text[cut.end() :]} {cut['what']}"
    if labelled := _PER_WEEK.search(text):
        return count_of(labelled["count"])
    for quantity in islice(_QUANTITY.finditer(text), MOST_QUANTITIES):
        size = next((size for n, size in enumerate(_SERVINGS.values()) if quantity[f"serving{n}"]), 1)
        count = quantity["count"] or quantity["bare"]
        if (count or size > 1) and (
            often := _times_a_week(text[quantity.end() : quantity.end() + 50]) or _times_a_week(text)
        ):
            return round(count_of(count or "1") * size * often, 1)
    return HEAVY if _HEAVY.search(text) else LIGHT if _LIGHT.search(text) else None


def _times_a_week(text: str) -> float | None:
    if times := _TIMES.search(text):
        count = count_of(times["times"]) if times["times"] else {"once": 1, "twice": 2}[times["word"]]
        return count * {"w": 1, "mo": 0.23, "y": 0.02}[times["per"]]
    found = [(match.start(), often) for pattern, often in _HOW_OFTEN.items() if (match := re.search(pattern, text))]
    return min(found)[1] if found else None
