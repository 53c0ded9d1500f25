"""Mending a question's tokens before they are read: words that two items share, and asides that add nothing."""

import re
from collections.abc import Iterator
from itertools import takewhile

from chartsift.engine.eligibility.wording.tokens import Limits, Token
from chartsift.engine.facts.cancer.results import reading_of
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.text.assertion import read_around
from chartsift.engine.text.wordlists import data_file, phrases

JOINTS = (",", ";", "and", "or", "with")
_MODIFIERS = ("now", "ever", "qualifier")
_OF_THEIR_OWN = {"not", "never", "or", "bound", "window", "age", "male", "female", "except", "ever"}


def repaired(tokens: list[Token], knowledge: Knowledge) -> list[Token]:
    tokens = list(_as_test_or_drug(tokens, knowledge))
    tokens = _with_plain_joints(_for_either_sex(_by_its_definition(tokens)), knowledge)
    tokens = _with_shared_words(_with_two_pressures(_without_companions(tokens), knowledge), knowledge)
    return list(_with_own_cues(_without_asides(tokens, knowledge), knowledge))


def _by_its_definition(tokens: list[Token]) -> list[Token]:
    """In "adequate renal function (creatinine under 1.5)", the numbers are all that is asked."""
    start = next((index for index, token in enumerate(tokens) if token.role in ("(", ":", "defined")), len(tokens))
    head, rest = tokens[:start], [token for token in tokens[start + 1 :] if token.role != "defined"]
    roles, concepts = {token.role for token in head}, [token.value for token in rest if token.role == "concept"]
    is_numbers = concepts and all(concept.kind is Kind.MEASUREMENT for concept in concepts)
    loose = phrases(data_file("wording", __package__)["exceptions"]["loose_words"])
    is_loose = any(word in loose for token in head for word in token.text.lower().split())
    is_all = tokens[start:] and (tokens[start].role != "(" or rest[-1:] == [Token(")", ")")])
    if (
        is_numbers
        and is_loose
        and is_all
        and any(token.role == "bound" for token in rest)
        and not roles & _OF_THEIR_OWN
    ):
        return rest
    return [token._replace(role="unknown") if token.role == "defined" else token for token in tokens]


def _with_plain_joints(tokens: list[Token], knowledge: Knowledge) -> list[Token]:
    """Settle what a joint means from the two tokens that it joins."""
    plain = tokens[:1]
    for joint, right in zip(tokens[1:], [*tokens[2:], Token("", "")], strict=False):
        left = plain[-1] if plain else Token("", "")
        are_concepts = left.role == right.role == "concept"
        if joint.role == "with" and are_concepts and right.value in knowledge.below(left.value):
            # "Infection with HIV" is one thing.
            plain.pop()
        elif joint.text == "/" and are_concepts and left.value.kind is right.value.kind is Kind.MEASUREMENT:
            # "AST/ALT under 100" needs both, and "over 100" needs either.
            is_ceiling = any(
                token.role == "bound" and token.value.bounds.keys() <= {"below", "at_most"} for token in tokens
            )
            plain.append(Token("and", "and") if is_ceiling else joint)
        elif joint.role == "or" and left.role in _MODIFIERS:
            if {left.role, right.role} == {"now", "ever"}:
                plain.append(Token("either", "or"))
            elif left.role != right.role:
                # "Active or latent syphilis" offers a choice that no one field holds.
                plain.append(Token("unknown", f"{left.text} or {right.text}"))
        else:
            plain.append(joint)
    return plain


def _as_test_or_drug(tokens: list[Token], knowledge: Knowledge) -> Iterator[Token]:
    """Calcium is a test where a bound goes with it, and a supplement where it is taken."""
    is_measured = any(token.role in ("bound", "high", "low", "normal") for token in tokens)
    for token, following in zip(tokens, [*tokens[1:], Token("", "")], strict=False):
        names = []
        if token.role == "concept" and token.value.kind is Kind.DRUG and following.role == "bound":
            names = [f"serum {token.text}", f"{token.text} level"]
        elif token.role == "concept" and token.value.kind is Kind.MEASUREMENT and not is_measured:
            names = [f"{token.text} supplement"]
        yield _first_concept(names, knowledge) or token


def _for_either_sex(tokens: list[Token]) -> list[Token]:
    """ "Men and non-pregnant women" asks nothing of sex."""
    if {"male", "female"} <= {token.role for token in tokens} and sum(t.role == "bound" for t in tokens) <= 2:
        return [token for token in tokens if token.role not in ("male", "female")]
    return tokens


def _without_companions(tokens: list[Token]) -> list[Token]:
    """Some concepts come wrapped in words that change nothing beside them: "willing and able to sign a consent"."""
    for name, listed in data_file("wording", __package__)["companions"].items():
        if any(token.role == "concept" and token.value.name == name for token in tokens):
            words = set(phrases(listed))
            tokens = [token for token in tokens if not set(token.text.lower().split()) <= words]
    return tokens


def _with_two_pressures(tokens: list[Token], knowledge: Knowledge) -> list[Token]:
    """A pressure is over 140/90 if either number is, and under it if both are."""
    for index, token in enumerate(tokens):
        following = tokens[index + 1 :]
        at = next(
            (i for i, each in enumerate(following[:-2]) if each.role == "bound" and following[i + 1].text == "/"), None
        )
        if (
            token.value == knowledge.blood_pressure
            and at is not None
            and (under := re.match(r"\d+", following[at + 2].text))
        ):
            bound = following[at]
            joint = "or" if bound.value.bounds.keys() & {"above", "at_least"} else "and"
            lower = bound._replace(value=Limits(dict.fromkeys(bound.value.bounds, float(under[0])), ""))
            systolic, diastolic = (
                token._replace(value=concept) for concept in (knowledge.systolic, knowledge.diastolic)
            )
            rest = [each for each in following[at + 3 :] if each.text.lower() not in ("mmhg", "mm", "hg")]
            return [*tokens[:index], systolic, *following[: at + 1], Token(joint, joint), diastolic, lower, *rest]
    return tokens


