"""The cues before a term, and how far each reaches."""

from itertools import pairwise, takewhile

from chartsift.engine.text.cues import JOINERS, Cue, cue_list, cues_in
from chartsift.engine.text.relatives import is_subject

NEAR_WORDS, LONGEST_LIST_ITEM = 6, 5
_LEADING = ("before", "near", "stops", "new_statements", "descriptors", "verbs", "ignored", "relatives")
_SEEN = frozenset({"seen", "identified", "noted", "present", "visualized", "appreciated"})
_ADJACENT = ("?", "non", "pre", "ex", "°", "otherwise")
_EITHER = frozenset({"or", "nor"})


def reaching_forward(words: list[str], following: list[str], *, is_drug: bool = False) -> dict[str, str]:
    """For each kind, the cue before the term that reaches it."""
    open_cues: dict[str, tuple[Cue, str]] = {}
    for cue in cues_in(words, _LEADING):
        ended = _ended_by(cue, words, following, open_cues) if open_cues else ()
        if "all" in ended:
            # "Father, who had an MI" and "mother smokes and has COPD" are still about the relative.
            kept = set() if _changes_subject(cue, words, open_cues) else {"family"}
            plan = cue.text == "followed by" and open_cues.get("planned")
            open_cues = {kind: held for kind, held in open_cues.items() if kind in kept}
            if plan and plan[0].text.startswith(("will", "plan", "recommend", "would")):
                open_cues["planned"] = Cue(cue.start, cue.end, plan[0].text, plan[0].roles), plan[1]
        elif "negated" in ended:
            open_cues.pop("negated", None)
        for kind, role in cue.roles:
            # In "scheduled tomorrow for", the stop is the rest of the cue.
            if role == "stops" and kind in open_cues and _is_past_its_object(open_cues[kind][0], cue):
                del open_cues[kind]
            elif role == "relatives" and is_subject(words, cue):
                open_cues[kind] = cue, "before"
            elif role in ("before", "near") and not (kind in open_cues and _is_in_a_name(cue, words)):
                open_cues[kind] = cue, role
        if ("stopped", "near") in cue.roles and is_only_intended(words, cue):
            for kind in ("stopped", "negated", "planned"):
                open_cues.pop(kind, None)
    return {
        kind: cue.text
        for kind, (cue, role) in open_cues.items()
        if _reaches(kind, role, cue, words, following, is_drug) or (is_drug and _heads_bare_list(cue, words, following))
    }


def _is_in_a_name(cue: Cue, words: list[str]) -> bool:
    """In "no non-calcified nodule" and "no gram-negative sepsis", the "no" still holds."""
    if cue.text == "negative":
        return words[cue.start - 1].isalpha() and JOINERS.isdisjoint(words[cue.start - 1 :])
    return cue.text in _ADJACENT and cue.end < len(words)


def _heads_bare_list(cue: Cue, words: list[str], following: list[str]) -> bool:
    """Three drugs with no doses are one list, though only commas join them: "not on aspirin, warfarin, heparin"."""
    between = words[cue.end :]
    if " ".join([cue.text, *between[: cue.text == "not"]]) not in cue_list("stopped", "over_lists"):
        return False
    items = " ".join([*between[cue.text == "not" :], "_", *following]).removesuffix(".").split(",")
    is_list = len(items) > 2 or cue.text in ("avoid", "hold")
    return is_list and all(len(item.split()) == 1 if "_" in item else len(item.split()) <= 2 for item in items)


def _ended_by(cue: Cue, words: list[str], following: list[str], open_cues: dict[str, tuple[Cue, str]]) -> set[str]:
    """The kinds whose reach it ends, or "all"."""
    opens = _opens_clause(words, cue)
    ended = set()
    for kind, role in cue.roles:
        if role == "descriptors" and opens:
            rest = [*words[cue.end :], *following[:8]]
            is_deep = cue.text in ("prior", "recent", "hx", "h/o") and "," in rest and words[: cue.start].count(",") > 1
            ended |= set() if is_deep or _is_mid_list(rest) else {kind}
        elif kind == "all" and (role == "stops" or (opens and role in ("new_statements", "verbs"))):
            ended.add(kind)
        elif role == "verbs" and "negated" in open_cues:
            item = words[open_cues["negated"][0].end : cue.start][-LONGEST_LIST_ITEM:]
            ended |= {"negated"} if ("," in item or "and" in item) and _EITHER.isdisjoint(item) else set()
    return ended


def _changes_subject(stop: Cue, words: list[str], open_cues: dict[str, tuple[Cue, str]]) -> bool:
    """In "sister is a match but has gout", it is still she."""
    relative, rest = open_cues.get("family", (stop, ""))[0], words[stop.end : stop.end + 1]
    has_a_verb = words[relative.end : relative.end + 1] in (["is"], ["was"])
    return stop.text in (";", "however") or (stop.text == "but" and not (has_a_verb and rest in (["has"], ["had"])))


