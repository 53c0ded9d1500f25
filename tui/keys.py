"""The table of keys. A key means one thing everywhere, and every screen takes its bindings from here."""

from enum import Enum

from textual.binding import Binding

NO_KEY = "palette:"
"""Begins the name of a key that no keyboard has."""


class Key(Enum):
    """The keys, how a screen's description of them begins (a pattern), and what they mean."""

    YES = "y", "Yes", "Yes"
    NO = "n", "No", "No"
    UNKNOWN = "u", "Unknown", "Unknown"
    NOT_REPORTED = "minus", "Not reported", "Not reported"
    NUMBER = "0,1,2,3,4,5,6,7,8,9", "Pick", "Pick the choice, grade or step with that number"
    ACCEPT = "a", "Accept", "Accept the prediction"
    OTHERS = "o", "Other values", "Other values in the chart"
    UNDO = "z", "Undo", "Undo"
    SKIP = "s", "Skip", "Skip the case"
    COMMENT = "c", "Comment", "Comment"
    FLAG = "exclamation_mark", "Flag", "Flag the case"
    MARK = "e", "Mark", "Mark a sentence as evidence"
    HISTORY = "h", "History", "History of the case's labels"
    DECISION = "d", "Log", "Log a decision about a candidate"

    OPEN = "enter", "Open|Choose", "Open or choose what is at the cursor"
    BACK = "escape", "Back", "Back"
    DOWN = "down,j", "Next", "Next row"
    UP = "up,k", "Previous", "Previous row"
    RIGHT = "right", "Right", "Right: the next note or column, or into a branch"
    LEFT = "left", "Left", "Left: the previous note or column, or out of a branch"
    PAGE_DOWN = "space,pagedown", "Scroll down", "Scroll down"
    PAGE_UP = "b,pageup", "Scroll up", "Scroll up"
    FIRST = "home", "First", "First row"
    LAST = "end", "Last", "Last row"
    FORWARD = "right_square_bracket", "Forward", "Forward to the next evidence, hit or table"
    BACKWARD = "left_square_bracket", "Backward", "Backward to the previous one"
    NEXT_SENTENCE = "full_stop", "Next sentence", "Next sentence"
    PREVIOUS_SENTENCE = "comma", "Previous sentence", "Previous sentence"
    NEXT_FIELD = "tab", "Next", "Next field, pane or question"
    PREVIOUS_FIELD = "shift+tab", "Previous", "Previous field, pane or question"

    SEARCH = "slash", "Search", "Search"
    FILTER = "f", "Filter", "Filter the cases or patients"
    VIEW = "v", "View", "View the same thing another way"
    QUESTION = "q", "Choose a question", "Choose a question"
    TRIAL = "t", "Choose a trial", "Choose a trial"
    BY_PATIENT = "g", "Group", "Group the trials by patient"
    REVIEW = "r", "Review", "Review"
    IN_FULL = "i", "Show", "Show in full what is cut short"
    LIST = "l", "Hide the list", "Hide the list, or show it"
    FORM = "w", "Show the whole form", "Show the whole form"
    PROMPT = "p", "Show the model's prompt", "Show the model's prompt and reply"

    ADD = "plus", "Add", "Add one"
    REMOVE = "delete", "Remove", "Remove it"
    EDIT = "ctrl+e", "Edit", "Edit it"
    SAVE = "ctrl+s", "Save", "Save it"
    RUN = "ctrl+r", "Run", "Run, or screen"
    IMPORT = "ctrl+o", "Import", "Import a file"
    EXPORT = "x", "Export", "Export to a file"

    MENU = "m", "Menu", "Menu"
    HELP = "question_mark", "Help", "Help: the keys of this screen"
    PALETTE = "ctrl+p", "Palette", "Palette: every screen and action, by name"
    THEME = "ctrl+t", "Switch", "Switch between light and dark"
    CANCEL = "ctrl+x", "Stop", "Stop the work in the background"
    QUIT = "ctrl+q", "Quit", "Quit"

    def __init__(self, keys: str, verb: str, meaning: str) -> None:
        self.keys, self.verb, self.meaning = keys, verb, meaning

    def to(self, action: str, tooltip: str = "", footer: str = "", *, priority: bool = False) -> Binding:
        """Help and the palette list it if it has a tooltip, and the footer if it has a word there."""
        return Binding(self.keys, action, footer, bool(footer), priority=priority, tooltip=tooltip)


def numbered(number: int, action: str, tooltip: str = "", footer: str = "", shown_as: str | None = None) -> Binding:
    return Binding(str(number), action, footer, bool(footer), shown_as, tooltip=tooltip)


def in_palette(action: str, tooltip: str) -> Binding:
    """A rare action, which has no key."""
    return Binding(NO_KEY + action, action, show=False, key_display="^p", tooltip=tooltip)
