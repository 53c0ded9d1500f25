"""Asking an OpenAI-compatible model about a summary."""

import os
from collections.abc import Collection
from typing import Self

import openai
from msgspec.structs import replace

from chartsift.engine.eligibility.rules import decide
from chartsift.engine.eligibility.summarizer import Summary
from chartsift.engine.llm.endpoint import require_consent
from chartsift.engine.llm.prompts import INSTRUCTIONS, prompt_for
from chartsift.engine.llm.replies import parse_reply
from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.records import FAILED, Answer, Basis


class Classifier:
    def __init__(self, settings: ModelSettings, allowed_hosts: Collection[str] = ()) -> None:
        endpoint = settings.endpoint
        require_consent(endpoint.host, allowed_hosts)
        self._endpoint, self._full_text = endpoint, settings.full_text
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.base_url,
            api_key=os.environ.get(endpoint.key_variable or "") or "none",
            http_client=openai.DefaultAsyncHttpx2Client(trust_env=False, follow_redirects=False),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    async def classify(self, summary: Summary) -> Answer:
        sentences = [] if self._full_text else summary.sentences
        if not sentences and not self._full_text:
            return decide(summary)
        failed = Answer(
            summary.criterion.id,
            summary.chart.patient_id,
            None,
            FAILED,
            Basis.MODEL,
            "",
            tuple(sentences),
            summary.trace,
        )
        try:
            completion = await self._client.chat.completions.create(
                model=self._endpoint.model,
                temperature=0,
                messages=[
                    {"role": "system", "content": INSTRUCTIONS},
                    {"role": "user", "content": prompt_for(summary, self._full_text)},
                ],
            )
            reply = parse_reply(completion.choices[0].message.content or "", len(sentences))
        except openai.OpenAIError as error:
            return replace(failed, reason=f"the request failed ({type(error).__name__})")
        except ValueError as error:
            return replace(failed, reason=str(error))
        evidence = tuple(replace(e, cited=number in reply.cited) for number, e in enumerate(sentences, 1))
        return replace(failed, value=reply.value, reason=reply.reason, evidence=evidence)
