"""What the items of a list share: the words of a name, a bound, and modifiers that are said once."""

import re
from itertools import pairwise

from chartsift.engine.eligibility.wording.syntax import (
    LEVELS,
    NAMES,
    NEGATIONS,
    PERIODS,
    PERSON,
    STANDPOINTS,
    TENSES,
    Group,
    Node,
    Phrase,
    phrases_in,
)
from chartsift.engine.eligibility.wording.words import Word, concept_named, having, listed, text_of
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Kind

ADJECTIVE = re.compile(r"(?i).*(?:al|ic|ary|ory|ous|ive|ed|ar|ent|ant|ble|ine|ac|ing)$")
# Said once at the head of a list, each of these holds for the bare names after it.
_FROM_THE_HEAD = (TENSES, STANDPOINTS, ("qualifier",), ("another",), ("positive", "negative"), PERIODS)
_UNCONTROLLED = ("uncontrolled", "poorly controlled")


def share(phrases: list[Phrase], knowledge: Knowledge) -> list[Phrase]:
    phrases = _with_bounds_shared(_with_asks_joined(_with_opening_period_shared(phrases)))
    for phrase, following in reversed(list(pairwise(phrases))):
        _complete_from_next(phrase, following, knowledge)
    for before, phrase in pairwise(phrases):
        _share_age(before, phrase)
        _complete_from_last(phrase, before, knowledge)
    for before, phrase in pairwise(phrases):
        if phrase.is_bare and not phrase.is_measured:
            phrase.words += [Word("ever", "")] if before.having("never") else []
            for roles in (TENSES, PERIODS) if before.is_borrowing else _FROM_THE_HEAD:
                # "Uncontrolled angina or myocardial infarction" does not speak of an uncontrolled infarction.
                if roles == ("qualifier",) and _is_no_state(before, phrase):
                    continue
                phrase.words += [] if phrase.having(*roles) else having(_before_the_name(before), *roles)
                # Handed on in turn to the next.
                phrase.words.sort(key=lambda word: word not in _before_the_name(before) or word.role not in roles)
    if len(phrases) > 1:
        _share_from_the_end(phrases, knowledge)
    return phrases


def unless_special(case: Phrase, usual: Phrase) -> Node | None:
    """Where fewer values pass in a special case, the usual bound holds only outside it."""
    if not (case.condition and case.having("bound") and usual.having("bound")):
        return None
    special, general = (each.having("bound")[0].value for each in (case, usual))
    is_stricter = (max(special.bounds.values()) > max(general.bounds.values())) == general.is_floor
    return Group("not", [case.condition]) if is_stricter else None


def hand_down(head: Phrase, node: Node) -> None:
    """The time and the standpoint of a phrase are those of its examples, and so is a lack of control."""
    uncontrolled = [word for word in head.having("qualifier") if word.value in _UNCONTROLLED]
    for phrase in phrases_in(node):
        phrase.words += [] if phrase.having("qualifier", "bound", *TENSES, *PERIODS) else uncontrolled
        for roles in (TENSES, set(STANDPOINTS) - {"contraindication"}, PERIODS, ("another",)):
            phrase.words += [] if phrase.having(*roles) else head.having(*roles)


def _is_no_state(before: Phrase, phrase: Phrase) -> bool:
    is_of_control = any(
        word.value in (*_UNCONTROLLED, "unstable", "symptomatic") for word in before.having("qualifier")
    )
    return is_of_control and any(concept.name in listed("events") for concept in phrase.concepts)


def _before_the_name(phrase: Phrase) -> list[Word]:
    named = (index for index, word in enumerate(phrase.words) if word.role in NAMES)
    return phrase.words[: next(named, len(phrase.words))]


def _with_opening_period_shared(phrases: list[Phrase]) -> list[Phrase]:
    """ "Within 14 days, received chemotherapy or surgery"."""
    if len(phrases) < 2 or phrases[1].joint != ",":
        return phrases
    opening, *rest = phrases
    if not opening.having(*PERIODS) or opening.having(*NAMES, *PERSON, *NEGATIONS, "bound", "ask"):
        return phrases
    for phrase in rest:
        phrase.words += [] if phrase.having(*PERIODS) else opening.having(*PERIODS)
    rest[0].joint = opening.joint
    return rest


