"""A concept as the command and the screen describe it."""

from collections.abc import Iterator

from rich.text import Text

from chartsift.engine.plurals import counted
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.terminology.labs import Lab
from chartsift.tui.display import one_line, plain

MOST_TERMS_SHOWN = 40


def concept_facts(terminology: Terminology, concept: Concept) -> Text:
    terms = sorted((term for term in terminology.terms(concept) if term.lower() != concept.name.lower()), key=len)
    more = f", and {len(terms) - MOST_TERMS_SHOWN} more" if len(terms) > MOST_TERMS_SHOWN else ""
    lab = terminology.lab(concept)
    facts = {
        "Codes": ", ".join(terminology.codes(concept)),
        "Is a": ", ".join(parent.name for parent in terminology.parents(concept)),
        "Includes": counted(below, "narrower concept") if (below := _below(terminology, concept)) else "",
        "Unit": lab.unit if lab else "",
        "Normal": _normal_range(lab) if lab else "",
        "Terms": ", ".join(terms[:MOST_TERMS_SHOWN]) + more,
    }
    lines = [Text.assemble((f"{label}: ", "muted"), plain(fact)) for label, fact in facts.items() if fact]
    return Text("\n").join([Text.assemble(plain(concept.name, "bold"), (f"  {concept.kind}", "muted")), *lines])


def concept_label(terminology: Terminology, concept: Concept) -> Text:
    """Its name, and how many concepts lie below it."""
    below = _below(terminology, concept)
    return Text.assemble(one_line(concept.name), (f"  {below:,}" if below else "", "muted"))


def tree_lines(terminology: Terminology, concept: Concept, depth: int, margin: str = "") -> Iterator[Text]:
    children = terminology.children(concept) if depth else []
    for child in children:
        branch, beneath = ("└─ ", "   ") if child is children[-1] else ("├─ ", "│  ")
        label = concept_label(terminology, child) if depth == 1 else one_line(child.name)
        yield Text.assemble((margin + branch, "faint"), label)
        yield from tree_lines(terminology, child, depth - 1, margin + beneath)


def _below(terminology: Terminology, concept: Concept) -> int:
    return len(terminology.with_descendants(concept)) - 1


def _normal_range(lab: Lab) -> str:
    low, high = lab.normal_low, lab.normal_high
    if low is None:
        return "" if high is None else f"up to {high:g}"
    return f"{low:g} or more" if high is None else f"{low:g} to {high:g}"
