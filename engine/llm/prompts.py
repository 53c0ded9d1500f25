"""What a model is asked, and how its reply becomes an answer."""

from collections.abc import Collection
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.llm.replies import UnusableReply, read_reply, reply_schema
from chartsift.engine.llm.tokens import Tokens, estimate_tokens
from chartsift.engine.questions.types import AnswerType
from chartsift.engine.records import Answer

LONGEST_REPLY_TOKENS = 300
USUAL_REPLY_TOKENS = 50
SCHEMA_BOUNDS = "bounds in its schema"


class Prompt(Struct, frozen=True):
    unanswered: Answer
    """The answer until a reply is read: failed, with the evidence that the prompt numbers."""
    instructions: str
    text: str
    type: AnswerType
    one_word: bool = False
    """Whether a bare word is asked for, in place of a reason, a value and citations."""

    longest_reply: ClassVar[int] = LONGEST_REPLY_TOKENS

    @property
    def characters(self) -> int:
        return len(self.instructions) + len(self.text)

    @property
    def expected_tokens(self) -> Tokens:
        return Tokens(estimate_tokens(self.characters), 2 if self.one_word else USUAL_REPLY_TOKENS, estimated=True)

    def request(self, model: str, without: Collection[str] = ()) -> dict[str, Any]:
        messages = [{"role": "system", "content": self.instructions}, {"role": "user", "content": self.text}]
        request = {"model": model, "messages": messages, "temperature": 0, "max_tokens": self.longest_reply}
        if not self.one_word:
            lines = len(self.unanswered.evidence)
            request["response_format"] = reply_schema(self.type, lines, bounded=SCHEMA_BOUNDS not in without)
        return {name: value for name, value in request.items() if name not in without}

    def answer(self, reply: str) -> Answer:
        try:
            value, reason, cited = read_reply(reply, self.type)
        except UnusableReply as fault:
            return self.failure(str(fault))
        shown = self.unanswered.evidence
        if shown and cited - set(range(1, len(shown) + 1)):
            return self.failure("the reply cites a sentence that is not in the summary")
        evidence = tuple(replace(e, cited=number in cited) for number, e in enumerate(shown, 1))
        trace = replace(self.unanswered.trace, assumed=self.unanswered.trace.assumed and not cited)
        return replace(self.unanswered, value=value, reason=reason, evidence=evidence, trace=trace)

    def failure(self, cause: str) -> Answer:
        return replace(self.unanswered, reason=cause)
