"""What a parsed criterion asks, as conditions. Words for which there is no use are kept, to be checked by a reader."""

import re
from collections.abc import Sequence
from dataclasses import replace as changed
from typing import Any, get_args

from msgspec.structs import replace

from chartsift.engine.eligibility.wording.grammar import Grammar
from chartsift.engine.eligibility.wording.logic import all_of, any_of, either_reading, negated
from chartsift.engine.eligibility.wording.measures import age, is_age, measured
from chartsift.engine.eligibility.wording.scope import unless_special
from chartsift.engine.eligibility.wording.syntax import (
    NAMES,
    NEGATIONS,
    PERIODS,
    PERSON,
    Group,
    Node,
    Phrase,
    phrases_in,
)
from chartsift.engine.eligibility.wording.things import Things
from chartsift.engine.eligibility.wording.words import Word, flattened, having, listed, text_of, words_of
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import Condition
from chartsift.engine.records import Sex
from chartsift.engine.terminology.concepts import Kind

_SETTLED_BY = ("informed consent", "protocol compliance")

LONG_EXCLUSION = 300
# Such an inclusion names a sex to say whom it binds, and shuts no one else out.
_BINDS_ONE_SEX = re.compile(
    r"(?i)contracepti|birth control|sperm|\b(?:not|non)\b.{0,20}(?:breast.?feed|lactat|child.?bearing|reproductive)"
)
_ANOTHERS_AGE = re.compile(r"\b(?:child|pa?ediatric) \?|\b(?:ha(?:s|ve|ving|d)|their)(?: \S+)? child(?:ren)?\b")


