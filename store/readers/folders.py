"""The files under the paths that a user names."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from chartsift.engine.errors import ChartsiftError

_CLUTTER = re.compile(
    r"\..*|~\$.*|_success|_(?:common_)?metadata|desktop\.ini|(?:readme|license)(?:\..*)?|log\.ndjson|.*\.db(?:-\w+)?",
    re.IGNORECASE,
)


def files_under(paths: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    """Each file, with its path below the folder that was named."""
    for path in paths:
        if not path.exists():
            raise ChartsiftError(f"There is no file or folder {path}")
        if not path.is_dir():
            yield path, Path(path.name)
            continue
        visited: set[Path] = set()
        for folder, folders, names in os.walk(path, onerror=_stop, followlinks=True):
            if (real := Path(folder).resolve()) in visited:
                folders.clear()
                continue
            visited.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
            # Where FHIR gives one note as both resources, the first keeps its id, and DocumentReference's is wanted.
            for name in sorted(names, key=lambda name: ("DiagnosticReport" in name, name)):
                if not _CLUTTER.fullmatch(name):
                    yield Path(folder, name), Path(folder, name).relative_to(path)


def _stop(error: OSError) -> None:
    raise error
