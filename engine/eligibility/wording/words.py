"""A criterion's text as words: concepts, quantities, the small words between them, and what stands in brackets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from chartsift.engine.eligibility.wording.quantities import quantities_at
from chartsift.engine.eligibility.wording.rewording import reworded
from chartsift.engine.facts.cancer.asked import Asked, asked_in
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.terminology.spelling import fold
from chartsift.engine.text.stems import stem
from chartsift.engine.text.wordlists import data_file, phrases

LONGEST_TERM = 8
DEEPEST_BRACKETS = 6


class Word(NamedTuple):
    role: str
    """One from `data/wording.toml` or `quantities`, a punctuation mark, `concept`, `aside` or `unknown`."""
    text: str
    value: Any = None


_PIECE = re.compile(r"[^\W_]+(?:['.][^\W_]+)*|\S")
_ENDS_A_TERM = re.compile(r"[,;:()<>=≤≥.]|or$|(?:with)?in$")
# Looking a run of words up is most of the cost of parsing.
_IN_NO_TERM = frozenset(
    phrases("must, be, been, have, has, is, are, who, that, which, will, any, prior, least, than, patients, subjects")
)
_STARTS_NO_TERM = frozenset(phrases("of, the, and, with, from, during, history, known, following"))
_FULL_STOP = re.compile(r"\. (?=[A-Z][a-z ]|[A-Z]{2})")
# The terminology has "family history of cancer" and "non-pregnant" only to hide shorter terms in notes.
_HIDES = re.compile(
    r"(?i)non-?\s?(?:pregnant|lactating|diabetic)|.*history of |(?:no|not|other|prior|previous) |metastatic \w+ "
    r"|second (?:primary|malignan|cancer|neoplasm)"
)


_IN_A_TRIAL = re.compile(
    r"(?i)(?:participa(?:tion|ting|ted?)|enrol+(?:ment|ed)|inclusion|included|involved|involvement"
    r"|treatment|treated) (?:in"
    r"|on|into) (?=an|other|a |clin|exp|inv|int)"
    r"(?:[\w/-]+ ){0,5}?(?:trials?|stud(?:y|ies)|research(?: stud(?:y|ies)| protocols?)?)\b"
)
_ORGANS = re.compile(r"(adequate|normal) ((?:[a-z]+(?:,? and |, ?|/| )){1,7}?)(?:functions?|reserves?)\b")


def wording_data(table: str) -> dict[str, str]:
    entries: dict[str, str] = data_file("wording", __package__)[table]
    return entries


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(phrases(wording_data("words")[name]))


def text_of(words: Iterable[Word]) -> str:
    return re.sub(r" ([,;:])| ?(/) ?", r"\1\2", " ".join(word.text for word in words if word.text)).strip(" ,;:")


def having(words: Iterable[Word], *roles: str) -> list[Word]:
    return [word for word in words if word.role in roles]


def flattened(words: Iterable[Word]) -> Iterator[Word]:
    for word in words:
        yield from flattened(word.value) if word.role == "aside" else [word]


def concepts_in(text: str, terminology: Terminology) -> list[Concept]:
    return [word.value for word in having(flattened(words_of(text, terminology)), "concept")]


def is_small_word(word: str) -> bool:
    """Whether it says nothing of what a sentence is about."""
    return _cues().get(word, ("unknown",))[0] not in _TELLING


_TELLING = (
    "unknown",
    "qualifier",
    "idiom",
    "alias",
    "ask",
    "allergy",
    "contraindication",
    "metastatic",
    "reverses",
    "family",
)


@lru_cache(maxsize=4096)
def telling_stems(text: str) -> frozenset[str]:
    """Of all its words but those that change nothing."""
    idle = ("filler", "generic", "link", "with", "have", "and")
    return frozenset(stem(word) for word in fold(text).split() if _cues().get(word, ("unknown",))[0] not in idle)


def is_clinical(text: str, terminology: Terminology) -> bool:
    """Whether some term has each of its words. If none has, a chart's silence on it may be a matter of spelling."""
    return all(
        word in _vocabulary(terminology) or word.removesuffix("s") in _vocabulary(terminology)
        for word in fold(text).split()
    )


@lru_cache(maxsize=2)
def _vocabulary(terminology: Terminology) -> frozenset[str]:
    return frozenset(" ".join(terminology.senses).split())


@lru_cache(maxsize=65536)
def concept_named(text: str, terminology: Terminology) -> Concept | None:
    """Typed in lower case, "mi" is an infarction; but "all" and "as" are only words."""
    return None if text in listed("plain") or _HIDES.match(text) else terminology.find(text)


@cache
def _cues() -> dict[str, tuple[str, str]]:
    """The role and the value of each phrase, and an `unknown` for each start of one."""
    cues = {name: ("qualifier", name) for name in wording_data("qualifiers")}
    for role, entries in wording_data("roles").items():
        cues |= {phrase: (role, phrase) for phrase in phrases(entries)}
    for meaning, entries in wording_data("idioms").items():
        cues |= dict.fromkeys(phrases(entries), ("idiom", meaning))
    for name, entries in wording_data("aliases").items():
        cues |= dict.fromkeys(phrases(entries), ("alias", name))
    split = {tuple(piece for piece in _PIECE.findall(phrase) if piece != "-"): cue for phrase, cue in cues.items()}
    starts = {" ".join(pieces[:size]): ("unknown", "") for pieces in split for size in range(1, len(pieces))}
    return starts | {" ".join(pieces): cue for pieces, cue in split.items()}