def _with_asks_joined(phrases: list[Phrase]) -> list[Phrase]:
    """ "Able and willing to sign" is one thing to ask."""
    kept: list[Phrase] = []
    for phrase in phrases:
        while (
            phrase.having("ask")
            and kept
            and not (kept[-1].having("concept", "bound", "asked", "scale") or kept[-1].examples)
        ):
            before = kept.pop()
            phrase.source[:0] = [*before.source, Word("filler", phrase.joint)]
            phrase.joint = before.joint
        kept.append(phrase)
    return kept


def _with_bounds_shared(phrases: list[Phrase]) -> list[Phrase]:
    """ "AST and ALT under 100", "BMI over 18 and under 32", "hemoglobin over 12 in women or 13 in men"."""
    kept: list[Phrase] = []
    for phrase in phrases:
        before = kept[-1] if kept else Phrase()
        is_only_bound = phrase.having("bound") and not phrase.having(*NAMES, "ask") and not phrase.beside
        is_case = phrase.condition or (phrase.having("female", "male") and before.having("female", "male"))
        if before.is_measured and not before.having("bound", *LEVELS) and phrase.is_measured and not before.definition:
            phrase.words[:0] = before.words
            phrase.source[:0] = [*before.source, Word("filler", phrase.joint)]
            siblings = "/" if phrase.joint in ("/", ",") else "or" if phrase.joint == "or" else "and"
            phrase.siblings, phrase.joint = siblings, kept.pop().joint  # type: ignore[assignment]
            for case in phrases_in(phrase.examples):
                case.words[:0], case.siblings = before.having("concept"), phrase.siblings
        elif is_only_bound and before.having("bound") and (is_case or phrase.joint == "or"):
            phrase.words += before.having("concept", "scale", "age")
            before.condition = before.condition or unless_special(phrase, before)
            phrase.siblings, phrase.joint = before.siblings, "or"
        elif is_only_bound and not phrase.having(*PERSON) and (before.is_measured or before.having(*PERSON, "bound")):
            before.words += phrase.words
            before.source += phrase.source
            before.tail += phrase.tail
            continue
        elif is_case and phrase.is_measured and before.concepts == phrase.concepts:
            phrase.joint = "or"
        elif (
            phrase is phrases[-1]
            and phrase.joint == ","
            and not (phrase.is_known or phrase.having(*NAMES, "bound", "ask"))
        ):
            # "Hypertension, uncontrolled".
            before.words += phrase.words
            continue
        kept.append(phrase)
    return kept


def _share_age(before: Phrase, phrase: Phrase) -> None:
    """ "Men and non-pregnant women aged 18 to 60" offers a choice. "Children or caregivers who..." does not."""
    if not before.having(*PERSON) or before.having(*NAMES):
        return
    if {word.role for word in (*before.words, *phrase.words)} >= {"female", "male"}:
        phrase.joint = "or"
        before.words += [] if before.having("bound") or phrase.is_measured else phrase.having("age", "bound")
    elif phrase.joint in ("or", "/") and not before.having("bound") and not phrase.having(*PERSON, "concept"):
        before.words.append(Word("reverses", ""))


