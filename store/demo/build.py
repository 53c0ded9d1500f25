"""The demo project."""

import datetime
from collections.abc import Iterable
from importlib.resources import as_file, files
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import platformdirs

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.question import ECOG
from chartsift.engine.records import NOT_REPORTED
from chartsift.store.answers.questions import current_questions
from chartsift.store.corpus.notes import corpus_size
from chartsift.store.demo.oncology import Visit, oncology_cohort, pathology_reports, simulated_labels
from chartsift.store.project import Project
from chartsift.store.properties import get_property, set_property
from chartsift.store.review.samples import Design, list_members
from chartsift.store.trials.history import screened_trials
from chartsift.store.workflows.data.import_appointments import import_appointments
from chartsift.store.workflows.data.import_facts import import_facts
from chartsift.store.workflows.data.import_labels import import_labels
from chartsift.store.workflows.data.import_notes import import_notes
from chartsift.store.workflows.data.import_patients import import_patients
from chartsift.store.workflows.data.search import index_notes
from chartsift.store.workflows.data.status import NOTICE
from chartsift.store.workflows.questions.add_questions import add_questions
from chartsift.store.workflows.review.draw_sample import draw_sample
from chartsift.store.workflows.runs.run import RunRequest, run
from chartsift.store.workflows.study.cohorts import add_cohort
from chartsift.store.workflows.study.plan import StudyPlan, save_plan
from chartsift.store.workflows.trials.screen import screen_all

DEMO_NOTICE = "Demo: these charts are synthetic and model-labelled. Measure accuracy on your own notes."
COHORT = "stage IV NSCLC"
SCREENED = datetime.date(2026, 7, 6)
SIMULATED_REVIEWERS = ("simulated-a", "simulated-b")


def build_demo(path: Path | None = None) -> Path:
    """Make the demo, or bring its run up to date. What was done in it since, such as labels and edits, is kept."""
    path = path or platformdirs.user_data_path("chartsift", ensure_exists=True) / "demo.db"
    with Project(path, create=True) as project:
        if not get_property(project, NOTICE):
            if corpus_size(project)[1]:
                raise ChartsiftError(f"{path} is a project with notes of its own. Give the demo another path")
            # In one piece, so that a demo is never left half built.
            with project.transaction():
                _add_clinic(project)
                _add_oncology_study(project)
                screen_all(project, SCREENED, workers=1)
                set_property(project, NOTICE, DEMO_NOTICE)
        screened = screened_trials(project)[2]
        if questions := [question.id for question in current_questions(project) if question.id not in screened]:
            run(project, RunRequest(questions=questions, workers=1))
        index_notes(project)
    return path


def _add_clinic(project: Project) -> None:
    """Twelve patients and three trials. The manual's walk-throughs import the same files."""
    with as_file(files("chartsift.store.demo") / "data") as data:
        import_notes(project, [data / "notes.csv"])
        import_patients(project, data / "patients.csv")
        import_facts(project, [data / "labs.csv"])
        import_appointments(project, data / "appointments.csv")
        for questions in (data / "questions.toml", "ps", *sorted(data.glob("*.txt"))):
            add_questions(project, str(questions))
        import_labels(project, data / "labels.csv")


def _add_oncology_study(project: Project) -> None:
    """A registry with its notes and cohort, a double review with disputes to settle, and a sample to label."""
    registry, visits = oncology_cohort()
    visits = [*(Visit(report, NOT_REPORTED) for report in pathology_reports(registry, visits)), *visits]
    with TemporaryDirectory() as folder:

        def file_of(name: str, rows: Iterable[object]) -> Path:
            path = Path(folder, f"{name}.jsonl")
            path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
            return path

        import_notes(project, [file_of("notes", (visit.note for visit in visits))])
        import_patients(project, file_of("registry", registry))
        add_cohort(project, COHORT, "cancer = NSCLC and stage = IV* and age >= 18")
        save_plan(project, StudyPlan(COHORT))
        draw_sample(project, "to label", Design(size=20, questions=(ECOG.id,), cohort=COHORT, seed=1))
        double = Design(size=40, questions=(ECOG.id,), cohort=COHORT, seed=2, double=True)
        drawn = {member.note_id for member in list_members(project, draw_sample(project, "double review", double))}
        for reviewer in SIMULATED_REVIEWERS:
            labels = simulated_labels((visit for visit in visits if visit.note.note_id in drawn), reviewer)
            import_labels(project, file_of(reviewer, labels), reviewer)
