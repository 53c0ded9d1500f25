"""FHIR R4, as bulk NDJSON or a Bundle: notes from DocumentReference and DiagnosticReport, facts from Patient."""

import base64
import datetime
import re
from collections.abc import Iterator
from email.message import Message
from typing import Any

import msgspec
from msgspec import Struct

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Note, Sex
from chartsift.store.readers.cells import read_id
from chartsift.store.readers.json_values import read_objects
from chartsift.store.readers.markup import as_text, html_text, rtf_text
from chartsift.store.readers.rows import FoundNote, FoundPatient, Place, Rejection, Skipped
from chartsift.store.readers.text import TextFile, encoding_of

_READERS = {
    "text/plain": as_text,
    "text/html": html_text,
    "application/xhtml+xml": html_text,
    "text/rtf": rtf_text,
    "application/rtf": rtf_text,
}
_PATIENT = re.compile(r"(?:(?:.*/)?Patient/|urn:uuid:)?([^/?#]+)(?:/_history/.*)?")
_YEAR_OR_MONTH = re.compile(r"(?:\d{4}(?:-\d\d)?)?")
_SEXES: dict[str | None, Sex] = {"female": "female", "male": "male"}

Found = FoundNote | FoundPatient | Rejection | Skipped


class _Attachment(Struct, rename="camel"):
    content_type: str | None = None
    data: str | None = None
    url: str | None = None


class _Part(Struct):
    """Any of the small elements that lie between a resource and what is wanted of it."""

    attachment: _Attachment | None = None
    reference: str | None = None
    period: "_Part | None" = None
    start: str | None = None


class _Document(Struct, rename="camel"):
    resource_type: str
    id: str = ""
    status: str | None = None
    doc_status: str | None = None
    subject: _Part | None = None
    content: list[_Part] = []
    context: _Part | None = None
    date: str | None = None
    presented_form: list[_Attachment] = []
    effective_date_time: str | None = None
    effective_period: _Part | None = None
    issued: str | None = None

    @property
    def moment(self) -> str | None:
        """When the care was given, else when the note was filed."""
        period = (self.context and self.context.period) or self.effective_period
        return self.effective_date_time or (period.start if period else None) or self.date or self.issued


class _Patient(Struct, rename="camel"):
    id: str = ""
    birth_date: str | None = None
    gender: str | None = None


def read_fhir(file: TextFile) -> Iterator[Found]:
    for row in read_objects(file):
        if isinstance(row, Rejection):
            yield row
        else:
            yield from _resources(*row)


def _resources(place: Place, resource: dict[str, Any]) -> Iterator[Found]:
    try:
        match resource.get("resourceType"):
            case "Bundle":
                for number, entry in enumerate(msgspec.convert(resource.get("entry", []), list[dict[str, Any]]), 1):
                    inner = msgspec.convert(entry.get("resource"), dict[str, Any])
                    yield from _resources(Place(str(place), number, "entry"), inner)
            case "DocumentReference" | "DiagnosticReport":
                yield _note(place, msgspec.convert(resource, _Document))
            case "Patient":
                patient = msgspec.convert(resource, _Patient)
                yield FoundPatient(read_id(patient.id, "id"), _day(patient.birth_date), _SEXES.get(patient.gender))
            case None:
                yield Rejection(place, "no resourceType")
            case _:
                yield Skipped("Resources of other types")
    except (ChartsiftError, msgspec.ValidationError) as error:
        yield Rejection(place, str(error))


def _note(place: Place, document: _Document) -> FoundNote | Skipped:
    if "entered-in-error" in (document.status, document.doc_status):
        return Skipped("Entered in error, dropped")
    attachments = [part.attachment for part in document.content if part.attachment] + document.presented_form
    if not attachments and document.resource_type == "DiagnosticReport":
        return Skipped("Reports with results but no text")
    patient = _PATIENT.fullmatch((document.subject and document.subject.reference) or "")
    if not patient:
        raise ChartsiftError("subject.reference names no Patient")
    note = Note(read_id(patient[1], "subject"), read_id(document.id, "id"), _day(document.moment), _text(attachments))
    return FoundNote(place, note, resource=document.resource_type)


def _text(attachments: list[_Attachment]) -> str:
    """Attachments of one type are pages. Those of different types are renditions: plain, unless another shows bold."""
    pages: dict[str, list[str]] = {media_type: [] for media_type in _READERS}
    others = []
    for attachment in filter(lambda attachment: attachment.data, attachments):
        header = Message()
        header["content-type"] = attachment.content_type or "text/plain"
        if (media_type := header.get_content_type()) in _READERS:
            pages[media_type].append(
                _READERS[media_type](_decoded(attachment.data or "", header.get_content_charset()))
            )
        else:
            others.append(media_type[:60])
    if renditions := [text for texts in pages.values() if (text := "\n\n".join(texts)).strip()]:
        return max(renditions, key=lambda text: "**" in text)
    if others:
        raise ChartsiftError(f"its attachment is {others[0]}, which is not text")
    if any(attachment.url for attachment in attachments):
        raise ChartsiftError("its attachment has a url and no data. Nothing is fetched: export it with the text inline")
    raise ChartsiftError("text is empty")


def _decoded(data: str, charset: str | None) -> str:
    try:
        content = base64.b64decode("".join(data.split()), validate=True)
    except ValueError:
        raise ChartsiftError("its attachment is not valid base64") from None
    try:
        return content.decode(charset or encoding_of(content, "its attachment")).removeprefix("\ufeff")
    except (ValueError, LookupError):
        raise ChartsiftError(f"its attachment is not in the charset that it names, {charset!s:.30}") from None


def _day(moment: str | None) -> datetime.date | None:
    """The day as it is written, in the hospital's own time zone. A bare year or month is no day."""
    if not moment or _YEAR_OR_MONTH.fullmatch(moment):
        return None
    try:
        return datetime.date.fromisoformat(moment[:10])
    except ValueError:
        raise ChartsiftError(f"the date {moment[:10]!r} is not a FHIR date") from None
