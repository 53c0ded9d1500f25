"""Adding a term to a criterion: in the editor, or from a sentence that a summary missed."""

import asyncio
from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.suggester import SuggestFromList
from textual.widgets import Input, Static

from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.store.answers.terminology import setup_of
from chartsift.store.workflows.questions.edit_criterion import (
    get_criterion,
    passed_over,
    save_criterion,
    term_parts,
    with_term,
)
from chartsift.tui.display import one_line, plain
from chartsift.tui.screens.common.form import Form, choice_field, text_field, tick_field
from chartsift.tui.screens.questions.edit_effects import show_effects

LONGEST_SENTENCE_SHOWN = 400


class _TermForm(Form):
    TITLE = "Add a term"

    def __init__(self, part: int = 0) -> None:
        super().__init__()
        self._suggested = part
        self._read: Criterion | None = None
        self._parts: dict[str, int] = {}

    def criterion(self) -> Criterion:
        raise NotImplementedError

    def fields(self) -> ComposeResult:
        yield text_field("term", "Term")
        yield tick_field("concept", "It is a concept: take its synonyms and kinds")

    def on_mount(self) -> None:
        self.run_worker(self._offer_parts())

    async def _offer_parts(self) -> None:
        try:
            # A large terminology takes seconds to load, and the term can be typed meanwhile.
            terminology = await asyncio.to_thread(setup_of(self.app.project).terminology)
            read = read_wording(self.criterion(), terminology)
        except ChartsiftError as error:
            self.fail(error)
            return
        parts = sorted(term_parts(read).items(), key=lambda named: named[0] != self._suggested)
        self._parts = {f"{place + 1}. {name}": place for place, name in parts}
        if len(self._parts) > 1:
            await self.mount(choice_field("part", "Counts as", self._parts), before="#outcome")
        if caution := passed_over(read):
            await self.mount(Static(plain(f"\n{caution}", "caution")), before="#outcome")
        self._read = read

    def submit(self) -> None:
        if not self._read:
            raise ChartsiftError("The criterion has not been read yet")
        part = self._parts[self.text("part")] if len(self._parts) > 1 else next(iter(self._parts.values()), 0)
        edited = with_term(self.app.project, self.criterion(), self.text("term"), part, concept=self.ticked("concept"))
        if edited in (self.criterion(), self._read):
            raise ChartsiftError("The criterion has that already")
        self.apply(edited)

    def apply(self, edited: Criterion) -> None:
        raise NotImplementedError


class AskTerm(_TermForm):
    VERB = "Add"
    HELP = "Words as the notes write them. Case, hyphens and plurals need no terms of their own."

    def __init__(self, criterion: Criterion, part: int, on_edit: Callable[[Criterion], object]) -> None:
        super().__init__(part)
        self._criterion, self._on_edit = criterion, on_edit

    def criterion(self) -> Criterion:
        return self._criterion

    def apply(self, edited: Criterion) -> None:
        self.close()
        self._on_edit(edited)


class AddTerm(_TermForm):
    VERB = "Add and run"
    HELP = "Type the words that should have been found; the right arrow completes them. This saves a new version."
    DEFAULT_CSS = "AddTerm #sentence { margin-bottom: 1; padding-left: 1; border-left: outer $primary; }"

    def __init__(self, question_id: str, sentence: str) -> None:
        super().__init__()
        self._question_id = question_id
        self._sentence = one_line(sentence[:LONGEST_SENTENCE_SHOWN]).plain

    def criterion(self) -> Criterion:
        return get_criterion(self.app.project, self._question_id)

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
            partial(show_effects, self.app),
        )
