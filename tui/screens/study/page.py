"""What the screens of the performance-status study share: its plan, and the keys that change it."""

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.cohorts import EVERYONE, list_cohorts
from chartsift.store.workflows.study.documentation import Scoring
from chartsift.store.workflows.study.plan import StudyPlan, save_plan, saved_plan
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.screens.study.settings import StudySettings


class StudyPage(Page):
    BINDINGS = [
        Key.FILTER.to("cohort", "Filter the study to a cohort", "cohort"),
        Key.EDIT.to("settings", "Edit the window, target, factors and run", "settings"),
    ]

    @property
    def plan(self) -> StudyPlan:
        return saved_plan(self.app.project)

    def action_cohort(self) -> None:
        def chosen(name: str) -> None:
            save_plan(self.app.project, replace(self.plan, cohort=name))

        choices = [
            Choice(each.name, each.name, each.definition) for each in (EVERYONE, *list_cohorts(self.app.project))
        ]
        self.app.push_screen(Choose("Cohort", choices, chosen, self.plan.cohort))

    def action_settings(self) -> None:
        self.app.push_screen(StudySettings())

    def open_notes(self, title: str, notes: list[tuple[str, str]]) -> None:
        try:
            self.app.push_screen(ReviewScreen(Scoring(self.app.project, self.plan.run).review(title, notes)))
        except ChartsiftError as error:
            self.app.tell(error, "warning")
