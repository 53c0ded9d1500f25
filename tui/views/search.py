"""A search hit on one line."""

import re

from rich.text import Text

from chartsift.store.workflows.data.search import Hit
from chartsift.tui.display import printable

_SPACE = re.compile(r"\s+")


def snippet(hit: Hit, lead: int) -> Text:
    """The match, with at most `lead` characters before it."""
    before, found, after = (printable(_SPACE.sub(" ", part)) for part in (hit.before, hit.found, hit.after))
    before = f"…{before[1 - lead :]}" if len(before) > lead else before
    return Text.assemble((before, "muted"), (found, "term"), after)
