"""Picking a file or a folder from the disk."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from rich.filesize import decimal

from chartsift.tui.failures import explain
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.shell import Shell

MOST_ENTRIES = 500
NO_KEY = "\N{NO-BREAK SPACE}"
"""Lines a name up with the choices that have keys."""


def pick_path(app: Shell, on_pick: Callable[[Path], object], folder: Path) -> None:
    """Enter opens a folder, or picks a file."""
    folder = folder.resolve()
    try:
        entries = list(islice((path for path in folder.iterdir() if not path.name.startswith(".")), MOST_ENTRIES + 1))
        folders = sorted((path for path in entries if path.is_dir()), key=lambda path: path.name.casefold())
        files = sorted((path for path in entries if path.is_file()), key=lambda path: path.name.casefold())
        sizes = [decimal(path.stat().st_size) for path in files]
    except OSError as error:
        app.tell(explain(error), "error")
        return
    go = partial(pick_path, app, on_pick)
    choices = [
        Choice(partial(on_pick, folder), "This whole folder", str(folder), "1"),
        Choice(partial(go, folder.parent), "Up", str(folder.parent), "2"),
        *(Choice(partial(go, path), f"{path.name}/", key=NO_KEY) for path in folders),
        *(Choice(partial(on_pick, path), path.name, size, NO_KEY) for path, size in zip(files, sizes, strict=True)),
    ]
    title = "Pick a file" if len(entries) <= MOST_ENTRIES else f"Pick one of {MOST_ENTRIES} files here, or type a name"
    app.push_screen(Choose(title, choices, lambda act: act(), choices[min(2, len(choices) - 1)].value))
