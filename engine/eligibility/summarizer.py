"""The sentences of a chart that bear on a criterion."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict
from chartsift.engine.facts.demographics import AGE, SEX
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import MET, NOT_MET, UNKNOWN, Chart, Evidence, Trace
from chartsift.engine.text.wordlists import data_file

BUDGET = 1200
"""Characters in a summary, beyond the sentences that decide."""
ROOM_TO_SEARCH = 3
VALUES = {True: MET, False: NOT_MET, None: UNKNOWN}

_DECISIVENESS = {Bearing.FOR: 0, Bearing.DOUBT: 1, Bearing.AGAINST: 2, Bearing.NONE: 3}
_SHORTHAND = re.compile(r"(?<![\w/])[A-Za-z]/?[A-Za-z]{1,2}(?![\w/])")


class Summary(Struct, frozen=True):
    criterion: Criterion
    chart: Chart
    value: str
    reason: str
    """What the rules make of it."""
    if_silent: str
    is_silent: bool
    """Nothing that bears on the criterion was found."""
    sentences: list[Evidence]
    """Oldest first. Negated, family and out-of-window sentences are here too, marked as such."""
    deciding: Sequence[Evidence] = ()
    dropped: Sequence[Evidence] = ()
    remarks: Mapping[Evidence, str] = {}
    trace: Trace = Trace()
    is_to_ask: bool = False

    def line(self, evidence: Evidence) -> str:
        """The sentence on one line, with its abbreviations spelt out."""
        texts = (row.as_note() for row in self.chart.rows) if evidence.is_row else self.chart.notes
        text = next(note.text for note in texts if note.note_id == evidence.note_id)
        start, end = evidence.term or (evidence.end, evidence.end)
        term = text[start:end]
        is_abbreviation = (
            0 < len(term) <= 6 and not term[1:].islower() and term.lower() not in evidence.concept.lower().split()
        )
        line = (
            text[evidence.start : end]
            + (f" [{evidence.concept}]" if is_abbreviation else "")
            + text[end : evidence.end]
        )
        shorthand = data_file("shorthand")
        return _SHORTHAND.sub(lambda word: shorthand.get(word[0].lower(), word[0]), " ".join(line.split()))

    def facts(self, evidence: Evidence) -> str:
        """Its window or threshold, worked out."""
        return self.remarks.get(evidence, "")


def summarize(
    criterion: Criterion,
    chart: ChartFacts,
    findings: Sequence[Finding],
    verdict: Verdict,
    if_silent: str,
    matching: Sequence[Finding] = (),
) -> Summary:
    """Each sentence once, the least decisive dropped first when there are too many."""
    reason = verdict.reason[:1].upper() + verdict.reason[1:]
    cited = {id(finding) for finding in verdict.cited}
    # Age and sex are news only where they decide.
    findings = [f for f in findings if id(f) in cited or f.concept not in (AGE, SEX)]
    ranked = sorted(findings, key=lambda finding: (id(finding) not in cited, *_rank(finding)))
    sentences: dict[tuple[int, int], Finding] = {}
    for finding in (*ranked, *matching):
        sentences.setdefault((finding.fact.order, finding.fact.sentence[0]), finding)

    kept, dropped, room = {}, [], BUDGET * (ROOM_TO_SEARCH if matching else 1)
    for place, finding in sentences.items():
        start, end = finding.fact.sentence
        room -= 0 if id(finding) in cited else end - start
        if room >= 0:
            kept[place] = finding, finding.evidence()
        else:
            dropped.append(finding.evidence())
    return Summary(
        criterion,
        chart.chart,
        VALUES[verdict.holds],
        reason,
        if_silent,
        is_silent=not findings and verdict.assumed,
        sentences=[kept[place][1] for place in sorted(kept)],
        deciding=[evidence for finding, evidence in kept.values() if id(finding) in cited],
        dropped=dropped,
        remarks={evidence: finding.remark for finding, evidence in kept.values() if finding.remark},
        trace=Trace(
            len(dropped),
            chart.later_notes,
            assumed=verdict.assumed,
            parts=verdict.marks * bool(criterion.parts),
            unread=bool(criterion.unread),
        ),
        is_to_ask=verdict.ask,
    )


def _rank(finding: Finding) -> tuple[int, int, int]:
    """The most decisive first, then the latest, then the shortest."""
    start, end = finding.fact.sentence
    return _DECISIVENESS[finding.bearing], -finding.fact.order, end - start