def _with_shared_words(tokens: list[Token], knowledge: Knowledge) -> list[Token]:
    """Complete "renal or hepatic disease" from its right, and "hepatitis B or C" from its left."""
    runs: list[list[Token]] = [[]]
    for token in tokens:
        runs += [[token], []] if token.role in (",", "and", "or") else []
        runs[-1] += [] if token.role in (",", "and", "or") else [token]
    for index in (*range(len(runs) - 3, -1, -2), *range(2, len(runs), 2)):
        run = runs[index]
        following = next((other[0] for other in runs[index + 2 :: 2] if other), None)
        preceding = next((other[-1] for other in reversed(runs[:index:2]) if other), None)
        for size in (3, 2, 1):
            if (
                len(run) >= size
                and following
                and following.role == "concept"
                and _is_incomplete(run[-size:], knowledge)
            ):
                words, part = following.text.split(), " ".join(token.text for token in run[-size:])
                if found := _first_concept([" ".join([part, *words[n:]]) for n in range(1, len(words))], knowledge):
                    run[-size:] = [found]
            if len(run) >= size and preceding and preceding.role == "concept" and _is_incomplete(run[:size], knowledge):
                words, part = preceding.text.split(), " ".join(token.text for token in run[:size])
                if found := _first_concept(
                    [" ".join([*words[:n], part]) for n in range(len(words) - 1, 0, -1)], knowledge
                ):
                    run[:size] = [found]
    return [token for run in runs for token in run]


def _is_incomplete(tokens: list[Token], knowledge: Knowledge) -> bool:
    """ "Alcohol" is a concept, but in "alcohol or drug abuse" it is half of one."""
    first = tokens[0]
    if first.role == "concept":
        return len(tokens) == 1 and " " not in first.text and first.value in knowledge.habit_of
    return first.role in ("unknown", "bound", "after_drug") and all(token.role != "concept" for token in tokens)


def _first_concept(names: list[str], knowledge: Knowledge) -> Token | None:
    return next((Token("concept", name, found) for name in names if (found := knowledge.terminology.find(name))), None)


def _with_own_cues(tokens: Iterator[Token], knowledge: Knowledge) -> Iterator[Token]:
    """ "Non-smoker" and "EGFR wild-type" are terms that say more than their concept's name."""
    for token in tokens:
        if token.role == "concept" and token.value in knowledge.habit_of:
            reading = read_around("", token.text, "")
            role = {"negated": "never" if "never" in reading.cue else "not", "stopped": "formerly"}.get(
                reading.assertion
            )
            if role:
                yield Token(role, "")
        is_marker = token.role == "concept" and token.value.kind is Kind.BIOMARKER
        if is_marker and (result := reading_of(token.value.name, "", token.text, "").result):
            yield Token(result, "")
        if is_marker and (variant := re.search(r"(?i)\b[a-z]\d{2,4}[a-z]\b|exon \d+", token.text)):
            yield Token("variant", variant[0])
        yield token


def _without_asides(tokens: list[Token], knowledge: Knowledge) -> Iterator[Token]:
    """Drop what only restates the word before: an abbreviation, another unit, examples, "drugs" after a drug."""
    last, index = Token("", ""), 0
    while index < len(tokens):
        token = tokens[index]
        index += 1
        if token.role in ("(", "examples") and last.role in ("concept", "bound", "scale"):
            end = next(
                (i for i in range(index, len(tokens)) if tokens[i].role in (")", "window", "except")), len(tokens)
            )
            aside = [each for each in tokens[index:end] if each.role not in (*JOINTS, "filler")]
            are_examples = last.role == "concept" and "examples" in (token.role, aside and aside[0].role)
            if are_examples or all(_restates(each, last, knowledge) for each in aside):
                # An example that the terminology does not place under the concept is asked for beside it.
                for each in takewhile(lambda each: each.role != "unknown", aside):
                    if (
                        each.role == last.role == "concept"
                        and each.value.kind is last.value.kind
                        and not _restates(each, last, knowledge)
                    ):
                        yield from (Token("or", "or"), each)
                index = end
                continue
        if token.role in ("after_drug", "after_other"):
            fits = last.role == "concept" and (last.value.kind is Kind.DRUG) == (token.role == "after_drug")
            is_event = (
                token.value in ("surgery", "procedure", "operation") and fits and last.value.kind is not Kind.PROCEDURE
            )
            if (fits and not is_event) or (token.value == "disease" and last.role in ("metastatic", "stage")):
                continue
            concept = knowledge.terminology.find(token.text)
            token = (
                Token("concept", token.text, concept)
                if concept and token.value in ("surgery", "infection", "operation")
                else token._replace(role="unknown")
            )
        is_between_bounds = token.text == "to" and last.role == "bound"
        if token.role not in ("(", ")", ":") and not is_between_bounds:
            last = token if token.role not in ("filler", ",") else last
            yield token._replace(role="unknown") if token.role == "examples" else token


def _restates(token: Token, last: Token, knowledge: Knowledge) -> bool:
    if token.role == last.role == "concept":
        return token.value in knowledge.below(last.value)
    is_initials = token.text.isupper() and token.text[0] == last.text[0].upper()
    return is_initials or (
        last.role == "bound"
        and (token.role == "bound" or token.text[0].isdigit() or token.text in ("kg", "kgs", "lbs"))
    )
