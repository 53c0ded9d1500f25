"""Which alteration a gene has, in words that make a finer one hold every word of a coarser one."""

import re

_AMINO_ACIDS = (
    "ala A arg R asn N asp D cys C gln Q glu E gly G his H ile I leu L lys K met M phe F pro"
    " P ser S thr T trp W tyr Y val V ter X"
)
_LETTERS = dict(zip(_AMINO_ACIDS.split()[::2], _AMINO_ACIDS.split()[1::2], strict=True))
_ACID = rf"(?:{'|'.join(_LETTERS)}|[a-z])"
# With no new amino acid, "A12" is most often a block or a clone.
_CODON_ALONE = r"(?:(?<=v600)|(?<=g1[23])|(?<=q61)|(?<=g719)|(?<=r132)|(?<=d835)|(?= (?:mutat|variant|splic)))\b"
_CHANGE = re.compile(
    rf"\b(?:p\. ?\(?|p(?=[a-z]\d+[a-z]))?(?!p(?:16|53)\b)(?P<old>{_ACID})(?P<codon>\d{{2,4}})"
    rf"(?:{_ACID}?fs[\w*]*|(?P<new>{_ACID})\b|(?:[_-]{_ACID}\d|_|del|dup|ins|>)[\w>]*|\*|{_CODON_ALONE})"
)
_CODING = r"\bc\. ?\d[\d_+-]*(?: ?[acgt] ?> ?[acgt]|[a-z]\w*)?|\b\d{3,4}(?:del|ins|dup)\w*"
_EXON = re.compile(
    r"(?:\bexon|ex|\be(?=\d\d ?(?:del|ins))|\bdel(?:etion)?(?=[ (]?19)):?[\s(-]?(\d{1,2})(?!\d)|\b(19) ?del"
)
_CODON = re.compile(r"codon (12|13|61|600)\b(?! ?(?:/|,|or|and) ?\d)")
_KINDS = {
    "mutation": r"mutat\w+|mutant|mu?t\b|variants?\b|missense|nonsense|frameshift|truncat\w+|substitution|indel",
    "deletion mutation": r"(?<![a-z])del(?:et(?:ions?|ed)|ins\w*|[acgt]*)(?![a-z])|(?<=\d)del",
    "insertion mutation": r"(?<![a-z])ins(?:ertions?)?\b|(?<=\d)(?:ins|dup)|itd\b|dup(?:lication)?\b",
    "skipping mutation": r"skipping",
    "amplification": r"amplifi\w+|amp\b",
    "fusion": r"fusions?|rearrange\w+|translocat\w+",
    "expression": r"over-?express\w+",
}
KINDS = frozenset(kind.split()[-1] for kind in _KINDS)
ORIGINS = frozenset({"germline", "somatic"})
SPECIFIC = re.sub(
    r"\?P<\w+>",
    "?:",
    rf"(?:exon|ex|del|deletion(?= 19)|e(?=\d\d ?(?:del|ins))):?[\s(-]?\d\d?(?!\d)(?:del|ins)?|19 ?del"
    rf"|{_CHANGE.pattern}|{_CODING}"
    r"|codon \d+(?:/\d+)?|(?:itd (?:and|or) )?tkd",
)
ALTERATION = rf"{SPECIFIC}|{'|'.join(_KINDS.values())}|alterations?|altered|driven|splic\w+(?: site)?"
# Reports give the change in the protein or its code, and trials ask for the exon or the protein.
_EXONS = {
    "EGFR": {range(688, 729): "18", range(729, 762): "19", range(762, 824): "20", range(824, 876): "21"},
    "HER2": {range(770, 832): "20"},
    "KIT": {range(449, 515): "9", range(550, 592): "11", range(627, 665): "13", range(788, 829): "17"},
    "MET": {range(963, 1011): "14"},
}
_HOT_SPOTS = {
    "KRAS": {"34g>t": "g12c", "35g>a": "g12d", "35g>t": "g12v", "35g>c": "g12a", "38g>a": "g13d"},
    "BRAF": {"1799t>a": "v600e"},
    "EGFR": {"2573t>g": "l858r", "2369c>t": "t790m"},
}
_HOT_CODONS = {"12": "G12", "13": "G13", "61": "Q61", "600": "V600"}
_MUTATED_MEANS_FUSED = ("ALK", "ROS1")


def variant_in(text: str, gene: str) -> str:
    """From lower case. "p.Leu858Arg" in EGFR is "L858R L858 exon 21 mutation"."""
    text += "".join(f" {change}" for code, change in _HOT_SPOTS.get(gene, {}).items() if code in text)
    kinds = [word for kind, written in _KINDS.items() if re.search(written, text) for word in kind.split()]
    if "fusion" in kinds:
        # Its exons and variant number are those of the breakpoint.
        return "fusion"
    found = [_HOT_CODONS[codon] for codon in _CODON.findall(text)] + ["TKD"] * ("tkd" in text)
    codons = [(int(base) + 2) // 3 for base in re.findall(r"\bc\. ?(\d+)", text)]
    for change in _CHANGE.finditer(text):
        old, new = (_LETTERS.get(acid, acid).upper() for acid in (change["old"], change["new"] or ""))
        found += [f"{old}{change['codon']}{new}", f"{old}{change['codon']}"]
        codons.append(int(change["codon"]))
        kinds += ["deletion"] * (">" in change[0])
    exons = [*map("".join, _EXON.findall(text))]
    exons += [exon for within, exon in _EXONS.get(gene, {}).items() if any(codon in within for codon in codons)]
    if gene == "MET" and ("splic" in text or "D1010" in found or ("14" in exons and "deletion" in kinds)):
        exons, kinds = [*exons, "14"], [*kinds, "skipping"]
    if gene in _MUTATED_MEANS_FUSED and not found and {*kinds} <= {"mutation"}:
        return ""
    found += [word for exon in exons for word in ("exon", exon)]
    return " ".join(dict.fromkeys(found + kinds + ["mutation"] * bool(found or re.search(_CODING, text))))


def is_specific(variant: str) -> bool:
    """Whether it says where in the gene."""
    return bool(set(variant.split()) - KINDS - ORIGINS)


def has_variant(found: str, wanted: str) -> bool | None:
    """None where the chart does not say enough: a "mutation" may or may not be G12C."""
    has, needs = set(found.split()), set(wanted.split())
    origins = has & ORIGINS, needs & ORIGINS
    has, needs = has - ORIGINS, needs - ORIGINS
    if not has & KINDS:
        needs -= KINDS
    if (all(origins) and origins[0].isdisjoint(origins[1])) or not (needs <= has or has <= needs):
        return False
    return True if needs <= has and (origins[0] or not origins[1]) else None