def _is_past_its_object(opening: Cue, stop: Cue) -> bool:
    if opening.text in cue_list("planned", "of_diseases"):
        return False
    fewest = 3 if opening.text in ("scheduled", "booked") else 0 if stop.text.startswith("in fav") else 1
    return stop.start - opening.end >= fewest


def _opens_clause(words: list[str], cue: Cue) -> bool:
    return cue.start > 0 and words[cue.start - 1] in (",", "and", "-", "(", "—", "–")


def is_only_intended(words: list[str], stopping: Cue) -> bool:
    earlier = words[max(0, stopping.start - 4) : stopping.start]
    phrase = earlier[
        max((i + 1 for i, word in enumerate(earlier) if word in (",", ";", ":", "and", "but")), default=0) :
    ]
    return not cue_list("stopped", "intentions").isdisjoint(phrase)


def _reaches(kind: str, role: str, cue: Cue, words: list[str], following: list[str], is_drug: bool) -> bool:
    between = words[cue.end :]
    if ":" in between[1:] and kind != "family" and not {"following", "include", "including", "apply"} & set(between):
        return False
    # "No effusion seen," is a whole statement.
    is_closed = kind == "negated" and any(word in _SEEN and mark == "," for word, mark in pairwise(between[1:]))
    if is_closed and not _is_mid_list(between + following):
        return False
    if cue.text == "negative":
        # "Negative dysphagia", but not "culture negative endocarditis".
        is_label = not cue.start and between[:1] == [":"] and ":" not in between[1:]
        return is_label or (not between and words[cue.start - 1 : cue.start] in ([], [","], [";"]))
    if cue.text == "since" and between[:1] and between[0][0].isdigit():
        return False
    if cue.text in _ADJACENT:
        return not between
    joints = [position for position, word in enumerate(between) if word in JOINERS]
    heads_a_label = between[:1] == [":"] and (cue.text == "ruled out" or (is_drug and kind in ("stopped", "planned")))
    if role == "near" and not heads_a_label:
        if (joints[0] if joints else len(between)) > (2 if kind in ("past", "fresh") else NEAR_WORDS):
            return False
        if not joints:
            return True
        if " ".join(between[joints[-1] + 1 :]) in cue_list("grammar", "examples"):
            return len(joints) == 1
        is_list = joints[0] > 0 and len(between) - joints[-1] <= 3
        return is_list and (between[joints[-1]] != "," or _list_goes_on(following)) and not _has_own_verb(following)
    is_of_habit = between[:1] in (["smoker"], ["drinker"]) or between[:2] == ["smoked", ","]
    if cue.text == "never" and is_of_habit and not _is_mid_list(between + following):
        return False
    if kind == "family" and words[cue.start - 1 : cue.start] == ["no"] and between[:1] == [","]:
        return False
    if kind == "family" or not joints or between[joints[-1]] not in (",", "and"):
        return True
    is_set_phrase = joints[0] and between[joints[0] - 1] in cue_list("negated", "set_phrases")
    if (
        is_set_phrase
        and cue.text.startswith("no")
        and between[joints[0]] == ","
        and _EITHER.isdisjoint(between + following)
    ):
        return False
    if not _list_goes_on(following):
        is_statement = _has_own_verb(following) or (between[joints[-1]] == "," and _has_predicate(following))
        if kind == "negated" and len(joints) == 1 and is_statement:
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
    return bool({"or", "and", "nor"} & set(following[:8])) and bool(JOINERS & set(following[:3]))


def _has_predicate(following: list[str]) -> bool:
    """As in "no fever, seizure lasted a minute" and "never smoked, MI 2014"."""
    own = list(takewhile(lambda word: word not in (*JOINERS, ";", "."), following[:6]))
    is_verb = bool(own) and (own[0].endswith("ed") or own[0] in ("found", "are", "were"))
    is_long = len(own) > 2 or (len(own) == 2 and own[0] in ("are", "were"))
    is_told = is_verb and is_long and cue_list("negated", "seeing").isdisjoint(own[:2])
    return is_told or (bool(own) and own[-1].isdigit() and len(own[-1]) > 1)


def _has_own_verb(following: list[str]) -> bool:
    own = takewhile(lambda word: word not in JOINERS and word.isalpha(), following[:3])
    return not (
        cue_list("grammar", "own_verbs").isdisjoint(following[:1]) and cue_list("grammar", "states").isdisjoint(own)
    )


def _is_mid_list(rest: list[str]) -> bool:
    return not _EITHER.isdisjoint(rest) or (",", "and") in pairwise(rest)
