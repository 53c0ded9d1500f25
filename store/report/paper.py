"""The report: methods, figures, errors and the performance status study, in one document."""

import datetime
from collections.abc import Iterable
from enum import StrEnum
from functools import partial
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.question import PERFORMANCE_STATUS
from chartsift.engine.records import Evidence
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import get_source
from chartsift.store.corpus.notes import get_note
from chartsift.store.project import Project
from chartsift.store.properties import get_property
from chartsift.store.report.document import Document, Flow, Part, Section, Step
from chartsift.store.report.findings import Subject, gather
from chartsift.store.report.sections.agreement import agreement_table
from chartsift.store.report.sections.error_causes import Errors, error_list
from chartsift.store.report.sections.methods import methods, question_table
from chartsift.store.report.tables import Cell, Table, for_file
from chartsift.store.workflows.data.status import NOTICE
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.results.evaluate import Evaluation
from chartsift.store.workflows.results.provenance import provenance


class Disclosure(StrEnum):
    NOTHING = "Counts only"
    IDS = "List each, with patient and note ids"
    TEXT = "List each, with ids and quotes from the notes"


_HOLDS = {
    Disclosure.NOTHING: "It holds no note text and no patient id.",
    Disclosure.IDS: "It names patients: handle it as patient data.",
    Disclosure.TEXT: "It names patients and quotes their notes: handle it as patient data.",
}


def write_paper(
    project: Project,
    out: Path,
    subject: Subject,
    disclosure: Disclosure = Disclosure.NOTHING,
    *,
    force: bool = False,
    progress: Listener = unheard,
) -> str:
    # The evaluation screen opens sooner without the templating library.
    from chartsift.store.report.files import write_report

    compose = partial(_compose, project, subject, disclosure, progress)
    return f"{write_report(project, out, compose, force=force)}. {_HOLDS[disclosure]}"


def _compose(project: Project, subject: Subject, disclosure: Disclosure, progress: Listener) -> Document:
    from chartsift.store.report.sections.study import study_parts

    progress(Progress(0, None, "tables"))
    findings = gather(project, subject)
    evaluation = findings.evaluation
    sections = [_methods(project, evaluation, subject)] if evaluation else []
    sections += [Section(title, _parts(tables)) for title, tables in findings.sections.items()]
    run = subject.source if evaluation and evaluation.source.is_run else None
    try:
        study = study_parts(project, subject.scope.cohort, run, progress)
    except ChartsiftError as error:
        if not sections:
            raise ChartsiftError(f"There is nothing to report. {' '.join(findings.cautions)}") from None
        is_asked = any(question.topic == PERFORMANCE_STATUS for question in current_questions(project))
        study = [f"The study is left out. {error}."] if is_asked else []
    sections += [Section("Performance status study", study)] if study else []
    if disclosure is not Disclosure.NOTHING:
        listed = error_list(findings.errors)
        quoted = _with_quotes(project, listed, findings.errors) if disclosure is Disclosure.TEXT else listed
        sections.append(Section("Patient data", [quoted]))
    subtitle = (
        f"{f'Scoring {evaluation}. ' if evaluation else ''}Written on {datetime.date.today()}. {_HOLDS[disclosure]}"
    )
    notices = [*filter(None, [get_property(project, NOTICE)]), *findings.cautions]
    return Document(f"Chart review: {project.path.stem}", subtitle, notices, sections)


def _methods(project: Project, evaluation: Evaluation, subject: Subject) -> Section:
    baseline = get_source(project, subject.baseline) if subject.baseline else None
    made = provenance(project, evaluation, baseline)
    tables = [question_table(evaluation), *([agreement_table(made.agreements)] if made.agreements else [])]
    return Section("Methods", [*methods(evaluation, made, baseline), _flow(evaluation, made.patients), *_parts(tables)])


def _flow(evaluation: Evaluation, patients: int) -> Flow:
    comparisons = [result.comparison for result in evaluation.labelled]
    cases, unlabelled = sum(each.cases for each in comparisons), sum(each.unlabelled for each in comparisons)
    scored = [case for each in comparisons for case in each.scored]
    asked = f"Cases{f' in {evaluation.scope}' if evaluation.scope else ''} (a patient or note, for one question)"
    steps = [
        Step("Patients with notes", patients),
        Step(asked, cases, [("unlabelled", unlabelled)] if unlabelled else []),
        Step("Cases labelled", cases - unlabelled, evaluation.apart),
        Step(f"Cases scored, of {len({case.patient_id for case in scored}):,} patients", len(scored)),
    ]
    return Flow("From the corpus to the scored cases", steps)


def _parts(tables: Iterable[Table[Cell]]) -> list[Part]:
    return [part for table in tables for part in (for_file(table), table.plot) if part]


def _with_quotes(project: Project, table: Table[Cell], errors: Errors) -> Table[Cell]:
    def quotes(patient_id: str, spans: Iterable[Evidence]) -> Cell:
        return Cell(
            " … ".join(span.quote(get_note(project, patient_id, span.note_id, span.revision)) for span in spans)
        )

    rows = []
    for row, error in zip(table.rows, (error for own in errors.values() for error in own), strict=True):
        evidence = error.answer.evidence
        spans = [span for span in evidence if span.cited] or evidence, error.marks
        rows.append([*row, *(quotes(error.case.patient_id, each) for each in spans)])
    return Table[Cell](table.title, [*table.columns, "The run's evidence", "Marked evidence"], rows)
