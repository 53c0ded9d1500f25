"""Who answered: runs, reviewers, the reference labels, and gold. All share one namespace."""

import datetime
from enum import StrEnum
from typing import Any

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.ruleset import ruleset_of
from chartsift.store.project import Project

GOLD = "gold"
REFERENCE = "reference"
ADJUDICATED = "adjudicated"

_NOW = "strftime('%Y-%m-%d %H:%M:%f')"
_SELECT = "select id, name, kind, settings, chartsift_version, started_at, finished_at, seconds from sources"


class SourceKind(StrEnum):
    GOLD = "gold"
    ADJUDICATION = "adjudication"
    REFERENCE = "reference"
    REVIEWER = "reviewer"
    RUN = "run"


class RunSettings(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that decides a run's answers, besides the charts and the questions."""

    as_of: datetime.date | None = None
    model: ModelSettings | None = None
    terminology: str = ""
    cohort: str | None = None
    sample: str | None = None
    """What it kept to when it was last started."""
    for_trials: bool = False
    """Screening made it, and it holds only some patients' answers."""

    @property
    def method(self) -> str:
        return self.model.title if self.model else "rules"


class Source(msgspec.Struct, frozen=True):
    id: int
    name: str
    kind: SourceKind
    settings: RunSettings
    chartsift_version: str | None
    started_at: str | None
    """In UTC, when a run was last started or continued."""
    finished_at: str | None
    seconds: float

    @property
    def is_run(self) -> bool:
        return self.kind is SourceKind.RUN

    @property
    def ruleset(self) -> int:
        """What would make its answers now."""
        return ruleset_of(self.settings.terminology)


def _source_from(row: tuple[Any, ...]) -> Source:
    return Source(row[0], row[1], SourceKind(row[2]), msgspec.json.decode(row[3], type=RunSettings), *row[4:])


def list_runs(project: Project) -> list[Source]:
    """Latest first."""
    return [_source_from(row) for row in project.execute(f"{_SELECT} where kind = 'run' order by started_at desc")]


def list_sources(project: Project) -> list[Source]:
    """Runs, then gold, then everyone who has given a label."""
    sql = f"{_SELECT} where kind = 'gold' or rank and exists (select 1 from standing where source = sources.id)"
    return list_runs(project) + [_source_from(row) for row in project.execute(sql)]


def has_answers(project: Project, source: Source) -> bool:
    return bool(project.count("select exists (select 1 from standing where source = ?)", [source.id]))


def latest_run(project: Project) -> Source | None:
    """A run that stopped before its first answer, or that screening made, does not hide the one before it."""
    return max(
        list_runs(project), key=lambda run: (has_answers(project, run), not run.settings.for_trials), default=None
    )


def latest_model_run(project: Project) -> Source | None:
    return next((run for run in list_runs(project) if run.settings.model and has_answers(project, run)), None)


def find_source(project: Project, name: str) -> Source | None:
    row = project.execute(f"{_SELECT} where name = ?", [name.strip()]).fetchone()
    return _source_from(row) if row else None


def get_source(project: Project, name: str) -> Source:
    if source := find_source(project, name):
        return source
    known = ", ".join(source.name for source in list_sources(project))
    raise ChartsiftError(f"There is no run or reviewer named {name!r}. The project has: {known}")


def get_run(project: Project, name: str) -> Source:
    if not (source := get_source(project, name)).is_run:
        raise ChartsiftError(f"{source.name} is not a run. Gold is always used where there is any")
    return source


def claim_source(project: Project, name: str, kind: SourceKind) -> Source:
    """The source of that name, made if it is new."""
    if not name.strip():
        raise ChartsiftError(f"A {kind} needs a name")
    if not find_source(project, name):
        if project.is_read_only and kind is SourceKind.REVIEWER:
            return Source(0, name.strip(), kind, RunSettings(), None, None, None, 0)
        with project.transaction():
            project.execute("insert or ignore into sources (name, kind) values (?, ?)", (name.strip(), kind))
    source = get_source(project, name)
    if source.kind is not kind:
        raise ChartsiftError(f"A {kind} cannot be named {name!r}: that is the name of a {source.kind} source")
    return source


def start_run(project: Project, name: str, settings: RunSettings, chartsift_version: str) -> Source:
    with project.transaction():
        run = claim_source(project, name, SourceKind.RUN)
        project.execute(
            f"update sources set settings = ?, chartsift_version = ?, started_at = {_NOW}, finished_at = null"
            " where id = ?",
            (msgspec.json.encode(settings).decode(), chartsift_version, run.id),
        )
        row = ruleset_of(settings.terminology), chartsift_version, settings.terminology
        project.execute("insert or ignore into rulesets values (?, ?, ?)", row)
    return get_source(project, name)


def rules_behind(project: Project, run: Source) -> list[str]:
    """What made a run's standing answers. Only the first release left that unrecorded."""
    sql = """
        select chartsift_version, ruleset from (select distinct ruleset from standing where source = ?)
        left join rulesets on id = ruleset
    """
    rows = project.execute(sql, [run.id])
    return [f"chartsift {version}, rules {id_:08x}" if id_ else "chartsift 0.1.0" for version, id_ in rows]


def newer_rules_notice(project: Project, *sources: Source | None) -> str:
    sql = "select exists (select 1 from standing where source = ? and ruleset != ?)"
    return "\n".join(
        f"Newer rules exist than made run {source.name}. Continuing it answers again; a new run leaves it as it is."
        for source in sources
        if source and source.is_run and project.count(sql, (source.id, source.ruleset))
    )


def stop_run(project: Project, run: Source, seconds: float, *, finished: bool) -> None:
    with project.transaction():
        sql = f"update sources set seconds = seconds + ?, finished_at = case when ? then {_NOW} end where id = ?"
        project.execute(sql, (seconds, finished, run.id))
