"""What a user is told when something goes wrong."""

import traceback
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import database_fault


def explain(error: BaseException) -> str:
    """One line. An unexpected error's own message may quote a note, so only its kind and place are given."""
    if isinstance(error, ChartsiftError):
        return str(error)
    if fault := database_fault(error):
        return f"The project {fault}"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = ", ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"chartsift hit a fault of its own: {type(error).__name__} at {places}"
