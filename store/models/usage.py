"""What went where: each run's hosts, models, times, patients and tokens."""

import msgspec
from msgspec import Struct

from chartsift.store.answers.sources import Source
from chartsift.store.project import Project


class Transfer(Struct, frozen=True, array_like=True):
    """All that was sent from one start of a run to its stop. Times are in UTC."""

    run: str
    host: str
    proxy: str | None
    model: str
    started_at: str
    ended_at: str
    patients: int
    calls: int
    prompt_tokens: int
    reply_tokens: int
    estimated: bool
    """Whether some tokens were counted here, as the server gave no count."""


class PatientSent(Struct, frozen=True):
    patient_id: str
    host: str
    model: str
    first_at: str
    last_at: str
    calls: int


class Usage(Struct, frozen=True):
    calls: int
    prompt_tokens: int
    reply_tokens: int
    host: str
    """Several are joined by commas."""
    estimated: bool

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens


def list_transfers(project: Project) -> list[Transfer]:
    """Oldest first."""
    sql = """
        select iif(kind = 'run', sources.name, '(criteria only)'), host, proxy, model, t.started_at, ended_at,
               patients, calls, prompt_tokens, reply_tokens, estimated
        from transfers t join sources on sources.id = t.source order by t.id
    """
    return msgspec.convert(project.execute(sql).fetchall(), list[Transfer], strict=False)


def usage_of(project: Project, run: Source) -> Usage | None:
    """What a run has sent in all, or None if it has sent nothing."""
    sql = """
        select sum(calls), sum(prompt_tokens), sum(reply_tokens), group_concat(distinct host), max(estimated)
        from transfers where source = ?
    """
    calls, prompt_tokens, reply_tokens, host, estimated = project.execute(sql, [run.id]).fetchone()
    return Usage(calls, prompt_tokens, reply_tokens, host, bool(estimated)) if calls else None


def list_patients_sent(project: Project) -> list[PatientSent]:
    sql = """
        select patient_id, host, model, min(made_at), max(made_at), count(*)
        from exchanges join transfers on transfers.id = transfer where patient_id != ''
        group by patient_id, host, model
    """
    return [PatientSent(*row) for row in project.execute(sql)]
