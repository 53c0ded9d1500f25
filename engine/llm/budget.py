"""A cap on tokens, shared by the calls under way."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from chartsift.engine.llm.prompts import LONGEST_REPLY_TOKENS, Prompt
from chartsift.engine.llm.tokens import FEWEST_CHARACTERS_A_TOKEN, Tokens

MORE_ROOM = 8
MOST_ROOM = LONGEST_REPLY_TOKENS * MORE_ROOM**2


class CapReached(Exception):
    pass


class Budget:
    """Each call holds the most that it could take, and its reply is limited to that."""

    def __init__(self, cap: int | None) -> None:
        self.cap = cap
        self._spent = self._held = 0
        self._least_room = self._room = LONGEST_REPLY_TOKENS
        self._released = asyncio.Condition()

    @asynccontextmanager
    async def holding(self, prompt: Prompt) -> AsyncIterator[int | None]:
        """Gives the limit for the reply, or None if there is no cap."""
        if (cap := self.cap) is None:
            yield None
            return
        asked = prompt.characters // FEWEST_CHARACTERS_A_TOKEN

        def left() -> int:
            return cap - self._spent - self._held - asked

        async with self._released:
            await self._released.wait_for(lambda: not self._held or left() >= self._room)
            if (room := min(self._room, left())) < self._least_room:
                raise CapReached
            self._held += asked + room
        try:
            yield room
        finally:
            self._held -= asked + room
            async with self._released:
                self._released.notify_all()

    def spend(self, tokens: Tokens) -> None:
        self._spent += tokens.total
        self._least_room = max(self._least_room, tokens.reply)
        self._room = max(self._room, self._least_room)

    def widen(self, too_little: int) -> bool:
        """Leaves later calls more room to think. False if that was the most that any gets."""
        if too_little >= MOST_ROOM:
            return False
        self._least_room = max(self._least_room, too_little + 1)
        self._room = max(self._room, min(too_little * MORE_ROOM, MOST_ROOM))
        return True
