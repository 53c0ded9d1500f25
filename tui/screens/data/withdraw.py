"""Withdrawing a patient."""

import asyncio
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.workflows.data.withdraw import at_stake, withdraw
from chartsift.tui.display import plain
from chartsift.tui.screens.common.form import Form, text_field


class Withdraw(Form):
    TITLE = "Withdraw patient"
    VERB = "Withdraw"
    HELP = (
        "Deletes a patient's notes, answers, labels and model calls, and wipes them from the search index and the"
        " file. It cannot be undone. Imports then refuse the patient, until you readmit them from the menu."
    )

    def fields(self) -> ComposeResult:
        yield text_field("patient", "Patient", hint="the patient's id")
        yield text_field("again", "Again", hint="the same id, to confirm")

    def submit(self) -> None:
        if not (patient_id := self.text("patient")):
            raise ChartsiftError("Type the patient's id")
        if not self.text("again"):
            self.run_worker(self._ask_again(patient_id), exclusive=True)
        elif self.text("again") != patient_id:
            raise ChartsiftError("The two ids differ")
        elif self.app.jobs:
            raise ChartsiftError(f"{self.app.jobs[0].title} is under way, and may be reading this chart. Wait for it")
        else:
            self.start("Withdrawal", partial(withdraw, patient_id=patient_id), self._done)

    async def _ask_again(self, patient_id: str) -> None:
        try:
            held = await asyncio.to_thread(_at_stake, self.app.project.path, patient_id)
        except ChartsiftError as error:
            self.fail(error)
        else:
            self.query_one("#outcome", Static).update(plain(f"To be deleted: {held}. Type the id again."))
            self.query_one("#again").focus()

    def _done(self, account: str) -> None:
        # The screen beneath may be showing the patient's chart.
        self.app.action_go("home")
        self.app.tell(account)


def _at_stake(path: Path, patient_id: str) -> str:
    with Project(path) as project:
        return at_stake(project, patient_id)
