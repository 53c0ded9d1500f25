"""What a sentence says of a term: affirmed, negated, someone else's, doubted, planned, stopped or an allergy."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from chartsift.engine.records import Assertion
from chartsift.engine.text.cues import Cue, cue_list, cues_in, holds_any, words_of

NEAR_WORDS, LONGEST_ORDER = 6, 9
LONGEST_LIST_ITEM = 5

_LEADING = ("before", "near", "stops", "new_statements", "descriptors", "verbs", "ignored", "relatives")
_TRAILING = ("after", "ignored", "relatives")
_LATER = ("later", "throughout", "ignored")
# Where several kinds reach a term, the first of these holds.
_PRECEDENCE = ("general", "family", "negated", "allergy", "stopped", "planned", "uncertain", "set aside")
_JOINERS = frozenset({",", "and", "or", "nor", "/", "&"})
_EITHER = frozenset({"or", "nor"})
_PEOPLE = frozenset({"man", "woman", "patient", "male", "female", "gentleman", "lady", "child"})
_PARENTS = frozenset({"mother", "father", "grandmother", "grandfather", "mom", "dad", "student"})
_TERSE_LIST = re.compile(r"^[^;]*(?:; ?\w+(?: \w+)?){2,}\W*$")
_UNTICKED = r"(?:\[\s*\]|\(\s+\)|☐)"
_UNTICKED_CHOICE = re.compile(rf"{_UNTICKED}\s*[A-Za-z]+(?: [a-z]+)?")
_UNTICKED_BEFORE = re.compile(rf"{_UNTICKED}\s*$")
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
    if ";" in before and _TERSE_LIST.search(f"{before}{term}{after}"):
        before, after = before.replace(";", ","), after.replace(";", " or")
    leading, trailing = words_of(before.replace(". ", " ")), words_of(after)
    reaching = _reaching_forward(leading, trailing)
    if can_stop and _is_order_that_waits(leading):
        reaching["planned"] = "on a condition"
    if answer and not reaching.keys() & {"family", "general"}:
        return Context(Assertion(answer[0]), answer[1] * (answer[0] != "affirmed"), past="past" in reaching)
    if (
        "negated" in reaching
        and not (is_treatment or can_stop)
        and _is_presupposed(leading, trailing, reaching["negated"])
    ):
        del reaching["negated"]
    reaching |= _of_itself(term)
    reaching |= _following(trailing, is_label=not {":", "?"}.isdisjoint(trailing[:3]))
    is_habit = can_stop and not is_treatment
    if not reaching.keys() & {"negated", "stopped"}:
        reaching = _later(trailing, can_stop) | reaching
    elif (
        can_stop
        and not is_treatment
        and (ending := _later(trailing[:6], can_stop).get("stopped")) in ("quit", "gave up")
    ):
        reaching = {"stopped": ending} | {kind: cue for kind, cue in reaching.items() if kind != "negated"}
    if not reaching:
        return _PLAIN
    if "family" in reaching and _is_own(leading, trailing, reaching["family"]):
        del reaching["family"]
    is_talked_of = reaching.get("planned", "").startswith(("discuss", "talked"))
    if is_talked_of and _owner(leading) and (can_stop or not is_treatment):
        del reaching["planned"]
    is_pause = reaching.get("stopped") in cue_list("stopped", "pausing") and holds_any(
        trailing[:9], "stopped", "pauses"
    )
    if is_pause or ("stopped" in reaching and _starts_again(trailing)):
        del reaching["stopped"]
    if reaching.get("negated") == "negative" and is_treatment:
        del reaching["negated"]
    if not is_treatment and reaching.get("planned") in cue_list("planned", "of_treatments"):
        del reaching["planned"]
    if is_treatment and reaching.get("planned") in cue_list("planned", "of_diseases"):
        del reaching["planned"]
    if can_stop and reaching.get("planned") == "scheduled":
        # Of a drug, it means at fixed hours.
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


def _is_presupposed(leading: list[str], trailing: list[str], cue: str) -> bool:
    """Whether a denial is of something else, which takes the disease for granted."""
    start = max((place + 1 for place, word in enumerate(leading) if word in _JOINERS), default=0)
    item, presupposing = leading[start:], cue_list("negated", "presupposing")
    if "never" in leading or "ever" in (*leading, *trailing[:2]):
        presupposing -= {"attack", "attacks"}
    if item[-1:] in (["another"], ["breakthrough"]):
        return True
    if trailing[:1] and trailing[0] in presupposing - {"change", "changes"}:
        return True
    if trailing[:1] == ["since"] and not {"one", "episode"}.isdisjoint(trailing[1:5]):
        return True
    for place, word in enumerate(item[1:], 1):
        head, rest = item[place - 1], item[place + 1 :]
        if (
            word not in ("of", "in", "for", "from", "with", "about")
            or len(rest) > 4
            or not {"of", "to", "for"}.isdisjoint(rest)
        ):
            continue
        if head not in ("history", "evidence") and not {"his", "her", "known", "their"}.isdisjoint(rest[:2]):
            return True
        if head in presupposing and (head, word) not in (("changes", "of"), ("symptoms", "of")):
            return True
        # "No nodes with cancer" denies the cancer, and "not compliant with" denies nothing that follows.
        if rest[:1] == ["no"]:
            continue
        is_about_another = word in ("for", "about") or (word == "with" and (cue != "no" or head in _PEOPLE))
        if is_about_another and not cue.endswith(f"{head} {word}") and head not in cue_list("negated", "transparent"):
            return True
    return False


def _is_mid_list(rest: list[str]) -> bool:
    return not _EITHER.isdisjoint(rest) or (",", "and") in pairwise(rest)


def _is_order_that_waits(leading: list[str]) -> bool:
    return leading[:1] in (["if"], ["unless"], ["should"]) and holds_any(leading[-4:], "planned", "orders")


def _owner(leading: list[str]) -> str:
    """As in "his type 2 diabetes" and "the patient's gout"."""
    for place in reversed(range(max(0, len(leading) - 3), len(leading))):
        if leading[place] in ("his", "her"):
            return leading[place]
        if leading[place] == "s":
            return "patient" if leading[place - 1] in ("patient", "pt") else ""
        if leading[place] not in cue_list("grammar", "modifiers"):
            break
    return ""


def _is_own(leading: list[str], trailing: list[str], relative: str) -> bool:
    """Whether what stands beside a relative is the patient's all the same."""
    if holds_any(trailing, "family", "likewise"):
        return True
    if not (owner := _owner(leading)) or relative not in cue_list("family", "relatives"):
        return False
    if relative in cue_list("family", "women") | cue_list("family", "men"):
        return owner == "patient" or (owner == "his") == (relative in cue_list("family", "women"))
    return not {"had", "has", "died", "was"} & set(leading)


