"""T, N and M categories, with their prefixes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.facts.cancer.attributes import CATEGORIES
from chartsift.engine.facts.cancer.report import Report, Weighed
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context

NEXT_IN_CHAIN = 32
PREFIX = r"(?:[yr]{0,2}[pc]|y?mr|[yru])?"
# Scanners read 0 as the letter O, and 1 as l or I.
_VALUES = {
    "T": r"is|x|a|[0-4](?:mic?|[a-d][1-3]?)?|[oli][a-c]?",
    "N": r"x|\+|[0-3](?:mic?|[a-c])?|o|[li][a-c]?",
    "M": r"x|0|1[a-d]?|o|[li][a-c]?",
}
_CODES = "".join(
    rf"(?:(?P<{letter}>(?P<{letter}_prefix>{PREFIX}){letter.lower()}[ -]?(?P<{letter}_value>{values})))?"
    for letter, values in _VALUES.items()
)
_WORD = re.compile(rf"\b(?={PREFIX}[tnm][ -]?[\dxolia+]){_CODES}(?:m|sn|i)?(?![a-z\d]|\.\d)")
_SIGN = re.compile(r"[TNMtnm](?:[\d+]|(?<=[TNM])(?:[ -]\d|[ -]?[xX]|a\b|is\b|(?<=[a-z].)))")
_PLAINLY_PREFIXED = re.compile(r"[yr]{0,2}[pc][TNM]|Y?P[TN]\d")
_PLAIN = re.compile(r"(?:[yr]{0,2}[pc]|y?mr)[TNM].*|Y?[PC]?[TNM](?:\d.*|[xX]|a|is)")
_AFTER_A_CODE = re.compile(r"(?:t ?(?:[\dx]|is)\w{0,2}|n ?[\dxo]\w{0,2})[\s,/.;]+$")
_BEFORE_N = re.compile(r"(?<=[\da-d])[\s,.]+p?n ?[\dxo]m?\b")
_FIELD = re.compile(r"\b([tnm])[ -](?:stage|category):? ([0-4][a-d]?)\b")
_MISREAD = str.maketrans("olix", "011X")
_INTRODUCED = re.compile(r"\b(?:stag(?:e|ed|ing)|category|tnm|pathologic(?:al)?|clinical)(?: as| is)?[\s:(]*$")
_OF_A_TUMOR = re.compile(r" (?:[\w-]+ ){0,3}(?:tumou?r|cancer|\w*carcinoma|melanoma|disease)")
_IMAGING = re.compile(r"weighted|intens|signal|flair|vertebr|spin|level|segment|enhanc|metasta|fracture")
_BASIS = re.compile(
    r"\b(?:(p)athologic|(c)linical)(?:al|ally|ly)?(?: tnm| ajcc)?(?: stag\w+)?[\s:(]*(?:\w{1,4}[ ,(]+)?$"
)


class Code(NamedTuple):
    letter: str
    prefix: str
    value: str
    start: int
    end: int


def category_facts(report: Report) -> list[Weighed]:
    """Under each attribute that it answers: pT2 is a T category and a pathologic one. A bare T2 may be either."""
    weighed: list[Weighed] = []
    for code in _accepted(report):
        value = code.letter + code.value
        fact = report.fact(CATEGORIES[code.letter, ""], (code.start, code.end), value)
        if code.value == "X":
            fact.context = Context(Assertion.SET_ASIDE, "not assessed")
        basis = code.prefix[-1:].replace("u", "c").strip("yr")
        weight = basis == "p" or code.letter == "M", bool(basis), code.value if code.value[0].isdigit() else "0z"
        concepts = dict.fromkeys(CATEGORIES[code.letter, each] for each in ("", *(basis or "pc")))
        weighed += [(weight, replace(fact, concept=concept)) for concept in concepts]
    return weighed


def _accepted(report: Report) -> Iterator[Code]:
    """T2 is also a vertebra and a kind of scan, so a code needs a prefix, a neighbour or a word that introduces it."""
    codes, last = sorted(_codes(report), key=lambda code: code.start), None
    for place, code in enumerate(codes):
        written = report.note.text[code.start : code.end]
        follows = last if last and _are_chained(last, code) else None
        leads = any(_are_chained(code, other) for other in codes[place + 1 : place + 2])
        before, after = report.before(code.start, 40), report.text[code.end : code.end + 40]
        is_clear = bool(re.fullmatch(r"[a-z]*[TNM](?:\d\w*|a|is)", written))
        is_described = _INTRODUCED.search(before) or (code.letter != "N" and _OF_A_TUMOR.match(after))
        is_named = is_clear and bool(is_described) and not _IMAGING.search(before[-20:] + after)
        is_named |= written in ("M1a", "M1b", "M1c") and bool(report.cancers)
        if follows or leads or is_named or _FIELD.match(report.text, code.start) or _PLAINLY_PREFIXED.match(written):
            said = _BASIS.search(before)
            prefix = code.prefix or (follows.prefix if follows else said[1] or said[2] if said else "")
            yield (last := code._replace(prefix=prefix))


def _are_chained(one: Code, other: Code) -> bool:
    return one.letter + other.letter in ("TN", "NM", "TM") and other.start - one.end <= NEXT_IN_CHAIN


def _codes(report: Report) -> Iterator[Code]:
    for field in report.matches(_FIELD, "stage", "category"):
        yield Code(field[1].upper(), "", field[2], *field.span())
    for word in report.matches(_WORD, _SIGN):
        letters = [letter for letter in _VALUES if word[letter]]
        if _is_code(report, word, len(letters)):
            for letter in letters:
                value = word[f"{letter}_value"].replace("mic", "mi")
                value = value if value == "is" else value[0].translate(_MISREAD) + value[1:]
                yield Code(letter, word[f"{letter}_prefix"], value, *word.span(letter))


def _is_code(report: Report, word: re.Match[str], letters: int) -> bool:
    """ "Tomo" is a word, and "pt 2" a patient. So is the "NO" of a report in capitals, unless it follows a T."""
    written = report.note.text[slice(*word.span())]
    if letters > 1:
        return not word[0].isalpha() or bool(re.search("[a-z][TN]|X", written))
    if _AFTER_A_CODE.search(report.before(word.start(), 12)):
        return not written[1:].islower() or not written.isalpha() or written[-1] == "x"
    return bool(_PLAIN.fullmatch(written) or _BEFORE_N.match(report.text, word.end()))
