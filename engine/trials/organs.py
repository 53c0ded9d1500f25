"""A chart may call a disease or an operation by a name that the terminology lacks. It will still name the organ."""

from collections.abc import Collection

from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.terminology.sites import anatomy, site_annotator
from chartsift.engine.text.wordlists import data_file

FEW_TERMS, FEW_PARTS = 4, 12


def is_barely_known(concept: Concept, knowledge: Knowledge) -> bool:
    """It has hardly a synonym, and no signs are listed for it."""
    terminology = knowledge.terminology
    if (
        concept in knowledge.cancers
        or sum(len(terminology.keys(kind)) for kind in knowledge.below(concept)) > FEW_TERMS
    ):
        return False
    with_signs = filter(None, map(terminology.find, data_file("signs", __package__)["signs"]))
    return not any(concept in knowledge.below(each) for each in with_signs)


def organs_of(concept: Concept, knowledge: Knowledge) -> set[Concept]:
    """Those in its own terms, and in the names of what it is a kind of."""
    terminology = knowledge.terminology
    names = [*terminology.keys(concept), *(parent.name for parent in terminology.parents(concept))]
    return {hit.concept for name in names for hit in site_annotator().annotate(name)}


def words_near(organs: Collection[Concept]) -> list[str]:
    """For the organs, their parts, and their neighbours in a small region."""
    sites = anatomy()
    regions = [each for organ in organs for each in (organ, *sites.parents(organ))]
    parts = (each for each in map(sites.with_descendants, regions) if len(each) <= FEW_PARTS)
    near = set(organs).union(*parts)
    keys = (key for site in near for key in sites.keys(site))
    return sorted({key for key in keys if len(key) > 2 and not any(sense.guard for sense in sites.senses[key])})
