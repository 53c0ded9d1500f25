"""Telling a deliberate key from one that was typed ahead or held down."""

import math
from collections.abc import Callable

from textual import events
from textual.message import Message

# A keyboard repeats a held key at least this often, and nobody reads a case so fast.
SECONDS_BETWEEN_REPEATS = 0.1


class KeyGate:
    def __init__(self) -> None:
        self._shown_at = math.inf
        self._showings = 0
        self._last: events.Key | None = None

    def close(self) -> Callable[[], None]:
        """For a case that is about to be drawn. Call the result once it is on screen."""
        self._shown_at = math.inf
        self._showings = showing = self._showings + 1

        def open_again() -> None:
            if showing == self._showings:
                # A key is stamped when it is read from the terminal, by the clock that stamps any message.
                self._shown_at = Message().time

        return open_again

    def is_deliberate(self, event: events.Key) -> bool:
        """Every key must be offered, in order."""
        last, self._last = self._last, event
        held = last is not None and last.key == event.key and event.time - last.time < SECONDS_BETWEEN_REPEATS
        return event.time >= self._shown_at and not held