def _starts_again(following: list[str]) -> bool:
    """True of "since resumed", and not of "will not be resumed"."""
    denial = next((place for place, word in enumerate(following) if word in ("not", "never")), len(following))
    return holds_any(following[:denial] + following[denial + 4 :], "stopped", "relapses")


def _reaching_forward(words: list[str], following: list[str]) -> dict[str, str]:
    """For each kind, the cue before the term that reaches it."""
    open_cues: dict[str, tuple[Cue, str]] = {}
    for cue in cues_in(words, _LEADING):
        ended = _ended_by(cue, words, following, open_cues) if open_cues else ()
        if "all" in ended:
            # "Father, who had an MI" and "mother smokes and has COPD" are still about the relative.
            kept = set() if cue.text in (";", "but", "however") else {"family"}
            open_cues = {kind: held for kind, held in open_cues.items() if kind in kept}
        elif "negated" in ended:
            open_cues.pop("negated", None)
        for kind, role in cue.roles:
            # In "scheduled tomorrow for", the stop is the rest of the cue.
            if role == "stops" and kind in open_cues and _is_past_its_object(open_cues[kind][0], cue):
                del open_cues[kind]
            elif role == "relatives" and _is_subject(words, cue):
                open_cues[kind] = cue, "before"
            elif role in ("before", "near"):
                open_cues[kind] = cue, role
        if ("stopped", "near") in cue.roles and _is_only_intended(words, cue):
            for kind in ("stopped", "negated", "planned"):
                open_cues.pop(kind, None)
    return {kind: cue.text for kind, (cue, role) in open_cues.items() if _reaches(kind, role, cue, words, following)}


