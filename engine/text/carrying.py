"""What a sentence with no cue of its own carries over from the one before it: a relative, or a denial."""

from chartsift.engine.records import Assertion
from chartsift.engine.text.cues import JOINERS, cue_list, cues_in, holds_any, words_of
from chartsift.engine.text.leading import LONGEST_LIST_ITEM
from chartsift.engine.text.person import stated_sex
from chartsift.engine.text.relatives import is_subject
from chartsift.engine.text.sentences import USUAL_REACH, sentence_around

Carried = tuple[Assertion, str]
"""With its cue."""

_GOES_ON = ("Also ", "Also,", "He ", "She ")
_ONESELF = frozenset({"patient", "pt", "herself", "himself", "personal", "own"})
_DEAD = frozenset({"died", "deceased", "passed", "dead"})


def carried_over(text: str, start: int, before: str, after: str) -> Carried | None:
    """Given where a sentence starts, and its two halves around a disease."""
    ending = text[max(0, start - 6) : start].lower()
    if ending.endswith("neg. ") or (ending.endswith(". ") and ending[-4:-3] == "."):
        return _denial(_previous(text, start), [*words_of(before), "_", *words_of(after)])
    if before.startswith(_GOES_ON):
        nearby = text[max(0, start - USUAL_REACH) : start].lower().replace(",", " ").replace(".", " ").split()
        if not cue_list("family", "relatives").isdisjoint(nearby):
            return _relative(text, _previous(text, start), words_of(before))
    return None


def _previous(text: str, start: int) -> list[str]:
    """Nothing, if it is on another line."""
    if "\n" in text[max(0, start - 2) : start]:
        return []
    first, _ = sentence_around(text, max(0, start - 4), max(0, start - 3))
    return words_of(text[first:start])


def _denial(previous: list[str], own: list[str]) -> Carried | None:
    """The full stop of "Neg." or "C.V.A." need not end the sentence, if only names follow it."""
    items = " ".join("," if word in JOINERS else word for word in own if word != ".").split(",")
    if not all(item.split() == ["_"] if "_" in item else len(item.split()) <= 2 for item in items):
        return None
    if previous[-2:] == ["neg", "."] and previous[:-2] in ([], ["pmh", ":"], ["history", ":"]):
        return Assertion.NEGATED, "neg"
    is_open = previous[:1] in (["no"], ["denies"]) and "or" not in previous and "neg" not in previous
    return (Assertion.UNCERTAIN, previous[0]) if is_open and "," in previous[-2 * LONGEST_LIST_ITEM :] else None


def _relative(text: str, previous: list[str], own: list[str]) -> Carried | None:
    """After a sentence about a relative, "also" goes on about them, and "he" or "she" may."""
    if not _ONESELF.isdisjoint((*own, *previous)) or not {"he", "she"}.isdisjoint(previous):
        return None
    subject = next((cue for cue in cues_in(previous, ("relatives",)) if is_subject(previous, cue)), None)
    is_family_history = previous[:2] in (["family", "history"], ["family", "hx"])
    opens = subject and cue_list("grammar", "possessives").issuperset(previous[: subject.start])
    if not (subject and (opens or is_family_history)):
        return None
    pronoun = next((word for word in own[:3] if word in ("he", "she")), "")
    if not pronoun:
        is_told = is_family_history or not cue_list("family", "bearing").isdisjoint(previous)
        is_bare = not holds_any(own, "all", "new_statements") or own[1:2] == ["had"]
        return (Assertion.FAMILY, subject.text) if is_told and is_bare else None
    if not opens or subject.text not in cue_list("family", "men" if pronoun == "he" else "women"):
        return None
    is_dead, is_past = not _DEAD.isdisjoint(previous), not {"had", "was", "suffered", "died"}.isdisjoint(own[:3])
    if previous[0] in ("his", "her"):
        is_other_sex = (previous[0] == "her") == (pronoun == "he")
    else:
        is_other_sex = bool((stated := stated_sex(text)) and (stated.sex == "female") == (pronoun == "he"))
    if is_other_sex or (is_dead and is_past and previous[0] not in ("his", "her")):
        return Assertion.FAMILY, subject.text
    is_unclear = (is_past or not is_dead) and own[1:2] in (["had"], ["has"], ["was"], ["also"], ["died"])
    return (Assertion.UNCERTAIN, subject.text) if is_unclear else None
