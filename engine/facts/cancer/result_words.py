"""The words of a biomarker's result, and how far on from its name they run."""

import re
from collections.abc import Iterator

from chartsift.engine.facts.cancer.ranges import ANY_COMPARATOR, PER_MEGABASE
from chartsift.engine.facts.cancer.report import words
from chartsift.engine.facts.cancer.variants import ALTERATION, SPECIFIC
from chartsift.engine.text.numbers import NUMBER

Token = tuple[str, str]
"""A role, and its words."""

ANOTHER_MARKER = "§"
"""Stands at the end of a text that was cut where another marker is named."""
ISH = r"\b(?:[fcsd]{0,2}ish|in.situ hybridi[sz]ation)\b"
_ENDS = r"(?=[ \t]*(?:[,;|(\n]|\.(?!\d)|\Z))"
_ROLES = {
    "no_result": words("no_result").pattern,
    "ish": ISH,
    "ratio": rf"(?:(?:her-?2|erbb2)?[/:] ?(?:cep|chr|cen) ?-?17\)? )?(?:signal )?ratio(?: of| is| was)?[\s:=]*{NUMBER}",
    "equivocal": r"equivocal|borderline",
    "negative": (
        r"neg(?:ative|ativity)?\b|wild[\s-]?type|wt\b|not\.?\s+(?:detected|amplified|mutated|identified|rearranged"
        r"|found|present|seen|observed|evident|apparent|methylated|(?:over-?)?expressed)|neither (?:was )?\w+ed"
        r"|non-?\s?(?:amplified|mutated|reactive|rearranged)|un(?:mutated|amplified|methylated|detect\w+)|absent"
        rf"|none\b|unremarkable|within normal limits|0/\d\d+"
        rf"|(?:ms-?)?stable|mss\b|proficient|intact|retained|preserved|normal\b|(?:no|nd|nil){_ENDS}"
        r"|no (?:\w+ ){0,2}(?:staining|expression|(?:immuno)?reactivity)"
    ),
    "denial": r"no (?:[a-z-]+ ){1,4}?(?=(?:variant|mutation|alteration|fusion|rearrangement|amplification)s?\b)"
    rf"|(?:no|not|without|non(?=-(?:{SPECIFIC})))\b(?: evidence of)?",
    "low": r"(?:ultra-?)?low\b(?![ -](?:pos|grade|level))|(?<=^-)l\b",
    "positive": (
        r"(?:low[ -])?pos(?:itive|itivity)?\b|detected|present|identified|found|confirmed|high\b|(?<=^-)h\b|yes\b"
        r"|(?:hyper)?methylated|deficient|unstable|carrier|expressed"
    ),
    "percent": (
        rf"(?:(?:tps|cps)[\s:=]*(?:of )?)?(?:(?:{ANY_COMPARATOR})\s*)?{NUMBER}(?:\s*%?\s*(?:-|to)\s*{NUMBER})?"
        rf"\s*(?:%|per ?cent|{PER_MEGABASE})"
        rf"|[ct]ps\)?[\s:=]*(?:(?:score|of|is|was)[ :]+)*(?:(?:{ANY_COMPARATOR})\s*)?{NUMBER}"
    ),
    "points": r"(?:\d ?\+ ?\d ?= ?)?\d ?/ ?8\b"
    r"|(?:allred(?: score)?|(?:quick|q|h)[ -]?score)[ :=]*(?:of )?(?:\d ?\+ ?\d ?= ?)?\d+(?![\d+]| ?[/%])"
    r"|(?<=^ )[1-9]\d{0,2}(?=[,;/]? ?(?:pr|her)|[,;])",
    "score": r"[0-3]\s?\+|\+[1-3]\b|0(?!\d|[./]\d)|zero|(?<=score )[1-3]\b(?![./-]\d)",
    "alteration": ALTERATION,
    "plus": r"\++(?:ve\b)?(?!/-)",
    "minus": r"-ve\b|-(?=\s*(?:[,;/)§]|\.?\s*$|\.\s)|\s+(?:breast|invasive|disease|cancer|idc|and|(?:er|pr|her)\b))"
    r"|^-(?= (?!pos|neg|equi|amp|not|non|pend|await|low|strong|weak|score|ihc|fish|\d ?\+|0|[<>]?\d+ ?%))",
    "shown": words("shown").pattern,
    "test": rf"{words('marker_tests').pattern}(?: for(?: (?:an?|the|{ALTERATION}))+\b)?",
    "link": rf"(?:by|on|via|per) (?:\w+ )?(?:{words('marker_tests').pattern})|(?:nm_|enst)[\d.]+"
    rf"|(?:exons|codons) \d+(?:(?:[,/& -]|and|to)+\d+)*|{words('marker_links').pattern}|[\s:=(),;./'\"|*_~\[\]-]",
}
_TOKEN = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _ROLES.items()))
IN_WORDS = ("no_result", "equivocal", "negative", "positive", "low", "plus", "minus", "ratio")
RESULTS = (*IN_WORDS, "percent", "score", "points")
_PAUSES = (",", ";", ".", "\n", "and", "but", "with")
_DENIED_NEXT = re.compile(
    rf"(?: (?:mutation|deletion|insertion|skipping)s?)*(?:[\s:-]|is|was)+(?:{_ROLES['negative']}|{_ROLES['no_result']})"
)
_ANSWERED_NO = re.compile(rf"(?: ?[:?]|(?<=high))[\s-]*(?:{_ROLES['negative']}|{_ROLES['no_result']})")
_OF_SOMETHING_ELSE = re.compile(rf" (?:for|{words('not_a_marker').pattern})")
_REST_OF_BRACKET = re.compile(rf"[^()\[\]]{{1,60}}?(?:(?=[)\]])|\b(?={SPECIFIC}))")
_SPECIFIC_SOON = re.compile(rf"(?:[a-z ]+:\s*)?(?:{SPECIFIC})")
# A test's limits, and the staining of cells that are not the tumor's.
_ASIDE = re.compile(
    r"[(\[](?:[^()]{0,20}\b(?:cut.?off|e\.?g|ref|reference|threshold|expected|if|control)s?\b"
    r"|(?:pos|neg|normal)\w*[ :=]*[<>≥≤])"
    r"[^()\[\]]*[)\]]|\b(?:ic|immune cells?)(?: score| staining)?[ :=(]*[<>≥]?\d+ ?%"
    r"|\d+ ?% (?:of|in) (?:the )?(?:[\w-]+ ){0,2}immune cells|\d+ ?% tumou?r (?:content|cellularity|purity)"
    r"|(?:\[ *\]|☐) *[a-z]+(?: detected)?|\[x\]|[☒☑]"
)
_ANSWER_FOLLOWS = re.compile(
    rf"[:|=\t,(]|\.\.|  | - |\b(?:is|are|was|were|(?={words('shown').pattern}|no\b|not\b|in [\w ]{{0,14}}\d+ ?%))\b"
)
_RESULT_FIELD = re.compile(
    r"\b(?:results?|interpretation|status|conclusion|score|call|finding|outcome|assessment|variant|alteration|change|hgvs\w*"
    r"|percent\w*[a-z ]*)"
    r"(?: summary)?[ \t]*(?::|-|\n|\.\.|  )|\n[ \t]*(?=(?:not? |neg|pos|wild|(?:mutation )?detected))"
    r"|\. (?=not |negative\.|positive\.)"
    r"|\b(?:it|this|which|results?|they|both|all) (?:is|was|were|are|has|have|(?=came|show|return))"
)
_SENTENCE_END = re.compile(r"(?<!\.)\.(?:\s|\Z)|[\n;]|\Z")


