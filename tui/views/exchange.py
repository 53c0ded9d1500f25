"""A call to a model, as it was sent and answered."""

import json

from rich.text import Text

from chartsift.store.models.exchanges import StoredExchange
from chartsift.tui.display import plain


def exchange_text(exchange: StoredExchange) -> Text:
    parameters = json.loads(exchange.request)
    parts = [(f"Prompt: {message['role']}", message["content"]) for message in parameters.pop("messages")]
    parts += [("Reply", exchange.reply or "(none)"), ("Parameters", json.dumps(parameters))]
    tokens = f"{exchange.prompt_tokens:,} prompt and {exchange.reply_tokens:,} reply tokens"
    lines = [plain(f"{exchange.model} at {exchange.host}, {exchange.made_at} UTC, {tokens}", "muted")]
    if exchange.fault:
        lines.append(plain(f"Failed: {exchange.fault}", "bad"))
    for heading, body in parts:
        lines += [Text(), plain(heading, "heading"), plain(body, "muted" if heading == "Parameters" else "")]
    return Text("\n").join(lines)
