"""Numbers and comparators, in digits, signs or words. Every pattern here is for lower case."""

import re

_WORDS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen twenty"
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NUMBER_WORDS = {word: number for number, word in enumerate(_WORDS.split(), 1)}
NUMBER_WORDS |= {word: 10 * number for number, word in enumerate(_TENS, 2)}
ROMAN = {"iv": 4, "iii": 3, "ii": 2, "i": 1, "Ⅰ": 1, "Ⅱ": 2, "Ⅲ": 3, "Ⅳ": 4}
_EXACT: dict[str, float] = {
    **NUMBER_WORDS,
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
NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[.·]\d+|,\d\d?(?![\d,]))?|\.\d+)"
COMPARATOR = (
    r"(?P<at_most>[≤⩽≦]|<\s?/?=|=\s?/?\\?<|(?:less\sthan|<)\sor\s(?:equal\sto|=)|no\s(?:more|worse)\sthan|at\smost)"
    r"|(?P<at_least>[≥⩾≧]|>\s?/?=|=\s?/>|(?:(?:greater|more)\sthan|>)\sor\s(?:equal\sto|=)"
    r"|at\sleast|no\s(?:less|better)\sthan)"
    r"|(?P<below>[<＜]|(?:less|lower)\sthan|(?:below|under)(?=\s\d))"
    r"|(?P<above>[>＞]|(?:greater|more|higher|better|worse)\sthan|(?:above|over)(?=\s\d)|exceed\w*)"
)
SIGNS = {"at_most": "≤", "at_least": "≥", "below": "<", "above": ">"}


def number_of(written: str) -> float:
    """A comma before three digits groups thousands. Before fewer, it is a decimal comma."""
    return float(re.sub(r",(?=\d{3})", "", written).replace(",", ".").replace("·", "."))


def count_of(written: str) -> float:
    """From a match of COUNT in lower case. A vague count is its smallest."""
    written = " ".join(written.split())
    if written.startswith(_TENS):
        return sum(_EXACT[word] for word in written.replace("-", " ").split())
    return VAGUE_COUNTS[written][0] if written in VAGUE_COUNTS else _EXACT.get(written) or float(written)
