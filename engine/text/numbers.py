"""Counts, in digits or in words."""

_WORDS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen twenty"
)
_EXACT: dict[str, float] = {
    **{word: number for number, word in enumerate(_WORDS.split(), 1)},
    **{"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90, "twenty-four": 24, "a": 1, "an": 1},
    **{"half": 0.5, "half a": 0.5, "a half": 0.5, "one-half": 0.5, "1/2": 0.5, "½": 0.5, "a dozen": 12},
}
VAGUE_COUNTS: dict[str, tuple[float, float]] = {
    **dict.fromkeys(["a couple", "a couple of", "couple", "couple of"], (2, 3)),
    **dict.fromkeys(["a few", "few"], (2, 4)),
    **dict.fromkeys(["several", "some", "a number of"], (3, 5)),
    "many": (5, 20),
}
_SPELLED = "|".join(word.replace(" ", r"\s+") for word in sorted([*_EXACT, *VAGUE_COUNTS], key=len, reverse=True))
COUNT = rf"(?:(?:{_SPELLED})\b|\d{{1,3}}(?:\.\d+)?)"


def count_of(written: str) -> float:
    """From a match of COUNT in lower case. A vague count is its smallest."""
    written = " ".join(written.split())
    return VAGUE_COUNTS[written][0] if written in VAGUE_COUNTS else _EXACT.get(written) or float(written)
