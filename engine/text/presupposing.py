"""Denials of something else, which take the term for granted: "no flare of gout", "no upset from the metformin"."""

from functools import cache

from chartsift.engine.text.cues import JOINERS, cue_list, holds_any

LONGEST_NAME = 4
_PEOPLE = frozenset({"man", "woman", "patient", "male", "female", "gentleman", "lady", "child"})


def is_presupposed(leading: list[str], trailing: list[str], cue: str, *, is_disease: bool, is_treatment: bool) -> bool:
    """Given the words on either side of a term that a denial reaches."""
    item = _own_item(leading, cue)
    if len(item) > 1 and (_is_definite(item, cue) or _is_circumstance(item, cue, is_treatment)):
        return True
    if is_disease and item[-1:] in (["his"], ["her"]):
        return True
    if verb := _verb_denied(item, cue):
        is_owned = item[-1] in ("his", "her", "their") and not verb.startswith(_stems("passing"))
        if is_owned or verb.startswith(_stems("granting")):
            return True
    return is_disease and _is_of_its_course(item, trailing, cue)


def is_of_unknown_verb(leading: list[str], cue: str) -> bool:
    """Who "does not have gout" has none, but who "does not blame gout" may."""
    verb = _verb_denied(_own_item(leading, cue), cue)
    return bool(verb) and not verb.startswith(_stems("passing"))


def _own_item(leading: list[str], cue: str) -> list[str]:
    opening = cue.partition(" ")[0]
    start = max(place + (word in JOINERS) for place, word in enumerate(leading) if word in JOINERS or word == opening)
    return leading[start:]


@cache
def _stems(name: str) -> tuple[str, ...]:
    return tuple(cue_list("negated", name))


def _verb_denied(item: list[str], cue: str) -> str:
    """The verb after "does not" or "cannot", if it stands in the term's own item."""
    if item[: len(opening := cue.split())] != opening or cue not in cue_list("negated", "of_verbs"):
        return ""
    skipped = cue_list("negated", "auxiliaries")
    rest = (word for word in item[len(opening) :] if word not in skipped and not word.endswith("ly"))
    verb = next(rest, "")
    is_verb = verb.isalpha() and verb not in ("a", "an", "the", "any")
    return verb if is_verb and (len(item) > 2 or verb.startswith(_stems("granting"))) else ""


def _is_circumstance(item: list[str], cue: str, is_treatment: bool) -> bool:
    """It only says when something else did not happen: "no falls during chemotherapy", "no cough on lisinopril"."""
    words = [word for word in item if word not in ("a", "an", "the", "his", "her")]
    if words[-3:] == ["at", "time", "of"]:
        return True
    if len(words) < 2 or words[-2] in cue.split() or item[-2:] == ["the", "following"]:
        return False
    if words[-1] in cue_list("negated", "circumstances"):
        return True
    is_of_noun = cue not in cue_list("negated", "of_verbs") and cue != "never"
    is_giving = words[-2].endswith(("ed", "ly")) or words[-2].startswith(_stems("giving"))
    is_cause = words[-1] == "from" or " ".join(words[-2:]) in ("attributable to", "referable to")
    is_link = is_cause or (is_treatment and words[-1] in ("on", "with"))
    return is_link and is_of_noun and not is_giving and words[-2] not in cue_list("negated", "transparent")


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
    if item[-1:] in (["another"], ["second"], ["breakthrough"]) or item[-3:] == ["repeat", "episodes", "of"]:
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
