"""The options that name a model's endpoint, which several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from chartsift.engine.llm.endpoint import Endpoint

_OPTIONS = (
    click.option("--model", metavar="NAME", help="The model to ask. On Azure, the deployment."),
    click.option("--base-url", metavar="URL", help="The model's OpenAI-compatible endpoint."),
    click.option("--key-variable", metavar="NAME", help="The environment variable that holds the endpoint's key."),
    click.option("--azure-version", metavar="VERSION", help="Use Azure OpenAI's older API, at this version."),
    click.option("--entra", is_flag=True, help="The variable holds a Microsoft Entra token."),
    click.option("--allow-host", "hosts", metavar="HOST", multiple=True, help="Agree to send note text to this host."),
)


def endpoint_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `endpoint`, which is None if no model is named, and `hosts`."""

    @functools.wraps(command)
    def with_endpoint(
        model: str | None,
        base_url: str | None,
        key_variable: str | None,
        azure_version: str | None,
        entra: bool,
        **others: Any,
    ) -> None:
        if model and base_url:
            command(endpoint=Endpoint(model.strip(), base_url.strip(), key_variable, azure_version, entra), **others)
        elif entra or any(given is not None for given in (model, base_url, key_variable, azure_version)):
            raise click.UsageError("A model needs both --model and --base-url")
        else:
            command(endpoint=None, **others)

    for option in reversed(_OPTIONS):
        option(with_endpoint)
    return with_endpoint
