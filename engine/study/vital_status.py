"""What a patient table's columns say of death, under their usual names and in their usual spellings."""

import datetime
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal, NamedTuple

VitalStatus = Literal["alive", "dead"]

_WHOSE = r"(?:pt|pat|patient)?"
_WHEN = r"(?:date|dt|datetime|dttm|time|year)"
_DEATH = r"(?:death|deceased|dead|died|expired?)"
_DATE_COLUMN = re.compile(rf"{_WHOSE}(?:dod|{_DEATH}(?:{_WHEN}|on)|{_WHEN}(?:of)?{_DEATH})")
_STATUS_COLUMN = re.compile(rf"{_WHOSE}(?:vital|living|life|survival|os|mortality|death)stat(?:us)?(?:c|cname)?")
_ANY_STATUS_COLUMN = re.compile(rf"{_WHOSE}(?:last|current|followup)?(?:status(?:cname)?|outcome)")
_FLAG_COLUMN = re.compile(rf"{_WHOSE}(?:is|has)?(?:{_DEATH}|(alive|living))(?:yn|flag|ind|indicator|boolean)?")
_DEAD = re.compile(r"(?:\d\W+|patient )?(?:dead|deceased|died|expired|death|dod)\b.*")
_ALIVE = re.compile(r"(?:\d\W+|patient )?(?:alive|living|not deceased)\b.*")
_YES, _NO = re.compile(r"y|yes|t|true|1(?:\.0)?"), re.compile(r"n|no|f|false|0(?:\.0)?")
_CODE = re.compile(rf"\d(?:\.0)?|{_YES.pattern}|{_NO.pattern}")
_NO_DEATH = re.compile(r"[^1-9]*|.*(?<!\d)(?:9999|8888|1900|1899|1840|1753|0001).*")
_LETTERS: dict[str, VitalStatus] = {"d": "dead", "a": "alive", "l": "alive"}
_DATE_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%b-%Y", "%d%b%Y")


class Death(NamedTuple):
    date: datetime.date | None
    status: VitalStatus | None


def death_in(cells: Mapping[str, str]) -> Death:
    """Any column that says dead is believed, since one that says alive may only be older."""
    dates = [cell for column, cell in cells.items() if is_death_date(column) and not _NO_DEATH.fullmatch(cell)]
    said = {status_in(column, cell) for column, cell in cells.items()}
    status: VitalStatus | None = "dead" if dates or "dead" in said else "alive" if "alive" in said else None
    return Death(next(filter(None, map(_day, dates)), None), status)


def is_death_date(column: str) -> bool:
    return bool(_DATE_COLUMN.fullmatch(column.replace("_", "")))


def is_status_column(column: str) -> bool:
    return bool(_STATUS_COLUMN.fullmatch(column.replace("_", "")))


def is_status_code(column: str, cell: str) -> bool:
    """Cancer registries write 0 for dead, and survival analyses 1."""
    return is_status_column(column) and bool(_CODE.fullmatch(cell.lower()))


def status_in(column: str, cell: str) -> VitalStatus | None:
    name, cell = column.replace("_", ""), cell.lower()
    flag, is_status = _FLAG_COLUMN.fullmatch(name), _STATUS_COLUMN.fullmatch(name)
    if not (flag or is_status or _ANY_STATUS_COLUMN.fullmatch(name) or is_death_date(name)):
        return None
    if _DEAD.fullmatch(cell) or _ALIVE.fullmatch(cell):
        return "dead" if _DEAD.fullmatch(cell) else "alive"
    if flag and (_YES.fullmatch(cell) or _NO.fullmatch(cell) or _day(cell)):
        return "dead" if bool(_NO.fullmatch(cell)) == bool(flag[1]) else "alive"
    return _LETTERS.get(cell) if is_status else None


def _day(cell: str) -> datetime.date | None:
    """None unless it can be only one day. An import writes ISO dates, but format 1 kept some as they came."""
    days = set()
    for form in _DATE_FORMS if len(cell) >= len("YYYYMMDD") and not _NO_DEATH.fullmatch(cell) else ():
        with suppress(ValueError):
            days.add(datetime.datetime.strptime(re.split(r" |T(?=\d\d:)", cell)[0], form).date())
    return days.pop() if len(days) == 1 else None
