"""A folder of XML files, as the official scorer of the 2018 n2c2 challenge reads them."""

import re
from pathlib import Path
from urllib.parse import quote

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import MET, NOT_MET, Note
from chartsift.store.corpus.notes import get_chart
from chartsift.store.readers.n2c2 import RECORD_DATE
from chartsift.store.writers.selection import Selection

_END_OF_NOTE = "*" * 100
_TAG_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_n2c2(selection: Selection, folder: Path) -> None:
    for (patient_id, _), answers in selection.by_subject():
        tags = []
        for question, stored in answers.items():
            if not _TAG_NAME.fullmatch(question):
                selection.left_out[f"as {question} cannot be the name of an XML tag"] += 1
            elif stored.answer.value not in (MET, NOT_MET):
                selection.left_out[
                    f"as n2c2 XML cannot hold {stored.answer.value}, and the scorer needs every tag"
                ] += 1
            else:
                tags.append(f'<{question} met="{stored.answer.value}" />\n')
        notes = get_chart(selection.project, patient_id).notes if selection.with_text else ()
        text = _NOT_IN_XML.sub(" ", "".join(map(_record, notes))).replace("]]>", "]]]]><![CDATA[>")
        try:
            file = (folder / f"{_file_name(patient_id)}.xml").open("x", encoding="utf-8", newline="")
        except FileExistsError:
            raise ChartsiftError(f"This disk cannot tell {patient_id} from an id that differs only in case") from None
        with file:
            file.write('<?xml version="1.0" encoding="UTF-8" ?>\n<PatientMatching>\n')
            file.write(f"<TEXT><![CDATA[\n{text}]]></TEXT>\n<TAGS>\n{''.join(tags)}</TAGS>\n</PatientMatching>\n")


def _record(note: Note) -> str:
    heading = f"Record date: {note.date}\n\n" if note.date and not RECORD_DATE.match(note.text) else ""
    return f"\n{heading}{note.text}\n\n{_END_OF_NOTE}\n"


def _file_name(patient_id: str) -> str:
    """An id may hold a slash, or begin as a hidden file's name does."""
    return re.sub(r"^[._]", lambda first: f"%{ord(first[0]):02X}", quote(patient_id, safe=""))
