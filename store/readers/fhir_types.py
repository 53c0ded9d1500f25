"""The parts of FHIR R4 that are read."""

import datetime
import re
from contextlib import suppress
from typing import Any

from msgspec import Struct

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.cells import read_id

LONGEST_OPEN_STAY = datetime.timedelta(days=365)

_PATIENT = re.compile(r"(?:(?:.*/)?Patient/|urn:uuid:)?([^/?#]+)(?:/_history/.*)?")
_AROUND_ID = re.compile(r"^urn:uuid:|^(?:.*/)?(?:Binary|DocumentReference|Medication)/|/_history/.*")
_YEAR_OR_MONTH = re.compile(r"(?:\d{4}(?:-\d\d)?)?")


class Attachment(Struct, rename="camel"):
    """Or a Binary."""

    content_type: str | None = None
    data: str | None = None
    url: str | None = None
    creation: str | None = None
    id: str = ""


class _Part(Struct):
    """Any of the small elements that lie between a resource and what is wanted of it."""

    attachment: Attachment | None = None
    reference: str | None = None
    identifier: "_Part | None" = None
    system: str | None = None
    value: str | None = None
    period: "_Part | None" = None
    start: str | None = None
    end: str | None = None
    code: str | None = None
    target: "_Part | None" = None

    @property
    def token(self) -> str:
        """Of an identifier."""
        return f"{self.system or ''}|{self.value}"


class Document(Struct, rename="camel"):
    resource_type: str
    id: str = ""
    identifier: list[_Part] = []
    master_identifier: _Part | None = None
    status: str | None = None
    doc_status: str | None = None
    subject: _Part | None = None
    content: list[_Part] = []
    contained: list[Attachment] = []
    context: _Part | None = None
    relates_to: list[_Part] = []
    date: str | None = None
    presented_form: list[Attachment] = []
    conclusion: str | None = None
    effective_date_time: str | None = None
    effective_period: _Part | None = None
    issued: str | None = None

    @property
    def patient_id(self) -> str:
        return patient_in((self.subject and self.subject.reference) or "")

    @property
    def attachments(self) -> list[Attachment]:
        return [part.attachment for part in self.content if part.attachment] + self.presented_form

    @property
    def is_retracted(self) -> bool:
        return not {"entered-in-error", "cancelled"}.isdisjoint((self.status, self.doc_status))

    def names(self, full_url: str) -> set[str]:
        """What another document may call it."""
        identifiers = filter(None, (self.master_identifier, *self.identifier))
        return {self.id, id_in(full_url), *(identifier.token for identifier in identifiers)} - self.replaces

    @property
    def replaces(self) -> set[str]:
        targets = [part.target for part in self.relates_to if part.code == "replaces" and part.target]
        names = {id_in(each.reference or "") or (each.identifier.token if each.identifier else "") for each in targets}
        return set() if self.is_retracted else names - {"", self.id}

    @property
    def day(self) -> datetime.date | None:
        """When it was written, if that was during the care. A note that was filed afterwards dates from the care."""
        period = (self.context and self.context.period) or self.effective_period or _Part()
        start, written = day_of(period.start), day_of(_in_zone_of(period.start, self.date))
        if start and written and start <= written <= (day_of(period.end) or start + LONGEST_OPEN_STAY):
            return written
        moments = self.effective_date_time, period.start, self.date, self.issued
        return next(filter(None, map(day_of, (*moments, *(each.creation for each in self.attachments)))), None)


class Patient(Struct, rename="camel"):
    id: str = ""
    birth_date: str | None = None
    gender: str | None = None
    deceased_boolean: bool | None = None
    deceased_date_time: str | None = None


class _Entry(Struct, rename="camel"):
    resource: dict[str, Any] = {}
    full_url: str = ""
    search: dict[str, Any] = {}


class _Link(Struct):
    relation: str = ""
    url: str = ""


class Bundle(Struct):
    entry: list[_Entry] = []
    link: list[_Link] = []
    # JSON's numbers are read as they are written.
    total: Any = None

    def __post_init__(self) -> None:
        self.total = int(self.total) if str(self.total).isdecimal() else 0

    def urls(self, relation: str) -> list[str]:
        return [link.url for link in self.link if link.relation == relation]


def patient_in(reference: str) -> str:
    if not (patient := _PATIENT.fullmatch(reference)):
        raise ChartsiftError("subject.reference names no Patient")
    return read_id(patient[1], "subject")


def id_in(reference: str) -> str:
    return _AROUND_ID.sub("", reference)


def day_of(moment: str | None) -> datetime.date | None:
    """The day as it is written, in the hospital's own time zone. A bare year or month is no day."""
    if not moment or _YEAR_OR_MONTH.fullmatch(moment):
        return None
    try:
        return datetime.date.fromisoformat(moment[:10])
    except ValueError:
        raise ChartsiftError(f"the date {moment[:10]!r} is not a FHIR date") from None


def _in_zone_of(other: str | None, moment: str | None) -> str | None:
    """Servers stamp a note in UTC, where an evening's is the next day's."""
    with suppress(ValueError, OverflowError):
        stamp, zone = datetime.datetime.fromisoformat(moment or ""), datetime.datetime.fromisoformat(other or "").tzinfo
        if zone and stamp.tzinfo:
            return stamp.astimezone(zone).isoformat()
    return moment
