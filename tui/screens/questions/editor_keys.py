"""The criteria editor's keys."""

from functools import partial

from textual.binding import BindingType

from chartsift.tui.keys import binding

_key = partial(binding, "criteria")


KEYS: list[BindingType] = [
    _key("w", "word", "wording", "Change the wording", show=True),
    _key("space", "tick", "tick", "Tick this term or branch off, or on", show=True),
    _key("a", "add", "add", "Add a term or a concept", show=True),
    _key("s", "save", "save", "Save a new version, and run it", show=True),
    _key("q", "question", "criterion", "Choose a criterion", show=True),
    _key("m", "menu", "menu", "Go to any screen"),
    _key("n", "new", "new", "Type a new criterion"),
    _key("f", "fields", "fields", "Edit every field, as TOML"),
    _key("r", "reread", "reread", "Drop the fields, and derive them from the wording"),
    _key("p", "model", "model", "Have a model read the wording"),
    _key("z", "undo", "undo", "Undo your last change"),
    _key("c", "count", "count", "Count the terms in every note"),
    _key("j,down", "move(1)", "next", "Next term"),
    _key("k,up", "move(-1)", "previous", "Previous term"),
    _key("pagedown", "move(10)", "down", "Ten terms down"),
    _key("pageup", "move(-10)", "up", "Ten terms up"),
    _key("right_square_bracket", "scroll_reading(3)", "more", "Scroll a long reading down"),
    _key("left_square_bracket", "scroll_reading(-3)", "less", "Scroll a long reading up"),
    _key("l,right,enter", "unfold(True)", "open", "Open this branch"),
    _key("h,left", "unfold(False)", "close", "Close this branch"),
]
