"""The sentences of a chart that bear on a criterion."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.eligibility.criteria import Condition, Criterion
from chartsift.engine.records import Chart, Evidence, Note, Trace
from chartsift.engine.terminology.annotator import Hit
from chartsift.engine.text.assertion import assertion_between
from chartsift.engine.text.dates import Period, event_date
from chartsift.engine.text.measurements import value_after
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.sentences import sentence_around


class Summary(Struct, frozen=True):
    criterion: Criterion
    chart: Chart
    findings: Mapping[Condition, Sequence[Evidence]]
    """What was found for each part of the criterion."""
    trace: Trace = Trace()

    @property
    def sentences(self) -> list[Evidence]:
        """Each sentence once, even if several terms were found in it."""
        return list({(e.note_id, e.start): e for found in self.findings.values() for e in found}.values())


def read_hit(note: Note, hit: Hit) -> Evidence:
    text = note.text
    start, end = sentence_around(text, hit.start, hit.end)
    section, implied = section_at(text, hit.start)
    assertion, cue = (implied, section) if implied else assertion_between(text[start : hit.start], text[hit.end : end])
    return Evidence(
        note.note_id,
        start,
        end,
        concept=hit.concept.name,
        term=(hit.start, hit.end),
        assertion=assertion,
        cue=cue,
        section=section,
        date=event_date(text[start:end], note.date) or note.date,
        value=value_after(text[hit.end : end]),
        revision=note.revision,
    )


def summarize(
    chart: Chart, criterion: Criterion, concepts: Mapping[Condition, set[str]], mentions: Sequence[Evidence]
) -> Summary:
    """Negated, family and out-of-window sentences stay in, marked: a reviewer and a model need to see them."""
    findings = {}
    for leaf in criterion.leaves():
        found = [mention for mention in mentions if mention.concept in concepts[leaf]]
        if leaf.within and (now := chart.now):
            edge = Period.parse(leaf.within).before(now)
            found = [replace(e, out_of_window=e.date is not None and e.date < edge) for e in found]
        findings[leaf] = found
    return Summary(criterion, chart, findings, Trace(later_notes=len(chart.notes) - len(chart.notes_until_now())))
