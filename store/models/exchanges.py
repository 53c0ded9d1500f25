"""Calls to a model: the exact request and reply of each. They are both the cache and the record."""

import hashlib
import json
from collections.abc import Mapping
from typing import NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.route import Route
from chartsift.engine.llm.tokens import Tokens
from chartsift.store.answers.gold import visible_answers_of
from chartsift.store.answers.sources import Source
from chartsift.store.project import Project

Request = Mapping[str, object]
NO_PATIENT = ""
"""In place of a patient's id, for a call that holds only a criterion."""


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


def cached_reply(project: Project, endpoint: Endpoint, patient_id: str, request: Request) -> tuple[int, str] | None:
    """The exchange in which this very request was answered, and its reply."""
    sql = "select id, reply from exchanges where patient_id = ? and digest = ? and fault = '' order by id desc"
    row: tuple[int, str] | None = project.execute(sql, (patient_id, _digest(endpoint, request))).fetchone()
    return row


def latest_asked(project: Project, run: Source, question_id: str, viewer: Source, most: int) -> list[tuple[str, str]]:
    """The patient and note ids of the cases that a run's model answered last, less those that a double review hides."""
    sql = f"""
        select patient_id, note_id from {visible_answers_of(run, viewer)} where basis = 'model'
        order by answer desc limit :most
    """
    return sorted(project.execute(sql, {"question": question_id, "most": most}))


def is_withdrawn(project: Project, patient_id: str) -> bool:
    """A run holds charts that it read some time ago."""
    return not project.count("select count(*) from patients where patient_id = ?", [patient_id])


class Ledger:
    """Records a run's calls, each before it leaves, so that even a killed run has its account."""

    def __init__(self, project: Project, run: Source, endpoint: Endpoint, route: Route) -> None:
        self._project, self._run, self._endpoint, self._route = project, run, endpoint, route
        self._transfer: int | None = None
        self._patients: set[str] = set()

    def sending(self, patient_id: str, request: Request) -> int:
        """Gives the exchange's id."""
        execute = self._project.execute
        self._patients |= {patient_id} - {NO_PATIENT}
        with self._project.transaction():
            if self._transfer is None:
                sql = "insert into transfers (source, host, proxy, model) values (?, ?, ?, ?)"
                where = self._route.host, self._route.via, self._endpoint.model
                self._transfer = execute(sql, (self._run.id, *where)).lastrowid
            sql = "update transfers set calls = calls + 1, patients = ?, ended_at = current_timestamp where id = ?"
            execute(sql, (len(self._patients), self._transfer))
            sql = "insert into exchanges (transfer, patient_id, digest, request) values (?, ?, ?, ?)"
            added = execute(sql, (self._transfer, patient_id, _digest(self._endpoint, request), _as_json(request)))
        return added.lastrowid or 0

    def received(self, exchange: int, request: Request, reply: str, fault: str, tokens: Tokens) -> None:
        """`request` is as it was last sent, without the parameters that the model rejected."""
        with self._project.transaction():
            self._project.execute(
                "update exchanges set request = ?, reply = ?, fault = ?, prompt_tokens = ?, reply_tokens = ?"
                " where id = ?",
                (_as_json(request), reply, fault, tokens.prompt, tokens.reply, exchange),
            )
            self._project.execute(
                "update transfers set prompt_tokens = prompt_tokens + ?, reply_tokens = reply_tokens + ?,"
                " estimated = estimated or ?, ended_at = current_timestamp where id = ?",
                (tokens.prompt, tokens.reply, tokens.estimated, self._transfer),
            )


def _as_json(request: Request) -> str:
    return json.dumps(request, ensure_ascii=False)


def _digest(endpoint: Endpoint, request: Request) -> bytes:
    return hashlib.sha256(f"{endpoint.root} {endpoint.azure_version} {_as_json(request)}".encode()).digest()
