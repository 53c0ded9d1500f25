"""Counts, in digits or in words."""

_WORDS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen twenty"
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_EXACT: dict[str, float] = {
    **{word: number for number, word in enumerate(_WORDS.split(), 1)},
    **{word: 10 * number for number, word in enumerate(_TENS, 2)},
    **{
        "a": 1,
        "an": 1,
        "half": 0.5,
        "half a": 0.5,
        "a half": 0.5,
        "one-half": 0.5,
        "1/2": 0.5,
        "½": 0.5,
        "a dozen": 12,
    },
}
VAGUE_COUNTS: dict[str, tuple[float, float]] = {
    **dict.fromkeys(["a couple", "a couple of", "couple", "couple of"], (2, 3)),
    **dict.fromkeys(["a few", "few"], (2, 4)),
    **dict.fromkeys(["several", "some", "a number of"], (3, 5)),
    "many": (5, 20),
}
_SPELLED = "|".join(word.replace(" ", r"\s+") for word in sorted([*_EXACT, *VAGUE_COUNTS], key=len, reverse=True))
_COMPOUND = rf"(?:{'|'.join(_TENS)})[\s-](?:{'|'.join(_WORDS.split()[:9])})"
COUNT = rf"(?:(?:{_COMPOUND}|{_SPELLED})\b|\d{{1,3}}(?:\.\d+)?)"


def count_of(written: str) -> float:
    """From a match of COUNT in lower case. A vague count is its smallest."""
    written = " ".join(written.split())
    if written.startswith(_TENS):
        return sum(_EXACT[word] for word in written.replace("-", " ").split())
    return VAGUE_COUNTS[written][0] if written in VAGUE_COUNTS else _EXACT.get(written) or float(written)
