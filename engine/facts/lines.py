"""How many lines of systemic cancer therapy a patient has had: as stated, and counting the regimens that came after."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from chartsift.engine.facts.context import context_of
from chartsift.engine.facts.course_words import listed
from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.taking import therapy_context
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.numbers import NUMBER_WORDS, count_of
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import fold
from chartsift.engine.text.wordlists import data_file, phrases

LINES = Concept("lines of therapy", "lines of therapy", Kind.OTHER)

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"]
_PRIOR = r"(?:(?:prior|previous|different|total|systemic|chemo\w*|treatment|therapy)\s)"
_THERAPY = r"(?:systemic|therap|treatment|chemo|anti|endocrine|palliative|prior)"
_STATED = re.compile(
    rf"\b(?:(?P<total>\d\d?|{'|'.join(list(NUMBER_WORDS)[:12])})(?P<or_more>\+)?\s"
    rf"(?:{_PRIOR}+(?:lines?|regimens?)|lines?(?=\sof\s{_THERAPY}))\b"
    r"|(?:lines\sof\s(?:\w+\s)?(?:therapy|treatment)|prior\s(?:lines|regimens))\s?[:=]\s*(?P<field>\d\d?)\b(?![./)]\s?\w)"
    rf"|(?P<ordinal>{'|'.join(_ORDINALS)}|[1-8](?=st|nd|rd|th))(?:st|nd|rd|th)?[\s-]line\b"
    r"|(?:line\s(?:of\stherapy:\s*)?#?(?=\d[:\s])|(?=[1-8]l\b))(?P<numbered>[1-8])l?\b"
    r"|(?P<none>(?:treatment|therapy)[\s-]na[iï]ve|previously\suntreated|no\sprior\ssystemic\s\w+))"
)
# Each statement holds one of these, which open with a literal and so are far quicker to look for.
_HINTS = tuple(
    map(re.compile, (r"line(?<![a-z]line)", r"l(?<=[1-8]l)\b", "regimen", "na[iï]ve", "untreated", "systemic"))
)
_SAME_REGIMEN = re.compile(
    r"(?:[\s/+&()-]|and\b|with\b|plus\b|[\d.]+\s?mg\S*|auc\s?\d|weekly|daily|iv\b|oral|[a-z]+(?=/))*"
)
_LISTED_TOGETHER = re.compile(r",\s(?:and\s)?")
_CLAUSE = re.compile(r";|\bthen\b|\bfollowed by\b")
_HAD = (Assertion.AFFIRMED, Assertion.STOPPED)


def line_facts(notes: Sequence[Note], therapies: Sequence[Fact], knowledge: Knowledge) -> list[Fact]:
    """At most one. A stated total wins over a count of the regimens before it."""
    statements = [each for order, note in enumerate(notes) for each in _stated(note, order, therapies, knowledge)]
    is_advanced = any(listed("lines", "advanced").search(fold(note.text)) for note in notes)
    regimens = list(_new_regimens(therapies, knowledge, is_advanced))
    if not statements:
        return [_counted(len(regimens), regimens)] if regimens else []
    count, is_total, fact = max(reversed(statements), key=lambda statement: statement[0])
    since = (fact.order + 1, 0) if is_total else (fact.order, fact.sentence[1])
    # A regimen that is named only later may be the very one that "second line" spoke of.
    known = [each for each in regimens if (each.order, each.term[0]) < since]
    later = regimens[len(known) :] if is_total or known else regimens[1:]
    if not is_total and len(regimens) > count + len(later):
        return [_counted(len(regimens), regimens)]
    if later and (len(known) >= count or not is_total):
        return [_counted(count + len(later), [fact, *later])]
    return [fact]


def _counted(count: int, inputs: Sequence[Fact]) -> Fact:
    last = inputs[-1]
    amount = Amount(count, count, f"{count} (counted)")
    return Fact(last.note, last.order, LINES, last.term, last.sentence, amount=amount, inputs=tuple(inputs))


def _stated(
    note: Note, order: int, therapies: Sequence[Fact], knowledge: Knowledge
) -> Iterator[tuple[int, bool, Fact]]:
    """With each count, whether it is a total. A third line that is only planned says that there were two."""
    folded = fold(note.text)
    for match in _STATED.finditer(folded) if any(hint.search(folded) for hint in _HINTS) else ():
        sentence = sentence_around(note.text, *match.span())
        fact = Fact(note, order, LINES, match.span(), sentence, section_at(note.text, match.start()))
        context = therapy_context(fact, context_of(fact, knowledge))
        beside = [each for each in therapies if each.order == order and sentence[0] <= each.term[0] < sentence[1]]
        named = next((each for each in beside if each.term[0] >= match.end()), beside[-1] if beside else None)
        if place := match["ordinal"] or match["numbered"]:
            # "2L" is oxygen, and a first-line drug may be for blood pressure.
            is_of_cancer = named or (match["ordinal"] and re.match(rf"\s{_THERAPY}", fact.after) and therapies)
            assertion = named.context.assertion if named and context.assertion in _HAD else context.assertion
            if (
                not is_of_cancer
                or assertion not in (*_HAD, Assertion.PLANNED)
                or re.match(r"\s?(?:ns|nc|o2|of)\b", fact.after.lower())
            ):
                continue
            count = (int(place) if place.isdigit() else _ORDINALS.index(place) + 1) - (assertion is Assertion.PLANNED)
        elif context.assertion in _HAD or match["none"]:
            count = 0 if match["none"] else int(count_of(match["total"] or match["field"]))
        else:
            continue
        is_open = match["or_more"] or fact.before.lower().endswith(("at least ", "≥", ">="))
        amount = Amount(count, count + 20 * bool(is_open), f"{count}{' or more' * bool(is_open)}")
        yield count, not (place or match["none"]), replace(fact, amount=amount)


def _new_regimens(therapies: Sequence[Fact], knowledge: Knowledge, is_advanced: bool) -> Iterator[Fact]:
    """The first mention of each. Dropping a drug from a regimen, or adding one to it, starts no line."""
    seen: list[set[Concept]] = []
    classes = tuple(phrases(data_file("courses", __package__)["lines"]["classes"]))
    for facts in _given_together(therapies):
        first, last = facts[0], facts[-1]
        drugs = {drug for fact in facts for drug in knowledge.drugs_in(fact.concept)} - knowledge.backbones
        drugs = {drug for drug in drugs if not drug.name.lower().endswith(classes)}
        if not drugs or any(drugs <= other for other in seen):
            continue
        is_extended = any(other < drugs for other in seen)
        seen.append(drugs)
        words = (
            _CLAUSE.split(first.before.lower())[-1] + " " + re.split(r"[;,]|\bthen\b|followed", last.after.lower())[0]
        )
        is_preventive = not is_advanced and drugs <= knowledge.endocrine_therapies
        if not (is_extended or is_preventive or listed("lines", "not_a_line").search(words)):
            yield first


def _given_together(therapies: Sequence[Fact]) -> list[list[Fact]]:
    groups: list[list[Fact]] = []
    for fact in therapies:
        if fact.context.assertion in _HAD:
            last = groups[-1][-1] if groups and groups[-1][-1].order == fact.order else None
            between = fact.note.text[last.term[1] : fact.term[0]].lower() if last else "\n"
            is_history = re.search(r"(?i)\b(?:prior|previous\w*|therapies|regimens|lines)\b", fact.before)
            is_listed = _LISTED_TOGETHER.fullmatch(between) and not is_history
            if is_listed or ("\n" not in between and _SAME_REGIMEN.fullmatch(between)):
                groups[-1].append(fact)
            else:
                groups.append([fact])
    return groups
