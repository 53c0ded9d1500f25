"""The review screen's keys and legend."""

from rich.console import Group
from rich.text import Text
from textual.binding import BindingType

from chartsift.engine.records import UNKNOWN
from chartsift.tui.keys import Key, in_palette, numbered
from chartsift.tui.widgets.evidence_looks import LOOKS

KEYS: list[BindingType] = [
    Key.YES.to("label_by('y')", "Yes: the criterion is met", "yes"),
    Key.NO.to("label_by('n')", "No: it is not met", "no"),
    numbered(0, "label_by('0')", "Pick a grade", "grade", "0-5"),
    *(numbered(digit, f"label_by('{digit}')") for digit in range(1, 10)),
    Key.OPEN.to("go_on", "Open the cases that are left", "go on"),
    Key.OPEN.to("type_value", "Open the box for a value. For a number or a date, just start typing", "type"),
    Key.NOT_REPORTED.to("label_by('-')", "Not reported in the chart", "none"),
    Key.UNKNOWN.to(f"label('{UNKNOWN}')", "Unknown: an adjudicator will settle it", "unknown"),
    Key.ACCEPT.to("accept", "Accept the prediction", "accept"),
    Key.UNDO.to("undo", "Undo your last change", "undo"),
    Key.PAGE_DOWN.to("page(1)", "Scroll down the note", "scroll"),
    Key.PAGE_UP.to("page(-1)", "Scroll up the note"),
    Key.RIGHT.to("turn(1)", "Right, to the next note", "next note"),
    Key.LEFT.to("turn(-1)", "Left, to the previous note"),
    Key.OTHERS.to("other_values", "Other values that were found in the chart", "others"),
    Key.DOWN.to("move(1)", "Next case"),
    Key.UP.to("move(-1)", "Previous case"),
    Key.FIRST.to("jump(0)", "First case"),
    Key.LAST.to("jump(-1)", "Last case"),
    Key.FORWARD.to("step(1)", "Forward to the next evidence, or search hit", "evidence"),
    Key.BACKWARD.to("step(-1)", "Backward to the previous one"),
    Key.NEXT_SENTENCE.to("step_sentence(1)", "Next sentence"),
    Key.PREVIOUS_SENTENCE.to("step_sentence(-1)", "Previous sentence"),
    Key.VIEW.to("summary", "View the summary, or the notes"),
    Key.LIST.to("toggle_list", "Hide the list of cases, or show it"),
    Key.IN_FULL.to("in_full", "Show the question, reasons and comments in full"),
    Key.SEARCH.to("search", "Search this chart", "search"),
    Key.SKIP.to("skip", "Skip it for now"),
    Key.MARK.to("mark", "Mark the sentence at ▸ as evidence, or unmark it"),
    Key.COMMENT.to("comment", "Comment on this case"),
    Key.FLAG.to("flag", "Flag this case, or clear the flag"),
    Key.HISTORY.to("history", "History of this case's labels"),
    Key.PROMPT.to("exchange", "Show the model's prompt and reply"),
    Key.ADD.to("add_term", "Add a term of the sentence at ▸ to the criterion"),
    Key.NEXT_FIELD.to("turn_question(1)", "Next question, on the same chart"),
    Key.PREVIOUS_FIELD.to("turn_question(-1)", "Previous question, on the same chart"),
    Key.FORM.to("toggle_form", "Show the whole form: each of this case's questions in turn"),
    Key.FILTER.to("filter", "Filter the cases", "filter"),
    Key.QUESTION.to("question", "Choose a question", "question"),
    Key.BACK.to("back", "Back, or end the search", "back"),
    in_palette("run", "Choose the run to review"),
    in_palette("scope", "Keep to a sample, a split or a cohort"),
]
SAVING_ACTIONS = ("label", "label_by", "accept", "skip", "mark", "flag", "undo")
ACTIONS_WHEN_FINISHED = ("undo", "move", "jump", "turn_question", "filter", "question", "back")
LEGEND = Group(
    *(Text.assemble((f"{look.sign} ", "key"), (look.meaning, look.style)) for look in LOOKS),
    Text("\n✓ agrees  ✗ differs  ! stale  ? not settled\n• you labelled it  » skipped  ⚑ flagged"),
)
