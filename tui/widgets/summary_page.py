"""A chart's highlighted sentences, set out as one page."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from chartsift.engine.records import Note
from chartsift.tui.widgets.evidence_looks import Highlight


def summary_page(notes: Mapping[tuple[str, int], Note], highlights: Sequence[Highlight]) -> tuple[str, list[Highlight]]:
    """The page's text, in the order of `notes`, and each highlight moved to its place on the page."""
    order = {key: place for place, key in enumerate(notes)}
    sentences = sorted({(order[e.note_id, e.revision], e.start, e.end, e.note_id, e.revision) for e, _ in highlights})
    parts: list[str] = []
    shifts, length, heading = {}, 0, None
    for place, start, end, note_id, revision in sentences:
        note = notes[note_id, revision]
        lead = "" if place == heading else ("\n" if parts else "") + f"{note.date or 'undated'}  {note_id}\n"
        shifts[note_id, revision, start, end] = length + len(lead) - start
        parts.append(lead + note.text[start:end].replace("\n", " ").replace("\r", " ") + "\n")
        length, heading = length + len(parts[-1]), place

    def moved(highlight: Highlight) -> Highlight:
        e = highlight.evidence
        by = shifts[e.note_id, e.revision, e.start, e.end]
        term = e.term and (e.term[0] + by, e.term[1] + by)
        return Highlight(replace(e, start=e.start + by, end=e.end + by, term=term), highlight.look)

    return "".join(parts), [moved(highlight) for highlight in highlights]
