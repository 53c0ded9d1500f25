"""Driving the app with Pilot, and reading its screen as a user would."""

import asyncio
from contextlib import asynccontextmanager

from chartsift.tui.app import Chartsift

PATIENCE_SECONDS = 90


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.strips)

    def line_with(self, text):
        return next(line for line in self.screen.splitlines() if text in line)

    def styled(self, name):
        """The text on screen whose background is that of a named style."""
        colour = self.app.console.get_style(name).bgcolor.triplet
        segments = (segment for strip in self.strips for segment in strip if segment.style and segment.style.bgcolor)
        return "".join(segment.text for segment in segments if segment.style.bgcolor.triplet == colour)

    @property
    def told(self):
        return [notification.message for notification in self.app._notifications]

    async def press(self, *keys):
        """Press keys, then wait for whatever they started. `go:ID` takes the menu, and `do:WORDS` the palette."""
        for key in keys:
            if key.startswith("go:"):
                await self.press(*self._way_to(key[3:]))
            elif key.startswith("do:"):
                await self._choose_in_palette(key[3:])
            else:
                await self.pilot.press(key)
                await self.settle()

    def _way_to(self, id_):
        for number, group in self.app.groups.items():
            if id_ in (ids := [place.id for place in group.destinations]):
                return "m", str(number), str(ids.index(id_) + 1)
        raise LookupError(id_)

    async def _choose_in_palette(self, words):
        await self.press("ctrl+p")
        await self.type(words)
        await self.settle()
        offered = self.app.screen.query_one("CommandList")
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (offered.highlighted_option and words in str(offered.highlighted_option.prompt)):
                await self.pilot.pause(0.01)
        await self.press("enter")

    async def type(self, text):
        """Replace what the focused field holds."""
        self.app.focused.value = str(text)
        await self.pilot.pause()

    async def settle(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            await self.pilot.pause()
            while any(not worker.is_finished for worker in self.app.workers):
                await self.pilot.pause(0.01)
            await self.pilot.pause()

    async def until(self, text):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while text not in self.screen:
                await self.pilot.pause(0.01)


@asynccontextmanager
async def running(path=None, size=(80, 24), reviewer="ana", toasts=False, **options):
    async with Chartsift(path, reviewer=reviewer, **options).run_test(size=size, notifications=toasts) as pilot:
        user = User(pilot)
        await user.settle()
        yield user
