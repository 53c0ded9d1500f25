"""Testing an endpoint with one made-up chart, before any patient's text goes there."""

import asyncio
import datetime
import time
from collections.abc import Callable, Collection

from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.classifier import Classifier, Exchange
from chartsift.engine.llm.criterion_prompt import criterion_prompt
from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.prompts import Prompt
from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import FAILED, MET, Chart, Note
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.runs.ask_model import SECONDS_BETWEEN_REPORTS

_CHART = Chart("test", (Note("test", "1", datetime.date(2020, 1, 1), "Admitted today with a myocardial infarction."),))
_CRITERION = Criterion(id="test", question="Has the patient had a myocardial infarction?")


def check_endpoint(endpoint: Endpoint, allowed_hosts: Collection[str], *, progress: Listener = unheard) -> str:
    """Says how it went, or raises if the reply was of no use."""
    classifier = Classifier(endpoint, allowed_hosts)
    [summary] = Screener([_CRITERION]).summarize(_CHART)
    prompt = criterion_prompt(summary, ModelSettings(endpoint))
    assert isinstance(prompt, Prompt)
    started = time.monotonic()
    answer, _, _, tokens, _ = asyncio.run(_ask(classifier, prompt, lambda: progress(Progress(0, 1, "calls"))))
    who = f"{endpoint.model} at {classifier.route}"
    if answer.value == FAILED:
        raise ChartsiftError(f"{who} was reached, but {answer.reason}")
    how = "correctly" if answer.value == MET else "a simple question wrongly"
    remarks = [f"{who} answered {how} in {time.monotonic() - started:.1f} s"]
    if classifier.left_out:
        remarks.append(f"It is asked without {' or '.join(sorted(classifier.left_out))}")
    if tokens.estimated:
        remarks.append("It counts no tokens, so use is estimated and a shortened prompt would go unnoticed")
    return ". ".join(remarks)


async def _ask(classifier: Classifier, prompt: Prompt, report: Callable[[], object]) -> Exchange:
    async with classifier:
        call = asyncio.create_task(classifier.ask(prompt))
        while not call.done():
            report()
            await asyncio.wait([call], timeout=SECONDS_BETWEEN_REPORTS)
        return call.result()
