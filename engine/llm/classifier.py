"""Asking an OpenAI-compatible model, and trusting only a whole reply to a whole prompt."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import httpx2
import msgspec
import openai

from chartsift.engine.llm.completions import Completion, Usage
from chartsift.engine.llm.connection import CANNOT_CONNECT, connect
from chartsift.engine.llm.endpoint import Endpoint, require_consent
from chartsift.engine.llm.faults import CUT_OFF, SHORTENED, EndpointError, fault_of, ran_out, rejected_parameters
from chartsift.engine.llm.ollama import remote_host
from chartsift.engine.llm.prompts import SCHEMA_BOUNDS, Prompt
from chartsift.engine.llm.route import agreed_route
from chartsift.engine.llm.settings import TIMEOUT_SECONDS
from chartsift.engine.llm.tokens import Tokens, estimate_tokens, fewest_tokens, may_be_a_limit
from chartsift.engine.records import Answer

_PADDING = " ." * 16
# Two names for the limit on a reply, in the order in which they are tried.
_LIMITS = ("max_tokens", "max_completion_tokens")


class Exchange(NamedTuple):
    answer: Answer
    request: dict[str, Any]
    reply: str
    tokens: Tokens
    needs_room: bool = False
    """Whether the model was still thinking when the reply reached the limit that was given."""


class _CallFailed(Exception):
    pass


@dataclass
class _Call:
    prompt: Prompt
    reply_limit: int | None = None
    needs_room: bool = False
    request: dict[str, Any] = field(default_factory=dict)
    reply: str = ""
    tokens: Tokens = Tokens()  # noqa: RUF009  (frozen)


class Classifier:
    def __init__(
        self, endpoint: Endpoint, allowed_hosts: Collection[str] = (), timeout: float = TIMEOUT_SECONDS
    ) -> None:
        self.route = agreed_route(endpoint, allowed_hosts)
        self.left_out: set[str] = set()
        """The parameters that this model has turned out not to take."""
        self.endpoint, self._timeout = endpoint, timeout
        self._allowed_hosts, self._is_route_confirmed = allowed_hosts, False
        self._key = endpoint.key()
        self._client = connect(endpoint, self.route, timeout)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    async def confirm_route(self) -> None:
        """Asks the server, before any text is sent, whether it would pass the text on."""
        if not self._is_route_confirmed and (host := await remote_host(self._client, self.endpoint)):
            advice = f". Ollama passes {self.endpoint.model} on. In the app, use the model's own name, ending in cloud"
            require_consent(host, self._allowed_hosts, advice)
            self.route = self.route.passed_on_to(host)
        self._is_route_confirmed = True

    async def ask(self, prompt: Prompt, reply_limit: int | None = None) -> Exchange:
        """A fault of this call gives a failed answer. A wrong key, model or address raises EndpointError.

        With no `reply_limit`, a model that thinks may take all the tokens that it needs.
        """
        await self.confirm_route()
        call = _Call(prompt, reply_limit)
        try:
            completion = await self._complete(call)
            call.reply = completion.text
            fault = SHORTENED if await self._was_shortened(call, completion) else completion.fault
        except _CallFailed as failure:
            fault = str(failure)
        # The key is never stored, even if a server sends it back.
        reply = call.reply.replace(self._key, "[key]") if self._key and len(self._key) > 7 else call.reply
        answer = prompt.failure(fault) if fault else prompt.answer(reply)
        return Exchange(answer, call.request, reply, call.tokens, call.needs_room)

    async def _complete(self, call: _Call) -> Completion:
        """Asks again without whichever parameter is in the way. If that works, it is left out from then on."""
        without = set(self.left_out)
        while True:
            call.request = self._request(call, without)
            try:
                completion = await self._post(call)
                if not completion.ran_out_while_thinking:
                    self.left_out |= without
                    return completion
                call.reply = completion.text
            except openai.APIStatusError as error:
                status, message = error.status_code, str(error.body).lower()
                if not ran_out(status, message):
                    if not (rejected := rejected_parameters(status, message) & set(call.request)):
                        raise _CallFailed(fault_of(status, message, self.endpoint)) from None
                    if "response_format" in rejected and SCHEMA_BOUNDS not in without:
                        # Azure takes a schema, but only one with no bounds.
                        rejected ^= {"response_format", SCHEMA_BOUNDS}
                    without |= rejected
                    continue
                spent = call.reply_limit or call.prompt.longest_reply
                call.tokens += Tokens(call.prompt.expected_tokens.prompt, spent, estimated=True)
            if call.reply_limit or without.issuperset(_LIMITS):
                self.left_out |= without
                call.needs_room = True
                raise _CallFailed(CUT_OFF)
            without.update(_LIMITS)

    def _request(self, call: _Call, without: Collection[str]) -> dict[str, Any]:
        request = call.prompt.request(self.endpoint.model, {*without, *_LIMITS})
        if limit := next((name for name in _LIMITS if name not in without), None):
            request[limit] = call.reply_limit or call.prompt.longest_reply
        elif call.reply_limit:
            raise EndpointError(f"{self.endpoint.model} takes no limit on its reply, so a token cap cannot be kept")
        if self.endpoint.may_store and "store" not in without:
            request["store"] = False
        return request

    async def _post(self, call: _Call) -> Completion:
        try:
            response = await self._client.post("/chat/completions", body=call.request, cast_to=httpx2.Response)
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, CANNOT_CONNECT):
                raise EndpointError(f"{self.route} has stopped answering. Running again continues from here") from None
            if isinstance(error, openai.APITimeoutError):
                raise _CallFailed(f"no reply came in {self._timeout:g} s; try fewer --workers") from None
            raise _CallFailed("the connection broke") from None
        try:
            completion = msgspec.json.decode(response.content, type=Completion, strict=False)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise _CallFailed("the server's reply was not a chat completion; check the base URL") from None
        usage = completion.usage or Usage()
        call.tokens += Tokens(
            usage.prompt_tokens or call.prompt.expected_tokens.prompt,
            usage.reply_tokens or estimate_tokens(len(completion.text)),
            estimated=not usage.prompt_tokens,
        )
        return completion

    async def _was_shortened(self, call: _Call, completion: Completion) -> bool:
        """Ollama cuts a long prompt and still answers. Only its count of tokens shows it."""
        counted = completion.usage.prompt_tokens if completion.usage else None
        if not counted:
            return False
        if counted < fewest_tokens(call.prompt.text):
            return True
        if not may_be_a_limit(counted, call.prompt.characters):
            return False
        # The count may look so by chance. If so, a longer prompt counts for more.
        longer = _Call(msgspec.structs.replace(call.prompt, text=call.prompt.text + _PADDING), call.reply_limit)
        recounted = (await self._complete(longer)).usage or Usage()
        call.tokens += longer.tokens
        return (recounted.prompt_tokens or 0) <= counted
