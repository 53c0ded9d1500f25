"""Starting or continuing a run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from itertools import chain

from chartsift.engine.questions.question import Unit
from chartsift.store.answers.pending import pending_charts, pending_notes
from chartsift.store.answers.sources import start_run, stop_run
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.workflows.runs.account import Recorder, RunReport
from chartsift.store.workflows.runs.ask_rules import answer_charts, answer_notes
from chartsift.store.workflows.runs.pool import open_pool
from chartsift.store.workflows.runs.request import RunRequest, plan_run
from chartsift.store.workflows.runs.snomed_codes import missing_codes_notice, require_codes

__all__ = ["RunReport", "RunRequest", "run"]


def run(project: Project, request: RunRequest, *, progress: Listener = unheard) -> RunReport:
    """Answer what is missing, failed or stale. Answers are stored as they come, so a stopped run loses none."""
    if model := request.settings.model:
        # The SDK takes half a second to import.
        from chartsift.engine.llm.classifier import Classifier
        from chartsift.store.workflows.runs.ask_model import ask_model

        classifier = Classifier(model.endpoint, request.allowed_hosts, request.spending.timeout)
        with _recording(project, request, progress) as recorder:
            ask_model(project, request, classifier, recorder)
        return recorder.report

    with (
        open_pool(request.workers, request.cluster, request.allowed_hosts) as pool,
        _recording(project, request, progress) as recorder,
    ):
        plan = recorder.plan
        charts = pending_charts(project, plan.run, plan.of_patients, within=plan.within[Unit.PATIENT])
        work = [answer_charts(pool, plan.screening, charts)]
        for asked in plan.of_notes:
            pretest = plan.screening.note_reader(asked).pretest or bool
            notes = pending_notes(project, plan.run, asked, pretest, within=plan.within[Unit.NOTE])
            work.append(answer_notes(pool, plan.screening, asked, notes))
        for answered in chain.from_iterable(work):
            recorder.store(answered)
            recorder.tell()
    return recorder.report


@contextmanager
def _recording(project: Project, request: RunRequest, progress: Listener) -> Iterator[Recorder]:
    """Entered last, so that a refused host or a missing key leaves no run behind."""
    plan = plan_run(project, request)
    require_codes(plan.screening.criteria, plan.screening.setup)
    source = start_run(project, plan.run.name, plan.run.settings, version("chartsift"))
    started = time.monotonic()
    recorder = Recorder(project, replace(plan, run=source), progress)
    recorder.report.notice = missing_codes_notice(plan.screening.criteria, plan.screening.setup)
    try:
        recorder.tell()
        yield recorder
    finally:
        recorder.report.seconds = time.monotonic() - started
        stop_run(project, source, recorder.report.seconds, finished=recorder.report.answered >= recorder.total)
