"""The dialogs that open over the review screen."""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult

from chartsift.engine.plurals import counted
from chartsift.engine.records import FAILED, UNKNOWN
from chartsift.store.answers.sources import list_runs
from chartsift.store.review.cases import CaseFilter, Show
from chartsift.store.review.history import PastLabel
from chartsift.store.workflows.review.worklist import Worklist
from chartsift.tui.display import one_line, plain, value_text
from chartsift.tui.screens.common.choose import Choice
from chartsift.tui.screens.common.form import Form, text_field
from chartsift.tui.screens.common.message import Message


class Comment(Form):
    TITLE = "Comment"
    VERB = "Save"
    HELP = "It is kept with your label, and an adjudicator sees it."

    def __init__(self, comment: str, save: Callable[[str], object]) -> None:
        super().__init__()
        self._comment, self._save = comment, save

    def fields(self) -> ComposeResult:
        yield text_field("comment", "Comment", self._comment)

    def submit(self) -> None:
        self._save(self.text("comment"))
        self.close()


def history(labels: list[PastLabel]) -> Message:
    return Message("History", Text("\n\n").join(map(_entry, reversed(labels))) or "There is no label to show.")


def _entry(label: PastLabel) -> Text:
    who = label.source if label.reviewer in (None, label.source) else f"{label.source} by {label.reviewer}"
    state = "undone" if label.undone else "replaced" if not label.stands else "stale" if label.stale else ""
    facts = [f"{label.made_at[:16]} UTC", f"version {label.version}" if label.version else "another wording"]
    if label.saw_prediction is not None:
        facts.append("had seen the prediction" if label.saw_prediction else "had not seen the prediction")
    facts += [counted(len(label.marks), "mark")] if label.marks else []
    lines = [
        Text("  ").join([value_text(label.value), one_line(who, "bold"), Text(state, "caution")]),
        Text(", ".join(facts), "muted"),
    ]
    return Text("\n").join([*lines, plain(f"“{label.comment}”", "italic")] if label.comment else lines)


def value_choices(worklist: Worklist) -> list[Choice]:
    case = worklist.case
    found = case.values_found(worklist.view.question.type).items() if case else ()
    return [
        Choice(value, value, f"{each.date or 'undated'}  {each.mark}  {case.quote(each)}", str(place) * (place < 10))
        for place, (value, each) in enumerate(found, 1)
        if case
    ]


def filter_choices(worklist: Worklist) -> list[Choice]:
    view, question = worklist.view, worklist.view.question
    if view.adjudicating:
        return [_choice(CaseFilter(show)) for show in (Show.DISPUTED, Show.SETTLED)]
    shows = [Show.ALL, Show.DISAGREEMENTS, Show.UNLABELLED, Show.STALE, Show.FLAGGED, Show.SKIPPED]
    choices = [_choice(CaseFilter(show)) for show in shows]
    if source := view.source:
        for run in list_runs(worklist.project):
            if source.is_run and run.id != source.id:
                mixed = bool(run.settings.model) != bool(source.settings.model)
                detail = "model and rules disagree" if mixed else run.settings.method
                choices.append(_choice(CaseFilter(rival=run.name), detail))
        choices += [_choice(CaseFilter(predicted=value)) for value in (*question.type.label_values, FAILED)]
    choices += [_choice(CaseFilter(gold=value)) for value in question.type.label_values if value != UNKNOWN]
    return [choice for choice in choices if not (view.blind and choice.value.tells_answers)]


def _choice(case_filter: CaseFilter, detail: str = "") -> Choice:
    title = str(case_filter)
    return Choice(case_filter, title[0].upper() + title[1:], detail)
