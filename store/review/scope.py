"""The part of a project that a review, an evaluation or an export is about."""

from msgspec import Struct

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.stats.sampling import DEVELOPMENT
from chartsift.store.answers.members import in_cohort
from chartsift.store.project import Project
from chartsift.store.review.samples import get_sample


class Scope(Struct, frozen=True):
    """Left empty, it is the whole project. A split is the sample's if one is named, else the patient table's."""

    sample: str | None = None
    split: str | None = None
    cohort: str | None = None

    def __bool__(self) -> bool:
        return bool(self.sample or self.split or self.cohort)

    def __str__(self) -> str:
        return ", ".join(f"{part} {name}" for part in self.__struct_fields__ if (name := getattr(self, part)))


def in_scope(project: Project, scope: Scope, question: Question) -> str:
    """An SQL condition on `subject`. A sample of patients holds their notes, and one of notes holds their patients."""
    conditions = [in_cohort(project, scope.cohort)] if scope.cohort else []
    if scope.sample or scope.split:
        sample = get_sample(project, scope.sample) if scope.sample else None
        rows = f"sample_members where sample = {sample.id}" if sample else "patients where true"
        if scope.split:
            rows += f" and {_in_split(project, rows, scope)}"
        if sample and sample.unit is Unit.NOTE and question.unit is Unit.NOTE:
            conditions.append(f"(subject.patient_id, subject.note_id) in (select patient_id, note_id from {rows})")
        else:
            conditions.append(f"subject.patient_id in (select patient_id from {rows})")
    return f"({' and '.join(conditions) or 'true'})"


def _in_split(project: Project, rows: str, scope: Scope) -> str:
    known = dict(project.execute(f"select distinct split, quote(split) from {rows} and split != '' order by 1"))
    wanted = str(scope.split).strip().casefold()
    names = {wanted, DEVELOPMENT} if wanted == "dev" else {wanted}
    if matching := [quoted for split, quoted in known.items() if split.casefold() in names]:
        return f"split in ({', '.join(matching)})"
    owner = f"The sample {scope.sample}" if scope.sample else "The patient table"
    raise ChartsiftError(f"{owner} has no split named {scope.split!r}. It has: {', '.join(known) or 'none'}")
