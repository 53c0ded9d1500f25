"""Calls to a model: the exact request and reply of each. They are both the cache and the record."""

from typing import NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project


class StoredExchange(NamedTuple):
    patient_id: str
    host: str
    model: str
    made_at: str
    request: str
    """The body that was sent, as JSON."""
    reply: str
    fault: str
    prompt_tokens: int
    reply_tokens: int


def get_exchange(project: Project, id_: str) -> StoredExchange:
    sql = """
        select patient_id, host, model, made_at, request, reply, fault, e.prompt_tokens, e.reply_tokens
        from exchanges e join transfers on transfers.id = e.transfer where e.id = ?
    """
    if row := project.execute(sql, [id_]).fetchone():
        return StoredExchange(*row)
    raise ChartsiftError("No call to a model is kept for this answer")
