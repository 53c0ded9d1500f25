"""A trial, from a ClinicalTrials.gov record or from its eligibility text."""

import json
import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from chartsift.engine.eligibility.wording.abbreviations import abbreviations_in, used_in
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import Sex
from chartsift.engine.terminology.concepts import Terminology
from chartsift.engine.trials.disease import cancers_asked_for, is_conditional
from chartsift.engine.trials.limits import Limits
from chartsift.engine.trials.sections import Item, has_headings, split_eligibility

LONGEST_TEXT, MOST_ITEMS = 200_000, 500
_AGE = re.compile(r"(\d+) *(year|month|week|day|hour|minute)s?", re.IGNORECASE)


class Protocol(Struct, frozen=True):
    """A trial as its authors wrote it."""

    id: str
    items: tuple[Item, ...]
    title: str = ""
    conditions: tuple[str, ...] = ()
    limits: Limits = Limits()

    def named(self, name: str) -> "Protocol":
        return msgspec.structs.replace(self, id=name)

    def with_conditions(self, terminology: Terminology) -> "Protocol":
        """Pasted text lists none, so the trial's own cancer is the first that its title or an inclusion asks for."""
        inclusions = (item.text for item in self.items if item.role == "inclusion" and not is_conditional(item.text))
        for text in (self.title, *inclusions):
            if named := [each.name for each in cancers_asked_for(text, knowledge_of(terminology))]:
                return msgspec.structs.replace(self, conditions=tuple(dict.fromkeys(named)))
        return self

    def criterion(self, item: Item, id_: str) -> Criterion:
        used = used_in(item.text, abbreviations_in(each.text for each in self.items))
        return Criterion(id=id_, question=item.text, role=item.role, context=self.conditions, abbreviations=used)


class _Identification(Struct, rename="camel"):
    nct_id: str
    brief_title: str | None = None


class _Eligibility(Struct, rename="camel"):
    eligibility_criteria: str | None = None
    sex: str | None = None
    healthy_volunteers: bool | None = None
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


def has_more_pages(text: str) -> bool:
    """Whether the text, which may hold several pages of a search, ends before the search does."""
    *_, last = _json_values(text)
    return isinstance(last, dict) and bool(last.get("nextPageToken"))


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
        ((section.conditions_module or _Conditions()).conditions or ())
        + ("Healthy",) * bool(module.healthy_volunteers),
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
