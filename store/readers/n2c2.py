"""The XML of the 2018 n2c2 challenge: one patient a file, with notes and labels."""

import datetime
import re
from collections.abc import Iterator
from pathlib import Path

from defusedxml import DefusedXmlException, ElementTree

from chartsift.engine.records import Note
from chartsift.store.readers.rows import Label, Place, Rejection

_END_OF_NOTE = re.compile(r"^\*{100}\s*$", re.MULTILINE)
_RECORD_DATE = re.compile(r"Record date: (\d{4}-\d\d-\d\d)")


def read_n2c2(path: Path) -> Iterator[tuple[Place, Note | Label] | Rejection]:
    place, patient_id = Place(str(path), 1), path.stem
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, DefusedXmlException) as error:
        yield Rejection(place, f"not readable XML: {error}")
        return
    if root is None or root.tag != "PatientMatching":
        yield Rejection(place, "not an n2c2 record, whose root is PatientMatching")
        return
    texts = filter(None, map(str.strip, _END_OF_NOTE.split(root.findtext("TEXT", ""))))
    for number, text in enumerate(texts, 1):
        stated = _RECORD_DATE.match(text)
        try:
            date = datetime.date.fromisoformat(stated[1]) if stated else None
        except ValueError:
            yield Rejection(place, f"note {number} has an impossible record date")
        else:
            yield place, Note(patient_id, f"{patient_id}-{number}", date, text)
    for tag in root.iterfind("TAGS/*"):
        yield place, Label(patient_id, "", tag.tag, tag.get("met", ""))
