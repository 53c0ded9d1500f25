"""Letting a withdrawn patient be imported again."""

from functools import partial

from textual.app import ComposeResult

from chartsift.engine.errors import ChartsiftError
from chartsift.store.workflows.data.readmit import readmit
from chartsift.tui.screens.common.form import Form, text_field


class Readmit(Form):
    TITLE = "Readmit patient"
    VERB = "Readmit"
    HELP = "Imports refuse a withdrawn patient's rows. This lifts that, as when the patient consents again."

    def fields(self) -> ComposeResult:
        yield text_field("patient", "Patient", hint="the withdrawn patient's id")

    def submit(self) -> None:
        if not (patient_id := self.text("patient")):
            raise ChartsiftError("Type the patient's id")
        self.start("Readmission", partial(readmit, patient_id=patient_id))
