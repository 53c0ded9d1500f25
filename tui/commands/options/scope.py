"""The options that narrow a command to a sample, a split or a cohort."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from chartsift.store.review.scope import Scope


def scope_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command takes the three together, as `scope`."""

    @click.option("--sample", metavar="NAME", help="Only this sample.")
    @click.option("--split", metavar="NAME", help="Only this split of the sample, or else of the patient table.")
    @click.option("--cohort", metavar="NAME", help="Only this cohort's patients.")
    @wraps(command)
    def with_scope(*, sample: str | None, split: str | None, cohort: str | None, **others: Any) -> None:
        command(scope=Scope(sample, split, cohort), **others)

    return with_scope
