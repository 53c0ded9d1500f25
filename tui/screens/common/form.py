"""A dialog of labelled fields. Enter submits it, and an error is shown in place, with what was typed kept."""

import glob
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.screen import ModalScreen
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Button, Checkbox, Input, Label, OptionList, Select, Static

from chartsift.engine.errors import ChartsiftError
from chartsift.tui.display import one_line, plain
from chartsift.tui.failures import explain
from chartsift.tui.jobs import Workflow
from chartsift.tui.keys import Key
from chartsift.tui.shell import Shell


def typed_path(typed: str) -> Path:
    """A path dragged into a terminal, or copied from a file manager, comes in quotes."""
    path = Path(typed.strip("'\" "))
    # In ~Desktop, the name is nobody's home.
    with suppress(RuntimeError):
        path = path.expanduser()
    return path


class _PathSuggester(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        folder, slash, start = value.rpartition("/")
        with suppress(OSError):
            if start and (match := min(typed_path(folder + slash).glob(f"{glob.escape(start)}*"), default=None)):
                return value + match.name[len(start) :] + ("/" if match.is_dir() else "")
        return None


def _labelled(label: str, field: Widget) -> Widget:
    return Horizontal(Label(label), field, classes="field")


def text_field(id_: str, label: str, value: str = "", hint: str = "") -> Widget:
    return _labelled(label, Input(value, placeholder=hint, id=id_, compact=True))


def path_field(id_: str, label: str, value: str = "", hint: str = "") -> Widget:
    """The right arrow completes a name."""
    suggester = _PathSuggester(use_cache=False, case_sensitive=True)
    return _labelled(label, Input(value, placeholder=hint, id=id_, compact=True, suggester=suggester))


def choice_field(id_: str, label: str, names: Iterable[str]) -> Widget:
    return _labelled(label, Select([(one_line(n), n) for n in names], id=id_, allow_blank=False, compact=True))


class _Tick(Checkbox):
    """Empty when off. The stock box always holds an X, and differs by colour alone."""

    @property
    def BUTTON_INNER(self) -> str:  # type: ignore[override]
        return "✓" if self.value else " "


def tick_field(id_: str, label: str, value: bool = False) -> Widget:
    return _labelled("", _Tick(label, value, id=id_, compact=True))


class Form(ModalScreen[None]):
    if TYPE_CHECKING:
        app: Shell

    VERB = "OK"
    AUTO_FOCUS = "Input, Select"
    DEFAULT_CSS = """
    Form {
        #about { margin-bottom: 1; color: $text-muted; }
        .field { height: auto; }
        .field > Label { width: 13; }
        .field > Input, .field > Select { width: 1fr; background: $panel; }
        .field > Input:focus { background: $primary 25%; }
        .field > Checkbox { background: transparent; }
        #outcome { margin-top: 1; }
        #submit { margin-left: 13; }
    }
    """
    BINDINGS = [Key.BACK.to("dismiss"), Key.DOWN.to("app.focus_next"), Key.UP.to("app.focus_previous")]

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False) as dialog:
            dialog.border_title = self.TITLE
            yield Static(self.HELP or "", id="about", markup=False)
            yield from self.fields()
            yield Static(id="outcome")
            yield Button(self.VERB, "primary", id="submit", compact=True)

    def on_descendant_focus(self) -> None:
        """In a list or a box, Enter does not send the form."""
        verb = "choose" if isinstance(self.focused, Select | Checkbox | OptionList) else self.VERB.lower()
        self.query_one(".dialog").border_subtitle = f"enter {verb}  tab next  esc close"

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def submit(self) -> None:
        """May raise an error for the user."""
        raise NotImplementedError

    def text(self, id_: str) -> str:
        field = self.query_one(f"#{id_}")
        return str(field.value).strip() if isinstance(field, Input | Select) else ""

    def words(self, id_: str) -> tuple[str, ...]:
        return tuple(self.text(id_).replace(",", " ").split())

    def ticked(self, id_: str) -> bool:
        return self.query_one(f"#{id_}", Checkbox).value

    def path(self, id_: str) -> Path:
        if not self.text(id_).strip("'\" "):
            raise ChartsiftError("Type a path")
        return typed_path(self.text(id_))

    def start(
        self, title: str, workflow: Workflow, on_done: Callable[[Any], object] | None = None, *, wait: bool = True
    ) -> None:
        """Start a job. The dialog closes when the job ends or, without `wait`, once it is under way."""

        def done(result: object) -> None:
            self.close()
            (on_done or self.app.tell)(result)

        self.app.start_job(title, workflow, on_start=None if wait else self.close, on_done=done, on_error=self.fail)
        self.query_one("#outcome", Static).update(plain("Working. Escape leaves it in the background.", "muted"))

    def close(self) -> None:
        if self.is_attached and self.is_active:
            self.dismiss()

    def fail(self, error: Exception) -> None:
        if self.is_attached and self.is_active:
            self.query_one("#outcome", Static).update(plain(explain(error), "bad"))
        else:
            self.app.tell(explain(error), "error")

    def on_input_submitted(self) -> None:
        self.on_button_pressed()

    def on_button_pressed(self) -> None:
        try:
            self.submit()
        except (ChartsiftError, OSError) as error:
            self.fail(error)
