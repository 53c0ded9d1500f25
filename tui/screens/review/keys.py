"""The review screen's keys and legend."""

from functools import partial

from rich.console import Group
from rich.text import Text
from textual.binding import Binding, BindingType

from chartsift.engine.records import UNKNOWN
from chartsift.tui.keys import binding
from chartsift.tui.widgets.evidence_looks import LOOKS

_key = partial(binding, "review")


KEYS: list[BindingType] = [
    _key("y", "label_by('y')", "met", "Label it met", show=True),
    _key("n", "label_by('n')", "not met", "Label it not met", show=True),
    _key("0", "label_by('0')", "grade", "Label it with a grade", show=True, key_display="0-5"),
    *(Binding(digit, f"label_by('{digit}')", show=False) for digit in "123456789"),
    _key("minus", "label_by('-')", "none", "Label it not reported", show=True),
    _key("u", f"label('{UNKNOWN}')", "unknown", "Label it unknown, for an adjudicator to settle", show=True),
    _key("a", "accept", "accept", "Accept the prediction", show=True),
    _key("enter", "type_value", "type", "Type a value. For a number or a date, just start typing", show=True),
    _key("o", "other_values", "others", "Choose among the values that were found in the chart", show=True),
    _key("z", "undo", "undo", "Undo your last change", show=True),
    _key("j,down", "move(1)", "next", "Next case"),
    _key("k,up", "move(-1)", "previous", "Previous case"),
    _key("home", "jump(0)", "first", "First case"),
    _key("end", "jump(-1)", "last", "Last case"),
    _key("right_square_bracket", "step(1)", "evidence", "Next evidence, or search hit", show=True),
    _key("left_square_bracket", "step(-1)", "back", "Previous evidence, or search hit"),
    _key("full_stop", "step_sentence(1)", "sentence", "Next sentence"),
    _key("comma", "step_sentence(-1)", "sentence", "Previous sentence"),
    _key("right", "turn(1)", "later", "Next note"),
    _key("left", "turn(-1)", "earlier", "Previous note"),
    _key("space,pagedown", "page(1)", "down", "Scroll the note down"),
    _key("b,pageup", "page(-1)", "up", "Scroll the note up"),
    _key("v", "summary", "summary", "Switch between the notes and the summary"),
    _key("l", "toggle_list", "list", "Hide the list of cases, or show it"),
    _key("i", "in_full", "in full", "Show the question, reasons and comments in full"),
    _key("slash", "search", "search", "Search this chart", show=True),
    _key("s", "skip", "skip", "Skip it for now"),
    _key("e", "mark", "mark", "Mark the sentence at ▸ as evidence, or unmark it"),
    _key("c", "comment", "comment", "Comment on this case"),
    _key("exclamation_mark", "flag", "flag", "Flag this case, or clear the flag"),
    _key("h", "history", "history", "Show this case's labels, past and present"),
    _key("p", "exchange", "prompt", "Show the model's prompt and reply"),
    _key("t", "add_term", "term", "Add a term of the sentence at ▸ to the criterion"),
    _key("tab", "turn_question(1)", "question", "Next question, on the same chart"),
    _key("shift+tab", "turn_question(-1)", "question", "Previous question, on the same chart"),
    _key("w", "toggle_form", "form", "Show the whole form: each of this case's questions in turn"),
    _key("f", "filter", "filter", "Filter the cases"),
    _key("q", "question", "question", "Choose a question"),
    _key("r", "run", "run", "Choose a run"),
    _key("m", "app.menu", "menu", "Go to any screen"),
    _key("escape", "back", "back", "End the search, or go back"),
]
SAVING_ACTIONS = ("label", "label_by", "accept", "skip", "mark", "flag", "undo")
LEGEND = Group(
    *(Text.assemble((f"{look.sign} ", "key"), (look.meaning, look.style)) for look in LOOKS),
    Text("\n✓ agrees  ✗ differs  ! stale  ? not settled\n• you labelled it  » skipped  ⚑ flagged"),
)
