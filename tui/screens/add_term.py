"""Adding a term to a criterion: in the editor, or from a sentence that a summary missed."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.suggester import SuggestFromList
from textual.widgets import Input, Static

from chartsift.engine.eligibility.criteria import Criterion
from chartsift.engine.eligibility.wording import read_wording
from chartsift.engine.errors import ChartsiftError
from chartsift.store.workflows.edit_criterion import get_criterion, passed_over, save_criterion, term_parts, with_term
from chartsift.store.workflows.term_counts import project_terminology
from chartsift.tui.display import one_line, plain
from chartsift.tui.screens.form import Form, choice_field, text_field, tick_field
from chartsift.tui.screens.revision import show_revision

LONGEST_SENTENCE_SHOWN = 400


class _TermForm(Form):
    TITLE = "Add a term"

    def offer(self, criterion: Criterion, part: int = 0) -> None:
        """The criterion to add to, and the part to suggest."""
        self._criterion, self._read = criterion, read_wording(criterion, project_terminology(self.app.project))
        parts = sorted(term_parts(self._read).items(), key=lambda named: named[0] != part)
        self._parts = {f"{place + 1}. {name}": place for place, name in parts}

    def fields(self) -> ComposeResult:
        yield text_field("term", "Term")
        if len(self._parts) > 1:
            yield choice_field("part", "Counts as", self._parts)
        yield tick_field("concept", "It is a concept: take its synonyms and kinds")
        if caution := passed_over(self._read):
            yield Static(plain(f"\n{caution}", "caution"))

    def submit(self) -> None:
        part = self._parts[self.text("part")] if len(self._parts) > 1 else next(iter(self._parts.values()), 0)
        edited = with_term(self.app.project, self._criterion, self.text("term"), part, concept=self.ticked("concept"))
        if edited in (self._criterion, self._read):
            raise ChartsiftError("The criterion has that already")
        self.apply(edited)

    def apply(self, edited: Criterion) -> None:
        raise NotImplementedError


class AskTerm(_TermForm):
    VERB = "Add"
    HELP = "Words as the notes write them. Case, hyphens and plurals need no terms of their own."

    def __init__(self, criterion: Criterion, part: int, on_edit: Callable[[Criterion], object]) -> None:
        super().__init__()
        self.offer(criterion, part)
        self._on_edit = on_edit

    def apply(self, edited: Criterion) -> None:
        self.close()
        self._on_edit(edited)


class AddTerm(_TermForm):
    VERB = "Add and run"
    HELP = "Type the words that should have been found; the right arrow completes them. This saves a new version."
    DEFAULT_CSS = "AddTerm #sentence { margin-bottom: 1; padding-left: 1; border-left: outer $primary; }"

    def __init__(self, question_id: str, sentence: str) -> None:
        super().__init__()
        self.offer(get_criterion(self.app.project, question_id))
        self._sentence = one_line(sentence[:LONGEST_SENTENCE_SHOWN]).plain

    def fields(self) -> ComposeResult:
        if self._sentence:
            yield Static(self._sentence, id="sentence", markup=False)
        yield from super().fields()

    def on_mount(self) -> None:
        words = [word.strip(".,;:()") for word in self._sentence.split()]
        phrases = [" ".join(words[start : start + length]) for length in (1, 2, 3, 4) for start in range(len(words))]
        self.query_one(Input).suggester = SuggestFromList(phrases, case_sensitive=False)

    def apply(self, edited: Criterion) -> None:
        self.start(
            "Saving",
            partial(save_criterion, criterion=edited, viewer=self.app.reviewer),
            partial(show_revision, self.app),
        )
