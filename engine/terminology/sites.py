"""Anatomy. It is a terminology apart, so "lung" neither hides "lung cancer" nor is hidden by it."""

from functools import cache

from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.builtin import DATA, SITES_FILE
from chartsift.engine.terminology.concepts import Concept, Draft, Terminology
from chartsift.engine.terminology.curated import curate, read_entries


@cache
def anatomy() -> Terminology:
    """The sites. The descendants of each are its parts."""
    draft = Draft()
    curate(draft, read_entries(SITES_FILE, (DATA / SITES_FILE).read_text("utf-8-sig")))
    return Terminology("anatomy", draft)


@cache
def site_annotator() -> DictionaryAnnotator:
    return DictionaryAnnotator(anatomy(), anatomy().concepts)


def site_of(concept: Concept, terminology: Terminology) -> Concept | None:
    """The site in a concept's name, or else the narrowest in the names of the nearest cancers above it."""
    # MeSH's other parents are by tissue of origin: a carcinoid lies below tumours of nerve.
    cancer = terminology.find("cancer")
    unseen = terminology.with_descendants(cancer) if cancer else set()
    generation = {concept}
    while generation:
        if sites := [hit.concept for one in generation for hit in site_annotator().annotate(one.name)[:1]]:
            return min(sites, key=lambda site: (len(anatomy().with_descendants(site)), site.name))
        unseen -= generation
        generation = {parent for one in generation for parent in terminology.parents(one)} & unseen
    return None
