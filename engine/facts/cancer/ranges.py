"""The lists, ranges and bounds by which a criterion asks for a cancer's attribute. Patterns are for lower case."""

import re

from chartsift.engine.text.numbers import COMPARATOR, COUNT, count_of

JOINT = r"\s*(?:,?\s*(?:or|and/or|and)|,|/|-|to|through)\s*"
ANY_COMPARATOR = re.sub(r"\?P<\w+>", "?:", COMPARATOR)
PER_MEGABASE = r"mut(?:ation)?s?\s?(?:/|per)\s?(?:mb|megabase)\b"
_IN_WORDS = {
    "above": "larger than",
    "below": "(?:smaller|fewer) than",
    "at_least": "(?:or|and) (?:higher|more|greater|above|larger|worse)",
    "at_most": "up to|(?:or|and) (?:lower|less|below|smaller|fewer)",
}
_SIGN = rf"(?:(?:{ANY_COMPARATOR}|(?:larger|smaller|fewer) than|up to)\s*)?"
_OR_BEYOND = rf"(?: (?:{_IN_WORDS['at_least']}|{_IN_WORDS['at_most']})\b)?"
_NUMBER = rf"(?!an?\b){COUNT}(?: ?[cm]m\b| ?%)?"
BOUND = rf"(?:(?:of|is|=|between) )?{_SIGN}{_NUMBER}(?:{JOINT}{_NUMBER}(?! ?[a-z]{{2}}/))*{_OR_BEYOND}"


def some(name: str, value: str) -> str:
    """A pattern for "stage II", "stage II-III", "stage II or stage III" and "at least stage II"."""
    return rf"{_SIGN}{name}{_SIGN}{value}(?:{JOINT}(?:{name})?{value})*{_OR_BEYOND}"


def bounds_in(written: str) -> dict[str, float]:
    """From a match of BOUND. A length is in centimetres."""
    numbers = [count_of(each) / (10 if "mm" in written else 1) for each in re.findall(rf"\b(?!an?\b){COUNT}", written)]
    direction = _direction(written)
    return {direction: numbers[0]} if direction else {"at_least": min(numbers), "at_most": max(numbers)}


def chosen(values: list[str], written: str, order: str) -> list[str]:
    """The values that a match of `some` takes in. "2c-4" is 2c, 2d, 3 and 4."""
    direction = _direction(written)
    is_range = len(values) == 2 and re.search(r"-|\bto\b|through", written)
    if not (direction or is_range):
        return values
    if values[-1][0] not in order:
        return []
    if values[0][0] not in order:
        return [values[0], *chosen([order[0], values[-1]], written, order)]
    every = [group + letter for group in order for letter in "abcd"]
    first, last = (
        every.index((values[0] + "a").replace("mi", "")[:2]),
        every.index((values[-1] + "d").replace("mi", "")[:2]) + 1,
    )
    spans = {"at_least": every[first:], "above": every[last:], "at_most": every[:last], "below": every[:first]}
    taken = spans.get(direction, every[first:last])
    whole = {group for group in order if all(group + letter in taken for letter in "abcd")}
    return list(dict.fromkeys(value[0] if value[0] in whole else value for value in taken))


def _direction(written: str) -> str:
    if sign := re.search(COMPARATOR, written):
        return sign.lastgroup or ""
    return next((name for name, words in _IN_WORDS.items() if re.search(words, written)), "")
