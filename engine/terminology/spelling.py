"""The ways in which one term is written."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache


def _plain(byte: int) -> int:
    letter = unicodedata.normalize("NFD", chr(byte).lower())[0]
    return ord(letter if letter.isascii() and letter.isalnum() else " ")


_PLAIN = bytes(map(_plain, range(256)))

# Parts of words, American and British. A leading space marks the start of a word.
_BRITISH = {
    "emia": "aemia", "emic": "aemic", " hem": " haem", " edema": " oedema", "phedema": "phoedema",
    "ioedema": "io oedema", " esoph": " oesoph", "roesoph": "ro oesoph", "nsesoph": "nsoesoph", " estr": " oestr",
    "tumor": "tumour", "rrhea": "rrhoea", "pnea": "pnoea", " ped": " paed", "thoped": "thopaed", "gynec": "gynaec",
    "esthe": "aesthe", " celiac": " coeliac", " cesar": " caesar", " fec": " faec", " fet": " foet", " cec": " caec",
    "leukoc": "leucoc", "leukop": "leucop", "sulf": "sulph", "ization": "isation", "ized": "ised", "goiter": "goitre",
    "behavior": "behaviour", "fiber": "fibre", "cele ": "coele ", "labor ": "labour ", "ameb": "amoeb",
}  # fmt: skip
_AMERICAN = {british: american for american, british in _BRITISH.items()}
_HAS_BRITISH, _HAS_AMERICAN = re.compile("|".join(_BRITISH)), re.compile("|".join(_AMERICAN))

_PREFIX = r"\b(non|anti|post|pre|peri|intra|extra|hyper|hypo|multi|micro|chemo|radio|immuno|neuro|cardio|gastro|hemi)"
_EPONYMOUS = "disease|syndrome|lymphoma|sarcoma|palsy|esophagus|oesophagus|thyroiditis|dementia|tumor|phenomenon"
_REWRITES = [
    (re.compile(pattern), replacements)
    for pattern, replacements in [
        (r" s\b", ["", "s"]),
        (rf"^([a-z]+[^s ])(?<!ic)(?<!al)(?<!ry) ({_EPONYMOUS})$", [r"\1 s \2", r"\1s \2"]),
        (rf"{_PREFIX} ", [r"\1"]),
        (rf"{_PREFIX}(?=[a-z]{{4}})", [r"\1 "]),
        (r"\b([a-z]{1,5}) (\d+)\b", [r"\1\2"]),
        (r"\b([a-z]{1,5})(\d+)\b", [r"\1 \2"]),
        (r"\btype 1\b", ["type i", "type one"]),
        (r"\btype 2\b", ["type ii", "type two"]),
    ]
]
_REWRITTEN_WORD = re.compile(rf"{_PREFIX}|\d|^(?:s|{_EPONYMOUS})$")
_OF_A_SITE = (
    "cancer|[a-z]*carcinoma|malignancy|neoplasm|tumor|melanoma|sarcoma|lymphoma|fracture|amputation|resection"
    "|replacement|transplant|cirrhosis|abscess|ulcer|stenosis|aneurysm|osteoarthritis|biopsy|obstruction|perforation"
)
_HAS_A_SITE = re.compile(_OF_A_SITE)
_SITE_FIRST = re.compile(rf"([a-z]+(?: [a-z]+){{0,2}}?) ((?:(?:squamous|small|basal) cell )?(?:{_OF_A_SITE}))")
_SITE_LAST = re.compile(r"(.+) of (?:the )?(?:left |right )?(.+)")
_MEDICINE_FOR = re.compile(r"(?:medicine|medication|drug|pill)s? (?:for|to treat|to control) (.+)")
_OPERATION = re.compile(r"(.+) operation|(?:surgery|operation) (?:on|to) (?:the |a |their )?(.+)")
# "Creatinine [Mass/volume] in Blood by Automated count", "CREATININE, SER", "WBC Auto (Bld) [#/Vol]"
_OF_A_LABORATORY = re.compile(r"[\[(,]| (?:in|of) (?:Blood|Serum|Urine)")
_PROPERTY = re.compile(r"\[[^]]*\]|\((?:disorder|finding|procedure|[A-Z][A-Z\d-]+)\)|total score|- Reported")
_BLOOD = r"(?:(?:venous|whole|capillary|platelet poor) )?(?:blood|bld|serum|ser|plasma|plas)"
_IN_BLOOD = re.compile(
    rf"(.+?)(?: auto)?(?:(?: in| of)? {_BLOOD}(?: (?:or )?{_BLOOD})*(?: by .+)?| by automated count)"
)
_IN_URINE = re.compile(r"(.+?) (?:in|of) urine(?: by .+)?")
_INNER_PLURAL = re.compile(r"s (?=[a-z])")
_SHORT_PLURAL = re.compile(r"(?<=[A-Z]{2})['’]?s$|(?<=[\w ]{4})s$")
_PLURALS = [("sis", "ses"), ("us", "i"), ("um", "a"), ("ix", "ices"), ("y", "ies"), ("ss", "sses"), ("ch", "ches")]
_IRREGULAR = tuple(ending for ending, _ in _PLURALS)


def flatten(text: str) -> bytes:
    """One byte for each code point: a small letter without its accent, a digit, or a space."""
    return text.encode("latin-1", "replace").translate(_PLAIN)


def fold(term: str) -> str:
    """A term without its case, accents and punctuation."""
    return b" ".join(flatten(unicodedata.normalize("NFC", term)).split()).decode()


@lru_cache(maxsize=32_768)
def variants(key: str) -> tuple[str, ...]:
    """The ways to write a folded term, itself first."""
    forms = [key]
    last = key.rpartition(" ")[2]
    if _HAS_A_SITE.fullmatch(last) and (site := _SITE_FIRST.fullmatch(key)):
        forms += [f"{site[2]} of {article}{site[1]}" for article in ("", "the ", "the left ", "the right ")]
    for pattern, replacements in _REWRITES if any(map(_is_rewritten, key.split())) else ():
        if pattern.search(key):
            forms += [pattern.sub(replacement, key) for replacement in replacements]
    if any(map(_has_british, key.split())):
        forms += [_HAS_BRITISH.sub(lambda part: _BRITISH[part[0]], f" {form} ").strip() for form in forms]
    for form in forms[:]:
        stem, space, word = form.rpartition(" ")
        forms += [stem + space + other for other in _other_numbers(word)]
    return tuple(dict.fromkeys(forms))


# Terms are many and their words few, so each word is looked at once.
@lru_cache(maxsize=32_768)
def _is_rewritten(word: str) -> bool:
    return bool(_REWRITTEN_WORD.search(word))


@lru_cache(maxsize=32_768)
def _has_british(word: str) -> bool:
    return bool(_HAS_BRITISH.search(f" {word} "))


@lru_cache(maxsize=32_768)
def _other_numbers(word: str) -> tuple[str, ...]:
    return *plurals(word), *_singulars(word)


def readings(text: str) -> Iterator[str]:
    """The folded terms that a person who types `text` may mean, likeliest first."""
    written = dict.fromkeys([text, " ".join(reversed(text.split(", "))), _SHORT_PLURAL.sub("", text)])
    forms = list(map(fold, written))
    if _OF_A_LABORATORY.search(text):
        forms += _test_names(fold(_PROPERTY.sub("", text)))
    forms += [_HAS_AMERICAN.sub(lambda part: _AMERICAN[part[0]], f" {form} ").strip() for form in dict.fromkeys(forms)]
    forms = list(dict.fromkeys(forms))
    forms += [f"{site[2]} {site[1]}" for form in forms if (site := _SITE_LAST.fullmatch(form))]
    forms += [f"{use[1]} medication" for form in forms if (use := _MEDICINE_FOR.fullmatch(form))]
    forms += [f"{site[1] or site[2]} surgery" for form in forms if (site := _OPERATION.fullmatch(form))]
    forms += [_INNER_PLURAL.sub(" ", form, count=1) for form in forms if "s " in form]
    return (variant for form in dict.fromkeys(forms) for variant in variants(form))


def _test_names(key: str) -> list[str]:
    """A laboratory's name for a test, without its specimen and method. "Calcium" in blood is no supplement."""
    if urine := _IN_URINE.fullmatch(key):
        return [f"urine {urine[1]}"]
    if blood := _IN_BLOOD.fullmatch(key):
        return [f"serum {blood[1]}", f"{blood[1]} level", f"{blood[1].removesuffix('s')} count", blood[1]]
    return [key]


def plurals(key: str) -> list[str]:
    word = key.rpartition(" ")[2]
    if len(word) < 3 or word[-1].isdigit():
        return []
    forms = [] if word.endswith("s") else [f"{key}s"]
    if len(word) > 4 and word.endswith(_IRREGULAR):
        forms += [key.removesuffix(ending) + plural for ending, plural in _PLURALS if word.endswith(ending)]
    return forms


def _singulars(word: str) -> list[str]:
    # A short word without its "s" is another word: AIDS, SARS, mumps.
    if len(word) <= 5 or not word.endswith("s") or word.endswith(("ss", "is", "us")):
        return []
    irregular = (word.removesuffix(plural) + ending for ending, plural in _PLURALS if word.endswith(plural))
    return [word[:-1], *irregular]
