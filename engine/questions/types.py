"""The types of answer. A type owns its values: how they are spelt, keyed, asked of a model, scored and exported."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import FAILED, MET, NOT_MET, NOT_REPORTED, UNKNOWN

if TYPE_CHECKING:
    from chartsift.engine.stats.scorecard import Scorecard

LONGEST_QUOTED = 20
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0*")
_WORDS = re.compile(r"[^\W\d][\w -]*\.?")
_UNKNOWN = dict.fromkeys((UNKNOWN, "u", "unk", "unclear", "unsure", "?"), UNKNOWN)


class AnswerType:
    classes: tuple[str, ...]
    """The values that can be gold."""
    silent: str
    """What a chart that says nothing usually gives."""
    levels: tuple[str, ...] = ()
    """The values that have an order, in it."""

    @property
    def label_values(self) -> tuple[str, ...]:
        return (*self.classes, UNKNOWN)

    @property
    def keys(self) -> Mapping[str, str]:
        """The key that gives each label in review."""
        raise NotImplementedError

    @property
    def reply_words(self) -> Mapping[str, str]:
        """What a model may say, and the value that each word stands for."""
        raise NotImplementedError

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        raise NotImplementedError

    def parse(self, written: str) -> str:
        """A value as a person or a file spells it."""
        if value := self.spellings.get(spelling(written)):
            return value
        if written == FAILED:
            raise ChartsiftError("failed is a run's lack of an answer, not a label")
        named = repr(written) if len(written) <= LONGEST_QUOTED else "the value"
        raise ChartsiftError(f"{named} is not one of {', '.join(self.label_values)}")

    def agree(self, one: str, other: str) -> bool:
        return one == other

    def is_finding(self, value: str) -> bool:
        """Whether a value says that something was found."""
        return value in self.classes and value != self.silent

    def code(self, value: str) -> str:
        """The value in an export that holds codes."""
        return value.replace(" ", "_")

    def metrics(self, card: "Scorecard") -> dict[str, Any]:
        """The figures that suit the type, beside accuracy and kappa."""
        raise NotImplementedError


@dataclass(frozen=True)
class YesNo(AnswerType):
    classes = (MET, NOT_MET)
    silent = NOT_MET

    @property
    def keys(self) -> Mapping[str, str]:
        return {"y": MET, "n": NOT_MET}

    @property
    def reply_words(self) -> Mapping[str, str]:
        return {"yes": MET, "no": NOT_MET, UNKNOWN: UNKNOWN}

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        yes, no = ("met", "yes", "y", "1", "true", "t"), ("notmet", "unmet", "no", "n", "0", "false", "f")
        return dict.fromkeys(yes, MET) | dict.fromkeys(no, NOT_MET) | _UNKNOWN

    def code(self, value: str) -> str:
        return {MET: "1", NOT_MET: "0"}.get(value) or super().code(value)

    def metrics(self, card: "Scorecard") -> dict[str, Any]:
        return card.shares(MET) | {"overall_f1": card.overall_f1}


@dataclass(frozen=True)
class Category(AnswerType):
    choices: tuple[str, ...]
    is_ordered: bool = False
    prefixes: tuple[str, ...] = ()
    """What people write before a choice, as in "ECOG 2"."""
    silent = NOT_REPORTED

    def __post_init__(self) -> None:
        vars(self).update(classes=(*self.choices, NOT_REPORTED), levels=self.choices if self.is_ordered else ())

    @property
    def keys(self) -> Mapping[str, str]:
        """A choice that is a digit is its own key. Others are numbered."""
        digits = self.choices if all(choice in set("0123456789") for choice in self.choices) else "123456789"
        return dict(zip(digits, self.choices, strict=False)) | {"-": NOT_REPORTED}

    @property
    def reply_words(self) -> Mapping[str, str]:
        return {value.lower(): value for value in self.classes}

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        absent = ("notreported", "nr", "-", "notdocumented", "notrecorded", "notstated")
        chosen = {spelling(prefix + choice): choice for choice in self.choices for prefix in ("", *self.prefixes)}
        return _UNKNOWN | dict.fromkeys(absent, NOT_REPORTED) | chosen

    def metrics(self, card: "Scorecard") -> dict[str, Any]:
        figures: dict[str, Any] = {"levels": {level: card.shares(level) for level in self.classes}}
        if self.levels:
            figures |= {"linear_kappa": card.weighted_kappa(1), "quadratic_kappa": card.weighted_kappa(2)}
            figures |= {"both_graded": len(card.cases_where(card.both_graded))}
        reported = card.reported_by_patient
        return figures | {"accuracy_ci_over_patients": card.accuracy_over_patients.interval, "reported": reported}


@lru_cache(maxsize=1024)
def spelling(written: str) -> str:
    """Punctuation means nothing among words, and much among numbers: -1 is not 1."""
    if whole := _WHOLE_NUMBER.fullmatch(written):
        return whole[1]
    words = " ".join(written.split())
    return re.sub(r"[\W_]+", "", words).casefold() if _WORDS.fullmatch(words) or words.isdigit() else written
