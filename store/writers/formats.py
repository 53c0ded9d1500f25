"""The formats that answers can be exported in."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.question import PERFORMANCE_STATUS
from chartsift.engine.questions.question import CRITERIA


class Format(NamedTuple):
    name: str
    ending: str
    """A folder has none."""
    about: str
    writer: str
    """A function in this package, imported when it is used. It takes a Selection, the file and any companion."""
    needs_text: bool = False
    only: str = ""
    """The one topic that it can hold."""
    companion: str = ""
    """What follows the file's stem in the name of a second file."""

    def load(self) -> Callable[..., None]:
        module, name = self.writer.split(".")
        write: Callable[..., None] = getattr(import_module(f"{__package__}.{module}"), name)
        return write


FORMATS = {
    format_.name: format_
    for format_ in (
        Format("jsonl", ".jsonl", "An answer on each line", "jsonl.write_jsonl"),
        Format("csv", ".csv", "A row for each answer", "tables.write_long_csv"),
        Format("csv-wide", ".csv", "A column for each question", "tables.write_wide_csv"),
        Format("xlsx", ".xlsx", "A row for each answer", "tables.write_long_xlsx"),
        Format("xlsx-wide", ".xlsx", "A column for each question", "tables.write_wide_xlsx"),
        Format("n2c2", "", "A folder of XML for the official scorer", "n2c2.write_n2c2", only=CRITERIA),
        Format("redcap", ".csv", "Data, and its dictionary", "redcap.write_redcap", companion="-dictionary.csv"),
        Format(
            "label-studio",
            ".json",
            "Tasks, and their interface",
            "label_studio.write_label_studio",
            needs_text=True,
            companion="-interface.xml",
        ),
        Format("omop", ".csv", "NOTE_NLP rows", "omop.write_note_nlp", needs_text=True),
        Format("mcode", ".ndjson", "FHIR Observations of ECOG", "mcode.write_mcode", only=PERFORMANCE_STATUS),
    )
}


def format_for(out: Path, name: str | None) -> Format:
    ending = out.suffix.lower()
    by_ending = {format_.ending: format_ for format_ in reversed(FORMATS.values()) if format_.ending}
    if not (found := FORMATS.get(name) if name else by_ending.get(ending)):
        endings = ", ".join(sorted(by_ending))
        raise ChartsiftError(f"{out.name} does not end in one of {endings}. Or give --format: {', '.join(FORMATS)}")
    if ending in by_ending and (ending == ".xlsx") != (found.ending == ".xlsx"):
        raise ChartsiftError(f"{found.name} is written as {found.ending or 'a folder'}, not as {ending}")
    return found
