"""Storing structured rows, and keeping their account."""

from collections import Counter
from functools import lru_cache

from chartsift.engine.terminology.concepts import Terminology
from chartsift.store.answers.terminology import setup_of
from chartsift.store.corpus.admission import Admission
from chartsift.store.corpus.fact_rows import add_row, retract_row
from chartsift.store.project import Project
from chartsift.store.readers.rows import FoundRow, Rejection
from chartsift.store.workflows.data.account import ImportReport, RejectionLog

MOST_NAMES_COUNTED, NAMES_TRIED, NAMES_SHOWN = 20_000, 2000, 10


class RowIntake:
    def __init__(self, target: Project, admission: Admission, log: RejectionLog | None, *, dry_run: bool) -> None:
        self.report = ImportReport("Rows", dry_run=dry_run)
        self._target, self._log = target, log
        self._refusal = lru_cache(maxsize=1 << 16)(admission.refusal)
        self._names: Counter[tuple[str, str, bool]] = Counter()

    def take(self, found: FoundRow) -> None:
        """Inside the caller's transaction."""
        row = found.row
        try:
            if cause := self._refusal(row.patient_id):
                self.report.reject(Rejection(found.place, cause), self._log)
                return
            if found.is_retracted:
                retract_row(self._target, row)
                self.report.skipped["Cancelled, refuted or entered in error, dropped"] += 1
                return
            is_new = add_row(self._target, row)
        except UnicodeEncodeError:
            self.report.reject(Rejection(found.place, "it holds a broken character"), self._log)
            return
        self.report.added += is_new
        self.report.already_there += not is_new
        key = row.name, row.code if row.kind != "drug" else "", not row.kind and row.value[:1].isdigit()
        if key in self._names or len(self._names) < MOST_NAMES_COUNTED:
            self._names[key] += 1

    def finish(self, project: Project) -> ImportReport:
        terminology, unknown = setup_of(project).terminology(), Counter[str]()
        for (name, code, is_number), count in self._names.most_common(NAMES_TRIED):
            if not _is_recognised(name, code, is_number, terminology):
                unknown[name[:60]] += count
        if unknown:
            self.report.remarks.append(
                f"Kept, though their names were not recognised: {unknown.total():,}. The commonest:"
            )
            self.report.remarks += [f"  {count:,}: {name}" for name, count in unknown.most_common(NAMES_SHOWN)]
        return self.report


def _is_recognised(name: str, code: str, is_number: bool, terminology: Terminology) -> bool:
    # Slow to import, and an import of notes alone does without them.
    from chartsift.engine.eligibility.wording.words import concepts_in
    from chartsift.engine.facts.rows import measurement_named
    from chartsift.engine.performance.names import has_keyword

    if measurement_named(name, terminology) or terminology.with_code(code) or has_keyword(name.encode()):
        return True
    named = [concept for concept in concepts_in(name, terminology) if not terminology.lab(concept)]
    return any(not is_number or concept.kind in ("drug", "biomarker") for concept in named)
