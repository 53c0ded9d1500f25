"""The genes of tumour and germline panels, with HGNC's aliases, as lines of a curated file."""

import re
from collections.abc import Iterator

from chartsift.engine.terminology.concepts import Kind, Terminology

GENES = """
ABL1 AKT1 AKT2 AKT3 APC AR ARAF ARID1A ARID1B ARID2 ASXL1 ATM ATR ATRX AURKA AXIN1 AXIN2 AXL BAP1 BARD1 BCL2 BCL6 BCOR
BCORL1 BIRC3 BLM BMPR1A BRIP1 BTK CALR CARD11 CBFB CBL CCND1 CCND2 CCND3 CCNE1 CD79A CD79B CDC73 CDH1 CDK12 CDK4 CDK6
CDKN1B CDKN2A CDKN2B CEBPA CHEK1 CHEK2 CIC CREBBP CRLF2 CSF1R CSF3R CTNNB1 CXCR4 DAXX DDR2 DDX41 DICER1 DNMT3A DPYD
EP300 EPCAM ERBB3 ERBB4 ERCC1 ERCC2 ERG ETV1 ETV6 EWSR1 EZH2 FANCA FANCC FANCL FAT1 FBXW7 FGF19 FGF3 FGF4 FGFR4 FH
FLCN FLI1 FOXL2 FOXO1 FUS GATA1 GATA2 GATA3 GNA11 GNAQ GNAS H3-3A HOXB13 HRAS IGF1R IKZF1 JAK1 JAK3 KDM6A KDR KEAP1
KMT2A KMT2C KMT2D MAP2K1 MAP2K2 MAP2K4 MAP3K1 MCL1 MDM2 MDM4 MECOM MED12 MITF MLH1 MPL MRE11 MSH2 MSH3 MSH6 MTAP MTOR
MUTYH MYB MYC MYCN MYD88 NBN NF1 NF2 NFE2L2 NOTCH1 NOTCH2 NOTCH3 NRG1 NTHL1 NUP98 NUTM1 PALB2 PAX5 PBRM1 PDGFB PDGFRA
PDGFRB PHF6 PIK3CB PIK3R1 PLCG2 PMS2 POLD1 POLE POT1 PPM1D PPP2R1A PRKAR1A PTCH1 PTPN11 RAD21 RAD50 RAD51 RAD51B
RAD51C RAD51D RAD54L RAF1 RARA RB1 RBM10 RHOA RICTOR RNF43 RUNX1 SDHA SDHB SDHC SDHD SETBP1 SETD2 SF3B1 SMAD4 SMARCA4
SMARCB1 SMO SPOP SRSF2 SS18 STAG2 STAT3 STAT5B STK11 SUFU TERT TET2 TFE3 TMPRSS2 TPMT TSC1 TSC2 U2AF1 UGT1A1 VHL WT1
XPO1 ZRSR2
"""
# The aliases that reports use. The rest are clones' names, or other things' abbreviations.
ALIASES = re.compile(
    r"LKB1|HER[34]|MEK[12]|MLL|INI1|BRG1|CHK[12]|NRF2|EVI1|AML1|H3F3A|MRE11A|NBS1|FANC[NJ]|VEGFR2|DPC4"
)
TESTED = (
    "mutat*/mutant/variant*/gene/genes/genetic/amplif*/fusion*/rearrange*/alteration*/deletion*/wild type/pathogenic"
    "/germline/somatic/exon/sequenc*/NGS/FISH/immunostain*/immunohisto*/IHC/expression/promoter"
)
RESULT = "mutat*/mutant/variant*/gene/amplif*/fusion*/rearrange*/alteration*/deletion*/wild type/promoter/loss"
# These are also a word, a disease, a drug's target or a common abbreviation, even in a report on genes.
AMBIGUOUS = "APC AR ATM ATR BTK CBL CDK4 CDK6 CIC ERG FH FUS JAK1 JAK3 MTOR NF1 NF2 POLE SMO TERT VHL"
# A term also matches with a space before its number: "fat 1 cm", "gave her 3".
WORD_AND_NUMBER = re.compile(r"(?:BARD|CARD|EP|FAT|HER|MCL|MED|MRE|NOTCH|POT|RAD|RB|SS|STAG|STAT|WT)\d+")


def gene_lines(hgnc: str, terminology: Terminology) -> Iterator[str]:
    rows = {row[1]: row for line in hgnc.splitlines() if (row := line.split("\t"))[3] == "Approved"}
    aliases = {symbol: f"{row[4]}, {row[9]}".upper().split(", ") for symbol, row in rows.items()}
    yield f"$tested = {TESTED}"
    yield f"$result = {RESULT}"
    yield f"[{Kind.BIOMARKER}]"
    for symbol in sorted(GENES.split()):
        if terminology.find(symbol):
            continue
        terms = [symbol, *dict.fromkeys(filter(ALIASES.fullmatch, aliases[symbol]))]
        guarded = [f"{term} ({context})" if (context := context_for(term)) else term for term in terms]
        written = [term for term in guarded if term != symbol]
        yield f"{symbol} = new" + (f": {', '.join(written)}" if written else "")


def context_for(term: str) -> str:
    if term in AMBIGUOUS.split():
        return "as written; before $result; after mutation in/mutations in/variant in/loss of/germline"
    if WORD_AND_NUMBER.fullmatch(term):
        return "as written"
    return "as written; near $tested" if term.isalpha() and len(term) < 4 else ""
