"""The Facts of each of a cancer's attributes."""

from collections.abc import Callable, Iterable

from chartsift.engine.facts.cancer import attributes as of
from chartsift.engine.facts.cancer.extent import extent_facts
from chartsift.engine.facts.cancer.grading import gleason_facts, grade_facts, size_facts
from chartsift.engine.facts.cancer.margins import margin_facts
from chartsift.engine.facts.cancer.nodes import node_facts
from chartsift.engine.facts.cancer.report import Report, Weighed, settled
from chartsift.engine.facts.cancer.sides import side_facts
from chartsift.engine.facts.cancer.sites import site_facts
from chartsift.engine.facts.cancer.stages import stage_facts
from chartsift.engine.facts.cancer.tnm import category_facts
from chartsift.engine.facts.fact import Fact
from chartsift.engine.terminology.concepts import Concept

_BESIDE_CATEGORIES = {"T": (extent_facts,), "N": (node_facts,), "M": (stage_facts,)}
_READERS: dict[Concept, tuple[Callable[[Report], Iterable[Weighed]], ...]] = {
    **{concept: (category_facts, *_BESIDE_CATEGORIES[letter]) for (letter, _), concept in of.CATEGORIES.items()},
    **dict.fromkeys((of.SITE, of.HISTOLOGY, of.DIAGNOSIS), (site_facts,)),
    **dict.fromkeys((of.STAGE, of.CURRENT_STAGE), (stage_facts,)),
    **dict.fromkeys((of.NODE_STATUS, of.POSITIVE_NODES, of.NODES_EXAMINED), (node_facts,)),
    **dict.fromkeys(
        (of.GLEASON, of.PATTERNS, of.PRIMARY_PATTERN, of.SECONDARY_PATTERN, of.GRADE_GROUP), (gleason_facts,)
    ),
    of.SIDE: (side_facts,),
    of.GRADE: (grade_facts,),
    of.SIZE: (size_facts,),
    of.MARGIN: (margin_facts,),
}


def attribute_facts(attribute: Concept, report: Report) -> list[Fact]:
    """All that a note says of an attribute. The one that is not `superseded` is the note's answer."""
    return settled(
        pair for reader in _READERS[attribute] for pair in report.read(reader) if pair[1].concept == attribute
    )
