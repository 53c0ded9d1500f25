"""The criteria editor: type a criterion, see how it was read and what it finds, and tune it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.timer import Timer
from textual.widgets import Static

from chartsift.engine.eligibility.tuning import follows_wording, from_wording, reworded
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.store.answers.questions import current_questions, get_question
from chartsift.store.workflows.questions.edit_criterion import (
    EditEffects,
    get_criterion,
    protocol_words,
    save_criterion,
)
from chartsift.store.workflows.questions.term_counts import TermCounts, count_terms
from chartsift.store.workflows.questions.term_tree import TermTree, term_tree
from chartsift.tui.display import plain
from chartsift.tui.jobs import Workflow
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.questions.add_term import AskTerm
from chartsift.tui.screens.questions.edit_effects import show_effects
from chartsift.tui.screens.questions.editor_forms import EditFields, NameCriterion
from chartsift.tui.screens.questions.editor_keys import KEYS
from chartsift.tui.screens.questions.model_reading import have_a_model_read
from chartsift.tui.views.criteria import reading
from chartsift.tui.widgets.term_browser import TermBrowser
from chartsift.tui.widgets.wording_box import WordingBox

PAUSE_IN_TYPING = 0.3
_UNNAMED = Criterion(id="NEW", question="?")


class CriteriaScreen(Page):
    AUTO_FOCUS = ""
    HELP = (
        "Read the sentences under each term, and tick off what does not belong. Nothing changes until you save,"
        " which makes a new version, asks the rules again and shows what was fixed and what broke."
    )
    DEFAULT_CSS = """
    CriteriaScreen {
        #read { height: auto; max-height: 40%; margin: 0 1 1 1; padding-left: 1; border-left: outer $primary; }
        TermBrowser { height: 1fr; }
        &.-wide WordingBox { margin: 1; }
    }
    """
    BINDINGS = KEYS

    box = getters.query_one(WordingBox)
    browser = getters.query_one(TermBrowser)
    reading = getters.query_one("#reading", Static)

    def __init__(self, question_id: str | None = None, run: str | None = None, *, new: bool = False) -> None:
        super().__init__()
        self._run = run
        ids = [question.id for question in current_questions(self.app.project) if question.is_criterion]
        self._id = None if new else question_id or next(iter(ids), None)
        self._steps = [get_criterion(self.app.project, self._id) if self._id else _UNNAMED]
        """What was saved, then each edit."""
        self._counts: TermCounts | None = None
        self._typing: Timer | None = None

    def compose_body(self) -> ComposeResult:
        yield WordingBox()
        yield VerticalScroll(Static(id="reading"), id="read", can_focus=False)
        yield TermBrowser()

    def on_mount(self) -> None:
        self.call_after_refresh(self._open, self._id)

    def reload(self) -> None:
        if self._id and not self._is_changed and get_criterion(self.app.project, self._id) != self._steps[0]:
            # Saved from another screen.
            self._open(self._id)
            return
        self._show_title()
        if self.box.wording:
            read = partial(term_tree, criterion=self._draft, counts=self._counts)
            self.load(read, self._show, lambda error: self.reading.update(plain(error, "bad")))
        else:
            self.reading.update(plain("Type a criterion as a protocol would put it. Enter ends the typing.", "muted"))
            self.browser.show(None)

    def action_word(self) -> None:
        self.box.begin()

    def action_move(self, by: int) -> None:
        self.browser.move(by)

    def action_unfold(self, opened: bool) -> None:
        self.browser.unfold(opened)

    def action_scroll_reading(self, by: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=by, animate=False)

    def action_tick(self) -> None:
        if (tree := self.browser.terms) and (node := self.browser.node) and tree.criterion == self._draft:
            try:
                edited = tree.toggled(node)
            except ChartsiftError as error:
                self.app.tell(error, "warning")
                return
            self.browser.show(tree.of(edited))
            self._edit(edited)

    def action_add(self) -> None:
        if self.box.wording:
            part = self.browser.node.part if self.browser.node else 0
            self.app.push_screen(AskTerm(self._draft, part, self._edit))

    def action_fields(self) -> None:
        if self.box.wording:
            self.app.push_screen(EditFields(self._draft, self._edit))

    def action_reread(self) -> None:
        if self.box.wording:
            self._edit(from_wording(self._draft))

    def action_model(self) -> None:
        if self._id:
            self._leave(partial(have_a_model_read, self.app, self._id))

    def action_undo(self) -> None:
        if len(self._steps) > 1:
            self._steps.pop()
        self._show_step()

    def action_count(self) -> None:
        if self._counts:
            count = partial(count_terms, sought=self._counts.sought, whole=True)
            self._start("Counting", count, partial(setattr, self, "_counts"))

    def action_save(self) -> None:
        if not self.box.wording:
            return
        if not self._id:
            self.app.push_screen(NameCriterion(self._save_as))
        elif self._is_changed:
            self._save_as(self._id)
        else:
            self.app.tell("Nothing has changed")

    def action_question(self) -> None:
        choices = [Choice(q.id, q.id, q.wording) for q in current_questions(self.app.project) if q.is_criterion]
        self._leave(lambda: self.app.push_screen(Choose("Criterion", choices, self._open, self._id)))

    def action_new(self) -> None:
        self._leave(partial(self._open, None))

    def action_menu(self) -> None:
        self._leave(partial(self.app.call_later, self.app.run_action, "menu"))

    def action_back(self) -> None:
        self._leave(self.app.pop_screen)

    @on(WordingBox.Changed)
    def _typed(self) -> None:
        if self._typing:
            self._typing.stop()
        if self.box.has_focus:
            self._typing = self.set_timer(PAUSE_IN_TYPING, self.reload)

    @on(WordingBox.Done)
    def _typing_ended(self) -> None:
        if self._typing:
            self._typing.stop()
        if self._draft != self._steps[-1]:
            self._steps.append(self._draft)
        self._show_step()

    @property
    def _draft(self) -> Criterion:
        """The last edit, with what is being typed."""
        last = self._steps[-1]
        return last if not self.box.wording or self.box.says(last.question) else reworded(last, self.box.wording)

    @property
    def _is_changed(self) -> bool:
        return self._draft != self._steps[0]

    def _open(self, id_: str | None) -> None:
        self._id, self._steps = id_, [get_criterion(self.app.project, id_) if id_ else _UNNAMED]
        self.browser.show(None)
        self.reading.update(plain("Reading…", "muted"))
        self._show_step()
        if not id_:
            self.box.begin()

    def _edit(self, criterion: Criterion) -> None:
        self._steps.append(criterion)
        self._show_step()

    def _show_step(self) -> None:
        self.box.show("" if self._steps[-1] is _UNNAMED else self._steps[-1].question)
        self.reload()

    def _show(self, tree: TermTree) -> None:
        self._counts, text = tree.counts, reading(tree.read, protocol_words(self.app.project, tree.criterion))
        is_reworded = self.box.has_focus or tree.criterion.question != self._steps[0].question
        if is_reworded and not follows_wording(tree.criterion):
            warning = "Its fields are set, so the wording does not change them. Press ctrl+p to derive them.\n"
            text = Text.assemble((warning, "caution"), text)
        if tree.read.unread and not self.box.has_focus:
            keys = ("ctrl+e", "key"), " to reword it, ", ("+", "key"), " to add a term, or ", ("ctrl+p", "key")
            text += Text.assemble("\nPress ", *keys, " to have a model read it.")
        self.reading.update(text)
        self.browser.show(tree)

    def _show_title(self) -> None:
        version = self._id and get_question(self.app.project, self._id).version
        self.set_title(self._id or "New criterion", version=version)
        self.corner.update(Text("not saved" if self._is_changed else "", "caution"))

    def _save_as(self, id_: str) -> None:
        def saved(revision: EditEffects) -> None:
            if self.app.is_open(self) and self._draft == draft:
                self._open(id_)
            show_effects(self.app, revision)

        draft = self._draft
        save = partial(save_criterion, criterion=replace(draft, id=id_), run_name=self._run, viewer=self.app.reviewer)
        self._start("Saving", save, saved)

    def _start(self, title: str, workflow: Workflow, on_done: Callable[[Any], object]) -> None:
        try:
            self.app.start_job(title, workflow, on_done=on_done)
        except ChartsiftError as error:
            self.app.tell(error, "warning")

    def _leave(self, then: Callable[[], object]) -> None:
        if not self._is_changed:
            then()
            return
        choices = [Choice(self.action_save, "Save", "A new version"), Choice(then, "Discard", "Lose them")]
        self.app.push_screen(Choose("There are changes", choices, lambda chosen: chosen()))
