"""What FHIR resources say of one another, gathered first, since they come in any order and in any file."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.fhir_rows import Coded
from chartsift.store.readers.fhir_types import Attachment, Bundle, Document, id_in
from chartsift.store.readers.json_values import read_objects
from chartsift.store.readers.rows import Rejection
from chartsift.store.readers.text import TextFile

_MAY_LINK = re.compile(r'"(?:Binary|Bundle|Medication|replaces)"')


class Links:
    """Binaries and Medications are kept in a temporary file with no name, gone when this is closed or killed."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect("")
        self._connection.execute("create table binaries (id primary key, content_type, data)")
        self._replaced: set[tuple[str, str]] = set()
        self._pages: set[str] = set()
        self._matches: dict[int, set[str]] = defaultdict(set)

    def gather(self, file: TextFile) -> None:
        for row in read_objects(file, _MAY_LINK):
            if not isinstance(row, Rejection):
                self._gather(row[1], "")

    def is_replaced(self, document: Document, full_url: str) -> bool:
        return any((document.patient_id, name) in self._replaced for name in document.names(full_url))

    def lacks_next_page(self, bundle: Bundle) -> bool:
        is_whole = bundle.total and len(self._matches[bundle.total]) >= bundle.total
        return any(url not in self._pages for url in bundle.urls("next")) and not is_whole

    def filled(self, document: Document) -> Iterator[Attachment]:
        """Its attachments, each with the data of the Binary that it points to."""
        for attachment in document.attachments:
            url = "" if attachment.data else attachment.url or ""
            held = [(one.content_type, one.data) for one in document.contained if url == f"#{one.id}"]
            sql = "select content_type, data from binaries where id = ?"
            if url and (found := held[0] if held else self._connection.execute(sql, [id_in(url)]).fetchone()):
                yield Attachment(found[0] or attachment.content_type, found[1])
            else:
                yield attachment

    def medication(self, id_: str) -> Coded | None:
        found = self._connection.execute("select data from binaries where id = ?", [f"Medication/{id_}"]).fetchone()
        return msgspec.json.decode(found[0], type=Coded) if found else None

    def close(self) -> None:
        self._connection.close()

    def _gather(self, resource: dict[str, Any], full_url: str) -> None:
        """A faulty resource is rejected when its turn comes."""
        with suppress(ChartsiftError, msgspec.ValidationError, UnicodeEncodeError):
            match resource.get("resourceType"):
                case "Bundle":
                    bundle = msgspec.convert(resource, Bundle)
                    self._pages.update(bundle.urls("self"))
                    for entry in bundle.entry:
                        if bundle.total and entry.search.get("mode", "match") == "match":
                            self._matches[bundle.total].add(str(entry.resource.get("id")))
                        self._gather(entry.resource, entry.full_url)
                case "Binary":
                    binary = msgspec.convert(resource, Attachment)
                    rows = [(id_, binary.content_type, binary.data) for id_ in {binary.id, id_in(full_url)} if id_]
                    self._connection.executemany("insert or replace into binaries values (?, ?, ?)", rows)
                case "Medication":
                    coded = msgspec.json.encode(msgspec.convert(resource.get("code"), Coded))
                    held = [(f"Medication/{id_}", coded) for id_ in (resource.get("id"), id_in(full_url)) if id_]
                    self._connection.executemany("insert or replace into binaries values (?, null, ?)", held)
                case "DocumentReference":
                    document = msgspec.convert(resource, Document)
                    self._replaced.update((document.patient_id, name) for name in document.replaces)
