"""Deriving a criterion's fields from its question, in plain words."""

from itertools import groupby
from typing import Any

from msgspec.structs import asdict, replace

from chartsift.engine.eligibility.wording.items import SUBJECTS, Item, Reader
from chartsift.engine.eligibility.wording.repairs import JOINTS, repaired
from chartsift.engine.eligibility.wording.tokens import Token, concepts_in, is_function_word, tokens_of
from chartsift.engine.facts.knowledge import Knowledge, knowledge_of
from chartsift.engine.questions.criteria import Condition, Criterion
from chartsift.engine.terminology.concepts import Concept, Kind, Terminology

LONGEST_QUESTION = 2000
_TIMES = ("now", "ever", "have", "formerly", "never", "either")
# Said once at the head of a list, these hold for all of it.
_SHARED = (_TIMES, ("family", "allergy"), ("qualifier",), ("another",), ("positive", "negative"))
_BLANK = asdict(Condition())


def read_wording(criterion: Criterion, terminology: Terminology) -> Criterion:
    """The criterion with what it leaves out filled in from its question. What it states is never changed."""
    if criterion.unread:
        return criterion
    if criterion.parts or criterion.measure == "age" or criterion.sex or criterion.died or criterion.attribute:
        return replace(criterion, parts=tuple(_handed_down(criterion, part) for part in criterion.parts))
    read, unread = _read(criterion, knowledge_of(terminology))
    if not (criterion.is_leaf) and (phrase := _noun_phrase(criterion.question, terminology)):
        read, unread = Condition(phrases=(phrase,), when="ever"), ()
    stated = {name: value for name in _BLANK if (value := getattr(criterion, name)) != _BLANK[name]}
    is_only_terms = criterion.terms and (unread or not read or read.concepts == criterion.terms[:1])
    if (
        criterion.concepts
        or criterion.codes
        or criterion.phrases
        or criterion.measure
        or criterion.stage
        or is_only_terms
    ):
        return replace(criterion, **(_time_and_bounds(read, criterion) | stated))
    if not read:
        return replace(criterion, unread=unread or (criterion.question[:80],))
    derived = replace(criterion, unread=unread, **(asdict(read) | {"if_silent": criterion.if_silent}))
    if not read.parts:
        return replace(derived, **_merged(derived, stated))
    return replace(
        derived,
        parts=tuple(_handed_down(criterion, part, overrule=True) for part in read.parts),
        absent=stated.get("absent", read.absent),
    )


def _noun_phrase(question: str, terminology: Terminology) -> str:
    tokens = [token for token in tokens_of(question[:200], terminology) if token.role != "filler"]
    roles, words = {token.role for token in tokens}, " ".join(token.text for token in tokens)
    is_new = "unknown" in roles or (len(tokens) > 1 and roles == {"concept"})
    is_plain = roles <= {"unknown", "concept", "after_other", "qualifier"} and len(words.split()) <= 4
    return words if is_new and is_plain and not any(map(is_function_word, words.lower().split()[1:-1])) else ""


def _merged(condition: Condition, stated: dict[str, Any]) -> dict[str, Any]:
    return {
        name: getattr(condition, name) + value if isinstance(value, tuple) else value for name, value in stated.items()
    }


def _handed_down(whole: Condition, part: Condition, overrule: bool = False) -> Condition:
    """A window, or something to leave out, that is set on the whole holds for each part."""
    if part.parts:
        whole = replace(whole, within=part.within or whole.within, when=part.when or whole.when)
        return replace(part, parts=tuple(_handed_down(whole, inner, overrule) for inner in part.parts))
    if not (part.concepts or part.terms or part.measure in ("ECOG", "Karnofsky")):
        return part
    lists = ("leave_out", "leave_out_terms", "not_with", *(("terms",) if overrule and not part.bounds else ()))
    changes: dict[str, Any] = {name: tuple(dict.fromkeys(getattr(part, name) + getattr(whole, name))) for name in lists}
    if (whole.within or whole.when) and (overrule or not (part.within or part.when)):
        changes |= {"within": whole.within, "when": whole.when}
    return replace(part, **changes)


