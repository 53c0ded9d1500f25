"""The cues after a term that are about it."""

from chartsift.engine.text.cues import JOINERS, Cue, cue_list, cues_in
from chartsift.engine.text.leading import NEAR_WORDS, is_only_intended

LONGEST_ORDER, LONGEST_LIST, LONGEST_NAME = 9, 16, 3
_TRAILING = ("after", "ignored", "relatives")
_LATER = ("later", "throughout", "ignored")


def cue_following(words: list[str], is_label: bool) -> dict[str, str]:
    """The cue that comes straight after the term. After a label, such as "Tobacco:", it is the answer."""
    skipped = cue_list("skipped", "words")
    position = 0
    if words[:1] == ["and"] and words[2:3] in (["shots"], ["vaccines"], ["vaccinations"], ["screens"]):
        return {"planned": words[2]}
    for cue in cues_in(words[:14], _TRAILING):
        gap = [word for word in words[position : cue.start] if word not in skipped and not word[0].isdigit()]
        rest = words[cue.end : cue.end + 1]
        if ("family", "relatives") in cue.roles:
            lead = [word for word in gap if word not in cue_list("grammar", "possessives")]
            is_aside = not lead and words[cue.start - 1] in ("(", "-", ":") and rest in ([], [")"], [","], ["."])
            # A table of problem, relation and age.
            is_row = not cue.start and (not rest or rest[0].isdigit())
            return {"family": cue.text} if lead == ["in"] or is_aside or is_row else {}
        kinds = [kind for kind, role in cue.roles if role == "after"]
        is_bracketed = words[:1] == ["("] and ")" in words[: cue.start] and len(gap) <= 2
        if (gap and not is_bracketed and (gap != [","] or not set(kinds) <= {"stopped", "past", "fresh"})) or not kinds:
            return {}
        if not _is_about_term(cue, rest, words[: cue.start], is_label):
            return {}
        if kinds != ["past"] or rest in ([], ["."], [","]):
            return dict.fromkeys(kinds, cue.text)
        # "Smoking history: none"
        return {"past": cue.text} | cue_following(words[cue.end :], is_label=rest == [":"])
    return {}


def closing_denial(leading: list[str], words: list[str]) -> str:
    """The answer to a list that opens its sentence: "gout, asthma, stroke: none", "MI and PE were excluded"."""
    cue = next((cue for cue in cues_in(words[:LONGEST_LIST], _TRAILING) if ("negated", "after") in cue.roles), None)
    if not cue or _has_object(words[cue.end :]) or not (link := words[cue.start - 1 : cue.start]):
        return ""
    listed = " ".join("," if word in JOINERS else word for word in (*leading, "_", *words[: cue.start - 1]))
    items = [item.split() for item in listed.split(",")]
    is_plural = link[0] in ("are", "were", "both", "all") and len(items) > 1
    is_list = all(len(item) <= LONGEST_NAME and cue_list("grammar", "no_name").isdisjoint(item) for item in items)
    return cue.text if is_list and (is_plural or (link[0] in ":-" and len(items) > 2)) else ""


def _is_about_term(cue: Cue, rest: list[str], gap: list[str], is_label: bool) -> bool:
    """In "MI, denies chest pain" and "diabetes - no retinopathy", the cue is about what comes next."""
    if cue.text in cue_list("grammar", "answers"):
        return (is_label or "-" in gap) and (not _has_object(rest) or rest[0] in cue_list("grammar", "answer_endings"))
    # "Nausea and vomiting resolved" is about both, but "aspirin and stopped warfarin" is not.
    is_next_item = gap[-1:] in (["and"], ["or"])
    return not is_next_item and not (_has_object(rest) and cue.text in cue_list("grammar", "take_an_object"))


def _has_object(rest: list[str]) -> bool:
    return bool(rest) and rest[0][0].isalpha() and rest[0] not in cue_list("grammar", "no_object")


def cues_later(words: list[str], can_stop: bool) -> dict[str, str]:
    found = {}
    for cue in cues_in(words, _LATER):
        has_object = _has_object(words[cue.end :])
        for kind, role in cue.roles:
            between = words[: cue.start]
            if role == "throughout" and not {"but", ";", "has", "had", "with"} & set(between):
                found[kind] = cue.text
            if role != "later" or (kind in ("stopped", "negated") and (has_object or is_only_intended(words, cue))):
                continue
            if cue.text == "until" and not (can_stop and "".join(words[cue.end : cue.end + 1]).isdigit()):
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