def without_asides(text: str) -> str:
    return _ASIDE.sub(lambda aside: " " * len(aside[0]), text)


def run_of(text: str) -> tuple[list[Token], int]:
    """The words at the start of a text that can be part of one result, and where they end."""
    tokens: list[Token] = []
    position, end, pause, link = 0, 0, "", ""
    while True:
        token = _TOKEN.match(text, position)
        if not token or re.fullmatch("[a-z]{2}", text[token.end() - 1 :][:2]):
            # A bracket may hold a clone, a method or another name.
            is_bracketed = max(map(text[:position].rfind, "([")) > max(map(text[:position].rfind, ")]"))
            if not (is_bracketed and (rest := _REST_OF_BRACKET.match(text, position))):
                return tokens, end
            position = rest.end()
            continue
        role, position = token.lastgroup or "", token.end()
        if role == "link":
            pause, link = pause + token[0] * (token[0] in _PAUSES), link + token[0]
        elif _is_of_another_variant(tokens, role, link, text[token.start() :]) or (
            pause and not _goes_on(tokens, token, pause)
        ):
            return tokens, end
        else:
            is_label = role in ("positive", "percent") and _ANSWERED_NO.match(text, position)
            tokens.append(("label" if is_label else role, token[0]))
            pause, link, end = "", "", position


