"""What a model answers."""

from typing import Literal

import msgspec


class Reply(msgspec.Struct):
    reason: str
    value: Literal["met", "not met", "unknown"]
    cited: list[int] = []


def parse_reply(content: str, sentences: int) -> Reply:
    """Raises ValueError, with the cause, for a reply that cannot be trusted."""
    word = content.strip(" \n.").lower()
    if word in ("yes", "no"):
        return Reply("", "met" if word == "yes" else "not met")
    try:
        reply = msgspec.json.decode(content, type=Reply)
    except msgspec.DecodeError:
        raise ValueError("the reply could not be read") from None
    if not all(1 <= number <= sentences for number in reply.cited):
        raise ValueError("the reply cites a sentence that is not in the summary")
    return reply
