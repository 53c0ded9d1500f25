"""The unit of a number that has none. "Bilirubin 9" is jaundice in mg/dL, and normal in µmol/L."""

import re
from functools import lru_cache

from chartsift.engine.terminology.labs import Lab

_IS = r"\b[ :=]{1,3}(?:(?:is|was|of) )?"
_CREATININE = rf"(?<![/:])(?<!urine )\b(?:s?cr|creat|creatinine){_IS}"
# These numbers can be of one system only.
_OF_SI = re.compile(
    rf"(?:{_CREATININE}(?:[3-9]\d|[1-9]\d\d)|\b(?:hg?b|ha?emoglobin){_IS}(?:[4-9]\d|1\d\d))\b"
    r"(?! ?(?:ml|cc|%|mg)|[./-]\d)"
)
_OF_MASS = re.compile(rf"mg/dl|{_CREATININE}\d?\.\d")


def molar_unit(number: float, lab: Lab) -> str:
    """Of a number that would be unusual in mg/dL: the molar unit in which it is plausible, if there is one."""
    high = lab.normal[1]
    if lab.unit != "mg/dL" or (high / 5 if lab.normal_low is None else lab.normal_low) <= number <= high:
        return ""
    # Laboratories choose the prefix that keeps a healthy value from being a small fraction.
    unit = "umol/l" if (lab.convert(1, "mmol/l") or 0) > high * 2 else "mmol/l"
    return unit if (value := lab.convert(number, unit)) and lab.is_plausible(value) else ""


@lru_cache(maxsize=1)
def is_in_si_units(folded: str) -> bool | None:
    """By a note's creatinine and hemoglobin. None if it does not show."""
    return False if _OF_MASS.search(folded) else True if _OF_SI.search(folded) else None
