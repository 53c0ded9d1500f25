"""Cancer stage and biomarker results."""

import re
from collections.abc import Iterator

STAGES = ("0", "I", "II", "III", "IV")
STAGE = r"(?:iv|i{1,3}|[0-4])(?:[abc][123]?)?(?![\w/]|\.\d)"

_STATED = re.compile(
    rf"\bstage\s*:?\s*(?P<stage>{STAGE})|(?:\b[cpy]{{0,2}}|(?<=[\dx]))(?P<spread>m1[abcd]?)\b(?! segment)",
    re.IGNORECASE,
)
_NOT_CANCER = re.compile(
    r"(?i:ckd|kidney disease|renal (?:disease|insuff|fail)|\baki\b|ulcer|decub|pressure|wound|hypertension|htn|fibrosis"
    r"|copd|gold|heart failure|prolapse|tanner|sleep|endometriosis|sarcoid|labou?r|bruce|diastolic"
    r"|retinopathy|mca|artery)"
)
# The result of a list of markers follows the last of them: "ER, PR and HER2 negative".
_OTHER_MARKERS = r"(?:\s*(?:,|/|and|&)\s*(?-i:[A-Z][A-Za-z0-9-]{1,6})(?![\w+]))*"
_LINKS = (
    r"(?:[\s:=(]|-(?=[a-z])|\b(?:is|was|were|are|both|all|gene|status|testing|test|by|ihc|fish|neu|receptors?"
    r"|strongly|weakly|also|expression|analysis|showed|an?|activating)\b)*"
)
_ALTERED = (
    r"mutat\w+|mutant|amplifi\w+|rearrange\w+|fusion|translocat\w+|overexpress\w+|alteration|variant"
    r"|exon\s*\d+|ex\d+\w*|del\w*|[a-z]\d{2,4}[a-z]\b"
)
_NEGATIVE = (
    r"neg(?:ative)?\b|wild[\s-]?type|wt\b|not\s+(?:detected|amplified|mutated|identified|found)"
    r"|non-?amplified|unmutated|absent|-(?![\w>])|[01]\+?(?![\d%.])"
)
_POSITIVE = rf"pos(?:itive)?\b|\+|3\+|detected|present|high\b|{_ALTERED}"
_RESULT_AFTER = re.compile(
    rf"{_OTHER_MARKERS}{_LINKS}(?:(?:(?:{_ALTERED}){_LINKS})*(?P<negative>{_NEGATIVE})|{_POSITIVE})", re.IGNORECASE
)
_RESULT_BEFORE = re.compile(
    (
        rf"(?:positive for|harbou?r\w*|(?:{_ALTERED})\s+(?:in|of)|(?P<negative>wild[\s-]?type))\s[^.;]{{0,25}}$|"
        r"(?:mutant|mutated)\s$"
    ),
    re.IGNORECASE,
)


def stage_name(written: str) -> str:
    """ "3b" and "iiib" are both "IIIB"."""
    written = written.upper()
    return STAGES[int(written[0])] + written[1:] if written[0].isdigit() else written


def stage_group(stage: str) -> str:
    """ "IIIB" is in group "III"."""
    return re.sub(r"[ABC]\d?$", "", stage)


def stages_in(text: str) -> Iterator[tuple[int, int, str]]:
    """Where a cancer's stage is stated, and which. M1 is stage IV."""
    for match in _STATED.finditer(text):
        before = re.split(r"[,.;\n]|\band\b", text[max(0, match.start() - 30) : match.start()])[-1]
        after = re.split(r"[,.;\n]|\band\b|\bwith\b", text[match.end() : match.end() + 30])[0]
        if not _NOT_CANCER.search(f"{before} {after}") and (
            match["stage"] or re.search(r"[Nn][0-3xX]|\b[cp]$", before) or match[0][0] in "cp"
        ):
            yield *match.span(), stage_name(match["stage"] or "IV")


def biomarker_result(before: str, name: str, after: str) -> str:
    """`positive`, `negative`, or nothing if the marker is only named. The result may be part of the name."""
    in_name = (_RESULT_AFTER.match(name[gap.start() :] + after) for gap in re.finditer(r"[\s-](?=[A-Za-z]{2})", name))
    match = next(filter(None, in_name), None) or _RESULT_AFTER.match(after) or _RESULT_BEFORE.search(before)
    return "" if not match else "negative" if match["negative"] else "positive"
