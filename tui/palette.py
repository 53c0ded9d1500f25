"""The palette: what can be done on this screen, rare actions first, and then each group's screens."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from textual.command import DiscoveryHit, Hit, Hits, Provider

from chartsift.tui.keys import NO_KEY
from chartsift.tui.screens.common.help import Help
from chartsift.tui.shell import Shell


class Palette(Provider):
    async def discover(self) -> Hits:
        for entry in self._entries():
            yield entry

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for entry in self._entries():
            if score := matcher.match(name := str(entry.text)):
                # "runs" is the screen of that name before it is the others in its group.
                score += matcher.match(name.rpartition(": ")[2])
                yield Hit(score, matcher.highlight(name), entry.command, name, entry.help)

    def _entries(self) -> Iterator[DiscoveryHit]:
        app, bindings = cast("Shell", self.app), Help.keys_of(self.screen)
        rare = [binding for binding in bindings if binding.key.startswith(NO_KEY)]
        for binding in rare:
            yield DiscoveryHit(binding.tooltip, partial(app.simulate_key, binding.key))
        for group in app.groups.values():
            for to in group.destinations:
                yield DiscoveryHit(f"{group.title}: {to.title}", partial(app.action_go, to.id), help=to.purpose)
        for binding in bindings:
            if binding not in rare and binding.action != "command_palette":
                key = f"Key: {app.get_key_display(binding)}"
                yield DiscoveryHit(binding.tooltip, partial(app.simulate_key, binding.key), help=key)
