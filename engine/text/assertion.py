"""What a sentence says of a term: affirmed, negated, someone else's, doubted, planned, stopped or an allergy."""

import re
from functools import lru_cache
from typing import NamedTuple

from chartsift.engine.records import Assertion
from chartsift.engine.text.cues import JOINERS, cue_list, cues_in, holds_any, words_of
from chartsift.engine.text.leading import reaching_forward
from chartsift.engine.text.presupposing import is_of_unknown_verb, is_presupposed
from chartsift.engine.text.relatives import is_own, other_subject, owner_of
from chartsift.engine.text.trailing import LONGEST_LIST, closing_denial, cue_following, cues_later

# Where several kinds reach a term, the first of these holds.
_PRECEDENCE = ("general", "family", "negated", "allergy", "stopped", "planned", "uncertain", "set aside")
_PERSONAL = frozenset({"he", "she", "his", "her", "him", "patient", "pt", "i", "we"})
_TERSE_LIST = re.compile(r"^[^;]*(?:; ?\w+(?: \w+)?){2,}\W*$")
_ASIDE = re.compile(
    r", (?:to (?:the best of )?\w+ knowledge|as far as \w+ (?:knows?|is aware)|in fact|so far|to date),"
)
_UNTICKED = r"(?:\[\s*\]|\(\s+\)|☐)"
_UNTICKED_CHOICE = re.compile(rf"{_UNTICKED}\s*[A-Za-z]+(?: [a-z]+)?")
_UNTICKED_BEFORE = re.compile(rf"{_UNTICKED}\s*$")
_MINUS = re.compile(r"-(?:[,;/.]|$| \w+[+-](?!\w))")
_MINUS_BEFORE = re.compile(r"(?:^ ?|[:,;] )\+ ?[A-Za-z].*[,;] - ?$")
_TICK = re.compile(r"\[\s*[xX✓]\s*\]|[☑☒]")


class Context(NamedTuple):
    assertion: Assertion = Assertion.AFFIRMED
    cue: str = ""
    past: bool = False
    """Told as history: "s/p", "remote", "as a child"."""
    fresh: bool = False
    """Told as new or going on: "admitted with", "restarted", "still"."""
    recent: bool = False
    listed: bool = False
    """Among the diagnoses that introduce the patient, and so of no known date."""
    narrowed: bool = False
    """A denial of only some of it: "no new fracture", "no effusion on the left"."""
    denied_of: str = ""
    """If a denial is not plainly about what the patient has: "family", or "family or allergy"."""


_PLAIN = Context()


