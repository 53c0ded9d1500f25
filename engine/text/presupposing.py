"""Denials of something else, which take the term for granted: "no flare of gout", "no upset from the metformin"."""

from chartsift.engine.text.cues import JOINERS, cue_list, holds_any

LONGEST_NAME = 4
_PEOPLE = frozenset({"man", "woman", "patient", "male", "female", "gentleman", "lady", "child"})


def is_presupposed(leading: list[str], trailing: list[str], cue: str, *, is_disease: bool) -> bool:
    """Given the words on either side of a term that a denial reaches."""
    opening = cue.partition(" ")[0]
    start = max(place + (word in JOINERS) for place, word in enumerate(leading) if word in JOINERS or word == opening)
    item = leading[start:]
    return _is_definite(item, cue) or (is_disease and _is_of_its_course(item, trailing, cue))


def _is_definite(item: list[str], cue: str) -> bool:
    """With "the", a thing is known to be there, unless it is its signs that are denied."""
    for place in range(max(1, len(item) - LONGEST_NAME - 1), len(item) - 1):
        head, word, following = item[place - 1 : place + 2]
        is_definite = following == "the" or item[place + 2 : place + 3] == ["s"]
        if is_definite and word in cue_list("negated", "taking_for_granted"):
            return head.isalpha() and head not in cue_list("negated", "transparent") and head not in cue.split()
    return False


def _is_of_its_course(item: list[str], trailing: list[str], cue: str) -> bool:
    presupposing = cue_list("negated", "presupposing")
    if cue == "never" or "ever" in (*item, *trailing[:2]):
        presupposing -= {"attack", "attacks"}
    if item[-1:] in (["another"], ["breakthrough"]) or item[-3:] == ["repeat", "episodes", "of"]:
        return True
    if trailing[:1] and trailing[0] in presupposing and trailing[0] not in ("change", "changes"):
        return True
    if trailing[:1] == ["since"] and not {"one", "episode"}.isdisjoint(trailing[1:5]):
        return True
    if len(trailing) > 1 and holds_any(trailing[:4], "negated", "returning"):
        return True
    for place, word in enumerate(item[1:], 1):
        if word not in ("of", "in", "for", "from", "with", "about"):
            continue
        head, rest = item[place - 1], item[place + 1 :]
        if len(rest) > LONGEST_NAME or not {"of", "to", "for"}.isdisjoint(rest):
            continue
        if head not in ("history", "evidence") and not {"his", "her", "known", "their"}.isdisjoint(rest[:2]):
            return True
        if head in presupposing and (head, word) not in (("changes", "of"), ("symptoms", "of")):
            return True
        # "No nodes with cancer" denies the cancer, and "not compliant with" denies nothing that follows.
        is_about_another = word in ("for", "about") or (word == "with" and (cue != "no" or head in _PEOPLE))
        if is_about_another and not cue.endswith(f"{head} {word}") and head not in cue_list("negated", "transparent"):
            return True
    return False
