"""How a long workflow says how far it is. A listener stops the workflow by raising."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    done: int
    total: int | None
    unit: str


Listener = Callable[[Progress], None]


def unheard(_: Progress) -> None:
    pass
