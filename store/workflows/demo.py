"""The demo project."""

from importlib.resources import as_file, files
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import platformdirs

from chartsift.engine.errors import ChartsiftError
from chartsift.store.cohorts import find_cohort
from chartsift.store.demo.oncology import oncology_cohort
from chartsift.store.notes import corpus_size
from chartsift.store.project import Project
from chartsift.store.properties import get_property, set_property
from chartsift.store.workflows.add_questions import add_questions
from chartsift.store.workflows.cohorts import add_cohort
from chartsift.store.workflows.import_labels import import_labels
from chartsift.store.workflows.import_notes import import_notes
from chartsift.store.workflows.import_patients import import_patients
from chartsift.store.workflows.run import RunRequest, run
from chartsift.store.workflows.status import NOTICE
from chartsift.store.workflows.study_plan import StudyPlan, save_plan

COHORT = "stage IV NSCLC"
DEMO_NOTICE = (
    "Demo: these charts are synthetic and model-labelled, and the rules were developed on them."
    " Expect lower scores on your own notes."
)


def build_demo(path: Path | None = None) -> Path:
    """Make the demo, or bring it up to date. Labels given in it are kept."""
    path = path or platformdirs.user_data_path("chartsift", ensure_exists=True) / "demo.db"
    with Project(path, create=True) as project, as_file(files("chartsift.store.demo") / "data") as data:
        if corpus_size(project)[1] and not get_property(project, NOTICE):
            raise ChartsiftError(f"{path} is a project with notes of its own. Give the demo another path")
        set_property(project, NOTICE, DEMO_NOTICE)
        import_notes(project, sorted(data.glob("*-notes.jsonl")))
        if not find_cohort(project, COHORT):
            _add_oncology_cohort(project)
        add_questions(project, "n2c2")
        add_questions(project, "ps")
        for labels in sorted(data.glob("*-labels.csv")):
            import_labels(project, labels)
        run(project, RunRequest(workers=1))
    return path


def _add_oncology_cohort(project: Project) -> None:
    patients, charts = zip(*oncology_cohort(), strict=True)
    with TemporaryDirectory() as folder:
        for name, rows in (("notes", chain.from_iterable(charts)), ("registry", patients)):
            Path(folder, f"{name}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(rows))
        import_notes(project, [Path(folder, "notes.jsonl")])
        import_patients(project, Path(folder, "registry.jsonl"))
    add_cohort(project, COHORT, "cancer = NSCLC and stage = IV* and age >= 18")
    save_plan(project, StudyPlan(COHORT))
