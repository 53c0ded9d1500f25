"""What a phrase with a bound asks: an age, a score or a measured value."""

import re
from collections.abc import Sequence
from typing import Any

from chartsift.engine.eligibility.wording.logic import all_of, any_of, negated
from chartsift.engine.eligibility.wording.quantities import EXACTLY, YEARS_IN, Limits
from chartsift.engine.eligibility.wording.syntax import LEVELS, NAMES, Phrase
from chartsift.engine.eligibility.wording.words import Word, text_of
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import Condition
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.terminology.labs import LOWER_LIMIT, UPPER_LIMIT, Lab

ADULT, OLD = 18, 66
_BY_WORD = {"high": Limits({"above": 1}, UPPER_LIMIT), "low": Limits({"below": 1}, LOWER_LIMIT)}


def is_age(bound: Word, phrase: Phrase) -> bool:
    limits = bound.value
    if limits.unit.endswith("old"):
        return True
    is_time = limits.unit.startswith(("y", "month", "week", "day", "hour"))
    if phrase.having("age") and not phrase.having("unknown"):
        return is_time or not (limits.unit or phrase.is_measured)
    named = next((index for index, word in enumerate(phrase.words) if word.role in NAMES), len(phrase.words))
    is_of_person = phrase.words.index(bound) < named and (phrase.having("age") or not phrase.is_measured)
    # In "walks 20-100 m", the word after the figure is a unit that is not known.
    following = phrase.words[phrase.words.index(bound) + 1 :][:1]
    is_bare = not (limits.unit or any(word.role == "unknown" for word in following))
    is_plausible = limits.unit.startswith("y") or (is_bare and 10 < min(limits.bounds.values()) < 120)
    return bool(is_of_person and is_plausible)


def age(phrase: Phrase, bounds: Sequence[Limits], *, is_exclusion: bool) -> Condition:
    fields: dict[str, Any] = {} if bounds else {"at_least": ADULT} if phrase.having("adult") else {"below": ADULT}
    for limits in bounds:
        unit = limits.unit or next((other.unit for other in bounds if other.unit), "y")
        for name, bound in limits.bounds.items():
            years = round(bound * YEARS_IN[unit[0]], 3)
            if name == EXACTLY:
                # Registries lose the ≥ and ≤ of what is pasted into them.
                is_floor = not fields if len(bounds) > 1 else (years < OLD) != is_exclusion
                name = "at_least" if is_floor or (is_exclusion and years > ADULT + 3 and not fields) else "at_most"
            fields[name] = years
    return Condition(measure="age", **fields)


def measured(
    phrase: Phrase, bounds: Sequence[Limits], fields: dict[str, Any], knowledge: Knowledge, *, is_exclusion: bool
) -> Condition | None:
    """Raises ValueError where the bounds do not fit what is measured."""
    if scale := phrase.having("scale"):
        name, highest = scale[0].value, max((end for each in bounds for end in each.bounds.values()), default=0)
        if name == "ECOG" and highest > 5:
            # "Performance status" is ECOG unless its numbers are Karnofsky's.
            if highest % 10:
                raise ValueError(f"no performance status is {highest:g}")
            name = "Karnofsky"
        return Condition(measure=name, **_of_scale(name, bounds, is_exclusion), **fields)
    concepts = [each for each in phrase.concepts if knowledge.terminology.lab(each)] or phrase.concepts[:1]
    if len(concepts) > 1 and not phrase.siblings:
        raise ValueError("two measurements")
    if concepts == [knowledge.blood_pressure] and bounds and bounds[0].second:
        lower = [Limits(dict.fromkeys(each.bounds, each.second or 0)) for each in bounds]
        pairs = [(knowledge.systolic, bounds), (knowledge.diastolic, lower)]
    else:
        pairs = [(concept, bounds) for concept in concepts]
    parts = [_value(concept, limits, phrase, fields, knowledge, is_exclusion) for concept, limits in pairs]
    # To be under a limit, each must be. To be over it, one is enough.
    is_ceiling = all(part and part.bounds.keys() & {"below", "at_most"} for part in parts)
    if phrase.siblings == "or" and not (is_ceiling and bounds and bounds[0].unit == UPPER_LIMIT):
        return any_of(parts)
    return all_of(parts) if is_ceiling or (phrase.siblings == "and" and not is_exclusion) else any_of(parts)