def _ended_by(cue: Cue, words: list[str], following: list[str], open_cues: dict[str, tuple[Cue, str]]) -> set[str]:
    """The kinds whose reach it ends, or "all"."""
    opens = _opens_clause(words, cue)
    ended = set()
    for kind, role in cue.roles:
        if (role == "descriptors" and opens and not _is_mid_list([*words[cue.end :], *following[:8]])) or (
            kind == "all" and (role == "stops" or (role in ("new_statements", "verbs") and opens))
        ):
            ended.add(kind)
        elif role == "verbs" and "negated" in open_cues:
            item = words[open_cues["negated"][0].end : cue.start][-LONGEST_LIST_ITEM:]
            ended |= {"negated"} if ("," in item or "and" in item) and _EITHER.isdisjoint(item) else set()
    return ended


def _is_past_its_object(opening: Cue, stop: Cue) -> bool:
    if stop.text.startswith(("in fav", "allergies")):
        return opening.text.startswith("no") or stop.text.startswith("in fav")
    return stop.start - opening.end > (2 if opening.text in ("scheduled", "booked") else 0)


def _opens_clause(words: list[str], cue: Cue) -> bool:
    return cue.start > 0 and words[cue.start - 1] in (",", "and", "-", "(", "—", "–")


def _is_subject(words: list[str], relative: Cue) -> bool:
    earlier = [
        word
        for word in words[max(0, relative.start - 4) : relative.start]
        if word not in cue_list("grammar", "possessives")
    ]
    following = words[relative.end : relative.end + 3]
    if _is_the_patient(words, relative):
        return False
    if following[:1] in (["who"], ["with"]) or following[:2] == [",", "who"]:
        return not holds_any(following, "family", "tellers")
    is_escort = bool(earlier) and earlier[-1] in cue_list("family", "escorts") - {"and"}
    return not is_escort and not holds_any(following, "family", "tellers")


def _is_the_patient(words: list[str], relative: Cue) -> bool:
    """A patient can be "a 78-year-old grandmother with", or one of "he and his brother"."""
    lead = words[max(0, relative.start - 7) : relative.start]
    if lead[-3:-1] in (["he", "and"], ["she", "and"], ["patient", "and"], ["pt", "and"]) or lead[-2:-1] == ["like"]:
        return True
    if not {"his", "her", "has", "had", "their", "s", "whose", "with", "by", "history"}.isdisjoint(lead):
        return False
    is_introduced = any(first == "is" and second in ("a", "an") for first, second in pairwise(lead))
    counts_children = words[relative.end : relative.end + 1] == ["of"] and relative.text in ("mother", "father", "mom")
    is_aged = not {"old", "yo", "y/o", "this", "pleasant"}.isdisjoint(lead) and relative.text in _PARENTS
    return (
        is_introduced
        or is_aged
        or (counts_children and words[relative.end + 1 : relative.end + 2] not in (["the"], ["patient"]))
    )


def _is_only_intended(words: list[str], stopping: Cue) -> bool:
    earlier = words[max(0, stopping.start - 4) : stopping.start]
    phrase = earlier[
        max((i + 1 for i, word in enumerate(earlier) if word in (",", ";", ":", "and", "but")), default=0) :
    ]
    return not cue_list("stopped", "intentions").isdisjoint(phrase)


def _reaches(kind: str, role: str, cue: Cue, words: list[str], following: list[str]) -> bool:
    between = words[cue.end :]
    if ":" in between[1:] and kind != "family" and not {"following", "include", "including"} & set(between):
        return False
    if cue.text == "negative":
        # "Negative dysphagia", but not "culture negative endocarditis".
        return not between and words[cue.start - 1 : cue.start] in ([], [","], [";"])
    if cue.text in ("?", "non", "pre", "ex", "°"):
        return not between
    joints = [position for position, word in enumerate(between) if word in _JOINERS]
    if role == "near":
        if (joints[0] if joints else len(between)) > (2 if kind in ("past", "fresh") else NEAR_WORDS):
            return False
        if not joints:
            return True
        if between[joints[-1] + 1 :] in (["i", ".", "e"], ["e", ".", "g"], ["including"], ["such", "as"], ["namely"]):
            return len(joints) == 1
        is_list = joints[0] > 0 and len(between) - joints[-1] <= 3
        return is_list and (between[joints[-1]] != "," or _list_goes_on(following)) and not _has_own_verb(following)
    if kind == "family" and words[cue.start - 1 : cue.start] == ["no"] and between[:1] == [","]:
        return False
    if kind == "family" or not joints or between[joints[-1]] not in (",", "and"):
        return True
    if not _list_goes_on(following):
        if kind == "negated" and _has_own_verb(following) and len(joints) == 1:
            return False
        # "No fever, no cough, angina on stairs": where each absent thing has its own "no", a bare one is present.
        if cue.text in ("no", "no known"):
            is_second_thing = (
                words[cue.start - 1 : cue.start] == ["with"] and len(joints) == 1 and following[:1] != [","]
            )
            has_number = any(word[0].isdigit() for word in following[:2])
            return not ("no" in words[: cue.start] or is_second_thing or _has_own_verb(following) or has_number)
    return len(between) - joints[-1] <= LONGEST_LIST_ITEM


