"""What can be asked of a cancer. Each is a Concept, whose Facts carry a `result` or an `amount`."""

import re
from functools import cache

from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.wordlists import data_file, phrases

_DATA = data_file("attributes", __package__)
ATTRIBUTES = {name: Concept(f"cancer:{name}", name, Kind.OTHER) for name in _DATA["names"]}

SITE, HISTOLOGY, SIDE = ATTRIBUTES["primary site"], ATTRIBUTES["histology"], ATTRIBUTES["side"]
DIAGNOSIS, STAGE, CURRENT_STAGE = ATTRIBUTES["cancer diagnosis"], ATTRIBUTES["stage"], ATTRIBUTES["current stage"]
GRADE, GLEASON, GRADE_GROUP = ATTRIBUTES["grade"], ATTRIBUTES["Gleason score"], ATTRIBUTES["grade group"]
PRIMARY_PATTERN, SECONDARY_PATTERN = ATTRIBUTES["primary Gleason pattern"], ATTRIBUTES["secondary Gleason pattern"]
PATTERNS = ATTRIBUTES["Gleason patterns"]
NODE_STATUS, POSITIVE_NODES = ATTRIBUTES["node status"], ATTRIBUTES["positive nodes"]
NODES_EXAMINED, MARGIN, SIZE = ATTRIBUTES["nodes examined"], ATTRIBUTES["margin status"], ATTRIBUTES["tumor size"]

CATEGORIES = {
    (letter, basis): ATTRIBUTES[f"{word}{letter} category" if letter != "M" else "M category"]
    for basis, word in (("p", "pathologic "), ("c", "clinical "), ("", ""))
    for letter in "TNM"
}
"""By letter and prefix."""
_CODE = re.compile(r"[TNM](?:\d|is|a)\w*|(?P<group>0|IV|I{1,3})(?:[ABC]\d?)?")


def attribute_named(name: str) -> Concept | None:
    """ "Side of the tumor" and "Laterality" are both SIDE."""
    return _by_words().get(_words(name))


def meets(found: str, wanted: str) -> bool | None:
    """A finer value meets a coarser one: T3a is T3. Whether T3 is T3a is not known."""
    if found.lower() == wanted.lower() or _refines(found, wanted):
        return True
    return None if _refines(wanted, found) else False


def _refines(fine: str, coarse: str) -> bool:
    codes = _CODE.fullmatch(fine), _CODE.fullmatch(coarse)
    if codes[0] and codes[1]:
        return fine.startswith(coarse) and codes[0]["group"] == codes[1]["group"]
    return set(coarse.lower().split()) < set(fine.lower().split())


def _words(name: str) -> frozenset[str]:
    words = re.findall(r"[a-z]+", name.lower().replace("pathological", "pathologic"))
    return frozenset(word.removesuffix("s") for word in words if word not in phrases(_DATA["ignored"]))


@cache
def _by_words() -> dict[frozenset[str], Concept]:
    return {
        _words(each): ATTRIBUTES[name] for name, others in _DATA["names"].items() for each in (name, *phrases(others))
    }
