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

    def build(self, *args: object, **options: object) -> Screen[Any]:
        module, name = self.screen.rsplit(".", 1)
        screen: Screen[Any] = getattr(import_module(f"chartsift.tui.screens.{module}"), name)(*args, **options)
        return screen


HOME = Destination("home", "h", "Home", "The project", "home.HomeScreen", while_blind=True)
WELCOME = Destination("welcome", "", "", "", "welcome.WelcomeScreen")
REVIEW = Destination(
    "review", "r", "Review", "Read the evidence and label", "review.labelling.ReviewScreen", while_blind=True
)
DESTINATIONS = (
    Destination("import", "i", "Import notes", "Add notes from files", "data.import_notes.ImportNotes"),
    Destination("facts", "+", "Import facts", "Add labs, drugs and diagnoses", "data.import_facts.ImportFacts"),
    Destination("labels", "l", "Import labels", "Add reference or reviewer labels", "data.import_labels.ImportLabels"),
    Destination("patients", "p", "Patient table", "Registry columns and cohorts", "study.patients.PatientsScreen"),
    Destination("ask", "a", "Add questions", "Criteria, or performance status", "questions.add_questions.AddQuestions"),
    Destination("criteria", "c", "Edit criteria", "See how one is read, and fix it", "questions.editor.CriteriaScreen"),
    Destination(
        "variables", "v", "Variables", "Numbers, categories, dates, lists", "questions.variables.VariablesScreen"
    ),
    Destination(
        "concepts", "o", "Terminology", "Look up concepts; load SNOMED CT", "questions.concepts.ConceptsScreen"
    ),
    Destination("model", "d", "Ask a model", "Set up, test and try an endpoint", "runs.model.ModelScreen"),
    Destination("run", "n", "New run", "Answer the questions", "runs.new_run.NewRun"),
    Destination("runs", "u", "Runs", "See and continue runs", "runs.run_list.RunsScreen"),
    REVIEW,
    Destination("samples", "s", "Samples", "Draw one, and review it", "review.samples.SamplesScreen", while_blind=True),
    Destination(
        "adjudicate", "g", "Adjudicate", "Agreement, and settling disputes", "review.agreement.AgreementScreen"
    ),
    Destination("search", "/", "Search", "Find words in all notes", "data.search.SearchScreen", while_blind=True),
    Destination("trials", "t", "Trials", "Who is likely eligible", "trials.grid.TrialsScreen"),
    Destination("performance", "f", "ECOG study", "Timeline, quality, disparities", "study.overview.PerformanceScreen"),
    Destination("evaluate", "e", "Evaluate", "Score a run against gold", "results.evaluation.EvaluationScreen"),
    Destination("export", "x", "Export", "Write answers or labels to a file", "results.export.Export"),
    Destination("dataset", "z", "Dataset", "A row of values for each patient", "results.dataset.Dataset"),
    Destination("backup", "b", "Back up", "Copy the project to one file", "data.backup.Backup"),
    Destination("withdraw", "w", "Withdraw patient", "Remove all of one patient's data", "data.withdraw.Withdraw"),
)
