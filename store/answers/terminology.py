"""What a project finds concepts with: its release of SNOMED CT and its MedCAT pack, if it has them."""

import gc
import zlib
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, json, msgpack

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.builtin import BUILT_IN, builtin_terminology
from chartsift.engine.terminology.concepts import Terminology
from chartsift.engine.terminology.medcat_pack import fingerprint
from chartsift.engine.terminology.snomed import Clinical, snomed_terminology
from chartsift.store.project import Project
from chartsift.store.properties import get_property, set_property


class Pack(Struct, frozen=True):
    path: str
    fingerprint: str = ""


def release_name(project: Project) -> str | None:
    row = project.execute("select name from snomed_release").fetchone()
    return str(row[0]) if row else None


def read_release(project: Project, name: str) -> list[Clinical]:
    if not (row := project.execute("select concepts from snomed_release where name = ?", [name]).fetchone()):
        raise ChartsiftError(f"The project's terminology is no longer {name}")
    return msgpack.decode(zlib.decompress(row[0]), type=list[Clinical])


def store_release(project: Project, concepts: Sequence[Clinical]) -> str:
    """Returns the release's name, which changes with its content."""
    content = msgpack.encode(concepts)
    name, compressed = f"SNOMED CT {sha256(content).hexdigest()[:8]}", zlib.compress(content, 1)
    with project.transaction():
        remove_release(project)
        project.execute("insert into snomed_release values (?, ?)", [name, compressed])
    return name


def remove_release(project: Project) -> None:
    with project.transaction():
        project.execute("delete from snomed_release")


def get_pack(project: Project) -> Pack | None:
    written = get_property(project, "medcat pack")
    if not written:
        return None
    # The file may have been replaced since it was chosen.
    path = json.decode(written, type=Pack).path
    return Pack(path, fingerprint(Path(path)))


def set_pack(project: Project, pack: Pack | None) -> None:
    set_property(project, "medcat pack", json.encode(pack).decode() if pack else "")


class Setup(NamedTuple):
    """Enough for another process to find concepts as the project does."""

    project: Path
    release: str | None
    pack: Pack | None

    def __str__(self) -> str:
        annotator = f"MedCAT, with {self.pack.path}" if self.pack else "dictionary"
        return f"Terminology: {self.release or BUILT_IN}\nAnnotator: {annotator}"

    @property
    def name(self) -> str:
        """What a run records. It differs whenever the concepts found may."""
        return (self.release or BUILT_IN) + (f" (MedCAT {self.pack.fingerprint})" if self.pack else "")

    def terminology(self) -> Terminology:
        return _snomed(self.project, self.release) if self.release else builtin_terminology()


def setup_of(project: Project) -> Setup:
    return Setup(project.path.resolve(), release_name(project), get_pack(project))


@lru_cache(maxsize=1)
def _snomed(path: Path, release: str) -> Terminology:
    # Millions of objects are made and all are kept, so the collector would only walk them again and again.
    gc.disable()
    try:
        with Project(path) as project:
            return snomed_terminology(release, read_release(project, release))
    finally:
        gc.enable()
