"""Where a list's items begin and end, and how "and", "or" and commas join them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from chartsift.engine.eligibility.wording.syntax import NAMES, NEGATIONS, PERSON, TENSES, Group, Node, Phrase
from chartsift.engine.eligibility.wording.words import Word, having, text_of
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import BOUNDS
from chartsift.engine.terminology.concepts import Kind

JOINTS = (",", ";", "and", "or")
_NARROWS = ("link", "relative", "after", "before", "method", "optional", "if")
_FOR_A_CAUSE = ("for", "due to", "because of")


def items_of(words: Sequence[Word]) -> Iterator[tuple[str, list[Word]]]:
    """Each item with the joint before it. An item runs on over the joints that lie inside its own modifiers."""
    runs = _runs(words)
    joint, item = runs[0][0], runs[0][2]
    for index, (between, marks, run) in enumerate(runs[1:], 1):
        if _runs_on(item, between, run, is_first=item[: len(runs[0][2])] == runs[0][2], is_last=index == len(runs) - 1):
            item = [*item, *marks, *run]
        else:
            yield joint, item
            joint, item = between, run
    yield joint, item


def _runs(words: Sequence[Word]) -> list[tuple[str, list[Word], list[Word]]]:
    """The words between joints. ", and" is one joint."""
    runs: list[tuple[str, list[Word], list[Word]]] = [("", [], [])]
    for index, word in enumerate(words):
        _, marks, run = runs[-1]
        if _has_its_limit(run) and Phrase(words=[word]).is_measured and having(words[index:], "bound", "normal"):
            # A list of tests that has lost its line breaks.
            runs.append((",", [Word(",", ",")], [word]))
        elif word.role not in JOINTS:
            run.append(word)
        elif run:
            runs.append(("/" if word.text == "/" else word.role.replace(";", ","), [word], []))
        elif word.role in ("and", "or"):
            runs[-1] = word.role, [*marks, word], run
    return runs


def _has_its_limit(run: list[Word]) -> bool:
    return bool(having(run[-1:], "bound", "normal")) and Phrase(words=run).is_measured


def _runs_on(item: list[Word], joint: str, run: list[Word], *, is_first: bool, is_last: bool) -> bool:
    if having(item, "examples", "defined") or having(run[:1], "examples", "defined"):
        return True
    following = Phrase(words=run)
    if having(item, "ask"):
        # What is agreed to, or judged by the investigator, is no finding.
        is_new = following.having("bound") and (following.is_measured or following.having("age", "adult"))
        is_listed = joint in (",", "or") and having(run[:2], "concept") and not having(item, "link", "relative")
        return not (is_new or is_listed) or bool(following.having("ask"))
    named = next((index for index, word in enumerate(item) if word.role in NAMES), len(item))
    if joint == "/" and following.is_measured and having(item[-1:], "unknown"):
        return True
    if joint == "," and named < len(item) and having(run[:1], "ever") and text_of(run[1:2]) == "for":
        # "Chemotherapy, administered for this cancer". But "treated for" begins an item of its own.
        return True
    if (
        having(run[:1], *_NARROWS, "with", "without")
        and named < len(item)
        and (joint == "," or having(item[named:], *_NARROWS))
    ):
        return not (run[0].value == "on" or having(run, "bound"))
    narrowing = next((word for word in item[named:] if word.role in (*_NARROWS, "with", "without")), None)
    if not narrowing or having(run[:1], "aside"):
        return False
    if narrowing.role in ("with", "without"):
        # "Diabetes with neuropathy or retinopathy". Further down a list, "with" reaches only to the next joint.
        return is_first and not following.having(*PERSON) and (joint != "," or not is_last)
    if having(item[-1:], *_NARROWS, "qualifier", "metastatic", *TENSES):
        return True
    own = Phrase(words=item[: item.index(narrowing, named)])
    if narrowing.value == "for" and not own.is_known and own.having("generic"):
        # What follows "treatment for" is what was treated.
        return True
    kinds = {concept.kind for concept in own.concepts}
    of_tail = {word.value.kind for word in having(item[len(own.words) :], "concept")}
    if narrowing.value in _FOR_A_CAUSE and having(item[-1:], "unknown") and Kind.CONDITION not in kinds:
        # "Admission for heart or renal failure".
        of_tail.add(Kind.CONDITION)
    is_like_head = any(concept.kind in kinds - of_tail for concept in following.concepts[:1])
    if is_like_head or following.having("bound", *TENSES, *NEGATIONS, *PERSON):
        return False
    if joint == ",":
        return narrowing.role == "method" or (narrowing.role == "relative" and not following.is_known)
    return not following.concepts or following.concepts[0].kind in of_tail or narrowing.role in ("method", "relative")


def joined(phrases: list[Phrase], usual: str, need: int, knowledge: Knowledge, *, is_exclusion: bool) -> Node:
    """A comma means what the next "and" or "or" does."""
    if len(phrases) < 2:
        return _grouped(phrases, [], is_exclusion)
    if need:
        return Group("any", [_grouped([phrase], [], is_exclusion) for phrase in phrases], need)
    written = [phrase.joint.replace("/", "or") for phrase in phrases[1:]]
    spoken = [joint for joint in written if joint != ","]
    are_names = all(phrase.is_bare and not phrase.having("asked") for phrase in phrases[1:]) and not phrases[0].having(
        "bound", *PERSON
    )
    if usual == "or" and spoken in ([], ["and"]) and (len(phrases) > 2 or not spoken or _are_alike(phrases, knowledge)):
        is_one_person = not are_names and phrases[0].having(*PERSON) and not phrases[0].concepts
        return _grouped(phrases, ["and" if is_one_person else "or"] * len(written), is_exclusion)
    is_open = spoken == ["and"] if usual == "or" else not spoken and not usual
    if are_names and is_open and not phrases[0].having(*NEGATIONS):
        return Group("ambiguous", [_grouped(phrases, [each] * len(written), is_exclusion) for each in ("and", "or")])
    last = (
        "or"
        if spoken[-1:] == ["or"] and (usual == "or" or (phrases[-1].is_bare and not phrases[-1].having("asked")))
        else usual or "and"
    )
    joints = [next((each for each in written[index:] if each != ","), last) for index in range(len(written))]
    for index, (before, phrase) in enumerate(pairwise(phrases)):
        # An inclusion's limits must all hold, whatever choice the last of them offers.
        has_limit = any(word.value.keys() & set(BOUNDS) for word in before.having("asked"))
        if phrase.joint == "," and usual != "or" and (has_limit or (before.having("bound") and phrase.is_measured)):
            joints[index] = "and"
    # "Adults, with asthma or COPD" does not offer being an adult as a choice.
    if written[0] == "," and usual != "or" and phrases[0].having(*PERSON) and not phrases[1].having(*PERSON):
        joints[0] = "and"
    return _grouped(phrases, joints, is_exclusion)


def _grouped(phrases: list[Phrase], joints: list[str], is_exclusion: bool) -> Node:
    """ "Or" binds tighter than "and", and a "no" reaches every bare name after it."""
    groups: list[list[Phrase]] = [phrases[:1]] if phrases else []
    for joint, phrase in zip(joints, phrases[1:], strict=True):
        if joint == "or" or (_denies(groups[-1][0]) and phrase.is_bare):
            groups[-1].append(phrase)
        else:
            groups.append([phrase])
    return Group("all", [_choice(group, is_exclusion) for group in groups])


def _choice(group: list[Phrase], is_exclusion: bool) -> Node:
    first = group[0]
    if not _denies(first) or any(map(_denies, group[1:])):
        for phrase in group[1:]:
            # Met by silence, a "not" that was misread would make the whole choice met.
            is_plain = phrase.is_known and not (phrase.tail or phrase.having("unknown"))
            phrase.words += [Word("reverses", "")] if _denies(phrase) and not is_plain else []
        return Group("any", [_signed(Group("any", [phrase]), phrase, is_exclusion) for phrase in group])
    return _signed(Group("any", list(group)), first, is_exclusion)


def _signed(node: Node, phrase: Phrase, is_exclusion: bool) -> Node:
    """Among exclusions, "must not have gout" names what excludes, as "gout" does."""
    if not _denies(phrase) or (is_exclusion and phrase.having("must_not")):
        return node
    # In "non-pregnant adults", the "non" is about the pregnancy alone.
    person = phrase.having(*PERSON) if phrase.having(*NAMES) else []
    person += phrase.having("bound") if person and not phrase.is_measured else []
    denied = Group("not", [node])
    phrase.outside = person
    return Group("all", [Phrase(words=person, source=person), denied]) if person else denied


def _denies(phrase: Phrase) -> bool:
    return len(phrase.having(*NEGATIONS)) % 2 == 1 and not phrase.having("ask")


def _are_alike(phrases: list[Phrase], knowledge: Knowledge) -> bool:
    """To exclude "pregnant and lactating women" is to exclude either."""
    return all(
        any(concept in knowledge.women_only or concept.kind is Kind.DRUG for concept in phrase.concepts)
        or phrase.having("idiom")
        for phrase in phrases
    )
