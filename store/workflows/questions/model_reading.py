"""A model reads criteria, and the rules read the charts. Nothing is saved until the user accepts a reading."""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.faults import EndpointError
from chartsift.engine.llm.reading_prompt import criterion_from, reading_prompt
from chartsift.engine.llm.replies import UnusableReply
from chartsift.engine.llm.settings import TIMEOUT_SECONDS
from chartsift.engine.llm.tokens import Tokens
from chartsift.engine.plurals import counted
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import FAILED
from chartsift.store.answers.sources import GOLD, get_source
from chartsift.store.answers.terminology import setup_of
from chartsift.store.corpus.notes import get_chart
from chartsift.store.models.exchanges import NO_PATIENT, Ledger, cached_reply
from chartsift.store.project import Project
from chartsift.store.trials.columns import charted_patients
from chartsift.store.trials.protocols import get_trial, trial_items
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.questions.edit_criterion import get_criterion, read_criterion, save_criterion

if TYPE_CHECKING:
    from chartsift.engine.llm.classifier import Classifier

PATIENTS_COUNTED = 100
SECONDS_BETWEEN_REPORTS = 0.1


@dataclass
class ModelReading:
    present: Criterion
    """As the rules read it now."""
    proposed: Criterion | None = None
    fault: str = ""
    """Why nothing is proposed."""
    counts: tuple[Counter[str], Counter[str]] = field(default_factory=lambda: (Counter(), Counter()))
    """The rules' answers on a sample of patients: as it is, and as proposed."""


def _criteria_of(project: Project, trial_id: str) -> list[str]:
    """Less those that are only asked at the visit."""
    ids = [item.question for item in trial_items(project, get_trial(project, trial_id).id)]
    return [id_ for id_ in ids if not read_criterion(project, get_criterion(project, id_)).ask]


def read_by_model(
    project: Project,
    endpoint: Endpoint,
    allowed_hosts: Collection[str] = (),
    timeout: float = TIMEOUT_SECONDS,
    *,
    ids: Sequence[str] = (),
    trial: str | None = None,
    progress: Listener = unheard,
) -> list[ModelReading]:
    # The SDK takes half a second to import.
    from chartsift.engine.llm.classifier import Classifier

    criteria = [get_criterion(project, id_) for id_ in (*ids, *(_criteria_of(project, trial) if trial else ()))]
    readings = [ModelReading(read_criterion(project, criterion)) for criterion in dict.fromkeys(criteria)]
    asyncio.run(_ask(project, readings, Classifier(endpoint, allowed_hosts, timeout), progress))
    _count(project, [reading for reading in readings if reading.proposed], progress)
    return readings


def save_readings(project: Project, criteria: Sequence[Criterion], viewer: str, *, progress: Listener = unheard) -> str:
    for criterion in criteria:
        save_criterion(project, criterion, viewer=viewer, progress=progress)
    return f"Saved {counted(len(criteria), 'reading')}"


async def _ask(
    project: Project, readings: Sequence[ModelReading], classifier: "Classifier", progress: Listener
) -> None:
    endpoint, terminology = classifier.endpoint, setup_of(project).terminology()
    async with classifier:
        await classifier.confirm_route()
        # These calls belong to no run, and gold is the one source that every project has.
        ledger = Ledger(project, get_source(project, GOLD), endpoint, classifier.route)

        def take(reading: ModelReading, reply: str) -> None:
            try:
                reading.proposed = criterion_from(reply, reading.present, terminology)
            except UnusableReply as fault:
                reading.fault = str(fault)

        for done, reading in enumerate(readings):
            prompt = reading_prompt(reading.present)
            request = prompt.request(endpoint.model)
            if cached := cached_reply(project, endpoint, NO_PATIENT, request):
                take(reading, cached[1])
                continue
            id_, call = ledger.sending(NO_PATIENT, request), asyncio.create_task(classifier.ask(prompt))
            while not call.done():
                # The listener is also how the work is cancelled.
                progress(Progress(done, len(readings), "criteria"))
                await asyncio.wait([call], timeout=SECONDS_BETWEEN_REPORTS)
            try:
                answer, request, reply, tokens, _ = call.result()
            except EndpointError as error:
                ledger.received(id_, request, "", str(error), Tokens())
                raise
            if answer.value == FAILED:
                reading.fault = answer.reason
            else:
                take(reading, reply)
            ledger.received(id_, request, reply, reading.fault, tokens)


def _count(project: Project, readings: Sequence[ModelReading], progress: Listener) -> None:
    if not readings:
        return
    everyone, terminology = charted_patients(project, None), setup_of(project).terminology()
    sample = everyone[:: max(1, len(everyone) // PATIENTS_COUNTED)][:PATIENTS_COUNTED]
    present = Screener([reading.present for reading in readings], terminology)
    proposed = Screener([reading.proposed for reading in readings if reading.proposed], terminology)
    for done, patient_id in enumerate(sample):
        progress(Progress(done, len(sample), "patients"))
        chart = get_chart(project, patient_id)
        for side, screener in enumerate((present, proposed)):
            for reading, answer in zip(readings, screener.screen(chart), strict=True):
                reading.counts[side][answer.value] += 1