class Reader:
    def __init__(self, knowledge: Knowledge, *, is_exclusion: bool, spares_own_cancer: bool) -> None:
        self._knowledge, self._is_exclusion = knowledge, is_exclusion
        self._things = Things(knowledge, is_exclusion=is_exclusion, spares_own_cancer=spares_own_cancer)
        self._may_ask_sex, self._is_long_exclusion = True, False

    def read(self, text: str) -> Condition | None:
        words = words_of(text, self._knowledge.terminology)
        tree = Grammar(self._knowledge, is_exclusion=self._is_exclusion).criterion(words)
        self._may_ask_sex = self._is_exclusion or not _BINDS_ONE_SEX.search(text)
        self._is_long_exclusion = self._is_exclusion and len(text) > LONG_EXCLUSION
        self._things.is_whole = len(list(phrases_in(tree))) == 1
        is_for_anyone = not having(words, *NAMES) and re.search(r"(?i)\b(?:genders?|sex(?:es)?|males?|men)\b", text)
        return self._node(tree) or (any_of(Condition(sex=sex) for sex in get_args(Sex)) if is_for_anyone else None)

    def _node(self, node: Node | None) -> Condition | None:
        if not isinstance(node, Group):
            return self._phrase(node) if node else None
        parts = [self._node(part) for part in node.parts]
        if node.kind == "not":
            return negated(all_of(parts))
        if node.kind == "ambiguous":
            return either_reading(parts)
        return all_of(parts) if node.kind == "all" else any_of(parts, node.need)

    def _phrase(self, phrase: Phrase) -> Condition | None:
        if phrase.doubtful:
            readings = (phrase.words, [*phrase.words, *phrase.doubtful])
            return either_reading(self._phrase(changed(phrase, words=words, doubtful=[])) for words in readings)
        if phrase.outside:
            phrase = changed(phrase, words=[word for word in phrase.words if word not in phrase.outside])
        ages = [bound for bound in phrase.having("bound") if is_age(bound, phrase)]
        rest = changed(phrase, words=[word for word in phrase.words if word not in ages])
        try:
            if asks := phrase.having("ask"):
                ages = [bound for bound in ages if phrase.words.index(bound) < phrase.words.index(asks[0])]
                # The illnesses for which someone may be detained are no examples of being detained.
                is_of_liberty = any(word.value in listed("of_liberty") for word in asks)
                asked = any_of([self._ask(phrase), None if is_of_liberty else self._examples(phrase)])
                return all_of([self._age(phrase, ages) if ages else None, self._score_before(asks[0], phrase), asked])
            own = self._defined(phrase) or self._with_examples(self._thing(rest), rest)
            # In a long exclusion, "should have LVEF over 50%" is a proviso, and no ground to exclude.
            if self._is_long_exclusion and own and set(map(self._is_healthy, own.leaves())) == {True}:
                return _unread(phrase)
            whole = all_of([self._sex(phrase), self._age(phrase, ages), own, self._node(phrase.beside)])
        except ValueError:
            return _unread(phrase)
        return all_of([self._node(phrase.condition), whole])

    def _score_before(self, ask: Word, phrase: Phrase) -> Condition | None:
        """In "ECOG 0-1 with a life expectancy of 3 months", only the last is asked at the visit."""
        words = phrase.words[: phrase.words.index(ask)]
        score = Phrase(words=[*having(words, "scale"), *having(words, "bound")[:1]])
        return self._measurement(score) if len(score.words) == 2 and not self._is_exclusion else None

    def _defined(self, phrase: Phrase) -> Condition | None:
        """The numbers that define a disease lie on the unhealthy side, as an exclusion's do."""
        is_disease = phrase.definition and any(concept.kind is Kind.CONDITION for concept in phrase.concepts)
        reader = Reader(self._knowledge, is_exclusion=True, spares_own_cancer=False) if is_disease else self
        numbers = reader._node(phrase.definition)
        # In "non-obese, defined as BMI under 28", healthy numbers define the whole, "non" and all.
        is_healthy = numbers and set(map(self._is_healthy, numbers.leaves())) == {True}
        return negated(numbers) if is_healthy and phrase.having("not", "without") else numbers

    def _is_healthy(self, leaf: Condition) -> bool:
        """Whether a value in the middle of the normal range is within its one bound."""
        lab = self._knowledge.terminology.lab(self._knowledge.named(leaf.concepts[0])) if leaf.concepts else None
        if not lab or len(leaf.bounds) != 1:
            return False
        ((than, bound),) = leaf.bounds.items()
        return (sum(lab.normal) / 2 < (lab.in_own_unit(bound, leaf.unit) or 0)) == (than in ("below", "at_most"))

    def _sex(self, phrase: Phrase) -> Condition | None:
        sexes = {word.role for word in phrase.having("female", "male")}
        if len(sexes) != 1 or not self._may_ask_sex or set(phrase.concepts) & self._knowledge.women_only:
            return None
        return Condition(sex="female" if "female" in sexes else "male")

    def _age(self, phrase: Phrase, bounds: list[Word]) -> Condition | None:
        if not bounds and (not phrase.having("adult", "child") or _is_of_another(phrase.source)):
            return None
        return age(phrase, [bound.value for bound in bounds], is_exclusion=self._is_exclusion)

    def _ask(self, phrase: Phrase) -> Condition:
        """Only a chart's own statement of consent or compliance settles it."""
        words = list(flattened(phrase.source))
        said = {word.value for word in words if isinstance(word.value, str)}
        concepts = [name for name in _SETTLED_BY if said & {name, *listed(name)}]
        refusals = len(having(words, *NEGATIONS)) + bool(said & listed("unwilling"))
        is_about_more = having(words, "concept") or "life expectancy" in said
        if not concepts or refusals > 1 or is_about_more or (having(words, "relative") and having(words, "generic")):
            return Condition(ask=True, check=text_of(phrase.source))
        asked = Condition(ask=True, check=text_of(phrase.source), concepts=tuple(concepts[:1]))
        return replace(asked, absent=True) if refusals else asked

    def _thing(self, phrase: Phrase) -> Condition | None:
        if phrase.inner:
            return all_of([self._node(phrase.inner), Condition(check=text_of(phrase.tail)) if phrase.tail else None])
        if phrase.having("reverses") or len(phrase.having(*NEGATIONS)) > 1:
            return _unread(phrase)
        if idioms := phrase.having("idiom"):
            if not self._may_ask_sex and any(word.value.startswith("female") for word in idioms):
                return _unread(phrase)
            meant = [Reader(self._knowledge, is_exclusion=False, spares_own_cancer=False).read(w.value) for w in idioms]
            rest = changed(phrase, words=[word for word in phrase.words if word.role != "idiom"])
            asks_more = having([*rest.words, *rest.tail], "concept", "bound", "asked", "stage", *PERIODS)
            return all_of([*meant, self._thing(rest) if asks_more else None])
        if phrase.having("able"):
            return _unread(phrase)
        phrase = self._as_test_or_drug(phrase)
        bounds = [word.value for word in phrase.having("bound")]
        is_drinks = bounds and set(phrase.concepts) & self._knowledge.alcohol
        if phrase.is_measured or is_drinks:
            return self._measurement(phrase)
        if not phrase.having(*NAMES, "stage", "metastatic", "allergy", "contraindication"):
            is_person = phrase.having(*PERSON) or not phrase.having("qualifier", "window", "since", "ago")
            return None if is_person and not bounds and not phrase.tail else _unread(phrase)
        found = self._things.condition(phrase)
        return any_of(
            [found or _unread(phrase), Condition(check=w[0].text) if (w := phrase.having("widens")) else None]
        )

    def _as_test_or_drug(self, phrase: Phrase) -> Phrase:
        """Calcium is a test where a bound goes with it, and a supplement where it is taken."""
        has_bound, words = phrase.having("bound", "high", "low", "normal", "abnormal"), []
        for word in phrase.words:
            kind, names = word.role == "concept" and word.value.kind, []
            if has_bound and kind in (Kind.DRUG, Kind.BIOMARKER):
                names = [f"serum {word.text}", f"{word.text} level", f"{word.text} class"]
            elif kind is Kind.MEASUREMENT and not has_bound:
                names = [f"{word.text} supplement"]
            other = next(filter(None, map(self._knowledge.terminology.find, names)), None)
            words.append(word._replace(value=other) if other else word)
        return changed(phrase, words=words)

    def _measurement(self, phrase: Phrase) -> Condition | None:
        # "Any creatinine above 2" and "has had" look at every value. Otherwise it is the latest that matters.
        is_any = phrase.having("ever") or any(word.value == "any" for word in phrase.having("filler"))
        is_count = any(word.value == "lines of therapy" for word in phrase.having("scale"))
        fields: dict[str, Any] = {"when": "ever" if is_any and not is_count else "now"}
        fields["within"] = next((word.value for word in phrase.having("window")), None)
        fields["when"] = None if fields["within"] and fields["when"] == "ever" else fields["when"]
        # A period after the bound says when it was measured.
        times = [
            word for word in phrase.having("bound")[1:] if word.value.unit.startswith(("day", "week", "month", "y"))
        ]
        left = [*phrase.having("unknown", "ago", "since", "lasting", "brief"), *times, *phrase.tail]
        fields["check"] = text_of(left) if having(left, *NAMES, *PERIODS, "bound") else ""
        bounds = [word.value for word in phrase.having("bound") if word not in times]
        value = measured(phrase, bounds, fields, self._knowledge, is_exclusion=self._is_exclusion)
        # "Heart failure with..." need not be written out: "NYHA class III heart failure".
        others = [w for w in phrase.having("concept") if w.value.kind in (Kind.DRUG, Kind.PROCEDURE)]
        if others and not is_count:
            return all_of([value, Condition(check=text_of(others))])
        if not phrase.exceptions:
            return value
        excused = self._node(phrase.exceptions)
        return all_of([value, negated(excused)]) if self._is_exclusion else any_of([value, excused])

    def _examples(self, phrase: Phrase) -> Condition | None:
        was_whole, self._things.is_whole = self._things.is_whole, False
        for example in phrases_in(phrase.examples):
            example.tail = example.tail or (phrase.tail if phrase.concepts and not example.having("bound") else [])
            example.exceptions = example.exceptions or phrase.exceptions
        examples = self._node(phrase.examples)
        self._things.is_whole = was_whole
        return examples

    def _with_examples(self, own: Condition | None, phrase: Phrase) -> Condition | None:
        """Examples stand for a name that says too little, and add to one that the terminology has."""
        if not (examples := self._examples(phrase)):
            return own
        own = own and all_of([own, *(self._node(unless_special(case, phrase)) for case in phrases_in(phrase.examples))])
        is_vague = own and (
            not any(own.leaves()) or (all(leaf.phrases for leaf in own.leaves()) and any(examples.leaves()))
        )
        return examples if is_vague else any_of([own, examples])


def _is_of_another(words: Sequence[Word]) -> bool:
    """Neither "has a child" nor "a pediatric oncologist" gives the patient's age."""
    said = " ".join("?" if word.role == "unknown" else word.text.lower() for word in words)
    return bool(_ANOTHERS_AGE.search(said))


def _unread(phrase: Phrase) -> Condition:
    unread = Condition(check=text_of(phrase.source or phrase.words) or "its wording")
    # Its words hold their own "not", so the one that the grammar puts over it is undone.
    return replace(unread, absent=True) if len(phrase.having(*NEGATIONS)) % 2 else unread
