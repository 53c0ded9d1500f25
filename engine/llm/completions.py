"""A chat completion as servers really send it: nearly any field may be missing."""

from msgspec import Struct, field

from chartsift.engine.llm.faults import CUT_OFF, FILTERED


class _Part(Struct):
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(Struct):
    message: _Message = field(default_factory=_Message)
    finish_reason: str | None = None


class _ReplyDetails(Struct):
    reasoning_tokens: int | None = None


class Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    completion_tokens_details: _ReplyDetails | None = None

    @property
    def reply_tokens(self) -> int:
        """Gemini shows its thinking in the total alone."""
        beyond_prompt = self.total_tokens - self.prompt_tokens if self.total_tokens and self.prompt_tokens else 0
        return max(self.completion_tokens or 0, beyond_prompt)

    @property
    def shows_thinking(self) -> bool:
        details = self.completion_tokens_details
        return bool(details and details.reasoning_tokens) or self.reply_tokens > (self.completion_tokens or 0)


class Completion(Struct):
    choices: list[_Choice]
    usage: Usage | None = None

    @property
    def text(self) -> str:
        """vLLM can put the answer where the reasoning belongs."""
        return self._content or self._choice.message.refusal or self._reasoning

    @property
    def fault(self) -> str:
        ending, thought = self._choice.finish_reason, self._reasoning.split()
        if ending == "content_filter":
            return FILTERED
        if self._choice.message.refusal:
            return "the model refused to answer"
        if ending in ("length", "abort", "error"):
            return CUT_OFF
        if not self._content and len(thought) > 2 and not thought[0].startswith(("{", "```")):
            return "the reply held reasoning and no answer"
        return ""

    @property
    def ran_out_while_thinking(self) -> bool:
        is_counted = self.usage and self.usage.shows_thinking
        thought = self._reasoning or "<think>" in self._content or is_counted or not self._content
        return self._choice.finish_reason == "length" and bool(thought)

    @property
    def _choice(self) -> _Choice:
        return self.choices[0] if self.choices else _Choice()

    @property
    def _content(self) -> str:
        content = self._choice.message.content or ""
        text = content if isinstance(content, str) else "".join(part.text for part in content)
        return text if text.strip() else ""

    @property
    def _reasoning(self) -> str:
        return self._choice.message.reasoning or self._choice.message.reasoning_content or ""