def read_around(
    before: str,
    term: str,
    after: str,
    *,
    can_stop: bool = False,
    answer: tuple[str, str] | None = None,
    is_treatment: bool = False,
) -> Context:
    """From the two halves of a sentence around a term. `can_stop` is false for what cannot be given up."""
    if before.rstrip().endswith(("]", ")", "☐")) and _UNTICKED_BEFORE.search(before):
        return Context(Assertion.NEGATED, "unticked box")
    if "[" in after or "☐" in after or "☒" in after:
        after = _TICK.sub("", _UNTICKED_CHOICE.sub("", after))
    if ("+" in before or "+" in after) and (_MINUS.match(after) or _MINUS_BEFORE.search(before)):
        return Context(Assertion.NEGATED, "-")
    if ";" in before and _TERSE_LIST.search(f"{before}{term}{after}"):
        before, after = before.replace(";", ","), after.replace(";", " or")
    before = _ASIDE.sub("", before)
    leading, trailing = words_of(before.replace(". ", " ")), words_of(after)
    reaching = reaching_forward(leading, trailing, is_drug=can_stop and is_treatment)
    if can_stop and _is_order_that_waits(leading):
        reaching["planned"] = "on a condition"
    if leading[:1] in (["his"], ["her"]) and (someone := other_subject(leading)):
        reaching.setdefault("family", someone)
    if answer and not reaching.keys() & {"family", "general"}:
        return Context(Assertion(answer[0]), answer[1] * (answer[0] != "affirmed"), past="past" in reaching)
    if denial := reaching.get("negated"):
        is_a_result = denial == "negative" and is_treatment
        is_disease = not (is_treatment or can_stop)
        if is_a_result or is_presupposed(leading, trailing, denial, is_disease=is_disease, is_treatment=is_treatment):
            del reaching["negated"]
        elif is_disease and is_of_unknown_verb(leading, denial):
            reaching["uncertain"] = reaching.pop("negated")
    reaching |= _of_itself(term)
    following = cue_following(trailing, is_label=not {":", "?"}.isdisjoint(trailing[:3]))
    reaching |= {kind: cue for kind, cue in following.items() if kind != "planned" or kind not in reaching}
    if "general" in following and (owner_of(leading) or "his" in trailing or "her" in trailing):
        del reaching["general"]
    elif "can" in leading and not is_treatment and _is_what_can_happen(leading):
        reaching["general"] = "can"
    is_habit = can_stop and not is_treatment
    if not reaching.keys() & {"negated", "stopped"}:
        reaching = cues_later(trailing, can_stop) | reaching
    elif is_habit and (ending := cues_later(trailing[:6], can_stop).get("stopped")) in ("quit", "gave up"):
        reaching = {"stopped": ending} | {kind: cue for kind, cue in reaching.items() if kind != "negated"}
    if not (reaching or is_treatment) and trailing[-1:] == ["?"] and not {"(", ",", "-", ":"} & set(trailing):
        return Context(Assertion.UNCERTAIN, "?")
    if not reaching:
        is_listed = trailing[:1] and trailing[0] in JOINERS and len(leading) < LONGEST_LIST
        closing = is_listed and closing_denial(leading, trailing)
        return Context(Assertion.NEGATED, closing) if closing else _PLAIN
    if "family" in reaching and is_own(leading, trailing, reaching["family"]):
        del reaching["family"]
    is_talked_of = reaching.get("planned", "").startswith(("discuss", "talked"))
    if is_talked_of and owner_of(leading) and (can_stop or not is_treatment):
        del reaching["planned"]
    if "stopped" in reaching and (_is_pause(reaching["stopped"], trailing[:9]) or _starts_again(trailing)):
        del reaching["stopped"]
    if not is_habit and reaching.get("stopped") in cue_list("stopped", "of_habits") - ({"quit"} if can_stop else set()):
        del reaching["stopped"]
    if not is_treatment and reaching.get("planned") in cue_list("planned", "of_treatments"):
        del reaching["planned"]
    if is_habit and reaching.get("planned", "").startswith(("next ", "tomorrow")):
        # It is the giving up that is planned.
        del reaching["planned"]
    if is_treatment and reaching.get("planned") in cue_list("planned", "of_diseases"):
        del reaching["planned"]
    if following.get("planned", "").startswith(("next ", "tomorrow")) and holds_any(leading[-4:], "planned", "ending"):
        reaching.pop("planned", None)
    if can_stop and reaching.get("planned") in ("scheduled", "due"):
        # Of a drug, it means at fixed hours, or its next dose.
        del reaching["planned"]
    if reaching.get("uncertain", "").endswith("about") and leading[-1:] in (["his"], ["her"]):
        del reaching["uncertain"]
    kind = next((kind for kind in _PRECEDENCE if kind in reaching), "affirmed")
    if answer and answer[0] != "affirmed":
        return Context(Assertion(answer[0]), answer[1], denied_of="family")
    return Context(
        Assertion.SET_ASIDE if kind == "general" else Assertion(kind),
        reaching.get(kind, ""),
        "past" in reaching,
        "fresh" in reaching,
    )


@lru_cache(maxsize=4096)
def _of_itself(term: str) -> dict[str, str]:
    return {kind: cue.text for cue in cues_in(words_of(term), ("itself",)) for kind, _ in cue.roles}


def _is_order_that_waits(leading: list[str]) -> bool:
    return leading[:1] in (["if"], ["unless"], ["should"], ["once"], ["when"]) and holds_any(
        leading[-4:], "planned", "orders"
    )


def _is_what_can_happen(leading: list[str]) -> bool:
    """As in "steroids can bring on", but not in "she can walk despite"."""
    place = leading.index("can")
    subject, verb = leading[max(0, place - 2) : place], leading[place + 1 :]
    is_impersonal = subject and subject[-1].isalpha() and _PERSONAL.isdisjoint((*subject, *verb))
    return bool(is_impersonal) and 0 < len(verb) <= 3 and {"be", "not", "see", "with", "for", ","}.isdisjoint(verb)


def _is_pause(cue: str, following: list[str]) -> bool:
    is_for_good = holds_any(following, "stopped", "for_good")
    return cue in cue_list("stopped", "pausing") and holds_any(following, "stopped", "pauses") and not is_for_good


def _starts_again(following: list[str]) -> bool:
    """True of "since resumed", and not of "will not be resumed"."""
    denial = next((place for place, word in enumerate(following) if word in ("not", "never")), len(following))
    return holds_any(following[:denial] + following[denial + 4 :], "stopped", "relapses")
