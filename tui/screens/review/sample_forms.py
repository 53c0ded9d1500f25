"""The dialogs of the samples screen."""

import re
from functools import partial

from textual.app import ComposeResult

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.plurals import counted
from chartsift.engine.questions.question import Unit
from chartsift.engine.records import Basis
from chartsift.engine.stats.sample_size import size_for_margin
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import list_runs
from chartsift.store.corpus.cohorts import list_cohorts
from chartsift.store.review.reviewers import check_reviewer
from chartsift.store.review.samples import Design
from chartsift.store.workflows.review.draw_sample import draw_sample
from chartsift.store.workflows.review.make_packet import make_packet
from chartsift.store.workflows.review.merge_packet import merge_packet
from chartsift.store.workflows.review.suggest_size import EXPECTED, MARGIN, suggest_size
from chartsift.tui.display import plain
from chartsift.tui.screens.common.form import Form, choice_field, path_field, text_field, tick_field
from chartsift.tui.screens.common.message import Message

ALL_CRITERIA, ALL_PATIENTS = "all criteria", "all patients"
ANY_BASIS, LATEST_RUN = "(anything)", "(the latest)"


class _PopulationForm(Form):
    def population_fields(self) -> ComposeResult:
        questions = current_questions(self.app.project)
        every = [] if questions and all(question.unit is Unit.NOTE for question in questions) else [ALL_CRITERIA]
        yield choice_field("question", "For", [*every, *(question.id for question in questions)])
        yield text_field("more", "And for", hint="other questions, by id")
        yield choice_field("cohort", "From", [ALL_PATIENTS, *(each.name for each in list_cohorts(self.app.project))])

    @property
    def questions(self) -> tuple[str, ...]:
        return (self.text("question"),) * (self.text("question") != ALL_CRITERIA) + self.words("more")

    @property
    def cohort(self) -> str | None:
        return None if self.text("cohort") == ALL_PATIENTS else self.text("cohort")

    def whole_number(self, id_: str) -> int:
        typed = self.text(id_)
        digits = re.fullmatch(r"\d{1,9}|\d{1,3}(?:,\d{3}){1,2}", typed)
        if not digits:
            raise ChartsiftError(f"The {id_} must be a whole number, not {typed!r}")
        return int(typed.replace(",", ""))

    def share(self, id_: str) -> float:
        try:
            return float(self.text(id_).strip("±% ") or 0) / 100
        except ValueError:
            raise ChartsiftError(f"{self.text(id_)!r} is not a percentage, such as 30") from None


class DrawSample(_PopulationForm):
    TITLE = "Draw a sample"
    VERB = "Draw"
    HELP = (
        "Criteria take patients. ECOG takes one note with a keyword for each patient."
        f" The size given measures an accuracy of {EXPECTED:.0%} to ±{MARGIN * 100:g} points."
    )

    def fields(self) -> ComposeResult:
        yield text_field("name", "Name")
        yield from self.population_fields()
        yield text_field("size", "Size", str(size_for_margin(MARGIN, EXPECTED)))
        yield text_field("seed", "Seed", "1")
        yield text_field("test", "Test %", hint="30 splits it 70:30, by patient")
        yield tick_field("double", "Two blind reviewers")
        yield tick_field("stratified", "Stratify by the run's prediction")
        yield tick_field("any_note", "ECOG: draw from all notes")
        yield choice_field("basis", "Answered by", [ANY_BASIS, *(each for each in Basis if each is not Basis.REVIEWER)])
        yield choice_field("run", "In the run", [LATEST_RUN, *(run.name for run in list_runs(self.app.project))])

    def submit(self) -> None:
        design = Design(
            self.whole_number("size"),
            self.whole_number("seed"),
            self.questions,
            cohort=self.cohort,
            test_share=self.share("test"),
            double=self.ticked("double"),
            stratified=self.ticked("stratified"),
            any_note=self.ticked("any_note"),
            basis=None if self.text("basis") == ANY_BASIS else Basis(self.text("basis")),
            run=None if self.text("run") == LATEST_RUN else self.text("run"),
        )
        tell = self.app.tell
        draw = partial(draw_sample, name=self.text("name"), design=design)
        self.start("Drawing", draw, lambda sample: tell(f"Drew {counted(sample.size, 'case')}"))


class SuggestSize(_PopulationForm):
    TITLE = "Suggest a size"
    VERB = "Suggest"
    HELP = "From the interval that you want, and from the notes' vocabulary."
    AUTO_FOCUS = "Input"

    def fields(self) -> ComposeResult:
        yield text_field("margin", "± points", f"{MARGIN * 100:g}")
        yield text_field("expected", "Accuracy %", f"{EXPECTED * 100:g}")
        yield from self.population_fields()

    def submit(self) -> None:
        margin, expected = self.share("margin"), self.share("expected")
        show = self.app.push_screen
        suggest = partial(suggest_size, questions=self.questions, cohort=self.cohort, margin=margin, expected=expected)
        self.start("Reading notes", suggest, lambda suggestion: show(Message("Sample size", plain(suggestion))))


class MakePacket(Form):
    TITLE = "Write a packet"
    VERB = "Write"
    HELP = "A packet is a project with this sample's charts and no one's answers. Its reviewer opens it with chartsift."

    def __init__(self, sample: str) -> None:
        super().__init__()
        self._sample = sample

    def fields(self) -> ComposeResult:
        yield text_field("reviewer", "For", hint="the reviewer's name")
        yield path_field("out", "File", hint="ben.db")
        yield tick_field("new-reviewer", "New reviewer, though the name is like another's")

    def submit(self) -> None:
        check_reviewer(self.app.project, self.text("reviewer"), is_new=self.ticked("new-reviewer"))
        packet = partial(make_packet, sample_name=self._sample, reviewer=self.text("reviewer"), out=self.path("out"))
        self.start("Writing the packet", packet)


class MergePacket(Form):
    TITLE = "Merge a packet"
    VERB = "Merge"
    HELP = "Its labels join this project. Merging it again adds only what is new."

    def fields(self) -> ComposeResult:
        yield path_field("packet", "Packet")

    def submit(self) -> None:
        show = self.app.push_screen
        merge = partial(merge_packet, path=self.path("packet"))
        self.start("Merging", merge, lambda report: show(Message("Merged", plain(report))))
