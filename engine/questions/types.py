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
_WORDS = re.compile(r"[^\W\d][\w -]*(?<!-)\.?")
_UNKNOWN = dict.fromkeys((UNKNOWN, "u", "unk", "unclear", "unsure", "?"), UNKNOWN)
NO_VALUE = _UNKNOWN | dict.fromkeys(
    ("notreported", "nr", "-", "notdocumented", "notrecorded", "notstated"), NOT_REPORTED
)


class AnswerType:
    classes: tuple[str, ...]
    """What cases are scored and sampled by. Where the values can be listed, these are they."""
    is_open = False
    """Whether its values are too many to list."""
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

    @property
    def reply_schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.reply_words)}

    @property
    def reply_form(self) -> str:
        """What a model is told that it may say."""
        return "one of " + ", ".join(f'"{word}"' for word in self.reply_words)

    def read_reply(self, word: str) -> str:
        """The error never quotes the reply."""
        for said, value in self.reply_words.items():
            if word.lower().replace("_", " ") in (said.replace("_", " "), value):
                return value
        raise ChartsiftError(f"one of: {', '.join(self.reply_words)}")

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        raise NotImplementedError

    def parse(self, written: str) -> str:
        """A value as a person or a file spells it."""
        if value := self.spellings.get(spelling(written)) or self.read(written):
            return value
        if written == FAILED:
            raise ChartsiftError("failed is a run's lack of an answer, not a label")
        named = repr(written) if len(written) <= LONGEST_QUOTED else "the value"
        raise ChartsiftError(f"{named} is not {self.described}")

    def read(self, written: str) -> str | None:
        """A value that is none of the listed spellings."""
        return None

    @property
    def described(self) -> str:
        return f"one of {', '.join(self.label_values)}"

    def is_value(self, value: str) -> bool:
        """Whether it can be gold."""
        return value in self.classes

    def agree(self, truth: str, answer: str) -> bool:
        return truth == answer

    def concur(self, one: str, other: str) -> bool:
        """Of two labels, neither of which is the truth."""
        return self.agree(one, other) and self.agree(other, one)

    def class_of(self, value: str, truth: str | None = None) -> str:
        """The class of a value or, given the truth, of an answer."""
        return value

    def is_finding(self, value: str) -> bool:
        """Whether a value says that something was found."""
        return self.is_value(value) and value != self.silent

    def code(self, value: str) -> str:
        """The value in an export that holds codes."""
        return value.replace(" ", "_")

    @property
    def coding(self) -> str:
        """What `cell` gives, for a codebook."""
        return " | ".join(value for value in self.classes if value != NOT_REPORTED)

    def cell(self, value: str) -> str | float:
        """A value in a dataset."""
        return value

    def metrics(self, card: "Scorecard") -> dict[str, Any]:
        """The figures that suit the type, beside accuracy."""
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

    @property
    def coding(self) -> str:
        return f"1 = {MET} | 0 = {NOT_MET}"

    def cell(self, value: str) -> str | float:
        return int(value == MET)

    def metrics(self, card: "Scorecard") -> dict[str, Any]:
        return {"kappa": card.kappa} | card.shares(MET) | {"overall_f1": card.overall_f1}


@dataclass(frozen=True)
class Category(AnswerType):
    choices: tuple[str, ...]
    is_ordered: bool = False
    prefixes: tuple[str, ...] = ()
    """What people write before a choice, as in "ECOG 2"."""
    may_doubt: bool = True
    """Whether a model may answer `unknown`."""
    silent = NOT_REPORTED

    def __post_init__(self) -> None:
        vars(self).update(classes=(*self.choices, NOT_REPORTED), levels=self.choices if self.is_ordered else ())

    @property
    def keys(self) -> Mapping[str, str]:
        """Where each choice has a digit of its own, as N0 and N1 do, that is its key. Others are numbered."""
        own = [re.sub(r"[^0-9]", "", choice) for choice in self.choices]
        digits = own if len({digit for digit in own if len(digit) == 1}) == len(own) else "123456789"
        return dict(zip(digits, self.choices, strict=False)) | {"-": NOT_REPORTED}

    @property
    def reply_words(self) -> Mapping[str, str]:
        return {value.lower(): value for value in (self.label_values if self.may_doubt else self.classes)}

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        chosen = {spelling(prefix + choice): choice for choice in self.choices for prefix in ("", *self.prefixes)}
        return NO_VALUE | {spelling(self.code(choice)): choice for choice in self.choices} | chosen

    def code(self, value: str) -> str:
        is_plain = value not in self.choices or re.fullmatch(r"[A-Za-z][A-Za-z0-9 ]*|[0-9]+", value)
        return super().code(value) if is_plain else f"choice_{self.choices.index(value) + 1}"

    def metrics(self, card: "Scorecard") -> dict[str, Any]:
        figures: dict[str, Any] = {"kappa": card.kappa, "levels": {level: card.shares(level) for level in self.classes}}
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
