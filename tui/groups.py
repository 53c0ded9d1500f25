"""The seven groups, with their commands and screens. `--help`, home, the menu and the palette read this table."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from textual.screen import Screen


class Destination(NamedTuple):
    id: str
    title: str
    purpose: str
    screen: str
    """A class under `screens`, imported when first opened so that the app starts quickly."""
    while_blind: bool = False

    def build(self, *args: object, **options: object) -> "Screen[Any]":
        module, name = self.screen.rsplit(".", 1)
        screen: Screen[Any] = getattr(import_module(f"chartsift.tui.screens.{module}"), name)(*args, **options)
        return screen


class Group(NamedTuple):
    title: str
    """In lower case, the folder under `commands`."""
    purpose: str
    commands: str
    """In the order of their use, between spaces."""
    destinations: list[Destination]


_to = Destination
HOME = _to("home", "Home", "The next step, and the project's state", "home.HomeScreen", True)
WELCOME = _to("welcome", "", "", "welcome.WelcomeScreen")
REVIEW = _to("review", "Review", "Read the evidence and label", "review.labelling.ReviewScreen", True)
REVIEWER = _to("reviewer", "Reviewer's name", "Change who is labelling", "review.reviewer.NameReviewer")

GROUPS = (
    Group(
        "Data",
        "Import, search, back up and withdraw",
        "demo open status import import-patients import-facts import-labels import-appointments search backup withdraw"
        " readmit",
        [
            _to("import", "Import notes", "Add notes from files", "data.import_notes.ImportNotes"),
            _to("registry", "Import patients", "Add a registry file", "data.import_patients.ImportPatients"),
            _to("facts", "Import facts", "Add labs, drugs and diagnoses", "data.import_facts.ImportFacts"),
            _to("labels", "Import labels", "Add reference or reviewer labels", "data.import_labels.ImportLabels"),
            _to("appointments", "Import appointments", "Add the coming visits", "trials.forms.ImportAppointments"),
            _to("search", "Search", "Find words in all notes", "data.search.SearchScreen", True),
            _to("backup", "Back up", "Copy the project to one file", "data.backup.Backup"),
            _to("withdraw", "Withdraw patient", "Remove all of one patient's data", "data.withdraw.Withdraw"),
            _to("readmit", "Readmit patient", "Let one be imported again", "data.readmit.Readmit"),
        ],
    ),
    Group(
        "Questions",
        "Criteria, variables and terminology",
        "add-questions criterion variable remove-question concept terminology",
        [
            _to("ask", "Add questions", "Criteria, a trial or ECOG", "questions.add_questions.AddQuestions"),
            _to("criteria", "Edit criteria", "See how one is read, and fix it", "questions.editor.CriteriaScreen"),
            _to("variables", "Variables", "Numbers, categories, dates, lists", "questions.variables.VariablesScreen"),
            _to("concepts", "Terminology", "Look up concepts; load SNOMED CT", "questions.concepts.ConceptsScreen"),
        ],
    ),
    Group(
        "Runs",
        "Answer the questions, by the rules or a model",
        "run test-model prompt sent",
        [
            _to("run", "New run", "Answer the questions", "runs.new_run.NewRun"),
            _to("runs", "Runs", "See and continue runs", "runs.run_list.RunsScreen"),
            _to("model", "Ask a model", "Set up, test and try an endpoint", "runs.model.ModelScreen"),
        ],
    ),
    Group(
        "Review",
        "Label cases, draw samples and settle disputes",
        "review sample-size sample samples packet merge agreement adjudicate",
        [
            REVIEW,
            _to("samples", "Samples", "Draw one, review it or send it", "review.samples.SamplesScreen", True),
            _to("adjudicate", "Adjudicate", "Agreement, and settling disputes", "review.agreement.AgreementScreen"),
            REVIEWER,
        ],
    ),
    Group(
        "Results",
        "Evaluate, report, export and write a dataset",
        "evaluate errors compare audit report export dataset",
        [
            _to("evaluate", "Evaluate", "Score a run; write the report", "results.evaluation.EvaluationScreen"),
            _to("export", "Export", "Write answers or labels to a file", "results.export.Export"),
            _to("dataset", "Dataset", "A row of values for each patient", "results.dataset.Dataset"),
        ],
    ),
    Group(
        "Trials",
        "Screen patients, and list the candidates",
        "trial",
        [
            _to("trials", "By trial", "Who is likely eligible", "trials.grid.TrialsScreen"),
            _to("clinic", "By patient", "The trials that each may enter", "trials.patients.ClinicScreen"),
        ],
    ),
    Group(
        "Study",
        "Cohorts, outcomes and disparities",
        "patients add-cohort remove-cohort study timeline phrases",
        [
            _to("patients", "Patient table", "Registry columns and cohorts", "study.patients.PatientsScreen"),
            _to("performance", "Study", "Outcome, timeline, disparities", "study.overview.PerformanceScreen"),
        ],
    ),
)
