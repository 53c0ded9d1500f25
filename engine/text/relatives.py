"""Whether what stands beside a relative, or anyone else, is theirs or the patient's."""

from itertools import pairwise

from chartsift.engine.text.cues import Cue, cue_list, holds_any

_PARENTS = frozenset({"mother", "father", "grandmother", "grandfather", "mom", "dad", "student"})
_HAVING = frozenset({"has", "had", "have", "takes", "suffers", "suffered", "died", "developed", "got", "was", "is"})
_AGENTS = ("er", "ers", "or", "ian", "ist", "ant", "ent", "ee", "mate", "mates", "friend", "man", "child", "y/o", "old")


def is_subject(words: list[str], relative: Cue) -> bool:
    earlier = [
        word
        for word in words[max(0, relative.start - 4) : relative.start]
        if word not in cue_list("grammar", "possessives")
    ]
    following = words[relative.end : relative.end + 3]
    if _is_the_patient(words, relative) or _is_an_adjective(words, relative):
        return False
    if following[:1] in (["who"], ["with"]) or following[:2] == [",", "who"]:
        return not holds_any(following, "family", "tellers")
    if following[1:2] == ["him"] and following[0] not in ("gave", "of", "and", "like"):
        return False
    is_escort = bool(earlier) and earlier[-1] in cue_list("family", "escorts") - {"and"}
    return not is_escort and not holds_any(following, "family", "tellers")


def _is_an_adjective(words: list[str], relative: Cue) -> bool:
    """As in "relative hypotension" and "relative to the last film"."""
    following = "".join(words[relative.end : relative.end + 1])
    return relative.text == "relative" and following.isalpha() and following not in (*_HAVING, "with", "who", "s", "of")


def _is_the_patient(words: list[str], relative: Cue) -> bool:
    """A patient can be "a 78-year-old grandmother with", or one of "he and his brother"."""
    lead = words[max(0, relative.start - 7) : relative.start]
    if lead[-3:-1] in (["he", "and"], ["she", "and"], ["patient", "and"], ["pt", "and"]) or lead[-2:-1] == ["like"]:
        return True
    if not {"his", "her", "has", "had", "their", "s", "whose", "with", "by", "history"}.isdisjoint(lead):
        return False
    is_introduced = any(first == "is" and second in ("a", "an") for first, second in pairwise(lead))
    counts_children = words[relative.end : relative.end + 1] == ["of"] and relative.text in _PARENTS
    is_aged = (
        not {"old", "yo", "y/o", "this", "pleasant", "widowed", "retired", "single", "married"}.isdisjoint(lead)
        and relative.text in _PARENTS
    )
    return (
        is_introduced
        or is_aged
        or (counts_children and words[relative.end + 1 : relative.end + 2] not in (["the"], ["patient"]))
    )


def other_subject(leading: list[str]) -> str:
    """People are too many to list, but their names end alike: "her caretaker has", "his guardian takes"."""
    for place, word in enumerate(leading[2:6], 2):
        if word in _HAVING:
            noun, rest = leading[place - 1], leading[place + 1 :]
            is_person = (
                noun.endswith(_AGENTS) and not noun.endswith("ment") and noun not in cue_list("family", "things")
            )
            return noun if is_person and cue_list("family", "leading_to").issuperset(rest) else ""
    return ""


def owner_of(leading: list[str]) -> str:
    """As in "his type 2 diabetes" and "the patient's gout"."""
    for place in reversed(range(max(0, len(leading) - 3), len(leading))):
        if leading[place] in ("his", "her"):
            return leading[place]
        if leading[place] == "s":
            return "patient" if leading[place - 1] in ("patient", "pt") else ""
        if leading[place] not in cue_list("grammar", "modifiers"):
            break
    return ""


def is_own(leading: list[str], trailing: list[str], relative: str) -> bool:
    """Whether what stands beside a relative is the patient's all the same."""
    if holds_any(trailing, "family", "likewise"):
        return True
    if not (owner := owner_of(leading)) or relative not in cue_list("family", "relatives"):
        return False
    if owner == "patient" or relative in cue_list("family", "women" if owner == "his" else "men"):
        return True
    return cue_list("family", "bearing").isdisjoint(leading)
