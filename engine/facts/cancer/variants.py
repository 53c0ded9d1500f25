"""Which alteration a gene has, in words that make a finer one hold every word of a coarser one."""

import re

_AMINO_ACIDS = (
    "ala A arg R asn N asp D cys C gln Q glu E gly G his H ile I leu L lys K met M phe F pro"
    " P ser S thr T trp W tyr Y val V"
)
_LETTERS = dict(zip(_AMINO_ACIDS.split()[::2], _AMINO_ACIDS.split()[1::2], strict=True))
_ACID = rf"(?:{'|'.join(_LETTERS)}|[a-z])"
_CHANGE = re.compile(rf"\b(?:p\.\(?)?(?P<old>{_ACID})(?P<codon>\d{{2,4}})(?:(?P<new>{_ACID})\b|_\w+|del\w*|fs\S*|\b)")
_EXON = re.compile(r"(?:\bexon|ex|\bdel(?= ?19))[\s-]?(\d{1,2})(?!\d)")
_KINDS = {
    "mutation": r"mutat\w+|mutant|mut\b|variants?\b",
    "deletion mutation": r"(?<![a-z])del(?:et\w+|ins)?(?![a-z])",
    "insertion mutation": r"(?<![a-z])ins(?:ertions?)?\b|itd\b|dup\b",
    "skipping mutation": r"skipping",
    "amplification": r"amplifi\w+|amp\b",
    "fusion": r"fusions?|rearrange\w+|translocat\w+",
    "expression": r"over-?express\w+",
}
ALTERATION = (
    rf"{_CHANGE.pattern}|(?:exon|ex|del)[\s-]?\d\d?(?:del|ins)?|{'|'.join(_KINDS.values())}"
    r"|alterations?|altered|c\.\d\S+"
)
ALTERATION = re.sub(r"\?P<\w+>", "?:", ALTERATION)
KINDS = frozenset(kind.split()[-1] for kind in _KINDS)
# Reports give the change in the protein, and trials ask for the exon.
_EGFR_EXONS = {range(688, 729): "18", range(729, 762): "19", range(762, 824): "20", range(824, 876): "21"}


def variant_in(text: str, gene: str) -> str:
    """From lower case. "p.Leu858Arg" in EGFR is "L858R L858 exon 21 mutation"."""
    found = []
    exons = _EXON.findall(text)
    for change in _CHANGE.finditer(text.replace("p53", "")):
        old, new = (_LETTERS.get(acid, acid).upper() for acid in (change["old"], change["new"] or ""))
        found += [f"{old}{change['codon']}{new}", f"{old}{change['codon']}", "mutation"]
        exons += [exon for codons, exon in _EGFR_EXONS.items() if gene == "EGFR" and int(change["codon"]) in codons]
    found += [word for exon in exons for word in ("exon", exon, "mutation")]
    found += [word for kind, written in _KINDS.items() if re.search(written, text) for word in kind.split()]
    return " ".join(sorted(dict.fromkeys(found), key=lambda word: word in KINDS))


def has_variant(found: str, wanted: str) -> bool | None:
    """None where the chart does not say enough: a "mutation" may or may not be G12C."""
    has, needs = set(found.split()), set(wanted.split())
    if not has & KINDS:
        needs -= KINDS
    if needs <= has:
        return True
    return None if has <= needs else False
