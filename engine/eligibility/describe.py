"""How a criterion was read, in words."""

from collections.abc import Mapping

from chartsift.engine.questions.criteria import Condition, Criterion

NOT_UNDERSTOOD = "Not understood"
_WHEN = {"now": "now", "formerly": "in the past but not now"}
_ABOUT = {"family": "in a relative", "allergy": "as an allergy", "planned": "planned", "uncertain": "suspected"}


def describe(criterion: Criterion) -> list[str]:
    """A line for each part, indented by its depth."""
    lines = _lines(criterion) if any(criterion.leaves()) or criterion.parts or criterion.check else []
    if criterion.unread and not criterion.to_check():
        lines.append(f"Not understood, so the rules answer unknown: {', '.join(criterion.unread)}")
    return lines


def bounds_in_words(bounds: Mapping[str, float]) -> str:
    if bounds.keys() == {"at_least", "at_most"}:
        low, high = bounds["at_least"], bounds["at_most"]
        return f"{low:,g}" if low == high else f"from {low:,g} to {high:,g}"
    return " and ".join(f"{name.replace('_', ' ')} {bound:,.10g}" for name, bound in bounds.items())


def _lines(condition: Condition) -> list[str]:
    if condition.ask:
        return [f"Ask at the visit: “{condition.check}”"]
    if not (condition.parts or condition.is_leaf):
        return [f"{NOT_UNDERSTOOD}: “{condition.check}”"]
    if not condition.parts:
        return [("No " if condition.absent else "") + _leaf(condition)]
    need = condition.need or len(condition.parts)
    if condition.ambiguous:
        heading = ("Not " if condition.absent else "") + "either reading, where they agree"
    elif need == 1 and (condition.absent or condition.parts[1:]):
        heading = "None of" if condition.absent else "Any of"
    else:
        heading = ("Not " if condition.absent else "") + ("all of" if need == len(condition.parts) else f"{need} of")
    return [heading.capitalize() + ":", *(f"  {line}" for part in condition.parts for line in _lines(part))]


def _leaf(leaf: Condition) -> str:
    if leaf.died:
        return "the patient has died"
    if leaf.sex:
        return f"sex is {leaf.sex}"
    subject = (
        leaf.measure
        or leaf.attribute
        or " or ".join(
            [
                *leaf.concepts,
                *(f"code {code}" for code in leaf.codes),
                *(f"“{term}”" for term in (*leaf.terms, *leaf.phrases)),
            ]
        )
        or "cancer"
    )
    if leaf.bounds:
        unit = f"× {leaf.unit}" if leaf.unit in ("ULN", "LLN") else leaf.unit
        subject = f"{subject} {bounds_in_words(leaf.bounds)} {unit}".rstrip()
        when = "" if leaf.measure == "age" else "the latest value" if leaf.when == "now" else "any value"
    else:
        when = "" if leaf.within else _WHEN.get(leaf.when or "", "ever")
    remarks = [
        f"{leaf.distinct} different kinds" if leaf.distinct > 1 else "",
        f"{leaf.daily_dose} a day" if leaf.daily_dose else "",
        leaf.result,
        " or ".join(leaf.values),
        f"stage {' or '.join(leaf.stage)}" if leaf.stage else "",
        "other than the trial's own" if leaf.another else "",
        _ABOUT.get(leaf.about),
        f"said to be {' or '.join(leaf.only_with[:3])}" if leaf.only_with else "",
        f"leaving out {', '.join((*leaf.leave_out, *leaf.leave_out_terms))}"
        if leaf.leave_out or leaf.leave_out_terms
        else "",
        when,
        f"within {leaf.within}" if leaf.within else "",
        f"for at least {leaf.lasting}" if leaf.lasting else "",
        f"at least {leaf.times} times" if leaf.times > 1 else "",
        f"begun before age {leaf.onset_before}" if leaf.onset_before else "",
        f"begun at age {leaf.onset_from} or later" if leaf.onset_from else "",
        f"before {leaf.before}" if leaf.before else "",
        f"after {leaf.after}" if leaf.after else "",
        f"not beside “{leaf.not_with[0]}”{' or the like' * (len(leaf.not_with) > 1)}" if leaf.not_with else "",
        f"if found, check “{leaf.check}”" if leaf.check else "",
    ]
    return ", ".join([subject, *filter(None, remarks)])
