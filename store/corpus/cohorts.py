"""Cohorts: named filters on the patient table and on answers."""

from collections.abc import Iterable

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.study.filters import Filter
from chartsift.store.corpus.patients import Patient
from chartsift.store.project import Project


class Cohort(msgspec.Struct, frozen=True):
    name: str
    filters: tuple[Filter, ...] = ()

    @property
    def definition(self) -> str:
        return " and ".join(map(str, self.filters))

    @property
    def questions(self) -> list[str]:
        return [each.column for each in self.filters if each.is_question]

    def among(self, patients: Iterable[Patient]) -> list[Patient]:
        """They come from `patients_with_answers`."""
        return [one for one in patients if all(each.test(one.cell(each.column)) for each in self.filters)]


EVERYONE = Cohort("everyone")


def list_cohorts(project: Project) -> list[Cohort]:
    rows = project.execute("select name, filters from cohorts order by rowid")
    return [Cohort(name, msgspec.json.decode(filters, type=tuple[Filter, ...])) for name, filters in rows]


def find_cohort(project: Project, name: str) -> Cohort | None:
    wanted = name.strip().casefold()
    return next((each for each in (EVERYONE, *list_cohorts(project)) if each.name.casefold() == wanted), None)


def get_cohort(project: Project, name: str) -> Cohort:
    if cohort := find_cohort(project, name):
        return cohort
    known = ", ".join(cohort.name for cohort in list_cohorts(project)) or "none yet; add-cohort makes one"
    raise ChartsiftError(f"There is no cohort {name!r}. The project has: {known}")


def put_cohort(project: Project, cohort: Cohort) -> None:
    sql = "insert into cohorts values (?, ?) on conflict do update set filters = excluded.filters"
    with project.transaction():
        project.execute(sql, (cohort.name, msgspec.json.encode(cohort.filters).decode()))


def delete_cohort(project: Project, cohort: Cohort) -> None:
    with project.transaction():
        project.execute("delete from cohorts where name = ?", [cohort.name])
