"""A trial, from a ClinicalTrials.gov record or from its eligibility text."""

import datetime
import json
import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from chartsift.engine.eligibility.criteria import Criterion
from chartsift.engine.eligibility.trial_text import Item, has_headings, split_eligibility
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Sex

LONGEST_TEXT, MOST_ITEMS = 200_000, 500
_AGE = re.compile(r"(\d+) *(year|month|week|day|hour|minute)s?", re.IGNORECASE)


class Limits(Struct, frozen=True, omit_defaults=True):
    """The sex and ages that a record gives apart from its text. An age is written as there: "18 years"."""

    sex: Sex | None = None
    youngest: str | None = None
    oldest: str | None = None

    def __bool__(self) -> bool:
        return bool(self.sex or self.youngest or self.oldest)

    def __str__(self) -> str:
        ages = " ".join(f"{word} {age}" for word, age in (("from", self.youngest), ("up to", self.oldest)) if age)
        return ", ".join(filter(None, [self.sex, ages and f"aged {ages}"])).capitalize()

    def admit(self, sex: Sex | None, born: datetime.date | None, today: datetime.date | None) -> bool | None:
        """None if a fact that they need is missing. A limit of 75 years holds until the 76th birthday."""
        verdicts = [sex == self.sex if sex else None] if self.sex else []
        for limit, sign in ((self.youngest, 1), (self.oldest, -1)):
            if limit:
                count, unit = limit.split()
                verdicts.append(sign * (_age_in(unit, born, today) - int(count)) >= 0 if born and today else None)
        return False if False in verdicts else None if None in verdicts else True


def _age_in(unit: str, born: datetime.date, today: datetime.date) -> int:
    months = 12 * (today.year - born.year) + today.month - born.month - (today.day < born.day)
    days = (today - born).days
    ages = {"year": months // 12, "month": months, "week": days // 7, "day": days}
    return (ages | {"hour": 24 * days, "minute": 1440 * days})[unit.removesuffix("s")]


class Protocol(Struct, frozen=True):
    """A trial as its authors wrote it."""

    id: str
    items: tuple[Item, ...]
    title: str = ""
    conditions: tuple[str, ...] = ()
    limits: Limits = Limits()

    def named(self, name: str) -> "Protocol":
        return msgspec.structs.replace(self, id=name)

    def criterion(self, item: Item, id_: str) -> Criterion:
        return Criterion(id=id_, question=item.text, role=item.role, context=self.conditions)


class _Identification(Struct, rename="camel"):
    nct_id: str
    brief_title: str | None = None


class _Eligibility(Struct, rename="camel"):
    eligibility_criteria: str | None = None
    sex: str | None = None
    minimum_age: str | None = None
    maximum_age: str | None = None


class _Conditions(Struct):
    conditions: tuple[str, ...] | None = None


class _Section(Struct, rename="camel"):
    identification_module: _Identification
    eligibility_module: _Eligibility | None = None
    conditions_module: _Conditions | None = None


class _Study(Struct, rename="camel"):
    protocol_section: _Section


def parse_eligibility(text: str, name: str) -> Protocol:
    """From pasted text. It needs a heading, since exclusions taken for inclusions would reverse the screen."""
    items = _items(text, name)
    if not has_headings(text):
        raise ChartsiftError(
            f"{name} has no heading. Put “Inclusion Criteria:” and “Exclusion Criteria:” on lines of their own,"
            " above their items"
        )
    return Protocol(name, items)


def parse_studies(text: str, file_name: str = "the file") -> list[Protocol]:
    """From the registry's JSON: a study, a search's results, a list of studies, or one study on each line."""
    try:
        studies = [msgspec.convert(study, _Study) for value in _json_values(text) for study in _studies_in(value)]
    except json.JSONDecodeError as error:
        raise ChartsiftError(f"{file_name}, line {error.lineno}: this is not JSON ({error.msg})") from None
    except (msgspec.ValidationError, RecursionError) as error:
        raise ChartsiftError(f"{file_name} is not a study from ClinicalTrials.gov's API version 2: {error}") from None
    if not studies:
        raise ChartsiftError(f"{file_name} holds no studies")
    return list({protocol.id: protocol for protocol in map(_protocol, studies)}.values())


def _json_values(text: str) -> Iterator[object]:
    decoder, end = json.JSONDecoder(strict=False), 0
    while start := re.compile(r"\S").search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _studies_in(value: object) -> list[object]:
    found = value.get("studies", value) if isinstance(value, dict) else value
    return found if isinstance(found, list) else [found]


def _protocol(study: _Study) -> Protocol:
    section = study.protocol_section
    id_, module = section.identification_module.nct_id.strip(), section.eligibility_module or _Eligibility()
    sexes: dict[str, Sex | None] = {"female": "female", "male": "male", "all": None, "": None}
    sex = (module.sex or "").strip().lower()
    if sex not in sexes:
        raise ChartsiftError(f"{id_}: the sex {module.sex!r} is not ALL, FEMALE or MALE")
    return Protocol(
        id_,
        _items(module.eligibility_criteria or "", id_),
        (section.identification_module.brief_title or "").strip(),
        (section.conditions_module or _Conditions()).conditions or (),
        Limits(sexes[sex], _age(module.minimum_age, id_), _age(module.maximum_age, id_)),
    )


def _age(written: str | None, trial: str) -> str | None:
    written = " ".join((written or "").lower().split())
    if written in ("", "n/a"):
        return None
    if not (age := _AGE.fullmatch(written)):
        raise ChartsiftError(f"{trial}: the age limit {written!r} is not a whole number and a unit, as in 18 Years")
    return f"{age[1]} {age[2]}{'' if age[1] == '1' else 's'}"


def _items(text: str, name: str) -> tuple[Item, ...]:
    if len(text) > LONGEST_TEXT:
        raise ChartsiftError(f"{name} has {len(text):,} characters of criteria. The limit is {LONGEST_TEXT:,}")
    items = split_eligibility(text)
    if len(items) > MOST_ITEMS:
        raise ChartsiftError(f"{name} has {len(items):,} items. The limit is {MOST_ITEMS}")
    return tuple(items)
