"""A note in a file of its own. The file's place and name say whose it is."""

import datetime
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Note
from chartsift.store.readers.cells import read_id
from chartsift.store.readers.markup import read_body, read_html
from chartsift.store.readers.n2c2 import record_date
from chartsift.store.readers.note_tables import read_note_text
from chartsift.store.readers.rows import FoundNote, Place
from chartsift.store.readers.tables import ending_of, stem_of
from chartsift.store.readers.text import read_text

HTML_ENDINGS = (".html", ".htm")
TEXT_ENDINGS = (".txt", ".text", ".md", ".rtf", *HTML_ENDINGS)

_DATE = r"(?<!\d)(?P<date>\d{4}-\d\d-\d\d|(?:19|2[01])\d\d(?:0[1-9]|1[0-2])[0-3]\d)(?!\d)"
_PATIENT_THEN_DATE = re.compile(rf"(?P<patient_id>.+?)[-_ ]+{_DATE}.*")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_NUMBERED_PREFIX = re.compile(r"(.*?\d.*?)([-_ ]).+")
_NO_PATIENT = re.compile(r"train(?:ing)?|test(?:ing)?|dev|val(?:idation)?|notes|reports|te?xt|data", re.IGNORECASE)
_PARTS = {"{patient_id}": "(?P<patient_id>[^/]+?)", "{note_id}": "(?P<note_id>[^/]+?)", "{date}": _DATE, "*": "[^/]*?"}


def read_text_note(path: Path, within: Path, names: str) -> FoundNote:
    """`within` is the file's path below the folder that is being imported."""
    parts = _named_by(names, path) if names else _named_as_usual(within)
    body = _LONE_RETURN.sub("\n", read_text(path))
    text, misread = read_note_text(body, read_html if ending_of(path) in HTML_ENDINGS else read_body)
    try:
        date = datetime.date.fromisoformat(parts["date"]) if "date" in parts else record_date(text)
    except ValueError:
        raise ChartsiftError(f"the date {parts['date']} in its name is no day of the calendar") from None
    ids = read_id(parts["patient_id"], "patient_id"), read_id(parts.get("note_id", stem_of(path)), "note_id")
    return FoundNote(Place(str(path)), Note(*ids, date, text), misread=misread)


def _named_as_usual(within: Path) -> dict[str, str]:
    """PATIENT/anything.txt, PATIENT_DATE.txt or PATIENT.txt."""
    stem = stem_of(within)
    if folders := within.parts[:-1]:
        dated = re.search(_DATE, "/".join([*folders[1:], stem]))
        return {"patient_id": folders[0], "note_id": "/".join([*folders[1:], stem])} | (
            dated.groupdict() if dated else {}
        )
    named = _PATIENT_THEN_DATE.fullmatch(stem)
    return named.groupdict() if named else {"patient_id": stem}


def _named_by(names: str, path: Path) -> dict[str, str]:
    pattern = "".join(_PARTS.get(part) or re.escape(part) for part in re.split(r"(\{\w+\}|\*)", names))
    ending = "" if names.lower().endswith(TEXT_ENDINGS) else r"\.\w+"
    if named := re.search(rf"(?:^|/){pattern}{ending}(?:\.gz)?$", path.absolute().as_posix(), re.IGNORECASE):
        return named.groupdict()
    raise ChartsiftError(f"its name does not fit {names}")


def check_names(names: str, files: Sequence[Path]) -> None:
    parts = re.findall(r"\{[^{}]*\}", names)
    if not names:
        _refuse_doubtful(file for file in files if ending_of(file) in TEXT_ENDINGS)
    elif "{patient_id}" not in parts or len(parts) != len(_PARTS.keys() & parts):
        raise ChartsiftError("A pattern of file names holds {patient_id}, and may hold {note_id} and {date}, once each")


def _refuse_doubtful(files: Iterable[Path]) -> None:
    """A wrong guess would merge two patients' charts, or split one."""
    first_with: dict[str, Path] = {}
    for file in files:
        stem, folders = stem_of(file), file.parts[:-1]
        if folders and _NO_PATIENT.fullmatch(folders[0]):
            raise ChartsiftError(
                f"Is the folder {folders[0]} a patient? If so, give --names '{{patient_id}}/{{note_id}}'."
                " If not, import that folder itself"
            )
        prefix = None if folders or _PATIENT_THEN_DATE.fullmatch(stem) else _NUMBERED_PREFIX.fullmatch(stem)
        if prefix and (other := first_with.setdefault(prefix[1], file)) != file:
            raise ChartsiftError(
                f"Are {other} and {file} notes of one patient, {prefix[1]}? If so, give"
                f" --names '{{patient_id}}{prefix[2]}{{note_id}}'. If not, give --names '{{patient_id}}'"
            )
