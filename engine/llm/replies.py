"""What a model answers: the shape that it is asked for, and the reading of what it sends."""

import re
from typing import Any, TypeVar

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.types import AnswerType

LONGEST_REASON = 400
MOST_CITED = 8

# Some chat templates open the thought themselves, so that the reply holds only its end.
_THINKING = re.compile(r"\A(?!\s*[{`]).*?</think>", re.DOTALL)
_DECORATION = " \t\r\n*_`\"'"
_Shape = TypeVar("_Shape")


class UnusableReply(Exception):
    """Its message gives the cause, and never quotes the reply."""


class Reply(msgspec.Struct):
    value: str | int | float | list[str]
    reason: str = ""
    cited: list[int] | None = None


def reply_schema(answer_type: AnswerType, lines: int, *, bounded: bool) -> dict[str, Any]:
    """The reason comes first, so that the model has reasoned by the time that it gives the value.

    Without bounds a small model can repeat one citation until it runs out of tokens.
    """

    def typed(type_: str, **bounds: int) -> dict[str, Any]:
        return {"type": type_, **(bounds if bounded else {})}

    fields = {"reason": typed("string", maxLength=LONGEST_REASON), "value": answer_type.reply_schema}
    if lines:
        fields["cited"] = typed("array", maxItems=min(lines, MOST_CITED)) | {
            "items": typed("integer", minimum=1, maximum=lines)
        }
    schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    return {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}


def _after_thinking(text: str) -> str:
    text = _THINKING.sub("", text).strip()
    if not text:
        raise UnusableReply("the reply was empty")
    if text.startswith("<think>"):
        raise UnusableReply("the reply ended before the model had finished thinking")
    return text


def decoded(text: str, shape: type[_Shape]) -> _Shape:
    """A server may drop the schema unannounced, and the model then wraps the object in a fence or a preamble."""
    text = _after_thinking(text)
    try:
        return msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=shape, strict=False)
    except (msgspec.DecodeError, RecursionError):
        raise UnusableReply("the reply could not be read") from None


def read_reply(text: str, answer_type: AnswerType) -> tuple[str, str, set[int]]:
    """The value, reason and cited lines of a JSON object or a bare word. Prose is never searched for a verdict."""
    text = _after_thinking(text)
    # For an open type, any prose would pass for a name.
    reply = decoded(text, Reply) if "{" in text or answer_type.is_open else Reply(text)
    said = "; ".join(reply.value) if isinstance(reply.value, list) else str(reply.value)
    try:
        value = answer_type.read_reply(said.lstrip(_DECORATION).rstrip(f"{_DECORATION}.!"))
    except ChartsiftError as expected:
        raise UnusableReply(f"the reply could not be read as {expected}") from None
    return value, " ".join(reply.reason.split()), set(reply.cited or ())
