"""Time a trial's grid and funnel on made-up answers.

python benchmarks/trial_grid.py [--patients N] [--keep PROJECT]
"""

import argparse
import datetime
import random
import tempfile
import time
from pathlib import Path

from chartsift.engine.records import MET, NOT_MET, UNKNOWN, Answer, Basis, Evidence, Note
from chartsift.store.answers.pending import pending_charts
from chartsift.store.answers.predictions import add_predictions
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import RunSettings, start_run
from chartsift.store.corpus.intake import add_note
from chartsift.store.project import Project
from chartsift.store.workflows.questions.add_questions import add_text
from chartsift.store.workflows.trials.ranking import trial_grid

CRITERIA = 40
TEXT = "A made-up note."


def fill(project: Project, patients: int) -> None:
    """Nearly every patient gets a row of their own, which is the slowest case."""
    with project.transaction():
        for number in range(patients):
            add_note(project, Note(f"p{number:07}", "n", datetime.date(2024, 1, 1), TEXT), digest=number)
    items = "".join(f"* Condition {number}\n" for number in range(CRITERIA // 2))
    add_text(project, f"Inclusion:\n{items}Exclusion:\n{items}", None, "LARGE")
    questions, run, chance = (
        current_questions(project),
        start_run(project, "made-up", RunSettings(), ""),
        random.Random(1),
    )
    cited = (Evidence("n", 0, len(TEXT), cited=True),)

    def answer(question: str, patient_id: str) -> Answer:
        fits, against = (MET, NOT_MET) if "-I" in question else (NOT_MET, MET)
        kinds = [(fits, Basis.RULES), (against, Basis.RULES), (NOT_MET, Basis.SILENCE), (UNKNOWN, Basis.RULES)]
        value, basis = chance.choices(kinds, [30, 5, 45, 20])[0]
        return Answer(question, patient_id, None, value, basis, "", cited if basis is Basis.RULES else ())

    for batch in pending_charts(project, run, questions):
        answers = [(answer(id_, task.subject.patient_id), task.fingerprint) for task in batch for id_ in task.questions]
        add_predictions(project, run, {question.id: 1 for question in questions}, answers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--patients", type=int, default=30_000)
    parser.add_argument("--keep", type=Path, help="a new path, to open in the app afterwards")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Project(given.keep or Path(scratch, "p.db"), create=True) as project:
        fill(project, given.patients)
        start = time.process_time()
        grid = trial_grid(project)
        ranked = time.process_time()
        left = grid.funnel[-1].left
        print(f"{len(grid.rows):,} patients by {len(grid.columns)} criteria, of whom {left:,} are candidates")
        print(f"CPU seconds: grid {ranked - start:.2f}, funnel {time.process_time() - ranked:.2f}")