def _complete_from_next(phrase: Phrase, following: Phrase, knowledge: Knowledge) -> None:
    """ "Renal or hepatic disease", "moderate or severe asthma", "ER and PR positive"."""
    names, theirs = phrase.having(*NAMES), following.having(*NAMES)
    if (
        phrase.inner
        or following.inner
        or phrase.tail
        or phrase.beside
        or phrase.having("ask", "bound")
        or following.having("ask")
    ):
        return
    if names and all(word.role == "concept" and word.value.kind is Kind.BIOMARKER for word in names):
        results = [Word(result, "") for word in following.having("asked") if (result := word.value.get("result"))]
        phrase.words += (
            [] if phrase.having("positive", "negative") else following.having("positive", "negative") or results
        )
        return
    own, pieces = text_of(names), text_of(theirs).split()
    # "Alcohol" is a concept, but in "alcohol or drug abuse" it is half of one.
    is_whole = phrase.concepts and not (" " not in own and phrase.concepts[0] in knowledge.habit_of)
    for start in range(1, len(pieces)) if names and not is_whole else ():
        if _rename(phrase, " ".join([own, *pieces[start:]]), knowledge):
            phrase.words += [] if phrase.having(*PERIODS) else following.having(*PERIODS)
            return
    if phrase.having(*PERSON) and not names:
        return
    if not names or (not phrase.concepts and ADJECTIVE.match(own) and (len(pieces) > 1 or following.concepts)):
        head = having(theirs, "concept", "scale", "idiom", "asked")[-1:] if following.concepts or not names else []
        borrowed = head or (theirs if not names else [Word("unknown", pieces[-1])])
        phrase.words += [*borrowed, *(following.having("metastatic", "stage") if not borrowed else ())]
        # "Advanced or metastatic EGFR-mutant cancer" asks the mutation of both.
        markers = (word for word in following.having("asked") if word.value.get("result") and word not in borrowed)
        phrase.words += [] if names else markers
        phrase.is_borrowing = not names
        phrase.tail, phrase.examples, phrase.beside = following.tail, following.examples, following.beside
        phrase.definition, phrase.exceptions = following.definition, following.exceptions
        phrase.words += following.having(*PERIODS, "bound")
        if not names and phrase.having(*TENSES) and not phrase.having(*STANDPOINTS):
            phrase.words += following.having("allergy")


def _complete_from_last(phrase: Phrase, before: Phrase, knowledge: Knowledge) -> None:
    """ "Hepatitis B or C", "pneumonia, current or in the past year"."""
    own, pieces = text_of(phrase.having(*NAMES)), text_of(before.having(*NAMES)).split()
    if not own and not phrase.having(*PERSON, "ask", "bound"):
        phrase.words += before.having(*NAMES)
    elif own and not phrase.concepts:
        any(_rename(phrase, " ".join([*pieces[:end], own]), knowledge) for end in range(len(pieces) - 1, 0, -1))


def _rename(phrase: Phrase, name: str, knowledge: Knowledge) -> bool:
    if concept := concept_named(name, knowledge.terminology):
        phrase.words = [*(word for word in phrase.words if word.role not in NAMES), Word("concept", name, concept)]
    return bool(concept)


def _share_from_the_end(phrases: list[Phrase], knowledge: Knowledge) -> None:
    """A period after the last of several events is theirs too. Whether it reaches a lasting disease is in doubt."""
    last = phrases[-1]
    closing = [word for word in last.words if word not in _before_the_name(last)]
    stands_alone = bool(last.having(*NEGATIONS)) or any(
        word in last.source and not (last.tail and word in closing) for word in last.having(*TENSES)
    )
    for phrase in reversed(phrases[:-1]):
        if phrase.having(*PERIODS, "ask") or phrase.is_measured != last.is_measured or not phrase.having(*NAMES):
            break
        is_event = all(each.kind is not Kind.CONDITION or each in knowledge.episodes for each in phrase.concepts)
        if is_event and not stands_alone and not set(phrase.concepts) & knowledge.women_only:
            phrase.words += having(closing, *PERIODS)
        elif not stands_alone and not phrase.having("now"):
            phrase.doubtful += having(closing, *PERIODS)
        is_disease = any(each.kind is Kind.CONDITION for each in phrase.concepts)
        phrase.words += [] if is_disease or phrase.having("allergy") else having(closing, "allergy")
        kinds = {each.kind for each in (*phrase.concepts, *last.concepts)}
        if not (phrase.tail or stands_alone) and last.concepts and kinds <= {Kind.DRUG, Kind.PROCEDURE}:
            phrase.tail = last.tail
