"""Finding the neutral highlights of a blind review without holding up a key."""

from collections.abc import Callable

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.engine.records import Evidence
from chartsift.store.project import Project
from chartsift.store.workflows.review.open_case import OpenCase
from chartsift.tui.screens.common.page import Page

CHARACTERS_READ_AT_ONCE = 60_000


class BlindTerms:
    """A short chart is read at once. A long one, or a question's first, which loads its terms, is read meanwhile."""

    def __init__(self, page: Page, on_found: Callable[[], object]) -> None:
        self._page, self._on_found = page, on_found
        self._wanted: object = None
        self._terms: tuple[Evidence, ...] = ()
        self._loaded: Question | None = None
        self._unreadable: set[Question] = set()

    def of(self, question: Question, case: OpenCase) -> tuple[Evidence, ...]:
        """None until they are found."""
        wanted = question, case.case, case.fingerprint
        if wanted == self._wanted:
            return self._terms
        self._wanted, self._terms = wanted, ()

        def find(project: Project) -> tuple[Evidence, ...]:
            # The screening engine is slow to import, and the first case does not wait for it.
            from chartsift.store.workflows.review.neutral_terms import neutral_terms

            return neutral_terms(project, question, case.chart)

        def found(terms: tuple[Evidence, ...]) -> None:
            self._loaded = question
            if wanted == self._wanted:
                self._terms = terms
                self._on_found()

        def failed(error: ChartsiftError) -> None:
            self._unreadable.add(question)
            self._page.app.tell(f"Terms are not highlighted. {error}", "warning")

        def start() -> None:
            if wanted == self._wanted:
                self._page.load(find, found, failed)

        if question == self._loaded and sum(len(note.text) for note in case.chart.notes) < CHARACTERS_READ_AT_ONCE:
            self._terms = find(self._page.app.project)
        elif question not in self._unreadable:
            self._page.call_after_refresh(start)
        return self._terms

    def forget(self) -> None:
        self._wanted = None
