"""Editing the study's plan."""

from collections.abc import Iterable

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.store.answers.members import names_to_filter
from chartsift.store.workflows.study.cohorts import read_outcome
from chartsift.store.workflows.study.documentation import Scoring
from chartsift.store.workflows.study.plan import (
    NONE,
    read_columns,
    read_days,
    read_factors,
    read_target,
    save_plan,
    saved_plan,
)
from chartsift.tui.display import plain
from chartsift.tui.screens.common.form import Form, text_field

MOST_NAMED = 20


def _listed(items: Iterable[object] | None) -> str:
    return "" if items is None else ", ".join(map(str, items)) or NONE


class StudySettings(Form):
    TITLE = "Study settings"
    VERB = "Save"
    HELP = "Separate columns and questions with commas. A factor may name its reference level, as in race=White."

    def fields(self) -> ComposeResult:
        plan = saved_plan(self.app.project)
        self._columns = names_to_filter(self.app.project)
        yield text_field("days", "Window, days", str(plan.days))
        yield text_field("target", "Target", f"{plan.target * 100:g}%")
        yield text_field("factors", "Factors", _listed(plan.factors), "race, ethnicity, language, sex, marital status")
        yield text_field("covariates", "Adjust for", _listed(plan.covariates), "age, sex, comorbidity; or type none")
        yield text_field("characteristics", "Describe", _listed(plan.characteristics), "every column")
        yield text_field("run", "Run", plan.run or "", "the latest")
        yield text_field("outcome", "Outcome", str(plan.outcome or ""), "ECOG is documented; or a filter, as EF < 40")
        yield Static(plain(f"\nColumns: {', '.join(self._columns[:MOST_NAMED]) or 'none yet'}", "muted"))

    def submit(self) -> None:
        project = self.app.project
        plan = replace(
            saved_plan(project),
            outcome=read_outcome(project, self.text("outcome")),
            days=read_days(self.text("days")),
            target=read_target(self.text("target")),
            factors=read_factors(self.text("factors"), self._columns),
            covariates=read_columns(self.text("covariates"), self._columns),
            characteristics=read_columns(self.text("characteristics"), self._columns),
            run=Scoring(project, self.text("run")).run_name if self.text("run") else None,
        )
        save_plan(project, plan)
        self.close()
