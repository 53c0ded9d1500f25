"""Where a note names a scale: "ECOG", "WHO PS", "Karnofsky Performance Status (KPS)"."""

import re
from functools import lru_cache
from operator import itemgetter

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from chartsift.engine.facts.values.measure import Name
from chartsift.engine.performance.grades import ECOG, KARNOFSKY, WHO, ZUBROD, performance_scale

_SCALES = {
    ECOG: r"e-?cog|e\.c\.o\.g\.?|egoc|ecgo|egog"
    r"|(?:(?:east(?:ern)?|european)\s+)?co-?operative\s+oncolog\w+(?:\s+group)?"
    r"|eastern\s+(?:co-?operative|collaborative|oncology)"
    r"(?:\s+(?:cancer|clinical|oncology|co-?operative|study))*\s+group",
    ZUBROD: r"zubrod",
    WHO: r"who|oms|world\s+health\s+organi[sz]ation",
    KARNOFSKY: r"kar?n[oa][fvws][a-z]{1,4}(?<=[yi])|a?kps|k\.p\.s\.?|ik",
}
_PERFORMANCE = (
    r"perf(?:[oa]rman(?:ce|s)|omance|ormace|\.)?[\s-]*(?:status|stat(?:e|ut)?|score|scale|index|level|grade)"
    r"|(?<=status )performance|p[./]s\.?|ps"
)
_KEYWORD = rf"(?:{'|'.join(_SCALES.values())}|{_PERFORMANCE})(?:(?=k?ps|score)|(?![a-z]))"
_NOUN = (
    r"(?:performance|status|scores?|scale|index|functional|physical|activity|behaviou?r\w*|lansky|test|pps|'s)(?![a-z])"
)
_GLUE = r"[\s\-/()\[\]*_]{0,5}"
_NAME = re.compile(rf"{_KEYWORD}(?:{_GLUE}(?:(?:and|or)\s)?(?!(?<=  )k){_KEYWORD}|{_GLUE}{_NOUN}){{0,9}}")
_SCALE_IN_NAME = {scale: re.compile(rf"(?<![a-z])(?:{pattern})") for scale, pattern in _SCALES.items()}

# Every name holds one of these in its first word.
_FRAGMENTS = (
    *("COG", "ecog", "Ecog", "ECoG", "E.C.O", "EGOC", "ECGO", "EGOG"),
    *("astern Co", "astern co", "ASTERN CO", "erative Onc", "ubrod", "UBROD", "WHO", "OMS", "orld Health"),
    *("Karn", "KARN", "karn", "KPS", "kps", "Kps", "K.P.S", "anofsk", "IK ", "ＣＯＧ", "ＰＳ"),
    *("rforma", "RFORMA", "rfoman", "erf ", "erf. ", "ERF ST", "ERF. S", "P.S", "P/S", "Ps ", "\nps", "(ps"),
    *(f"PS{after}" for after in " ,:=-()\t\r\n*01234?\xa0\u202f"),
    *(f" ps{after}" for after in " :01234"),
)
# A scanner of up to 64 fragments takes many bytes at a time, but sifts by no more of each than its shortest has.
# Three letters of a long word, such as "era", are everywhere, so the long fragments have a scanner of their own.
_SHORT_SCANNER, _LONG_SCANNER = (
    BytesAhoCorasick([each for each in map(str.encode, _FRAGMENTS) if (len(each) > 3) == long], MatchKind.LeftmostFirst)
    for long in (False, True)
)
_BY_PLACE = itemgetter(1)
LONGEST_WORD_BEFORE_FRAGMENT = 5


def has_keyword(utf8: bytes) -> bool:
    """A quick test that no note with a name fails."""
    return bool(_SHORT_SCANNER.find_matches_as_indexes(utf8) or _LONG_SCANNER.find_matches_as_indexes(utf8))


def find_names(text: str, folded: str) -> list[Name]:
    names: list[Name] = []
    # With a byte for each character, the scanners' places are the text's. An unusual space becomes "?".
    narrow, reached = text.encode("ascii", "replace"), 0
    hits = _SHORT_SCANNER.find_matches_as_indexes(narrow) + _LONG_SCANNER.find_matches_as_indexes(narrow)
    for _, hit, _ in sorted(hits, key=_BY_PLACE):
        if hit >= reached and (start := _word_start(text, hit)) >= reached and (name := _NAME.match(folded, start)):
            reached = name.end()
            scales, sure = _meaning(name[0])
            names.append(Name(start, reached, performance_scale(scales), sure))
    return names


def _word_start(text: str, hit: int) -> int:
    """Where line breaks were lost, only the capitals show it: "92 kgECOG: 1", "NADECOG 1"."""
    if not text[hit].isalpha():
        return hit + 1
    if text.startswith("COG", hit):
        return hit - 1 - text.endswith("-", 0, hit)
    if text.startswith("Karn", hit):
        return hit
    for start in range(hit, max(-1, hit - LONGEST_WORD_BEFORE_FRAGMENT - 1), -1):
        before = text[start - 1 : start]
        if not before.isalpha() or (before.islower() and text[start].isupper()):
            return start
    return -1


@lru_cache(maxsize=4096)
def _meaning(name: str) -> tuple[tuple[str, ...], bool]:
    """The scales that it names, and whether it can only mean performance status, as "PS" or "WHO" alone need not."""
    scales = tuple(scale for scale, pattern in _SCALE_IN_NAME.items() if pattern.search(name))
    if not scales:
        return (), "perf" in name
    if scales == (WHO,):
        return scales, "perf" in name or "ps" in name
    return scales, name != "ik"
