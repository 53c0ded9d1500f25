"""FHIR R4, as bulk NDJSON or a Bundle: notes from DocumentReference and DiagnosticReport, facts from Patient."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from typing import Any

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Note, Sex
from chartsift.store.readers.cells import read_id
from chartsift.store.readers.fhir_links import Links
from chartsift.store.readers.fhir_rows import KINDS, Resource, rows_of
from chartsift.store.readers.fhir_types import Attachment, Bundle, Document, Patient, day_of
from chartsift.store.readers.json_values import read_objects
from chartsift.store.readers.markup import VisibleText, read_body, read_html, read_rtf
from chartsift.store.readers.rows import FoundNote, FoundPatient, FoundRow, Place, Rejection, Retraction, Skipped
from chartsift.store.readers.text import TextFile, encoding_of

_READERS = {
    "text/plain": read_body,
    "text/html": read_html,
    "application/xhtml+xml": read_html,
    "text/rtf": read_rtf,
    "application/rtf": read_rtf,
}
_RESOURCE_TYPE = re.compile(r"(?:[A-Z][a-z]+)+")
_SEXES: dict[str | None, Sex] = {"female": "female", "male": "male"}

Found = FoundNote | FoundPatient | FoundRow | Retraction | Rejection | Skipped


def read_fhir(file: TextFile, links: Links) -> Iterator[Found]:
    for row in read_objects(file):
        if isinstance(row, Rejection):
            yield row
        else:
            yield from _resources(*row, "", links)


def _resources(place: Place, resource: dict[str, Any], full_url: str, links: Links) -> Iterator[Found]:
    try:
        match resource.get("resourceType"):
            case "Bundle":
                bundle = msgspec.convert(resource, Bundle)
                for number, entry in enumerate(bundle.entry, 1):
                    yield from _resources(Place(str(place), number, "entry"), entry.resource, entry.full_url, links)
                if links.lacks_next_page(bundle):
                    yield Rejection(place, "it is one page of more, and the next is missing. Import all pages together")
            case "DocumentReference" | "DiagnosticReport":
                yield from _note(place, msgspec.convert(resource, Document), full_url, links)
            case "Patient":
                yield _patient(place, msgspec.convert(resource, Patient))
            case str(kind) if kind in KINDS:
                structured = msgspec.convert(resource, Resource)
                rows = [FoundRow(place, row, structured.is_retracted) for row in rows_of(structured, links.medication)]
                yield from rows
                if not rows:
                    yield Skipped("Observations with no value")
            case "Binary":
                yield Skipped("Binary resources, read with their notes")
            case str(other) if _RESOURCE_TYPE.fullmatch(other):
                yield Skipped("Resources of other types")
            case _:
                yield Rejection(place, "no resourceType, or none of FHIR's")
    except (ChartsiftError, msgspec.ValidationError) as error:
        yield Rejection(place, str(error))


def _patient(place: Place, patient: Patient) -> FoundPatient:
    death = {"death_date": patient.deceased_date_time[:10]} if patient.deceased_date_time else {}
    if death or patient.deceased_boolean is not None:
        death["vital_status"] = "dead" if death or patient.deceased_boolean else "alive"
    return FoundPatient(place, read_id(patient.id, "id"), day_of(patient.birth_date), _SEXES.get(patient.gender), death)


def _note(place: Place, document: Document, full_url: str, links: Links) -> Iterator[Found]:
    kind = document.resource_type
    if kind == "DiagnosticReport" and not (document.attachments or document.conclusion or document.is_retracted):
        yield Skipped("Reports with results but no text")
        return
    ids = document.patient_id, read_id(document.id, "id")
    for earlier in document.replaces:
        yield Retraction(place, ids[0], read_id(earlier, "relatesTo"), resource=kind, rows=0)
    if document.is_retracted or (kind == "DocumentReference" and links.is_replaced(document, full_url)):
        note = None
        with suppress(ChartsiftError, UnicodeEncodeError):
            note = Note(*ids, document.day, _reading(document, links).text.encode().decode())
        yield Retraction(place, *ids, resource=kind, note=note)
    else:
        text, misread = _reading(document, links)
        yield FoundNote(place, Note(*ids, document.day, text), resource=kind, misread=misread)


def _reading(document: Document, links: Links) -> VisibleText:
    is_conclusion = document.conclusion and not document.attachments
    return read_body(document.conclusion or "") if is_conclusion else _text(list(links.filled(document)))


def _text(attachments: list[Attachment]) -> VisibleText:
    """Attachments of one type are pages. Those of different types are renditions, which say the same."""
    pages: dict[str, list[VisibleText]] = {media_type: [] for media_type in _READERS}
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
    joined = (VisibleText(*map("\n\n".join, zip(*each, strict=True))) for each in pages.values() if each)
    if renditions := [rendition for rendition in joined if rendition.text.strip()]:
        # Plain text is best, unless another shows what was struck out, or bold.
        best = max(renditions, key=lambda each: (each.text != each.misread, "**" in each.text))
        return VisibleText(best.text, max((each.misread for each in renditions), key=lambda text: "**" in text))
    if others:
        raise ChartsiftError(f"its attachment is {others[0]}, which is not text")
    if any(attachment.url for attachment in attachments):
        raise ChartsiftError("its attachment has a url and no data. Nothing is fetched: import its Binary with it")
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
