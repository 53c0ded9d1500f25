"""The criteria editor's keys."""

from textual.binding import BindingType

from chartsift.tui.keys import Key, in_palette

KEYS: list[BindingType] = [
    Key.EDIT.to("word", "Edit the wording", "reword"),
    Key.OPEN.to("tick", "Choose whether this term or branch counts", "tick"),
    Key.ADD.to("add", "Add a term or a concept", "term"),
    Key.SAVE.to("save", "Save a new version, and run it", "save"),
    Key.QUESTION.to("question", "Choose a question", "question"),
    Key.UNDO.to("undo", "Undo your last change"),
    Key.MENU.to("menu", "Menu: go to any screen", "menu"),
    Key.DOWN.to("move(1)", "Next term"),
    Key.UP.to("move(-1)", "Previous term"),
    Key.PAGE_DOWN.to("move(10)", "Scroll down"),
    Key.PAGE_UP.to("move(-10)", "Scroll up"),
    Key.FORWARD.to("scroll_reading(3)", "Forward through a long reading"),
    Key.BACKWARD.to("scroll_reading(-3)", "Backward through it"),
    Key.RIGHT.to("unfold(True)", "Right, into this branch"),
    Key.LEFT.to("unfold(False)", "Left, out of this branch"),
    Key.VIEW.to("fields", "View and edit every field, as TOML"),
    in_palette("new", "Type a new criterion"),
    in_palette("reread", "Derive the fields from the wording again"),
    in_palette("model", "Have a model read the wording"),
    in_palette("count", "Count the terms in every note"),
]
