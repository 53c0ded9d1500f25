"""Exporting."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.widgets import Input, Select

from chartsift.store.answers.sources import GOLD, list_sources
from chartsift.store.corpus.cohorts import list_cohorts
from chartsift.store.review.samples import list_samples
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.results.export import export
from chartsift.store.writers.formats import FORMATS
from chartsift.tui.display import plain
from chartsift.tui.screens.common.form import Form, choice_field, path_field, text_field, tick_field
from chartsift.tui.screens.common.message import Message

_ALL = "(all)"
_FORMATS = {"from the file's ending": None} | {f"{each.name}: {each.about}": each for each in FORMATS.values()}


class Export(Form):
    TITLE = VERB = "Export"
    HELP = "Write a source's answers to a file. It holds no note text unless you ask for that."

    def fields(self) -> ComposeResult:
        project = self.app.project
        yield path_field("path", "File", hint="gold.csv, .xlsx or .jsonl")
        yield choice_field("source", "Source", dict.fromkeys([GOLD, *(each.name for each in list_sources(project))]))
        yield choice_field("format", "Format", _FORMATS)
        yield choice_field("sample", "Sample", [_ALL, *(sample.name for sample in list_samples(project))])
        yield choice_field("cohort", "Cohort", [_ALL, *(cohort.name for cohort in list_cohorts(project))])
        yield text_field("split", "Split", hint="such as test; empty for all")
        yield tick_field("with-text", "With text: quotes, reasons and comments")
        yield tick_field("force", "Force: replace the file if it exists")

    def submit(self) -> None:
        format_ = _FORMATS[self.text("format")]
        sample, split, cohort = (
            None if (name := self.text(id_)) in ("", _ALL) else name for id_ in Scope.__struct_fields__
        )
        workflow = partial(
            export,
            out=self.path("path"),
            source=self.text("source"),
            file_format=format_.name if format_ else None,
            scope=Scope(sample, split, cohort),
            with_text=self.ticked("with-text"),
            force=self.ticked("force"),
        )
        self.start("Export", workflow, self._exported)

    @on(Select.Changed, "#format")
    def _suit_the_name(self) -> None:
        if format_ := _FORMATS[self.text("format")]:
            field = self.query_one("#path", Input)
            endings = (each.ending for each in FORMATS.values() if each.ending and field.value.endswith(each.ending))
            field.value = (field.value.removesuffix(next(endings, "")) or self.text("source")) + format_.ending

    def _exported(self, account: str) -> None:
        """What was left out stays on screen until it has been read."""
        if "\n" in account:
            self.app.push_screen(Message("Exported", plain(account)))
        else:
            self.app.tell(account)
