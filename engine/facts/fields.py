"""The Facts of a name that the terminology lacks, read as a form's field: "Braden score: 14", "Code status is DNR"."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.measurements import measured_facts
from chartsift.engine.facts.mentions import mentioned_facts
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.annotator import Hit
from chartsift.engine.terminology.concepts import Concept, Field
from chartsift.engine.terminology.labs import Lab, parse_lab, plain_unit
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.numbers import COUNT, NUMBER, VAGUE_COUNTS, count_of, number_of
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import fold

ANY_SIZE = (0, 10**9)
_OTHER_UNITS = {"mg": "| mcg / 1000", "ug": "| mg * 1000", "gy": "| cGy / 100"}
_LINKING = "is|was|are|of|remains?|now|today|at|as|class|stage|grade|type|status|graded|severity|still"
_LINK = re.compile(rf"(?:[\s:=,(|*-]|\b(?:{_LINKING})\b){{1,12}}")
_TICKED = r"(?:[\[(] ?[x✓✔] ?[\])]|[☑☒]) ?"
_BOX = re.compile(r"\[ *\]|\( +\)|☐|[\[(] ?[x✓✔] ?[\])]|[☑☒]")
_ANSWER = re.compile(
    r"(?: status| type)?\s?(?::|=| is | was )[ \t]*(?P<answer>[^\W_][^\n.,;|:()]{0,40}?)(?=\s*(?:[\n.,;|(]|$)|  )"
)
_ENDS_PHRASE = re.compile(r"\s*(?:[.,;)\n]|$)| (?:and|with|for|since|in|to|but|per|after)\b")
# "L3-4", and the next item of a list that lost its line breaks.
_PART_OF_ANOTHER = re.compile(r"[a-z](?:\d+-|\.)\d+$")
_OF_THE_PATIENT = re.compile(
    r"(?:^\W*|:\s*|\b(?:s?he|patient|pt|old|yo|remains|currently)\b[^.;:]{0,25})$", re.IGNORECASE
)
_UNIT_NEXT = re.compile(
    rf"(?:[\s:=,(~-]|\b(?:is|was|of|to|measures|measuring|about|approximately|total|dose)\b)+({NUMBER}) ?([a-zµ%/]+)"
)


class AnyUnit(Lab, eq=False):
    """Of a question that names no unit: a value stands as it is written."""

    def convert(self, value: float, unit: str) -> float | None:
        return value


def lab_in(unit: str, low: float = ANY_SIZE[0], high: float = ANY_SIZE[1]) -> Lab:
    """For a measurement that is known only by the unit in which it is asked, or by none."""
    if not unit:
        return AnyUnit("", None, None, low, high, {})
    lab = parse_lab(f"{unit.replace('|', '')} | .. | 0..1 {_OTHER_UNITS.get(plain_unit(unit), '')}")
    return replace(lab, plausible_low=low, plausible_high=high)


class Words:
    """Any of some names. One in capitals is an abbreviation, and keeps its case."""

    def __init__(self, names: Iterable[str], *, with_letter: bool = False) -> None:
        """With a letter, "3b" is "3"."""
        self._names = sorted(set(names), key=lambda name: (-len(name), name))
        parts = [re.findall(r"[^\W\d_]+|\d+|[+]|-$", name.lower()) or [name] for name in self._names]
        self._anchors = {max(words, key=len).removesuffix("s") for words in parts}
        each = (r"(?:'s)?[\s,/-]{0,2}".join(map(re.escape, words)) + "s?" * (len(words[-1]) > 3) for words in parts)
        finer = r"(?:(?<=[\div])[a-d])?" if with_letter else ""
        self._any = re.compile(r"(?<![^\W_])(?:" + "|".join(f"({one})" for one in each) + rf"){finer}(?![^\W_])")
        self._starts = re.compile("|".join(sorted({re.escape(words[0].removesuffix("s") or "s") for words in parts})))

    def __bool__(self) -> bool:
        return bool(self._names)

    def find(self, text: str, folded: str) -> Iterator[tuple[str, int, int]]:
        reached = 0
        if self._names and any(anchor in folded for anchor in self._anchors):
            for start in self._starts.finditer(folded):
                if start.start() >= reached and (found := self.at(text, folded, start.start())):
                    reached = found[2]
                    yield found

    def at(self, text: str, folded: str, start: int) -> tuple[str, int, int] | None:
        if not (self._names and (match := self._any.match(folded, start))):
            return None
        name = self._names[(match.lastindex or 1) - 1]
        is_short = (len(name) == 1 and name.isalpha()) or (name.isupper() and len(name) < 5) or name in ("ii", "iv")
        return (
            None if is_short and not re.match(r"[^a-z]+[a-ds]?$", text[slice(*match.span())]) else (name, *match.span())
        )


def number_facts(
    note: Note, order: int, spans: Sequence[tuple[int, int]], fields: Sequence[Field], knowledge: Knowledge
) -> Iterator[Fact]:
    """Each of the fields is tried on the names for which those before it found no value."""
    for field in fields:
        for fact in list(measured_facts(note, order, [Hit(field, *span) for span in spans], knowledge)):
            if not _PART_OF_ANOTHER.search(fold(note.text), *fact.term):
                spans = [span for span in spans if span != fact.name_span]
                yield fact
    for fact in mention_facts(note, order, spans, fields[0], knowledge):
        # The reader of values knows the units of laboratories, and a question may name any.
        given = _UNIT_NEXT.match(fold(note.text), fact.term[1])
        if (
            given
            and fields[0].lab.unit
            and (number := fields[0].lab.convert(number_of(given[1]), given[2])) is not None
        ):
            fact.amount, fact.name_span, fact.term = (
                Amount(number, number, f"{number:g}"),
                fact.term,
                (fact.term[0], given.end()),
            )
            # The dose of a course that is completed is still its dose.
            fact.context = Context() if fact.context.cue in ("completed", "finished") else fact.context
        yield fact


def counted_facts(facts: Iterable[Fact]) -> Iterator[Fact]:
    """ "Three falls" is 3, and "no falls" is 0."""
    for fact in facts:
        lead = re.search(rf"(?<![\w./])({COUNT})\+?[ -](?:(?:prior|previous|total|live) )?$", fact.before.lower())
        if not fact.amount and lead and lead[1] not in VAGUE_COUNTS:
            fact.amount = Amount(count_of(lead[1]), count_of(lead[1]), lead[1])
        elif not fact.amount and fact.context.assertion is Assertion.NEGATED:
            fact.amount, fact.context = Amount(0, 0, "0"), Context()
        if fact.amount and fact.context.assertion is Assertion.STOPPED:
            # Quitting leaves the pack-years as they are.
            fact.context = Context()
        yield fact


def mention_facts(
    note: Note, order: int, spans: Iterable[tuple[int, int]], concept: Concept, knowledge: Knowledge
) -> Iterator[Fact]:
    return mentioned_facts(note, order, (Hit(concept, *span) for span in spans), knowledge)


class Choices:
    """Reads the choice that stands beside a name. With no choices, it reads whatever answers the name as a label."""

    def __init__(self, spellings: Mapping[str, str], alone: Collection[str], if_denied: str | None) -> None:
        """`alone` are the spellings that need no name beside them."""
        self._choice, self._beside, self._alone, self._if_denied = (
            spellings,
            Words(spellings, with_letter=True),
            Words(alone),
            if_denied,
        )

    def facts(
        self, note: Note, order: int, named: Iterable[Fact], concept: Concept, knowledge: Knowledge
    ) -> list[Fact]:
        text, folded, facts = note.text, fold(note.text), list(named)
        for fact in facts:
            if found := self._beside_name(text, folded, fact):
                fact.result, fact.name_span = found[0], fact.term
                fact.term = min(fact.term[0], found[1]), max(fact.term[1], found[2])
                fact.sentence = sentence_around(text, *fact.term)
                # The "no" of "Code status: no CPR" is part of the answer.
                is_answer = found[1] >= fact.name_span[1] or found[0] == self._if_denied
                if is_answer and fact.context.assertion in (Assertion.NEGATED, Assertion.STOPPED):
                    fact.context = Context()
            elif fact.context.assertion is Assertion.NEGATED and self._if_denied:
                fact.result, fact.context = self._if_denied, Context()
        if any(fact.result for fact in facts):
            return facts
        for spelling, start, end in self._alone.find(text, folded):
            (fact,) = mention_facts(note, order, [(start, end)], concept, knowledge)
            is_term = " " in spelling or spelling.isupper() or knowledge.terminology.find(spelling)
            if is_term or (_ENDS_PHRASE.match(folded, end) and _OF_THE_PATIENT.search(fact.before)):
                fact.result = self._choice[spelling]
                facts.append(fact)
        return facts

    def _beside_name(self, text: str, folded: str, fact: Fact) -> tuple[str, int, int] | None:
        start, end = fact.term
        if not self._choice:
            given = _ANSWER.match(folded, end)
            return (" ".join(given["answer"].split()), *given.span("answer")) if given else None
        if _BOX.search(folded, end, end + 8):
            ticked = re.compile(rf"(?:[^\n:]|\n(?=\s*[\[(☐☑☒])){{0,200}}?{_TICKED}").match(folded, end)
            found = ticked and self._beside.at(text, folded, ticked.end())
        else:
            link = _LINK.match(folded, end)
            places = range(end + 1, link.end() + 1) if link else ()
            found = next(filter(None, (self._beside.at(text, folded, place) for place in reversed(places))), None)
            is_next_item = found and "," in folded[end : found[1]] and not _ENDS_PHRASE.match(folded, found[2])
            if is_next_item or not found:
                earlier = (
                    self._beside.at(text, folded, place) for place in range(max(fact.sentence[0], start - 30), start)
                )
                found = next((each for each in earlier if each and folded[each[2] : start] in (" ", "-", "ly ")), None)
        if not found:
            return None
        # "Mild to moderate" is neither.
        joined = re.compile(r" ?(?:-to-|-|/|to |or )").match(folded, found[2])
        before = re.search(r"(\w+)(?:-to-|-|/| to | or )$", folded[max(0, found[1] - 20) : found[1]])
        other = (joined and self._beside.at(text, folded, joined.end())) or (
            before and self._beside.at(text, folded, found[1] - len(before[0]))
        )
        if other and self._choice[other[0]] != self._choice[found[0]]:
            span = min(found[1], other[1]), max(found[2], other[2])
            return folded[slice(*span)] + "?", *span
        return self._choice[found[0]], *found[1:]
