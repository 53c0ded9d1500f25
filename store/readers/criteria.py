"""Criteria in a spreadsheet: an id and a question on each row, and perhaps a role."""

from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.trials.sections import Role
from chartsift.store.readers.rows import Rejection
from chartsift.store.readers.tables import read_table

_ROLES: dict[str, Role] = {"": "inclusion", "inclusion": "inclusion", "exclusion": "exclusion"}


def read_criteria(path: Path) -> list[Criterion]:
    """Any faulty row refuses the file, since a trial that lacks one criterion admits the wrong patients."""
    criteria: dict[str, Criterion] = {}
    for row in read_table(path, ["id", "question"]):
        if isinstance(row, Rejection):
            raise ChartsiftError(str(row))
        place, cells = row
        id_, question, role = (cells.pop(name, "").strip() for name in ("id", "question", "role"))
        for name, cell in cells.items():
            # Remarks may be passed over, but not what was meant to change the criterion.
            if cell.strip() and (name in Criterion.__struct_fields__ or cell.strip().lower() in _ROLES):
                raise ChartsiftError(
                    f"{place}: the column {name} would be ignored. A table gives id, question and role"
                )
        if not (id_ and question):
            raise ChartsiftError(f"{place}: a criterion needs an id and a question")
        if id_.casefold() in criteria:
            raise ChartsiftError(f"{place}: the id {id_} is used twice")
        if role.lower() not in _ROLES:
            raise ChartsiftError(f"{place}: the role {role!r} is not inclusion or exclusion")
        criteria[id_.casefold()] = Criterion(id=id_, question=question, role=_ROLES[role.lower()])
    if not criteria:
        raise ChartsiftError(f"{path} lists no criteria")
    return list(criteria.values())
