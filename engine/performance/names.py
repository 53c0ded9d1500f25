"""Where a note names a scale: "ECOG", "WHO PS", "Karnofsky Performance Status (KPS)"."""

import re
from functools import cache, lru_cache

from ahocorasick_rs import AhoCorasick, MatchKind
from msgspec import Struct

from chartsift.engine.performance.values import Value

ECOG, WHO, ZUBROD, KARNOFSKY = "ECOG", "WHO", "Zubrod", "Karnofsky"

_SCALES = {
    ECOG: r"e-?cog|e\.c\.o\.g\.?|egoc|ecgo|(?:(?:east(?:ern)?|european)\s+)?co-?operative\s+oncolog\w+(?:\s+group)?"
    r"|eastern\s+(?:co-?operative|collaborative|oncology)(?:\s+(?:cancer|clinical|oncology|co-?operative|study))*\s+group",
    ZUBROD: r"zubrod",
    KARNOFSKY: r"karn[oa][fvw]+[a-z]{2,4}|a?kps|ik",
    WHO: r"who|oms|world\s+health\s+organi[sz]ation",
}
_PERFORMANCE = (
    r"perf(?:[oa]rman(?:ce|s)|omance|\.)?[\s-]*(?:status|stat(?:e|ut)?|score|scale|index|level|grade)|p\.s\.?|ps"
)
_KEYWORD = rf"(?:{'|'.join(_SCALES.values())}|{_PERFORMANCE})(?:(?=k?ps|score)|(?![a-z]))"
_NOUN = r"(?:performance|status|scores?|scale|index|functional|physical|activity|behaviou?r\w*|lansky|pps|'s)(?![a-z])"
_GLUE = r"[\s\-/()\[\]*_]{0,5}"
_NAME = re.compile(rf"{_KEYWORD}(?:{_GLUE}(?:(?:and|or)\s)?(?!(?<=  )k){_KEYWORD}|{_GLUE}{_NOUN}){{0,9}}")
_SCALE_IN_NAME = {scale: re.compile(rf"(?<![a-z])(?:{pattern})") for scale, pattern in _SCALES.items()}

# Every name holds one of these, at or near its start. Three letters or more let the scan take many bytes at a time.
_ANY_CASE = ("ecog", "karn", "kps", "zubrod", "eastern co", "world health")
_AS_WRITTEN = (
    *("ECoG", "eCOG", "E-COG", "E.C.O.G", "EGOC", "ECGO", "WHO", "OMS", "IK ", "IK:", "IK=", "P.S", "who ps"),
    *(f"PS{after}" for after in " :=-)(\t\r\n*_01234\xa0\u202f–"),
    *(" ps ", " ps:", " ps=", " ps0", " ps1", " ps2", " ps3", " ps4", "\nps", "(ps", "Ps ", "Ps:"),
    *(
        "erformance",
        "ERFORMANCE",
        "erformans",
        "erfomance",
        "erf st",
        "erf. st",
        "erf St",
        "ooperative Onc",
        "astern O",
    ),
)


class Name(Struct, frozen=True, gc=False):
    start: int
    end: int
    scales: tuple[str, ...]
    """Empty for plain "PS" or "performance status"."""
    sure: bool
    """Whether it can only mean performance status, as "PS" or "WHO" alone need not."""

    def fits(self, value: Value) -> bool:
        """Whether a value is on a scale that this may name."""
        if value.is_percent:
            return (KARNOFSKY in self.scales or not self.scales) and max(value.numbers) <= 100
        return self.scales != (KARNOFSKY,) or value.numbers == (0,)


def has_keyword(text: str) -> bool:
    """A quick test that no note with a name fails."""
    return bool(_scanner().find_matches_as_strings(text))


def find_names(text: str, folded: str) -> list[Name]:
    names: list[Name] = []
    reached = 0
    for _, hit, _ in _scanner().find_matches_as_indexes(text):
        if hit < reached:
            continue
        start = _word_start(text, folded, hit)
        if start >= reached and (name := _NAME.match(folded, start)):
            reached = name.end()
            names.append(Name(start, reached, *_meaning(name[0])))
    return names


def _word_start(text: str, folded: str, hit: int) -> int:
    if not text[hit].isalpha():
        return hit + 1
    # Where line breaks were lost, only the capitals show the start of a word: "92 kgECOG: 1".
    if not text[hit - 1 : hit].isalpha() or (text[hit - 1].islower() and text[hit : hit + 2].isupper()):
        return hit
    if folded.startswith(("ecog", "karn"), hit) and _NAME.match(folded, hit) and text[hit].isupper():
        return hit
    start = hit
    while start > max(0, hit - 2) and text[start - 1].isalpha():
        start -= 1
    inside_word = text[start - 1 : start].isalpha() and not (text[start - 1].islower() and text[start].isupper())
    return -1 if inside_word else start


@lru_cache(maxsize=4096)
def _meaning(name: str) -> tuple[tuple[str, ...], bool]:
    scales = tuple(scale for scale, pattern in _SCALE_IN_NAME.items() if pattern.search(name))
    if not scales:
        return (), "perf" in name
    if scales == (WHO,):
        return scales, "perf" in name or "ps" in name
    return scales, name != "ik"


@cache
def _scanner() -> AhoCorasick:
    cased = {form for word in _ANY_CASE for form in (word, word.upper(), word.capitalize(), word.title())}
    return AhoCorasick(sorted(cased | set(_AS_WRITTEN)), MatchKind.LeftmostLongest)
