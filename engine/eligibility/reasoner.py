"""One reasoner for every criterion, driven by the criterion's data."""

from collections.abc import Mapping, Sequence

from chartsift.engine.eligibility.findings import Verdict
from chartsift.engine.questions.criteria import Condition
from chartsift.engine.records import MET, NOT_MET

HOLDS: dict[str, bool | None] = {MET: True, NOT_MET: False, "unknown": None}


def combine(condition: Condition, leaves: Mapping[Condition, Verdict]) -> Verdict:
    """The verdict on a condition, from those on its leaves. It is three-valued: None is unknown."""
    if condition.parts:
        verdict = _enough([combine(part, leaves) for part in condition.parts], condition.need or len(condition.parts))
    else:
        verdict = leaves[condition]
    if condition.absent and verdict.holds is not None:
        verdict = verdict._replace(holds=not verdict.holds)
    if condition.if_silent and verdict.assumed and _is_silent(condition, leaves):
        verdict = verdict._replace(holds=HOLDS[condition.if_silent])
    return verdict


def _is_silent(condition: Condition, leaves: Mapping[Condition, Verdict]) -> bool:
    """An event that is dated outside the window is an answer. A relative's is not."""
    cited = (finding for leaf in condition.leaves() for finding in leaves[leaf].cited)
    return all(leaves[leaf].assumed for leaf in condition.leaves()) and not any(f.out_of_window for f in cited)


def _enough(parts: Sequence[Verdict], need: int) -> Verdict:
    held, failed, open_ = ([part for part in parts if part.holds is value] for value in (True, False, None))
    if len(held) >= need:
        return _from(True, held, assumed=sum(not part.assumed for part in held) < need, lead=_count(held, parts, need))
    if len(held) + len(open_) >= need:
        return _from(None, open_ + held, assumed=all(part.assumed for part in open_))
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
