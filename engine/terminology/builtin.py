"""The terminology that ships with chartsift: MeSH, with the curated files laid over it."""

from functools import cache
from importlib.resources import files

from chartsift.engine.terminology.concepts import Concept, Draft, Kind, Sense, Terminology
from chartsift.engine.terminology.curated import curate, read_entries

BUILT_IN = "built-in"
DATA = files("chartsift.engine.terminology") / "data"
SITES_FILE = "sites.txt"


@cache
def builtin_terminology() -> Terminology:
    return Terminology(BUILT_IN, builtin_draft())


def builtin_draft() -> Draft:
    draft = mesh_draft()
    names = sorted(file.name for file in DATA.iterdir() if file.name.endswith(".txt") and file.name != SITES_FILE)
    curate(draft, (entry for name in names for entry in read_entries(name, (DATA / name).read_text("utf-8-sig"))))
    return draft


def mesh_draft() -> Draft:
    draft = Draft()
    kinds = {kind.value: kind for kind in Kind}
    for line in (DATA / "mesh.tsv").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        concept_id, kind, name, parents, keys = line.split("\t")
        draft.concepts[concept_id] = Concept(concept_id, name, kinds[kind])
        for parent in parents.split():
            draft.links.add((concept_id, parent))
        for key in keys.split("|"):
            draft.senses[key] = [Sense(concept_id, key)]
    return draft
