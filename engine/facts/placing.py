"""Where in the body a finding is, by the words around it."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from chartsift.engine.facts.phrases import word_list
from chartsift.engine.terminology.annotator import Hit
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.terminology.sites import anatomy, site_annotator
from chartsift.engine.text.outline import is_report, outline
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import fold

Span = tuple[int, int]

FARTHEST_SITE = 9
"""In words."""
LONGEST_LABEL = 25
LEAST_SHARE = 1 / 3
_OF_AN_OPERATION = frozenset({"preoperative", "specimens", "gross"})
WORD = re.compile(r"[a-z0-9]+")
_CLAUSE_END = re.compile(r";|\b(?:but|however|although|whereas|while|otherwise)\b")
_NEAR = "overlying|projecting|projects|extending|adjacent|abutting|near|suggest\\w*|consistent|compatible|causing"
_ITEM_END = re.compile(rf"{_CLAUSE_END.pattern}|[,:]|\b(?:and|or|nor|with|without|no|(?<=ed )by|due to|{_NEAR})\b")
_ADJECTIVE = re.compile(r"[a-z]*(?:ed|ous|al|ic|[el]ar|ive|(?<![mt])ent|ow|at|ig|ick|ide|tty)|large|dense|small")


def is_at(text: str, finding: Span, site: Concept) -> bool:
    """Whether a finding is placed at a site, or in a part of it."""
    folded = fold(text)
    sentence, clause, item = surroundings(text, folded, finding)
    placed = site_beside(text, folded, site, finding, item, clause)
    is_understood = site.name in word_list("understood") or names_part(text[slice(*sentence)], site)
    return bool(placed) or (placed is not None and is_understood)


def site_beside(
    text: str, folded: str, site: Concept, anchor: Span, item: Span, clause: Span, *, spreads: bool = False
) -> list[Span] | None:
    """Where the site is named beside a finding; nothing if it is only understood; or None if the site is another."""
    wanted = parts_of(site)
    sites = [Hit(hit.concept, hit.start + clause[0], hit.end + clause[0]) for hit in _site_hits(text[slice(*clause)])]
    sites = [hit for hit in sites if not hit.start <= anchor[0] < hit.end or hit.concept in wanted]
    for one, other in pairwise(sites):
        # "Calcified mediastinal and hilar nodes" is one item, and so is "mitral and tricuspid regurgitation".
        if _ADJECTIVE.fullmatch(folded, one.start, one.end) and folded[one.end : other.start] in (" and ", " or "):
            if one.end + 1 == item[1]:
                item = item[0], other.end
            elif other.start - 1 == item[0] and other.end + 1 == anchor[0]:
                item = one.start, item[1]
    # "In the left hemithorax" does not say that it is not in the lung.
    own = [
        hit
        for hit in sites
        if item[0] <= hit.start < item[1] and (hit.concept in wanted or site not in parts_of(hit.concept))
    ]
    if own:
        fitting = (
            hit[1:] for hit in own if hit.concept in wanted and words_between(folded, hit[1:], anchor) <= FARTHEST_SITE
        )
        return (
            [span]
            if (span := min(fitting, key=lambda span: words_between(folded, span, anchor), default=None))
            else None
        )
    if spreads:
        # "Seminal vesicles: involved", but not another field that follows it.
        label = _sites_in(text[max(0, item[0] - LONGEST_LABEL) : item[0]].rstrip(" :").rpartition(":")[2])
        is_answer = text[item[0] - 1 : item[0]] == ":" and ":" not in text[anchor[1] : anchor[1] + 2]
        return [] if is_answer and not label.isdisjoint(wanted) else None
    if labelled := _sites_in(section_at(text, anchor[0]).heading):
        return [] if not labelled.isdisjoint(wanted) else None
    if not is_report(text):
        return None
    if _ADJECTIVE.fullmatch(folded, *anchor) and not folded.startswith(" change", anchor[1]):
        # "The heart is stable and mildly enlarged", but not "the heart is normal, with enlarged vessels".
        is_said_of_subject = not WORD.search(folded, anchor[1], item[1])
        return (
            [] if is_said_of_subject and sites and sites[0].concept in wanted and sites[0].start < anchor[0] else None
        )
    # "A fracture with callus in a rib" is placed by the rest of its clause.
    later = [hit.concept for hit in sites if hit.start > anchor[0]]
    if later and site.name not in word_list("understood") and wanted.isdisjoint(hit.concept for hit in sites):
        return None
    return [] if not wanted.isdisjoint(hit.concept for hit in sites) or _is_report_on(text, site) else None


def _is_report_on(text: str, site: Concept) -> bool:
    """By the share of the sites that it names. Only a film takes in a whole region."""
    is_film = site.name in word_list("understood") and _OF_AN_OPERATION.isdisjoint(part.kind for part in outline(text))
    wanted = parts_of(site).union(*map(parts_of, anatomy().parents(site) if is_film else ()))
    named = _site_hits(text)
    return sum(hit.concept in wanted for hit in named) >= max(1, LEAST_SHARE * len(named))


def qualifies_next(folded: str, word: Span, sentence: Span) -> bool:
    rest = word[1], _around(folded, _ITEM_END, sentence, word)[1]
    return bool(_ADJECTIVE.fullmatch(folded, *word) and WORD.search(folded, *rest))


def names_part(text: str, site: Concept) -> bool:
    return not _sites_in(text).isdisjoint(parts_of(site))


@lru_cache(maxsize=1)
def surroundings(text: str, folded: str, anchor: Span) -> tuple[Span, Span, Span]:
    """Its sentence, its clause and its item of a list."""
    sentence = sentence_around(text, *anchor)
    return sentence, _around(folded, _CLAUSE_END, sentence, anchor), _around(folded, _ITEM_END, sentence, anchor)


def _around(folded: str, parting: re.Pattern[str], sentence: Span, anchor: Span) -> Span:
    start = max((mark.end() for mark in parting.finditer(folded, sentence[0], anchor[0])), default=sentence[0])
    end = parting.search(folded, anchor[1], sentence[1])
    return start, end.start() if end else sentence[1]


def words_between(folded: str, one: Span, other: Span) -> int:
    """How many words lie between two spans."""
    return len(WORD.findall(folded, min(one[1], other[1]), max(one[0], other[0])))


@lru_cache(maxsize=16)
def _site_hits(text: str) -> list[Hit]:
    return site_annotator().annotate(text)


def _sites_in(text: str) -> set[Concept]:
    return {hit.concept for hit in _site_hits(text)}


@cache
def parts_of(site: Concept) -> set[Concept]:
    return anatomy().with_descendants(site)