def _is_of_another_variant(tokens: list[Token], role: str, link: str, rest: str) -> bool:
    """As in "L858R without T790M"."""
    is_denial = role == "denial" and not rest.startswith("not") and not re.search(r"[:|\t\n-]|  ", link)
    return is_denial and bool(tokens) and tokens[-1][0] in ("alteration", "positive")


def _goes_on(tokens: list[Token], token: re.Match[str], pause: str) -> bool:
    """Past a pause comes an answer to a bare name, a detail of a result, or a second test."""
    roles, role, rest = [each for each, _ in tokens], token.lastgroup, token.string[token.end() :]
    last, is_stop = roles[-1] if roles else "", bool(re.search(r"[.;\n]", pause)) and ".." not in pause
    if role in ("ish", "ratio") or last == "ish":
        return True
    if _OF_SOMETHING_ELSE.match(rest) or (is_stop and role in IN_WORDS and rest.startswith(":")):
        return False
    if role == "alteration" and not {"alteration", *RESULTS}.isdisjoint(roles) and _DENIED_NEXT.match(rest):
        return False
    if role == "alteration" and is_stop:
        return {"negative", "denial"}.isdisjoint(roles) and bool(_SPECIFIC_SOON.match(token.string, token.start()))
    if set(roles).isdisjoint(RESULTS):
        if last == "alteration" and role == "no_result" and ("with" in pause or token[0] in ("failed", "declined")):
            return False
        if last == "alteration" and token[0] in ("stable", "normal", "high", "low", "none"):
            return False
        return role in RESULTS if is_stop else role != "test" and (role != "denial" or last != "alteration")
    is_meaning = role in RESULTS and last in ("score", "percent", "ratio", "points")
    return role in ("percent", "score", "points") or (not is_stop and (role == "alteration" or is_meaning))


def runs_further_on(text: str, start: int, *, only_fields: bool) -> Iterator[list[Token]]:
    """Where a result may stand apart from its name: later in the sentence, or in a field of the same report."""
    stop = other.start() if (other := words("not_a_marker").search(text, start)) else len(text)
    sentence = min(stop, next(_SENTENCE_END.finditer(text, start)).start())
    cues = [*_ANSWER_FOLLOWS.finditer(text, start, sentence), *_RESULT_FIELD.finditer(text, start, stop)]
    for cue in cues:
        is_field = cue.re is _RESULT_FIELD or cue[0] in (":", "|", "..", "\t")
        has_own_subject = cue.re is _ANSWER_FOLLOWS and re.search(
            r"(?:,|\band|\bbut) [^,]+$", text[start : cue.start()]
        )
        if is_field or not (only_fields or (has_own_subject and cue[0].isalpha())):
            tokens, end = run_of(text[cue.end() :])
            other = _OF_SOMETHING_ELSE.match(text, cue.end() + end)
            is_label = is_field and cue[0].strip() in ("", ".") and text.startswith(":", cue.end() + end)
            if not is_label and (not other or (other[0] == " for" and cue[0] != ",")):
                yield tokens
