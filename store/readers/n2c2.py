"""The XML of the 2018 n2c2 challenge: one patient a file, with notes and labels."""

import datetime
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Note
from chartsift.store.readers.cells import read_id
from chartsift.store.readers.limits import DEEPEST_NESTING, TOO_DEEP
from chartsift.store.readers.rows import FoundNote, Label, Place, Rejection
from chartsift.store.readers.tables import stem_of
from chartsift.store.readers.text import read_text

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

END_OF_NOTE = re.compile(r"^[ \t]*\*{100}[ \t]*$", re.MULTILINE)
RECORD_DATE = re.compile(r"\s*Record date:\s*(\d{4}-\d\d-\d\d)?", re.IGNORECASE)


def read_n2c2(path: Path) -> Iterator[FoundNote | Label | Rejection]:
    patient_id, root = read_id(unquote(stem_of(path)), "The file's name"), _root(path)
    texts = filter(None, map(str.strip, END_OF_NOTE.split("".join(root.findall("TEXT")[0].itertext()))))
    for number, text in enumerate(texts, 1):
        place = Place(str(path), number, "note")
        try:
            yield FoundNote(place, Note(patient_id, f"{patient_id}-{number}", record_date(text), text))
        except ChartsiftError as error:
            yield Rejection(place, str(error))
    for number, tag in enumerate(root.iterfind("TAGS/*"), 1):
        yield Label(Place(str(path), number, "tag"), patient_id, "", tag.tag, tag.get("met", ""))


def record_date(text: str) -> datetime.date | None:
    if not (stated := RECORD_DATE.match(text)):
        return None
    try:
        return datetime.date.fromisoformat(stated[1] or "")
    except ValueError:
        raise ChartsiftError("its record date is not a day written as YYYY-MM-DD") from None


def _root(path: Path) -> "Element":
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(read_text(path).lstrip())
    except DefusedXmlException:
        raise ChartsiftError(f"{path} declares XML entities, which are refused") from None
    except ElementTree.ParseError as error:
        raise ChartsiftError(f"{path} is not readable XML: {error}") from None
    if root.tag != "PatientMatching" or root.find("TEXT") is None:
        raise ChartsiftError(f"{path} is XML, but not an n2c2 record, which is a PatientMatching with a TEXT")
    level = [root]
    for _ in range(DEEPEST_NESTING):
        if not (level := [child for element in level for child in element]):
            return root
    raise ChartsiftError(f"{path} is {TOO_DEEP}")