@lru_cache(maxsize=8192)
def words_of(question: str, terminology: Terminology) -> Sequence[Word]:
    levels: list[list[Word]] = [[]]

    def close() -> None:
        inner = levels.pop()
        levels[-1].append(Word("aside", f"({text_of(inner)})", tuple(inner)))

    for word in _scan(reworded(question), terminology):
        if word.role == "(" and len(levels) <= DEEPEST_BRACKETS:
            levels.append([])
        elif word.role == ")" and len(levels) > 1:
            close()
        elif word.role not in ("(", ")"):
            levels[-1].append(word)
    while len(levels) > 1:
        close()
    return tuple(levels[0])


def _scan(text: str, terminology: Terminology) -> Iterator[Word]:
    """The longest reading wins. Of two as long, a quantity or a small word wins over a concept."""
    lowered, pieces, position = text.lower(), list(_PIECE.finditer(text)), 0
    asked = {each.start: each for each in asked_in(text, terminology)}
    for index, piece in enumerate(pieces):
        start = piece.start()
        if piece.end() <= position:
            continue
        if start < position:
            yield Word("unknown", text[position : piece.end()])
            continue
        following = pieces[index : index + 2 * LONGEST_TERM]
        readings = [_of_cancer(asked[start])] if start in asked else []
        readings += [*quantities_at(lowered, start), *_cue(following), *_concept(text, following, terminology)]
        readings += _functions(lowered, start)
        if readings:
            role, position, value = max(readings, key=lambda reading: reading[1])
            is_prefix = value == "non" and not _concept(
                text, [each for each in following[1:] if each[0] != "-"] or following, terminology
            )
            role = "unknown" if is_prefix else role
            yield from _scan(value, terminology) if role == "alias" else [Word(role, text[start:position], value)]
        elif piece[0] in ",;:()" or _FULL_STOP.match(text, start):
            yield Word(piece[0], piece[0])
        elif piece[0] not in "-.'?=":
            yield Word("unknown", piece[0])


def _functions(text: str, start: int) -> list[tuple[str, int, Any]]:
    """ "Adequate marrow, liver and renal function" is one set phrase, so that a protocol's numbers replace it all."""
    if not (said := _ORGANS.match(text, start)):
        return []
    organs = [word for word in re.findall(r"\w+", said[2]) if word not in ("and", "bone", "end", "baseline")]
    cues = [_cues().get(f"{said[1]} {organ} function", ("", "")) for organ in organs]
    if not cues or any(role != "idiom" for role, _ in cues):
        return []
    return [("idiom", said.end(), "; ".join(meaning for _, meaning in cues))]


def _of_cancer(asked: Asked) -> tuple[str, int, Any]:
    return (
        ("stage", asked.end, asked.fields["stage"]) if "stage" in asked.fields else ("asked", asked.end, asked.fields)
    )


def _cue(pieces: Sequence[re.Match[str]]) -> list[tuple[str, int, Any]]:
    found, phrase = [], ""
    for piece in pieces:
        if piece[0] == "-" and phrase:
            continue
        phrase = f"{phrase} {piece[0].lower()}".lstrip()
        if not (cue := _cues().get(phrase)):
            break
        # "ALL" and "AS" are diseases, but "OR" and "AND" are only loud.
        if cue[0] != "unknown" and piece[0] not in ("ALL", "AS"):
            found = [(cue[0], piece.end(), cue[1])]
    return found


def _concept(text: str, pieces: Sequence[re.Match[str]], terminology: Terminology) -> list[tuple[str, int, Any]]:
    first, ends, strange = pieces[0], [], 0
    if joining := _IN_A_TRIAL.match(text, first.start()):
        return [("concept", joining.end(), terminology.find("investigational drug"))]
    if not first[0][0].isalnum() or first[0] in listed("plain") or first[0].lower() in _STARTS_NO_TERM:
        return []
    for piece in pieces[: LONGEST_TERM + 2]:
        if piece[0].lower() in _IN_NO_TERM:
            break
        if _ENDS_A_TERM.match(piece[0]) and text[piece.start() : piece.start() + 7] != "in situ":
            break
        if piece[0][-1].isalnum() and piece[0] not in (*_STARTS_NO_TERM, "to", "for"):
            ends.append(piece.end())
            # One word that no term has may be another spelling. A second ends the search.
            if (strange := strange + (not is_clinical(piece[0], terminology))) > 1:
                break
    for end in reversed(ends):
        written = text[first.start() : end]
        if not written.isdigit() and (concept := concept_named(written, terminology)):
            if " consent" in written and concept.name not in listed("asked"):
                # The terminology has "unable to consent" as a finding.
                continue
            is_asked = concept.name in listed("asked") and "contraceptive" not in written.lower()
            return [("ask", end, concept.name) if is_asked else ("concept", end, concept)]
    return []
