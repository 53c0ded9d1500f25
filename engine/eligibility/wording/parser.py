"""Deriving a criterion's fields from its question, in plain words."""

from typing import Any

from msgspec.structs import asdict, replace

from chartsift.engine.eligibility.wording.abbreviations import spelt_out
from chartsift.engine.eligibility.wording.meaning import Reader
from chartsift.engine.eligibility.wording.words import concepts_in
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.questions.criteria import Condition, Criterion
from chartsift.engine.terminology.concepts import Terminology

LONGEST_QUESTION = 2000
_BLANK = asdict(Condition())


def read_wording(criterion: Criterion, terminology: Terminology) -> Criterion:
    """The criterion with what it leaves out filled in from its question. What it states is never changed."""
    if criterion.unread or criterion.check:
        return criterion
    if criterion.parts or criterion.measure == "age" or criterion.sex or criterion.died or criterion.attribute:
        return _noted(replace(criterion, parts=tuple(_handed_down(criterion, part) for part in criterion.parts)))
    read = _read(criterion, terminology)
    stated = {name: value for name in _BLANK if (value := getattr(criterion, name)) != _BLANK[name]}
    is_only_terms = criterion.terms and (read.to_check() or not any(leaf.concepts for leaf in read.leaves()))
    if is_only_terms or replace(criterion, terms=()).is_leaf:
        return replace(criterion, **(_time_and_bounds(read, criterion, terminology) | stated))
    derived = replace(criterion, **(asdict(read) | {"if_silent": criterion.if_silent or read.if_silent}))
    if not read.parts:
        return _noted(replace(derived, **_merged(derived, stated)))
    parts = tuple(_handed_down(criterion, part, overrule=True) for part in read.parts)
    return _noted(replace(derived, parts=parts, absent=stated.get("absent", read.absent)))


def _noted(criterion: Criterion) -> Criterion:
    return replace(criterion, unread=criterion.to_check())


def _merged(condition: Condition, stated: dict[str, Any]) -> dict[str, Any]:
    return {
        name: getattr(condition, name) + value if isinstance(value, tuple) else value for name, value in stated.items()
    }


def _handed_down(whole: Condition, part: Condition, overrule: bool = False) -> Condition:
    """A window, or something to leave out, that is set on the whole holds for each part."""
    if part.parts:
        whole = replace(whole, within=part.within or whole.within, when=part.when or whole.when)
        return replace(part, parts=tuple(_handed_down(whole, inner, overrule) for inner in part.parts))
    if not (part.concepts or part.terms or part.phrases or part.measure in ("ECOG", "Karnofsky")):
        return part
    lists = ("leave_out", "leave_out_terms", "not_with", *(("terms",) if overrule and not part.bounds else ()))
    changes: dict[str, Any] = {name: tuple(dict.fromkeys(getattr(part, name) + getattr(whole, name))) for name in lists}
    if (whole.within or whole.when) and (overrule or not (part.within or part.when)):
        changes |= {"within": whole.within, "when": whole.when}
    return replace(part, **changes)


def _time_and_bounds(read: Condition, criterion: Criterion, terminology: Terminology) -> dict[str, Any]:
    """For a criterion that names its own concepts: the rest of what a question about one thing says."""
    if not any(leaf.concepts or leaf.measure for leaf in read.leaves()):
        # The question names nothing known, so the criterion's own concept is what it is about.
        name = (*criterion.concepts, *criterion.terms, *criterion.phrases, "")[0]
        named = _read(replace(criterion, question=f"{criterion.question.rstrip('?. ')} {name}"), terminology)
        read = named if any(named.leaves()) else read
    leaves = list(read.leaves())
    if not leaves or any(part.absent or part.parts for part in read.parts):
        return {}
    fields: dict[str, Any] = {"absent": read.absent}
    for name in ("within", "when", "about"):
        if len(values := {getattr(leaf, name) for leaf in leaves}) == 1:
            fields[name] = values.pop()
    if len(leaves) == 1 and not criterion.bounds:
        fields |= {**leaves[0].bounds, "unit": leaves[0].unit}
    return fields


def _read(criterion: Criterion, terminology: Terminology) -> Condition:
    if len(criterion.question) > LONGEST_QUESTION:
        return Condition(check=f"a question of over {LONGEST_QUESTION:,} characters")
    knowledge, is_exclusion = knowledge_of(terminology), criterion.role == "exclusion"
    studied = (concept for text in criterion.context for concept in concepts_in(text, terminology))
    spares_own_cancer = not knowledge.cancers.isdisjoint(studied)
    reader = Reader(knowledge, is_exclusion=is_exclusion, spares_own_cancer=spares_own_cancer)
    try:
        read = reader.read(spelt_out(criterion.question, criterion.abbreviations))
    except (ValueError, RecursionError):
        read = None
    return read or Condition(check=" ".join(criterion.question.split()))
