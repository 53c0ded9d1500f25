"""Setting up a model's endpoint."""

import re

from textual.app import ComposeResult
from textual.widget import Widget

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.settings import CALLS_AT_ONCE, CONTEXT_TOKENS, TIMEOUT_SECONDS, Spending
from chartsift.engine.llm.tokens import Price
from chartsift.store.models.setup import ModelSetup, get_setup, save_setup
from chartsift.tui.screens.common.form import Form, text_field, tick_field

_WHOLE_NUMBER = re.compile(r"[1-9]\d{0,2}(?:[, ]?\d{3})*")


def whole_number(typed: str, what: str) -> int | None:
    if typed and not _WHOLE_NUMBER.fullmatch(typed):
        raise ChartsiftError(f"Write {what} as a whole number above 0")
    return int(re.sub(r"\D", "", typed)) if typed else None


class ModelForm(Form):
    TITLE = "Set up a model"
    VERB = "Save"
    HELP = "Any OpenAI-compatible server. Its key stays in an environment variable: give the name, never the key."

    def fields(self) -> ComposeResult:
        setup = get_setup(self.app.project)
        typed = _as_typed(setup) if setup else {}

        def field(id_: str, label: str, hint: str) -> Widget:
            return text_field(id_, label, str(typed.get(id_) or ""), hint)

        yield field("model", "Model", "its name; on Azure, the deployment")
        yield field("base-url", "Base URL", "http://127.0.0.1:8080/v1")
        yield field("key-variable", "Key variable", "none; OpenAI itself gets OPENAI_API_KEY")
        yield field("azure-version", "API version", "none, except for Azure's older API")
        yield tick_field("entra", "The variable holds an Entra token", bool(typed.get("entra")))
        yield field("price", "Price", "a million tokens in/out, such as 2.50/10")
        yield field("context", "Context", f"{CONTEXT_TOKENS:,} tokens")
        yield field("workers", "At once", f"{CALLS_AT_ONCE} calls")
        yield field("timeout", "Timeout", f"{TIMEOUT_SECONDS:g} seconds")

    def submit(self) -> None:
        variable, version = self.text("key-variable").removeprefix("$") or None, self.text("azure-version") or None
        endpoint = Endpoint(self.text("model"), self.text("base-url"), variable, version, self.ticked("entra"))
        # A key typed in place of its variable is refused here, before it can be saved.
        endpoint.key()
        spending = Spending(
            whole_number(self.text("timeout"), "the timeout") or TIMEOUT_SECONDS,
            price=Price.parse(self.text("price")) if self.text("price") else None,
        )
        context = whole_number(self.text("context"), "the context size")
        setup = ModelSetup(endpoint, context, whole_number(self.text("workers"), "the calls at once"), spending)
        save_setup(self.app.project, setup)
        self.close()


def _as_typed(setup: ModelSetup) -> dict[str, object]:
    endpoint, timeout = setup.endpoint, setup.spending.timeout
    return {
        "model": endpoint.model,
        "base-url": endpoint.base_url,
        "key-variable": endpoint.key_variable,
        "azure-version": endpoint.azure_version,
        "entra": endpoint.entra,
        "price": setup.spending.price,
        "context": setup.context_tokens,
        "workers": setup.workers,
        "timeout": timeout != TIMEOUT_SECONDS and f"{timeout:.0f}",
    }
