"""The report: methods, figures, errors and the performance status study, in one document."""

import datetime
from collections.abc import Iterable
from enum import StrEnum
from functools import partial
from itertools import pairwise
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.question import PERFORMANCE_STATUS
from chartsift.engine.records import Evidence
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import get_source
from chartsift.store.corpus.cohorts import get_cohort
from chartsift.store.corpus.notes import get_note
from chartsift.store.project import Project
from chartsift.store.properties import get_property
from chartsift.store.report.document import Document, Flow, FlowStep, Part, Section
from chartsift.store.report.findings import Findings, Subject, gather
from chartsift.store.report.identifiers import conditions_of_few, identifying_words, redacted
from chartsift.store.report.sections.agreement import agreement_table
from chartsift.store.report.sections.error_causes import Errors, error_list
from chartsift.store.report.sections.methods import methods, question_table
from chartsift.store.report.small_counts import hidden_steps
from chartsift.store.report.tables import Cell, Table, for_file
from chartsift.store.workflows.data.status import NOTICE
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.results.evaluate import Evaluation
from chartsift.store.workflows.results.provenance import Provenance, provenance
from chartsift.store.workflows.study.plan import saved_plan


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
    small_counts: bool = False,
    force: bool = False,
    progress: Listener = unheard,
) -> str:
    # The evaluation screen opens sooner without the templating library.
    from chartsift.store.report.files import write_report

    compose = partial(_compose, project, subject, disclosure, small_counts, progress)
    return f"{write_report(project, out, compose, force=force)}. {_holds(disclosure, small_counts)}"


def _holds(disclosure: Disclosure, small_counts: bool) -> str:
    return _HOLDS[disclosure] + " Its small counts could identify a patient." * small_counts


def _compose(
    project: Project, subject: Subject, disclosure: Disclosure, small_counts: bool, progress: Listener
) -> Document:
    progress(Progress(0, None, "tables"))
    findings = gather(project, subject)
    evaluation = findings.evaluation
    sections = [_methods(project, evaluation, subject, small_counts)] if evaluation else []
    sections += [Section(title, _parts(tables)) for title, tables in findings.sections.items()]
    if study := _study(project, subject, findings, small_counts, progress):
        sections.append(Section("Study" if saved_plan(project).outcome else "Performance status study", study))
    if not sections:
        raise ChartsiftError(f"There is nothing to report. {' '.join(findings.cautions)}")
    words = identifying_words(project) if disclosure is Disclosure.NOTHING else {}
    if evaluation and not small_counts:
        words |= conditions_of_few(project, get_cohort(project, subject.scope.cohort or saved_plan(project).cohort))
    scoring = f"Scoring {evaluation}. " if evaluation else ""
    subtitle = f"{scoring}Written on {datetime.date.today()}. {_holds(disclosure, small_counts)}"
    notices = [*filter(None, [get_property(project, NOTICE)]), *findings.cautions]
    document = redacted(Document(f"Chart review: {project.path.stem}", subtitle, notices, sections), words)
    if disclosure is Disclosure.NOTHING:
        return document
    listed = error_list(findings.errors)
    quoted = _with_quotes(project, listed, findings.errors) if disclosure is Disclosure.TEXT else listed
    return document._replace(sections=[*document.sections, Section("Patient data", [quoted])])


def _study(project: Project, subject: Subject, found: Findings, small_counts: bool, progress: Listener) -> list[Part]:
    """A project that does not ask for performance status is about something else, unless it has only that to report."""
    from chartsift.store.report.sections.study import measured, study_parts

    is_asked = any(question.topic == PERFORMANCE_STATUS for question in current_questions(project))
    is_asked |= bool(saved_plan(project).outcome)
    if found.sections and not is_asked:
        return []
    run = subject.source if found.evaluation and found.evaluation.source.is_run else None
    try:
        quality = measured(project, subject.scope.cohort, run, progress)
    except ChartsiftError as error:
        return [f"The study is left out. {error}."] if found.sections else []
    if not (is_asked or quality.documented.patients):
        return []
    return study_parts(project, quality, progress, small_counts=small_counts)


def _methods(project: Project, evaluation: Evaluation, subject: Subject, small_counts: bool) -> Section:
    baseline = get_source(project, subject.baseline) if subject.baseline else None
    made = provenance(project, evaluation, baseline)
    tables = [question_table(evaluation), *([agreement_table(made.agreements)] if made.agreements else [])]
    return Section(
        "Methods", [*methods(evaluation, made, baseline), _flow(evaluation, made, small_counts), *_parts(tables)]
    )


def _flow(evaluation: Evaluation, made: Provenance, small_counts: bool) -> Flow:
    comparisons = [result.comparison for result in evaluation.labelled]
    cases, unlabelled = sum(each.cases for each in comparisons), sum(each.unlabelled for each in comparisons)
    scored = [case for each in comparisons for case in each.scored]
    asked = f"Cases{f' in {evaluation.scope}' if evaluation.scope else ''} (a patient or note, for one question)"
    steps = [FlowStep("Patients with notes", made.patients)]
    if made.cohort and made.cohort.filters:
        titles = ["Patients with notes", *map(str, made.cohort.filters[:-1])]
        counts = pairwise([made.patients, *made.in_cohort])
        steps = [
            FlowStep(title, had, [("outside the cohort", had - kept)])
            for title, (had, kept) in zip(titles, counts, strict=True)
        ]
        steps.append(FlowStep(f"In the cohort {made.cohort.name} ({made.cohort.definition})", made.in_cohort[-1]))
        steps = steps if small_counts else hidden_steps(steps)
    steps += [
        FlowStep(asked, cases, [("unlabelled", unlabelled)] if unlabelled else []),
        FlowStep("Cases labelled", cases - unlabelled, evaluation.apart),
        FlowStep(f"Cases scored, of {len({case.patient_id for case in scored}):,} patients", len(scored)),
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
