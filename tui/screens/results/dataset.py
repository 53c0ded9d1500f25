"""Writing a dataset."""

from functools import partial

from textual.app import ComposeResult

from chartsift.store.answers.sources import list_runs
from chartsift.store.corpus.cohorts import EVERYONE, list_cohorts
from chartsift.store.workflows.results.dataset import write_dataset
from chartsift.tui.display import plain
from chartsift.tui.screens.common.form import Form, choice_field, path_field, tick_field
from chartsift.tui.screens.common.message import Message

_LATEST = "(the latest)"


class Dataset(Form):
    TITLE = "Dataset"
    VERB = "Write"
    HELP = "A row for each patient, with gold where there is gold and predictions elsewhere. A codebook goes beside it."

    def fields(self) -> ComposeResult:
        project = self.app.project
        yield path_field("path", "File", hint="study.csv or study.xlsx")
        yield choice_field("cohort", "Cohort", [cohort.name for cohort in (EVERYONE, *list_cohorts(project))])
        yield choice_field("run", "Run", [_LATEST, *(run.name for run in list_runs(project))])
        yield tick_field("force", "Force: replace the files if they exist")

    def submit(self) -> None:
        run = None if self.text("run") == _LATEST else self.text("run")
        write = partial(
            write_dataset, out=self.path("path"), cohort=self.text("cohort"), run=run, force=self.ticked("force")
        )
        self.start("Dataset", write, lambda account: self.app.push_screen(Message("Dataset", plain(account))))