def open_measurement(name: str, phrase: Phrase) -> Condition | None:
    """A name that the terminology lacks is a measurement if a bound follows it: "endometrial thickness < 7 mm"."""
    bounds, place = phrase.having("bound"), phrase.words.index
    limits: dict[str, Any] = {than: number for word in bounds for than, number in word.value.bounds.items()}
    if not limits or EXACTLY in limits or place(bounds[0]) < place(phrase.having(*NAMES)[-1]):
        return None
    unit = next((word.value.unit for word in bounds if word.value.unit), "")
    is_period = unit.startswith(("hour", "day", "week", "month", "y"))
    if is_period or unit in (LOWER_LIMIT, UPPER_LIMIT) or bounds[0].value.second or "grade" in bounds[0].text.lower():
        return None
    names = name, *(word.text for word in phrase.having("abbreviation"))
    within = next((word.value for word in phrase.having("window")), None)
    return Condition(phrases=names, unit=unit, when="now", within=within, check=text_of(phrase.tail), **limits)


def _of_scale(scale: str, bounds: Sequence[Limits], is_exclusion: bool) -> dict[str, Any]:
    fields = {name: bound for limits in bounds for name, bound in limits.bounds.items()}
    if (exactly := fields.pop(EXACTLY, None)) is None:
        return fields
    if scale == "Karnofsky":
        return {"at_most" if is_exclusion else "at_least": exactly}
    is_lost_sign = scale == "ECOG" and exactly
    return {"at_least": 0 if is_lost_sign and not is_exclusion else exactly, "at_most": exactly}


def _value(
    concept: Concept,
    bounds: Sequence[Limits],
    phrase: Phrase,
    fields: dict[str, Any],
    knowledge: Knowledge,
    is_exclusion: bool,
) -> Condition | None:
    lab, level = knowledge.terminology.lab(concept), next((word.role for word in phrase.having(*LEVELS)), "")
    if lab and level and not bounds:
        normal = {"at_least": lab.normal_low, "at_most": lab.normal_high}
        bounds = [_BY_WORD.get(level) or Limits({name: end for name, end in normal.items() if end is not None})]
    unit = next((limits.unit for limits in bounds if limits.unit), "")
    unit = "" if concept.kind is not Kind.MEASUREMENT and unit.startswith("drinks") else _as_written(unit, phrase)
    if unit and not (lab and lab.in_own_unit(1, unit) is not None):
        is_count = lab and ("10" in unit + lab.unit or not unit.endswith(("l", "L"))) and "/" in lab.unit
        if not (is_count and re.search("/|per ", unit)):
            raise ValueError(f"{concept.name} in {unit}")
        unit = ""
    limits: dict[str, Any] = {name: bound for each in bounds for name, bound in each.bounds.items()}
    if len(ends := sorted(each.bounds[EXACTLY] for each in bounds if EXACTLY in each.bounds)) == 2:
        limits = {"at_least": ends[0], "at_most": ends[1]}
    if (exactly := limits.pop(EXACTLY, None)) is not None:
        limits |= _with_its_sign(exactly, unit, lab, is_exclusion)
    if not limits:
        raise ValueError(f"{concept.name} with no limit")
    if lab and "/" in unit and not lab.is_plausible(lab.in_own_unit(max(limits.values()), unit) or 0):
        unit = ""
    condition = Condition(concepts=(concept.name,), unit=unit, **limits, **fields)
    if level == "abnormal" and not phrase.having("bound"):
        return negated(condition)
    return condition


def _as_written(unit: str, phrase: Phrase) -> str:
    written = " ".join(word.text for word in phrase.having("bound"))
    at = written.lower().find(unit)
    unit = written[at : at + len(unit)] if at >= 0 else unit
    return {"mM": "mmol/L", "µM": "umol/L"}.get(unit, unit)


def _with_its_sign(number: float, unit: str, lab: Lab | None, is_exclusion: bool) -> dict[str, float]:
    """ "Hemoglobin 9 g/dL" has lost its ≥. An inclusion asks for the healthy side, and an exclusion for the other."""
    if not lab or lab.is_scale:
        return {"at_least": number, "at_most": number}
    low, high = lab.normal
    value = lab.in_own_unit(number, unit) or 0
    is_low = lab.normal_high is None or (lab.normal_low is not None and value < (low + high) / 2)
    return {"at_least" if is_low != is_exclusion else "at_most": number}
