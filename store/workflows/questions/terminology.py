"""Choosing a project's terminology and annotator, and looking a concept up."""

from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.builtin import BUILT_IN
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.terminology.medcat import build_pack, fitting_concepts
from chartsift.engine.terminology.medcat_pack import load_pack
from chartsift.engine.terminology.snomed import clinical_part
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.terminology import (
    Pack,
    get_pack,
    remove_release,
    set_pack,
    setup_of,
    store_release,
)
from chartsift.store.project import Project
from chartsift.store.readers.release_files import release_files
from chartsift.store.readers.rf2 import is_rf2, read_rf2
from chartsift.store.readers.umls import is_umls, read_umls
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.runs.snomed_codes import missing_codes_notice

LONGEST_TERM = 200


def look_up(terminology: Terminology, term: str) -> Concept:
    if len(term) > LONGEST_TERM:
        raise ChartsiftError(f"A term has at most {LONGEST_TERM} characters")
    if concept := terminology.find(term):
        return concept
    close = terminology.suggest(term)
    advice = f". Did you mean {', '.join(close)}?" if close else ""
    raise ChartsiftError(f"The {terminology.name} terminology has no {term!r}{advice}")


def load_snomed(project: Project, path: Path, *, progress: Listener = unheard) -> str:
    """From an RF2 snapshot or a UMLS release. The project is changed only once all of it has been read."""
    lines = 0

    def report(more: int) -> None:
        nonlocal lines
        lines += more
        progress(Progress(lines, None, "lines"))

    try:
        with release_files(path) as files:
            if not (is_rf2(files) or is_umls(files)):
                raise ChartsiftError("it has neither RF2 files (sct2_Concept_...) nor UMLS files (MRCONSO.RRF)")
            concepts = clinical_part((read_rf2 if is_rf2(files) else read_umls)(files, report))
    except ChartsiftError as error:
        # A listener stops the load with an error of its own kind.
        if type(error) is not ChartsiftError:
            raise
        raise ChartsiftError(f"Nothing was loaded from {path}: {error}") from error
    account = f"Loaded {len(concepts):,} concepts as {store_release(project, concepts)}{_advice(project)}"
    criteria = [question.criterion() for question in current_questions(project) if question.is_criterion]
    return "\n".join(filter(None, [account, missing_codes_notice(criteria, setup_of(project))]))


def remove_snomed(project: Project) -> str:
    remove_release(project)
    return f"The project uses the {BUILT_IN} terminology{_advice(project)}"


def use_medcat(project: Project, pack: Path | None = None, *, progress: Listener = unheard) -> str:
    """With a user's model pack, or else one built from the project's terminology and kept beside the project."""
    terminology = setup_of(project).terminology()
    progress(Progress(0, None, "packs"))
    path = (pack or build_pack(terminology, project.path.with_name(f"{project.path.name}.medcat"))).resolve()
    known = set(fitting_concepts(load_pack(path), terminology).values())
    set_pack(project, Pack(str(path)))
    return f"The project uses MedCAT, with {path}, which knows {len(known):,} of the terminology's concepts"


def use_dictionary(project: Project) -> str:
    set_pack(project, None)
    return "The project uses the dictionary annotator"


def _advice(project: Project) -> str:
    return ". Choose MedCAT again, so that its pack is checked or rebuilt" if get_pack(project) else ""