def _list_goes_on(following: list[str]) -> bool:
    return bool({"or", "and", "nor"} & set(following[:8])) and bool(_JOINERS & set(following[:3]))


def _has_own_verb(following: list[str]) -> bool:
    return following[:2] == ["at", "baseline"] or not cue_list("grammar", "own_verbs").isdisjoint(following[:1])


def _following(words: list[str], is_label: bool) -> dict[str, str]:
    """The cue that comes straight after the term. After a label, such as "Tobacco:", it is the answer."""
    skipped = cue_list("skipped", "words")
    position = 0
    for cue in cues_in(words[:14], _TRAILING):
        gap = [word for word in words[position : cue.start] if word not in skipped and not word[0].isdigit()]
        rest = words[cue.end : cue.end + 1]
        if ("family", "relatives") in cue.roles:
            lead = [word for word in gap if word not in cue_list("grammar", "possessives")]
            is_aside = not lead and words[cue.start - 1] in ("(", "-", ":") and rest in ([], [")"], [","], ["."])
            return {"family": cue.text} if lead == ["in"] or is_aside else {}
        kinds = [kind for kind, role in cue.roles if role == "after"]
        is_bracketed = words[:1] == ["("] and ")" in words[: cue.start] and len(gap) <= 2
        if (gap and not is_bracketed and (gap != [","] or not set(kinds) <= {"stopped", "past", "fresh"})) or not kinds:
            return {}
        if not _is_about_term(cue, rest, words[: cue.start], is_label):
            return {}
        if kinds != ["past"] or rest in ([], ["."], [","]):
            return dict.fromkeys(kinds, cue.text)
        # "Smoking history: none"
        return {"past": cue.text} | _following(words[cue.end :], is_label=rest == [":"])
    return {}


def _is_about_term(cue: Cue, rest: list[str], gap: list[str], is_label: bool) -> bool:
    """In "MI, denies chest pain" and "diabetes - no retinopathy", the cue is about what comes next."""
    if cue.text in cue_list("grammar", "answers"):
        return (is_label or "-" in gap) and (not _has_object(rest) or rest[0] in cue_list("grammar", "answer_endings"))
    # "Nausea and vomiting resolved" is about both, but "aspirin and stopped warfarin" is not.
    is_next_item = gap[-1:] in (["and"], ["or"])
    return not is_next_item and not (_has_object(rest) and cue.text in cue_list("grammar", "take_an_object"))


def _has_object(rest: list[str]) -> bool:
    return bool(rest) and rest[0][0].isalpha() and rest[0] not in cue_list("grammar", "no_object")


def _later(words: list[str], can_stop: bool) -> dict[str, str]:
    found = {}
    for cue in cues_in(words, _LATER):
        has_object = _has_object(words[cue.end :])
        for kind, role in cue.roles:
            between = words[: cue.start]
            if role == "throughout" and not {"but", ";", "has", "had", "with"} & set(between):
                found[kind] = cue.text
            if role != "later" or (kind in ("stopped", "negated") and (has_object or _is_only_intended(words, cue))):
                continue
            if kind == "stopped" and _has_another_subject(between):
                continue
            is_close = len(between) <= (LONGEST_ORDER if kind == "planned" else NEAR_WORDS)
            is_close &= not {"and", "with", ";", "for"} & set(between)
            if (
                is_close
                or kind == "general"
                or (can_stop and kind != "negated" and (kind != "past" or "," not in between))
            ):
                found[kind] = cue.text
    return found


def _has_another_subject(between: list[str]) -> bool:
    """In "aspirin, but the Plavix was stopped", the aspirin was not."""
    start = max((place + 1 for place, word in enumerate(between) if word in (";", "but")), default=0)
    clause = between[start:] if start else []
    known = cue_list("skipped", "words") | cue_list("grammar", "same_subject")
    return clause[-1:] in (["was"], ["were"]) and not known.issuperset(clause)
