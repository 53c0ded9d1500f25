"""Writing a dataset, with its codebook."""

from collections import Counter
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.plurals import counted
from chartsift.engine.questions.question import Question
from chartsift.engine.study.cells import column_name
from chartsift.engine.study.filters import clash
from chartsift.store.answers.dataset import GAPS, entries
from chartsift.store.answers.members import patients_with_answers
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import get_run, latest_run, newer_rules_notice
from chartsift.store.corpus.cohorts import EVERYONE, get_cohort
from chartsift.store.corpus.patients import patient_columns
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.writers.dataset import codebook_rows, columns_of, dataset_rows, gaps_in
from chartsift.store.writers.tables import write_csv, write_xlsx
from chartsift.store.writers.whole_file import whole_file


def write_dataset(
    project: Project,
    out: Path,
    *,
    cohort: str | None = None,
    run: str | None = None,
    force: bool = False,
    progress: Listener = unheard,
) -> str:
    """Returns an account for the user, which counts the empty cells by their cause."""
    if out.suffix.lower() not in (".csv", ".xlsx"):
        raise ChartsiftError(f"{out.name} does not end in .csv or .xlsx")
    questions, columns = current_questions(project), patient_columns(project)
    _check_names(questions, columns)
    source, chosen = get_run(project, run) if run else None, get_cohort(project, cohort) if cohort else EVERYONE
    codebook = out.with_stem(f"{out.stem}-codebook")
    with (
        whole_file(project, out, force=force) as data_file,
        whole_file(project, codebook, force=force) as codebook_file,
    ):
        patients, answers = chosen.among(patients_with_answers(project, chosen.questions, source)), {}
        for done, question in enumerate(questions):
            progress(Progress(done, len(questions), "questions"))
            answers[question] = entries(project, question, source, dated=True)
        for title, rows, file in (("dataset", dataset_rows, data_file), ("codebook", codebook_rows, codebook_file)):
            if out.suffix.lower() == ".csv":
                write_csv(rows(patients, columns, answers), file)
            else:
                write_xlsx(rows(patients, columns, answers), file, title)
    gaps = sum((gaps_in(patients, own) for own in answers.values()), Counter())
    empty = ", ".join(f"{gaps[gap]:,} {gap}" for gap in reversed(GAPS) if gaps[gap])
    lines = (
        f"Wrote {counted(len(patients), 'patient')} and {counted(len(questions), 'question')} to {out} and {codebook}",
        empty and f"Empty: {empty}",
        newer_rules_notice(project, source or latest_run(project)),
    )
    return "\n".join(filter(None, lines))


def _check_names(questions: list[Question], columns: list[str]) -> None:
    """Much statistical software ignores case and punctuation in a name."""
    taken = {column_name(column): column for column in ("patient_id", *columns)}
    for question in questions:
        for name in columns_of(question):
            if known := taken.get(column_name(name)):
                raise ChartsiftError(clash(question.id + f", whose dataset has {name}," * (name != question.id), known))
        taken |= {column_name(name): name for name in columns_of(question)}
