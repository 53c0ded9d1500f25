"""A variable read by its own names, where the terminology has no term or no reader for it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.fields import ANY_SIZE, Choices, Words, counted_facts, lab_in, mention_facts, number_facts
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.question import Variable
from chartsift.engine.records import Note
from chartsift.engine.terminology.concepts import Concept, Field, Kind
from chartsift.engine.terminology.labs import Lab
from chartsift.engine.text.numbers import NUMBER_WORDS
from chartsift.engine.text.spacing import fold
from chartsift.engine.variables.choices import ABSENT, choice_for, spellings_of, stands_alone
from chartsift.engine.variables.wording import Wanted

_WHICH_MEASURE = re.compile(r" (?:histologic )?(score|grade|class|stage|group)\b")
_NUMBER_SOON = re.compile(rf"[^.\d]{{0,30}}(?:\d|\b(?:zero|{'|'.join(NUMBER_WORDS)}|i+|iv)\b)")


class FieldReader:
    def __init__(
        self,
        variable: Variable,
        asked: Wanted,
        names: Iterable[str],
        concept: Concept,
        knowledge: Knowledge,
        *,
        has_choices: bool,
    ) -> None:
        """Its Facts are of `concept`."""
        self._asked, self._concept, self._knowledge, self._names = asked, concept, knowledge, Words(names)
        self._fields = [
            Field(f"field:{variable.id}", asked.name, Kind.MEASUREMENT, lab) for lab in _labs(variable, asked)
        ]
        self._choices = _choices(variable, knowledge) if has_choices else None

    def facts(self, notes: Sequence[Note], known: Sequence[Fact]) -> Iterator[Fact]:
        """Beside those that are known already."""
        for order, note in enumerate(notes if self._names else ()):
            spans = list(self._spans(note, order, known))
            if self._choices:
                mentions = mention_facts(note, order, spans, self._concept, self._knowledge)
                yield from self._choices.facts(note, order, mentions, self._concept, self._knowledge)
            elif spans and self._fields:
                facts = number_facts(note, order, spans, self._fields, self._knowledge)
                facts = counted_facts(facts) if self._asked.is_count else facts
                yield from (replace(fact, concept=self._concept) for fact in facts)
            else:
                yield from mention_facts(note, order, spans, self._concept, self._knowledge)

    def _spans(self, note: Note, order: int, known: Sequence[Fact]) -> Iterator[tuple[int, int]]:
        folded = fold(note.text)
        for name, start, end in self._names.find(note.text, folded):
            if self._fields and name != self._asked.name:
                # "Nottingham grade 2" is no Nottingham score, and most talk of pain gives no pain score.
                which = _WHICH_MEASURE.match(folded, end)
                is_another = (
                    which and self._asked.has_word("score, grade, class, stage") and not self._asked.has_word(which[1])
                )
                if is_another or (self._asked.lab and not self._asked.is_count and not _NUMBER_SOON.match(folded, end)):
                    continue
            read = (fact.term for fact in known if fact.order == order and (fact.amount or not self._fields))
            if not any(first < end and start < last for first, last in read):
                yield start, end


def _labs(variable: Variable, asked: Wanted) -> Iterator[Lab]:
    """What its values may be, the likeliest first."""
    low, high = variable.range or ANY_SIZE
    if asked.lab:
        yield asked.lab
    elif variable.type == "number" and variable.unit not in ("", "points"):
        yield lab_in(variable.unit, low, high)
    elif variable.type == "number":
        yield lab_in("", low, high)
        top = high if variable.range else 5 if asked.has_word("class, grade, stage") else 10
        if low >= 0 and top <= 100:
            yield Lab("", None, None, low, top, {}, is_scale=True)


def _choices(variable: Variable, knowledge: Knowledge) -> Choices:
    spellings: dict[str, str] = {}
    alone: list[str] = []
    for choice in variable.choices:
        kind = knowledge.terminology.find(choice) if stands_alone(choice) else None
        terms = knowledge.terminology.terms(kind) if kind else []
        spellings |= dict.fromkeys([*spellings_of(choice), *terms], choice)
        alone += [*filter(stands_alone, spellings_of(choice)), *terms] if stands_alone(choice) else ()
    spellings |= {choice: choice for choice in variable.choices}
    return Choices(spellings, alone, choice_for(ABSENT, variable.choices, knowledge.terminology))
