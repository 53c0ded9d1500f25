"""Everywhere that the app can go. The home screen, the menu and the command palette all read this list."""

from importlib import import_module
from typing import Any, NamedTuple

from textual.screen import Screen


class Destination(NamedTuple):
    id: str
    key: str
    title: str
    purpose: str
    screen: str
    """A class under `screens`, imported when first opened so that the app starts quickly."""
    while_blind: bool = False

    def build(self) -> Screen[Any]:
        module, name = self.screen.rsplit(".", 1)
        screen: Screen[Any] = getattr(import_module(f"chartsift.tui.screens.{module}"), name)()
        return screen


DESTINATIONS = (
    Destination("import", "i", "Import notes", "Add notes from files", "import_notes.ImportNotes"),
    Destination("labels", "l", "Import labels", "Add reference or reviewer labels", "import_labels.ImportLabels"),
    Destination("ask", "a", "Add questions", "Criteria, or performance status", "add_questions.AddQuestions"),
    Destination("run", "n", "New run", "Answer the questions", "new_run.NewRun"),
    Destination("runs", "u", "Runs", "See and continue runs", "runs.RunsScreen"),
    Destination("review", "r", "Review", "Read the evidence and label", "review.ReviewScreen", while_blind=True),
    Destination("evaluate", "e", "Evaluate", "Score a run against gold", "evaluation.EvaluationScreen"),
    Destination("export", "x", "Export", "Write answers or labels to a file", "export.Export"),
)