def _time_and_bounds(read: Condition | None, criterion: Criterion) -> dict[str, Any]:
    """For a criterion that names its own concepts: the rest of what a question about one thing says."""
    leaves = list(read.leaves()) if read else []
    if not read or not leaves or any(part.absent or part.parts for part in read.parts):
        return {}
    fields: dict[str, Any] = {"absent": read.absent}
    for name in ("within", "when", "about"):
        if len(values := {getattr(leaf, name) for leaf in leaves}) == 1:
            fields[name] = values.pop()
    if len(leaves) == 1 and not criterion.bounds:
        fields |= {**leaves[0].bounds, "unit": leaves[0].unit}
    return fields


def _read(criterion: Criterion, knowledge: Knowledge) -> tuple[Condition | None, tuple[str, ...]]:
    if len(criterion.question) > LONGEST_QUESTION:
        return None, (f"a question of over {LONGEST_QUESTION:,} characters",)
    tokens = repaired(list(tokens_of(criterion.question, knowledge.terminology)), knowledge)
    studied = (concept for text in criterion.context for concept in concepts_in(text, knowledge.terminology))
    reader = Reader(
        knowledge, spares_own_cancer=criterion.role == "exclusion" and not knowledge.cancers.isdisjoint(studied)
    )
    if criterion.concepts or criterion.terms:
        tokens = _with_own_subject(tokens, criterion, knowledge)
    tokens, leave_out = _split_exceptions(tokens, reader, knowledge)
    for is_unknown, run in groupby(tokens, key=lambda token: token.role in ("unknown", "excepted")):
        reader.unread += [" ".join(token.text for token in run)] if is_unknown else []
    need = next((token.value for token in tokens if token.role == "need"), None)
    items = _items(tokens, criterion.role == "exclusion" or need is not None, reader)
    try:
        groups = [_any_of(group, reader, leave_out, need) for group in _groups(items, reader)]
        read = _joined([group for group in groups if group], None)
    except ValueError as error:
        return None, (str(error),)
    return read, tuple(dict.fromkeys(reader.unread))


def _with_own_subject(tokens: list[Token], criterion: Criterion, knowledge: Knowledge) -> list[Token]:
    """Where the question names nothing known, the criterion's own concept is what it is about."""
    if any(token.role in SUBJECTS for token in tokens):
        return tokens
    name = (criterion.concepts or criterion.terms)[0]
    return [*tokens, Token("concept", name, knowledge.terminology.find(name) or Concept(name, name, Kind.CONDITION))]


def _split_exceptions(tokens: list[Token], reader: Reader, knowledge: Knowledge) -> tuple[list[Token], tuple[str, ...]]:
    start = next((index for index, token in enumerate(tokens) if token.role == "except"), len(tokens))
    head, tail = tokens[:start], tokens[start + 1 :]
    wholes = [token.value for token in head if token.role == "concept"]
    excepted = [token.value for token in tail if token.role == "concept"]
    if (
        tokens[start:]
        and tokens[start].value == "but not"
        and not any(knowledge.are_related(a, b) for a in wholes for b in excepted)
    ):
        return [*head, Token("and", "but"), Token("not", "not"), *tail], ()
    reader.unread += [
        token.text for token in tail if token.role not in ("concept", "window", "filler", "excepted", *JOINTS)
    ]
    return head + [token for token in tail if token.role == "window"], tuple(concept.name for concept in excepted)


def _items(tokens: list[Token], and_means_or: bool, reader: Reader) -> list[Item]:
    knowledge = reader.knowledge
    items = [Item("and")]
    for token in tokens:
        item = items[-1]
        has_subject = item.having(*SUBJECTS) or any(bound.value.unit.endswith("old") for bound in item.having("bound"))
        if token.role in JOINTS and has_subject:
            items.append(Item(token.role))
        elif token.role in JOINTS:
            # "Moderate or severe asthma" is one item, and ", and" is one joint.
            item.joint = token.role if not item.tokens and len(items) > 1 and token.role != "," else item.joint
        elif token.role == "not" and has_subject and token.value == "without":
            items.append(Item("and", [token]))
        else:
            item.tokens.append(token)
    _share_limits(items, knowledge)
    spoken = [item.joint for item in items[1:] if item.joint in ("and", "or")]
    for index, item in enumerate(items[1:], 1):
        before = items[index - 1].concepts
        is_bare = before and item.concepts and not item.having(*_TIMES, "bound", "not", "high", "low", "normal")
        if item.joint in (",", ";"):
            if is_bare and not spoken and not and_means_or and not items[0].having("not", "never"):
                reader.unread.append("a list with no “and” or “or”")
            later = (each.joint for each in items[index:] if each.joint in ("and", "or"))
            item.joint = next(later, "or" if spoken[-1:] == ["or"] or (and_means_or and not spoken) else "and")
        if (
            and_means_or
            and item.joint == "and"
            and is_bare
            and (len(items) > 2 or _are_alike(before[0], item.concepts[0], knowledge))
        ):
            item.joint = "or"
    return items


