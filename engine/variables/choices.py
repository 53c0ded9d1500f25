"""The choice that a value gives: by its spelling, as a finer value, or by a range."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from chartsift.engine.facts.cancer.attributes import meets
from chartsift.engine.terminology.concepts import Terminology
from chartsift.engine.text.numbers import COMPARATOR, NUMBER, number_of
from chartsift.engine.text.wordlists import data_file, phrases

PRESENT, ABSENT = "present", "absent"
NEVER, FORMER, CURRENT = "never", "former", "current"
OF_PRESENCE = frozenset({PRESENT, ABSENT, "positive", "negative", "equivocal", "true", "false", "dead", "alive"})
OF_HISTORY = frozenset({NEVER, FORMER, CURRENT, "ever", "not current"})

_DATA = data_file("choices", __package__)
_IGNORED = frozenset(phrases(_DATA["ignored"]))
_SPELLINGS = [phrases(line) for line in _DATA["same"].splitlines()]
_USUAL = {spelling: group[0] for group in _SPELLINGS for spelling in group}
_ALTERNATIVES = re.compile(r"\s*(?:\bor\b|/|,)\s*")
_BAND = re.compile(
    rf"(?:[a-z ]+\()?(?:(?:{COMPARATOR})\s?)?(?P<low>{NUMBER})(?:\s?%)?"
    rf"(?:\s?(?:-|–|to)\s?(?P<high>{NUMBER})"
    r"|(?P<open>\+| or (?:more|higher|over))|(?P<shut> or (?:less|lower|fewer)))?[^\d]*"
)
_PREFIX = re.compile(r"^y?[pc](?=[TNM])|^(?i:stage|grade|class)\s+")


def key_of(choice: str) -> str:
    """The same for each spelling."""
    words = re.findall(r"[^\W_]+|\+|-$", _PREFIX.sub("", choice).lower())
    plain = " ".join([word for word in words if word not in _IGNORED] or words)
    return _USUAL.get(plain, plain)


def spellings_of(choice: str) -> list[str]:
    """Those that a chart may use."""
    others = next((group for group in _SPELLINGS if group[0] == key_of(choice)), [key_of(choice)])
    return list(dict.fromkeys([choice, *others, *_ALTERNATIVES.split(choice)]))


def stands_alone(choice: str) -> bool:
    """Whether it tells which question it answers, as "widowed" does and "moderate" does not."""
    key = key_of(choice)
    is_plain = not {key, choice.lower()}.isdisjoint(phrases(_DATA["plain"])) or key in _DATA["otherwise"]
    return bool(re.search(r"[a-z]{3}", key)) and not is_plain and key.split()[-1] not in ("more", "less")


def are_of_numbers(choices: Sequence[str]) -> bool:
    """Whether a measurement's value can give one."""
    return any(re.search(r"\d", key) or key in ("low", "normal", "high") for key in map(key_of, choices))


def are_ordered(choices: Sequence[str]) -> bool:
    keys = list(map(key_of, choices))
    for order in map(phrases, _DATA["orders"].splitlines()):
        if keys == [word for word in order if word in keys]:
            return len(keys) > 2
    numbers = [float(found[0]) for key in keys if (found := re.search(r"\d+(?:\.\d+)?", key))]
    return len(numbers) == len(keys) > 2 and numbers == sorted(numbers)


@lru_cache(maxsize=4096)
def choice_for(found: str, choices: tuple[str, ...], terminology: Terminology) -> str | None:
    key, named = key_of(found), _alternatives(choices)
    if exact := next((choice for part, choice in named if key_of(part) == key), None):
        return exact
    # The longest first, so that T1a is not taken for T1 where both are choices.
    for part, choice in sorted(named, key=lambda pair: -len(pair[0])):
        if meets(found, _PREFIX.sub("", part)) or key_of(re.sub(r"(?<=[IV])[ABC]\d?$", "", found)) == key_of(part):
            return choice
    if concept := terminology.find(found):
        kinds = {terminology.find(part): choice for part, choice in named}
        holding = {choice: terminology.with_descendants(kind) for kind, choice in kinds.items() if kind}
        if narrowest := min((c for c in holding if concept in holding[c]), key=lambda c: len(holding[c]), default=None):
            return narrowest
    is_coarser = any(meets(found, part) is None for part, _ in named)
    for coarser in map(key_of, (*phrases(_DATA["otherwise"].get(key, "")), *["other"] * (not is_coarser))):
        if wider := next((choice for part, choice in named if key_of(part) == coarser), None):
            return wider
    return None


def band_for(number: float, choices: Sequence[str]) -> str | None:
    """Among choices such as "<40", "40-49" and "50 or more". A number on two bands' edge is in the later."""
    for choice in reversed(choices):
        if band := _BAND.fullmatch(choice.lower()):
            low = number_of(band["low"])
            high = number_of(band["high"]) if band["high"] else low
            tests = {"below": number < low, "at_most": number <= low, "shut": number <= low, "above": number > low}
            tests |= {"at_least": number >= low, "open": number >= low}
            if next((passed for name, passed in tests.items() if band[name]), low <= number <= high):
                return choice
    return None


@cache
def _alternatives(choices: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each choice whole, and then the parts of one such as "colon or rectum"."""
    parts = [(part, choice) for choice in choices for part in _ALTERNATIVES.split(choice) if part not in ("", choice)]
    return [(choice, choice) for choice in choices] + parts
