"""Importing structured rows."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.admission import Admission
from chartsift.store.corpus.patients import report_death, set_patient_facts
from chartsift.store.project import Project
from chartsift.store.readers.dates import UnsettledOrder
from chartsift.store.readers.fact_tables import (
    Concepts,
    fact_table,
    is_concept_table,
    people_table,
    read_fact_table,
    read_people,
)
from chartsift.store.readers.fhir import read_fhir
from chartsift.store.readers.notes import Found, ReadOptions, is_fhir, links_among
from chartsift.store.readers.rows import FoundPatient, FoundRow, Place, Rejection, Skipped
from chartsift.store.readers.text import TextFile
from chartsift.store.workflows.data.account import ImportReport
from chartsift.store.workflows.data.import_notes import ImportOptions, importing
from chartsift.store.workflows.data.row_intake import RowIntake
from chartsift.store.workflows.progress import Listener, Progress, unheard

ROWS_IN_BATCH = 10_000


def import_facts(
    project: Project, paths: Sequence[Path], options: ImportOptions | None = None, *, progress: Listener = unheard
) -> list[ImportReport]:
    options = options or ImportOptions()
    with importing(project, paths, options) as (files, target, log):
        admission = Admission(target, distinct_ids=options.distinct_ids)
        intake, found = RowIntake(target, admission, log, dry_run=options.dry_run), _read(files, options.reading)
        report = intake.report
        while batch := list(islice(found, ROWS_IN_BATCH)):
            with target.transaction():
                for row in batch:
                    if isinstance(row, FoundRow):
                        intake.take(row)
                    elif isinstance(row, Rejection):
                        report.reject(row, log)
                    elif isinstance(row, Skipped):
                        report.skipped[row.what] += row.rows
                    elif not isinstance(row, FoundPatient):
                        report.skipped["Notes, which `import` takes"] += getattr(row, "rows", 1)
                    elif cause := admission.refusal(row.patient_id):
                        report.reject(Rejection(row.place, cause), log)
                    else:
                        set_patient_facts(target, row.patient_id, birth_date=row.birth_date, sex=row.sex)
                        report_death(target, row.patient_id, row.death)
                        report.skipped["Patients, read for birth date, sex and death"] += 1
            progress(Progress(report.read, None, "rows"))
    if not report.read:
        raise ChartsiftError(f"No rows were found in {', '.join(map(str, paths[:5]))}")
    return [intake.finish(project)]


def _read(files: Sequence[tuple[Path, Path]], reading: ReadOptions) -> Iterator[Found]:
    """One bad file among several is a rejection. OMOP's concepts are read first, wherever they stand."""
    with closing(Concepts()) as concepts, closing(links_among(files)) as links:
        paths = [path for path, _ in files]
        for path in paths.copy():
            # A faulty file is rejected when its turn comes.
            with suppress(ChartsiftError, OSError):
                if is_concept_table(fact_table(path, {})):
                    concepts.add(path)
                    paths.remove(path)
        for path in paths:
            found = None
            try:
                for found in read_fhir(TextFile(path), links) if is_fhir(path) else _rows(path, reading, concepts):
                    yield found
            except (ChartsiftError, OSError) as error:
                if isinstance(error, UnsettledOrder) or (len(files) == 1 and not found):
                    raise
                cause = error.strerror if isinstance(error, OSError) else error
                yield Rejection(Place(str(path)), f"{cause}{'. The rest of it was not read' if found else ''}")


def _rows(path: Path, reading: ReadOptions, concepts: Concepts) -> Iterator[Found]:
    table = fact_table(path, reading.columns)
    if (
        table.missing
        and not (people := people_table(path)).missing
        and {"birth_date", "death_date"} & set(people.fields)
    ):
        return read_people(people, reading.date_order)
    return read_fact_table(table, reading.date_order, concepts)