def _are_alike(one: Concept, other: Concept, knowledge: Knowledge) -> bool:
    """To exclude "pregnant and lactating women" is to exclude either."""
    parents = knowledge.terminology.parents
    return {one, other} <= knowledge.women_only or not set(parents(one)).isdisjoint(parents(other))


def _share_limits(items: list[Item], knowledge: Knowledge) -> None:
    """Mend items that lean on a neighbour: "BMI over 18 and under 32", "AST and ALT under 100"."""
    for index in reversed(range(1, len(items))):
        before, item = items[index - 1], items[index]
        is_measured = bool(before.having("scale", "age")) or any(c.kind is Kind.MEASUREMENT for c in before.concepts)
        if not item.having(*SUBJECTS):
            if item.having("bound") and item.joint == "or" and is_measured and before.having("bound"):
                item.tokens += before.having(*SUBJECTS)
            elif not item.having("bound") or is_measured or before.having("bound"):
                before.tokens += items.pop(index).tokens
        elif is_measured and not before.having("bound", "high", "low", "normal"):
            before.tokens += item.having("bound")
        elif not before.concepts and before.having("stage", "metastatic") and set(item.concepts) & knowledge.cancers:
            item.tokens, item.joint = before.tokens + item.tokens, before.joint
            del items[index - 1]
        elif all(c.kind is Kind.BIOMARKER for c in before.concepts) and not before.having("positive", "negative"):
            before.tokens += item.having("positive", "negative") if before.concepts else []


def _groups(items: list[Item], reader: Reader) -> list[list[Item]]:
    """ "Or" binds tighter than "and": diabetes and (insulin or metformin)."""
    groups: list[list[Item]] = []
    for item in items:
        is_negated = bool(groups) and bool(groups[-1][0].having("not", "never"))
        is_bare = not item.having(*_TIMES, "not", "bound")
        if is_negated and item.joint == "with":
            reader.unread.append("with")
        if groups and (item.joint == "or" or (is_negated and is_bare)):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def _any_of(group: list[Item], reader: Reader, leave_out: tuple[str, ...], need: int | None) -> Condition | None:
    first = group[0]
    windows = [token for item in group for token in item.having("window")]
    for item in group[1:]:
        if not item.having("bound"):
            item.tokens += [token for roles in _SHARED if not item.having(*roles) for token in first.having(*roles)]
    for item in group:
        if len(windows) == 1 and not item.having("window") and (item is not first or not item.having("now")):
            item.tokens += windows
        item.tokens += [] if item.having("allergy") else group[-1].having("allergy")
    is_negated = bool(first.having("not", "never"))
    choices: list[Condition] = []
    person: list[Condition] = []
    for item in group:
        conditions = reader.conditions(item, leave_out)
        if item.having("not") and item.concepts:
            # In "non-pregnant adults", the "non" is about the pregnancy alone.
            person += [condition for condition in conditions if condition.sex or condition.measure == "age"]
        if choice := _joined([condition for condition in conditions if condition not in person], None):
            is_own_no = item.having("not", "never") and not is_negated
            choices.append(replace(choice, absent=not choice.absent or None) if is_own_no else choice)
    whole = _joined(choices, need if need and len(group) > 1 else 1)
    whole = replace(whole, absent=not whole.absent or None) if whole and is_negated else whole
    return _joined([*person, whole], None) if whole else None


def _joined(parts: list[Condition], need: int | None) -> Condition | None:
    parts = list(dict.fromkeys(parts))
    if (
        need == 1
        and len({replace(part, concepts=()) for part in parts}) == 1
        and not (parts[0].bounds or parts[0].absent or parts[0].parts)
    ):
        return replace(parts[0], concepts=tuple(name for part in parts for name in part.concepts))
    return Condition(parts=tuple(parts), need=need) if len(parts) > 1 else next(iter(parts), None)
