"""Each way that a model server goes wrong, or differs from the others."""

import socket
import time

import pytest
from model_server import HANG_UP, Response, completion, error, structured
from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.classifier import Classifier
from chartsift.engine.llm.criterion_prompt import VERDICTS
from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.prompts import Prompt
from chartsift.engine.records import Answer, Basis, Evidence

UNANSWERED = Answer("Q", "p", None, "failed", Basis.MODEL, evidence=(Evidence("n", 0, 9),))
PROMPT = Prompt(UNANSWERED, "Answer.", "1. Confidential infarction.", VERDICTS)
LONG = replace(PROMPT, text="Creatinine 1.4 today. " * 500)


async def ask(server, prompt=PROMPT, **options):
    async with Classifier(Endpoint("m", server.url), **options) as classifier:
        return (await classifier.ask(prompt)).answer


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (error(500, "Broke on: Confidential infarction"), "HTTP 500"),
        (error(400, "Bad input: Confidential infarction"), "HTTP 400"),
        (error(429), "rate limit"),
        (error(429, "Request too large for m on tokens per min (TPM): Limit 30000"), "smaller --context-tokens"),
        (error(400, "The response was filtered", code="content_filter"), "content filter"),
        (completion(None, "content_filter"), "content filter"),
        (completion("yes", "content_filter"), "content filter"),
        (completion(None, refusal="I can't help with that."), "refused"),
        (completion(""), "empty"),
        (completion(None), "empty"),
        (Response({"choices": []}), "empty"),
        (completion("no", "length"), "cut off"),
        (completion(structured("yes")[:-9]), "could not be read"),
        (completion("No information is given."), "could not be read"),
        (completion(structured("yes", [2])), "not in the summary"),
        (completion(structured("yes", [0])), "not in the summary"),
        (completion(None, reasoning_content=f"I might say {structured('yes')} but"), "reasoning and no answer"),
        (Response(b"<html>Gateway</html>"), "not a chat completion"),
        (Response({"error": {"message": "Confidential"}}), "not a chat completion"),
        (error(400, "the request exceeds the available context size"), "too long"),
        (error(400, "'max_tokens' is too large. This model's maximum context length is 512"), "too long"),
    ],
)
async def test_a_fault_is_a_failed_answer_with_its_cause(server, script, cause):
    server.script = script
    answer = await ask(server)
    assert answer.value == "failed"
    assert cause in answer.reason
    assert "Confidential" not in answer.reason


@pytest.mark.parametrize("fault", ["timeout", "hang-up"])
async def test_no_reply_is_a_failed_answer(server, fault, monkeypatch):
    monkeypatch.setattr("chartsift.engine.llm.connection.RETRIES", 0)
    server.script = server.stall if fault == "timeout" else HANG_UP
    answer = await ask(server, timeout=0.2 if fault == "timeout" else 30)
    assert answer.value == "failed"
    assert ("no reply came in 0.2 s" if fault == "timeout" else "connection broke") in answer.reason


async def test_retry_after_is_waited_for(server):
    times = []

    def busy_once(_):
        times.append(time.monotonic())
        return error(429, headers={"retry-after": "1"}) if len(times) == 1 else "yes"

    server.script = busy_once
    assert (await ask(server)).value == "met"
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    "script",
    [
        completion(None, reasoning_content=structured("yes")),
        completion("", reasoning="yes"),
        completion("yes", reasoning="No, wait. Yes."),
        completion([{"type": "text", "text": "yes"}]),
        completion(f"Here it is:\n```json\n{structured('yes')}\n```"),
        Response({"choices": [{"message": {"content": "yes"}}], "usage": {"prompt_tokens": 0}}),
    ],
)
async def test_an_answer_is_found_wherever_a_server_puts_it(server, script):
    server.script = script
    assert (await ask(server)).value == "met"


async def test_rejected_parameters_are_left_out_from_then_on(server):
    def fussy(call):
        for name in ("max_tokens", "temperature", "response_format"):
            if name in call.body:
                return error(400, f"Unsupported parameter: '{name}' is not supported with this model.", param=name)
        return "yes"

    server.script = fussy
    async with Classifier(Endpoint("m", server.url)) as classifier:
        exchanges = [await classifier.ask(PROMPT) for _ in range(2)]
    kept = ["model", "messages", "max_completion_tokens"]
    assert [(e.answer.value, list(e.request)) for e in exchanges] == [("met", kept)] * 2
    assert len(server.calls) == 6


async def test_an_error_that_quotes_a_fever_does_not_cost_later_calls_their_temperature(server):
    server.script = error(400, "Bad input: temperature 38.5")
    async with Classifier(Endpoint("m", server.url)) as classifier:
        assert (await classifier.ask(PROMPT)).answer.value == "failed"
        server.script = "yes"
        assert (await classifier.ask(PROMPT)).request["temperature"] == 0


async def test_a_schema_is_kept_where_only_its_bounds_are_rejected(server):
    refusal = error(400, "Invalid schema for response_format 'answer': 'maxLength' is not permitted.")
    server.script = lambda call: refusal if "maxLength" in str(call.body) else structured("yes")
    assert (await ask(server)).value == "met"
    assert list(server.calls[-1].body["response_format"]["json_schema"]["schema"]["required"]) == [
        "reason",
        "value",
        "cited",
    ]


@pytest.mark.parametrize(
    "cut",
    [
        completion(None, "length", reasoning="First,"),
        completion("<think>So", "length"),
        error(400, "Could not finish the message because max_tokens or model output limit was reached."),
    ],
)
async def test_a_model_that_thinks_is_given_room_to(server, cut):
    server.script = lambda call: cut if "max_tokens" in call.body else "<think>No?</think>\nyes"
    assert (await ask(server)).value == "met"


@pytest.mark.parametrize("counted", [512, 1500, 2048, 2050])
async def test_a_prompt_that_the_server_shortened_fails(server, counted):
    server.script = completion("yes", prompt_tokens=counted)
    assert "shortened" in (await ask(server, LONG)).reason


async def test_a_whole_prompt_that_happens_to_fill_a_context_is_trusted(server):
    server.script = lambda call: completion("yes", prompt_tokens=2048 + len(call.prompt.split()) - 1501)
    assert (await ask(server, LONG)).value == "met"
    assert len(server.calls) == 2


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (error(401, "Incorrect API key"), "wants a key"),
        (error(404, "The model `m` does not exist"), "no model named m"),
        (error(400, "Invalid model name passed in model=m"), "no model named m"),
        (Response(b"404 page not found", 404), "Check the address"),
        (error(429, "You exceeded your quota", code="insufficient_quota"), "no credit"),
        (error(400, "Your credit balance is too low to access the Anthropic API."), "no credit"),
        (Response([{"error": {"message": "API key not valid. Please pass a valid API key."}}], 400), "wants a key"),
        (error(400, "API key expired. Please renew the API key."), "wants a key"),
        (error(400, "Incorrect API key provided"), "wants a key"),
    ],
)
async def test_a_wrong_key_model_or_path_stops_everything(server, script, cause):
    server.script = script
    with pytest.raises(ChartsiftError, match=cause):
        await ask(server)


async def test_an_address_where_nothing_listens_is_not_retried(monkeypatch):
    monkeypatch.setattr("chartsift.engine.llm.connection.RETRIES", 50)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        async with Classifier(Endpoint("m", f"http://127.0.0.1:{unused.getsockname()[1]}/v1")) as classifier:
            with pytest.raises(ChartsiftError, match="Could not connect"):
                await classifier.ask(PROMPT)
