"""One reasoner for every criterion, driven by the criterion's data."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Verdict
from chartsift.engine.questions.criteria import Condition
from chartsift.engine.records import MET, NOT_MET, PART_MARKS, UNKNOWN

HOLDS: dict[str, bool | None] = {MET: True, NOT_MET: False, UNKNOWN: None}
_MARKS = {holds: PART_MARKS[value] for value, holds in HOLDS.items()}


def combine(condition: Condition, leaves: Mapping[Condition, Verdict]) -> Verdict:
    """The verdict on a condition, from those on its leaves. It is three-valued: None is unknown."""
    marks = ""
    if condition.parts:
        parts = [combine(part, leaves) for part in condition.parts]
        marks = "".join([part.marks for part in parts])
        verdict = _agreed(parts) if condition.ambiguous else _enough(parts, condition.need or len(parts))
        verdict = replace(verdict, ask=verdict.holds is None and _is_only_to_ask(parts))
    elif condition.ask and (not condition.is_leaf or leaves[condition].assumed or leaves[condition].holds is None):
        verdict = Verdict(None, f"ask at the visit: “{condition.check}”", ask=True)
    elif condition.is_leaf:
        verdict = leaves[condition]
    else:
        verdict = Verdict(None, f"check: “{condition.check}”")
    if condition.absent and verdict.holds is not None:
        verdict = replace(verdict, holds=not verdict.holds)
    if condition.if_silent and verdict.assumed and _is_silent(condition, leaves):
        verdict = replace(verdict, holds=HOLDS[condition.if_silent])
    return replace(verdict, marks=_MARKS[verdict.holds] + marks)


def _is_only_to_ask(verdicts: Sequence[Verdict]) -> bool:
    """What the chart has no word on, beside a question for the visit, is asked there too."""
    open_ = [verdict for verdict in verdicts if verdict.holds is None]
    return any(each.ask for each in open_) and all(each.ask or not (each.cited or each.assumed) for each in open_)


def _agreed(readings: Sequence[Verdict]) -> Verdict:
    if len({reading.holds for reading in readings}) == 1:
        return min(readings, key=lambda reading: not reading.assumed)
    doubt = _from(None, readings, assumed=False)
    return replace(doubt, reason=f"{doubt.reason}; the wording can be read two ways, which differ here")


def _is_silent(condition: Condition, leaves: Mapping[Condition, Verdict]) -> bool:
    """An event that is dated outside the window is an answer. A relative's is not."""
    cited = (finding for leaf in condition.leaves() for finding in leaves[leaf].cited)
    return all(leaves[leaf].assumed for leaf in condition.leaves()) and not any(f.out_of_window for f in cited)


def _enough(parts: Sequence[Verdict], need: int) -> Verdict:
    held, failed, open_ = ([part for part in parts if part.holds is value] for value in (True, False, None))
    if len(held) >= need:
        return _from(True, held, assumed=sum(not part.assumed for part in held) < need, lead=_count(held, parts, need))
    if len(held) + len(open_) >= need:
        return _from(
            None, held + sorted(open_, key=lambda part: not part.cited), assumed=all(part.assumed for part in open_)
        )
    assumed = len(parts) - sum(not part.assumed for part in failed) >= need
    # The parts that say something explain it better than a list of all that the chart lacks.
    telling = [part for part in failed if part.cited] or failed[:2]
    shown = telling if need == len(parts) else held + telling
    return _from(False, shown, assumed=assumed, lead=_count(held, parts, need))


def _count(held: Sequence[Verdict], parts: Sequence[Verdict], need: int) -> str:
    return f"{len(held)} of {len(parts)} parts, and {need} are needed: " if 1 < need < len(parts) else ""


def _from(holds: bool | None, parts: Sequence[Verdict], *, assumed: bool, lead: str = "") -> Verdict:
    reason = lead + "; ".join(dict.fromkeys(part.reason for part in parts))
    return Verdict(holds, reason, [finding for part in parts for finding in part.cited], assumed)
