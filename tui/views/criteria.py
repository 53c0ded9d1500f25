"""A criterion's reading, its tree of terms and what an edit changed, for the editor and its commands."""

import re
from collections import Counter

from rich.text import Text

from chartsift.engine.eligibility.describe import NOT_UNDERSTOOD, describe
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import MET, NOT_MET, UNKNOWN
from chartsift.store.workflows.questions.edit_criterion import Effect, Moved
from chartsift.store.workflows.questions.model_reading import ModelReading
from chartsift.store.workflows.questions.term_counts import Example
from chartsift.store.workflows.questions.term_tree import Node, TermTree
from chartsift.tui.display import one_line, plain, printable, value_text

_EFFECT_STYLES = {Effect.FIXED: "good", Effect.BROKE: "bad", Effect.STILL_WRONG: "caution"}
MOVED_HEADINGS = ["Effect", "Patient", "Before", "After", "Gold"]


def reading(read: Criterion, protocol_words: str = "") -> Text:
    lines = [plain(line) for line in describe(read)]
    for line in lines:
        line.highlight_regex(f"{NOT_UNDERSTOOD}.*|if found, check.*", "caution")
    protocol = [Text.assemble(("The protocol says: ", "muted"), one_line(protocol_words))] if protocol_words else []
    return Text("\n").join([*protocol, *lines])


def beside_the_model(each: ModelReading) -> Text:
    def side(heading: str, read: Criterion, counts: Counter[str]) -> Text:
        shown = ", ".join(f"{counts[value]:,} {value}" for value in (MET, NOT_MET, UNKNOWN))
        return Text.assemble((heading, "heading"), (f"  {shown}\n" if counts else "\n", "muted"), reading(read))

    blocks = [Text.assemble(one_line(each.present.id, "bold"), ": ", plain(each.present.question))]
    blocks.append(side("Now", each.present, each.counts[0]))
    fault = plain(f"The model's reading cannot be used: {each.fault}", "bad")
    blocks.append(side("The model's reading", each.proposed, each.counts[1]) if each.proposed else fault)
    return Text("\n\n").join(blocks)


def node_name(tree: TermTree, node: Node) -> Text:
    if node.is_unfound:
        return Text(f"{len(tree.children(node)):,} more, not found", "muted")
    is_on = tree.is_on(node)
    name = one_line(f"“{node.term or node.concept.name}”" if node.term or node.is_added else node.concept.name)
    name.stylize("muted" if not is_on else "bold" if len(node.path) == 1 and not node.term else "")
    note = " added" if node.is_added else ""
    return Text.assemble(("[✓] ", "good") if is_on else ("[ ] ", "muted"), name, (note, "accent"))


def node_count(tree: TermTree, node: Node) -> Text:
    count, on = tree.count(node), tree.count_on(node)
    if node.is_unfound:
        return Text(justify="right")
    shown = f"{count:,}" if on in (0, count) else f"{on:,} of {count:,}"
    return Text(shown, "" if on else "muted", justify="right")


def example_text(example: Example, lead: int, id_width: int = 0) -> Text:
    """With at most `lead` characters before the term."""
    before, term, after = (printable(re.sub(r"\s+", " ", part)) for part in example[2:])
    before = f"…{before[-lead:]}" if len(before) > lead else before.lstrip()
    patient = one_line(example.patient_id, "muted")
    patient.pad_right(max(0, id_width - patient.cell_len))
    return Text.assemble(patient, "  ", before, (term, "deciding"), after.rstrip())


def moved_cells(case: Moved) -> list[Text]:
    effect = Text(case.effect, _EFFECT_STYLES.get(case.effect, "muted"))
    return [effect, one_line(case.patient_id), *map(value_text, (case.before, case.after, case.gold))]
