"""A criterion's text as words: concepts, quantities, the small words between them, and what stands in brackets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from chartsift.engine.eligibility.wording.quantities import DAILY, quantities_at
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


_SIGNS = str.maketrans("–—~，；（）’[]{}\u0130ï", "---,;()'()()Ii", '\\®™*"“”')
_ESCAPED = re.compile(r"<U\+([0-9A-C][0-9A-F]{3})>")
_HEART_SCAN = (
    r"(?:(?:an? |either |historical |transthoracic |2.?d(?:imensional)? |two.dimensional )*"
    r"(?:echo(?:cardiogra\w+)?|muga|tte|multi\w*[ -]?gated acquisition|cardiac mri)(?: scans?| \((?:echo|muga)\))*)"
)
_LIMIT = r"(?:[<>≤≥]=?|(?:greater|more|higher|less) than|exceeding|above|over|at least) ?\d+(?:\.\d+)?"
_DOSED = r"(?:(?:in|at|with) )?(?:an? )?(?:daily )?(?:dos(?:es?|ing|age)(?: of)? ?)?"
_PREDNISONE = r"(?:of )?(?:oral |daily )?predniso(?:lo)?ne"
_EQUIVALENT = r",?[ -]\(?(?:or )?(?:its |the |an )?equivalents?(?: dose)?"
_STEROID = r"(?:systemic )?(?:(?:cortico)?steroid|glucocorticoid)s?(?: therapy| treatment| use| medications?)?"
# A limit in prednisone is one on all steroids, if they or its equivalent are named.
_STEROID_DOSE = (
    rf"(?i)(?P<steroid>{_STEROID} ?(?P<bracket>\()?)?{_DOSED}(?P<first>{_PREDNISONE}(?P<like>{_EQUIVALENT})? {_DOSED})?"
    rf"(?P<limit>{_LIMIT}) ?mg(?:{DAILY})?(?(first)| {_PREDNISONE}(?:{DAILY})?)"
    rf"(?(steroid)(?:{_EQUIVALENT})?|(?(like)|{_EQUIVALENT}))(?:{DAILY})?(?(bracket)\)+|(?:(?<=\(or equivalent)\))?)"
)
_SPREAD = r"(?:(?:locally )?advanced|metastatic)(?: \(\w+\))?"
_YOUNG, _GROWN = r"(?:children|pa?ediatric)(?: patients)?", r"(?:young )?adults?(?: patients)?"
_AS_WELL_AS = r"(?:,? adolescents?)?(?:,? and |/)"
_SLIPS = [
    (re.compile(slip), mended)
    for slip, mended in (
        (r"(?<=[a-z])\(s\)|(?i: ?\((?:see|refer to|appendix|table|section|phase|visit|versions?) [^()<>]*\))", ""),
        (r"(?i)(?<=[\d³]) ?(?:cell?s?|platelets) ?(?=/)", " "),
        (r"(?i)/ ?micro ?l(?:it[er]+)?\b", "/uL"),
        (r"(?i)\b(?:gms|grams?) ?/ ?(?=d?l\b)", "g/"),
        (r"(?<=[ <>≤≥=])(\d{2,3}),? (?=000\b)", r"\1,"),
        (r"(?<=\d) ?\* ?(?=10\^?\d)", " x "),
        (r"(?<= )³ ?(?=\d)", ">="),
        (r"(?<=[<>≤≥=])( ?)-(?=\d)", r"\1−"),
        (r"(?i),? \(?or (?:of |the |country's |local )*legal (?:adult )?age\b[^.;]*", ""),
        (_STEROID_DOSE, r"systemic corticosteroid \g<limit> mg/day"),
        (rf"(?i)\(({_LIMIT} ?mg{DAILY})\)", r"\1"),
        (r"(?i)(?<=[12a] )(?:likely )?(?:pathogenic|deleterious) (?:variant|mutation)", "mutation"),
        (r"(?<=\d) ?y\.o\b\.?", " years old"),
        (r"(?i)central nervous system \(CNS\)|\bCNS \(central nervous system\)", "CNS"),
        (r"(?i)(hepatitis [BC] (?:or|and|and/or) [BC])(?: virus)? infections?", r"\1"),
        (r"(?i)\btype (II?)(?= diabet)", lambda kind: f"type {len(kind[1])}"),
        (r"(?i)\b(grade) ((?:greater|more|less) than(?: or equal to)?) (?=\d)", r"\2 \1 "),
        (r"(?i)\bacute (?=(?:myocardial infarction|MI)\b[^.;]*\b(?:within|last|past)\b)", ""),
        (r"(?i) as part of (?:a |any )?(?:prior|previous) [\w-]+ (?:therapy|treatment)", ""),
        (r"(?i)^(?:treatment|therapy)[- ]naive (?=for |in the )", "no prior systemic therapy "),
        (r"(?i)(?:corrected )?QT interval(?: corrected (?:for heart rate|by [\w' ]+ formula))? \((QTc[FB]?)\)", r"\1"),
        (r"(?i)erbB-?2 ?\(HER-?2\)|HER-?2 ?\(erbB-?2\)", "HER2 "),
        (rf"(?i)\b(?:un|non-?)measurable {_SPREAD}(?: or {_SPREAD})? (?:lesions?|disease)\b", "non-measurable disease"),
        (rf"(?i)\b(?:{_YOUNG}{_AS_WELL_AS}{_GROWN}|{_GROWN}{_AS_WELL_AS}{_YOUNG})\b", "patients"),
        (r"(?i)\blesser than", "less than"),
        (
            rf"(?i) (?:as )?(?:(?:measured|assessed|determined) )?(?:by|on) {_HEART_SCAN}"
            rf"(?:(?: or |/| and/or ){_HEART_SCAN})*(?= ?[<>≤≥.,;]| within|$)",
            "",
        ),
        (r"(?i)(?<=karnofsky)(?: ?/ ?| or )lan\w+", ""),
        (
            r"(?i)(?<=\d) on the (?:eastern \w+ oncology group|ecog)(?: \(ecog\))?(?: performance)?(?: status)? scale",
            "",
        ),
        (r"(?i)((?:ecog|zubrod)\D{0,40}[123]) or better", r"\1 or less"),
        (r"(?i)\bwithin (?:the )?(?:institution\w*(?:'s)? )?(?:range|limits?) of normal", "within normal limits"),
        (r"(?i)\bblood (?=platelet)", ""),
        (r"(?<=receptor) \([A-Z]g?R\)", " "),
        (r"(?i)kilograms?(?: per |/)(?:square meter|meter squared?)", "kg/m2"),
        (r"(?<![<>])= ?(?=\d(?:, ?\d)*,? or \d)", ""),
        (
            r"(?i)(?:(?:cigarette |tobacco )?smoking (?:history |exposure )?(?:of )?)?"
            r"([<>≤≥]=? ?|(?:at least|more than|less than|greater than|over|under) )(\d+)[ -]pack[ -]?years?"
            r"(?: of)?(?: history of)?(?: cigarette| tobacco)?(?: smoking)?(?: history)?",
            r"pack-years \1\2",
        ),
        (r"(?i)(?<=[tz].score)[^.;]*(?:\.\d[^.;]*)*", lambda score: re.sub(r"(?<![\w.])- ?(?=\d)", "−", score[0])),
        (r"(?i)\b(upper|lower)-(?=normal|limit)", r"\1 "),
        (r"(?<=[a-z] )(\d+)(%? \([A-Za-z]+ ?([<>≤≥]=?) ?\1\b)", r"\3\1\2"),
        (
            r"(?i)(?<=the following) [\w-]+ (?:treatments?|therap(?:y|ies))"
            r"(?=(?: before| prior| within)[^:.]{0,40}:|:)",
            "",
        ),
        (r"(?i)^(age\W[^.;]{0,25}years) of age", r"\1"),
        (r"(?<=\d) ?% ?-?ile", "th percentile"),
        (r"(?i)\b(?:active (?:or|and/or) latent|latent (?:or|and/or) active) ", "history of "),
        (r"> ?0 ?- ?(?=\d\b)", "> "),
        (r"= ?<|< ?(?:or|/)? ?=", "<="),
        (r"= ?>|> ?(?:or|/)? ?=", ">="),
        (r"\b([Aa]ged?(?=\d)|[Ss]tage(?=\d|I))", r"\1 "),
        (r"\b(I{1,3}|IV)([AB]) ?/ ?([BC])\b", r"\1\2/\1\3"),
        (r"(?i)(?:between |from |(?<=age )|(?<=aged ))([\d.]+) (?:to|and) (?=< ?\d)", r">=\1 and "),
        (r"(?<=\d )(?:completed|calendar) (?=days|weeks|months)", ""),
        (r"(?<![<>])= ?(?=[\d.]+ ?- ?\d)", ""),
        (r"\b(was|completed|ended|finished) (?=\d+ (?:days|weeks|months|years) (?:prior|before))", r"\1 >="),
        (r"(?<=[a-z] )at (?=[^a-z]{1,12}weeks'? (?:of )?gestation)", "with "),
        (r"(?i)((?:[<>≤≥]=? ?)?\d+(?: ?mm ?hg)?) (systolic|diastolic)\b(?! ?(?:blood|bp|pressure|[<>≤≥]))", r"\2 \1"),
        (r"(?i)(?:blood pressure|bp)( (?:of |is )?(?:[a-z]+ than |above |below |over |under )?)(systolic) ", r"\2\1"),
        (r"(?i)(systolic ([<>≤≥]=?|above|below|over|under|[a-z]+ than) ?\d[^\d.;]{1,16}diastolic )(?=\d)", r"\1\2 "),
        (r"(?i)systolic ?/ ?diastolic (?=[^.;/]*\d ?/ ?\d)", ""),
        (r"(?<=[Ss]tage )(?:is|of|was) (?=[IV]{1,3}[ABC]?\b)", ""),
        (r"(?<=istant )metastatic (?:lesions?|disease|spread)", "metastases"),
        (r"(?<![Ss]tage )\b((?:IV|I{1,3})[A-Ca-c]) stage\b(?! ?[IV\d])", r"stage \1"),
        (r"(?<=for at least )the (?:last|past|previous) ", ""),
        (r"(?:>?=|≥) ?([\d.]+ to )(?:<?=|≤) ?", r"\1"),
        (r"(?i)between ([\d.]+) ?(?:<=|≤) ?[a-z]+ ?(?:<=|≤) ?", r"between \1 and "),
    )
]
_NUMBERING = re.compile(r"^\s*(?:[-•]|\(?(?:\d{1,2}|[ivx]{1,4}|[a-z])[.)](?=\s))\s*")
_INNER_NUMBERING = re.compile(
    r"(?:(?<=[:;,.])|(?<= or)|(?<= and)) (?:\(?(?:\d|[a-h]|i{1,3}|iv)\)|[-•]|\d\.)(?= [A-Za-z])"
)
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
    text = " ".join(_ESCAPED.sub(lambda code: chr(int(code[1], 16)), question).translate(_SIGNS).split())
    for slip, mended in _SLIPS:
        text = slip.sub(mended, text)
    text = _NUMBERING.sub("", text).rstrip(" .;,?:-")
    levels: list[list[Word]] = [[]]

    def close() -> None:
        inner = levels.pop()
        levels[-1].append(Word("aside", f"({text_of(inner)})", tuple(inner)))

    for word in _scan(_INNER_NUMBERING.sub("", text), terminology):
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
