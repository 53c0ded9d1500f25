"""No key has two meanings, and each command and screen is in one group."""

import pkgutil
import re
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest
from textual.binding import Binding
from textual.dom import DOMNode

import chartsift.tui
from chartsift.tui.groups import GROUPS
from chartsift.tui.keys import NO_KEY, Key

TUI = Path(chartsift.tui.__file__).parent
KEYS = {name: key for key in Key for name in key.keys.split(",")}


def bindings_of_the_app():
    for found in pkgutil.walk_packages([str(TUI)], "chartsift.tui."):
        for cls in vars(import_module(found.name)).values():
            if isinstance(cls, type) and issubclass(cls, DOMNode) and cls.__module__ == found.name:
                yield from ((cls.__name__, each) for each in Binding.make_bindings(vars(cls).get("BINDINGS", [])))


def strays(binding):
    """What a screen tells the user that a key does must begin with the table's word for it."""
    if binding.key.startswith(NO_KEY):
        return not binding.tooltip
    return binding.key not in KEYS or bool(binding.tooltip and not re.match(KEYS[binding.key].verb, binding.tooltip))


def test_no_key_has_two_meanings():
    assert Counter(name for key in Key for name in key.keys.split(",")).most_common(1)[0][1] == 1
    bindings = list(bindings_of_the_app())
    assert {"ReviewScreen", "TrialsScreen", "GridView", "Chartsift"} <= {owner for owner, _ in bindings}
    assert [(owner, each.key, each.tooltip) for owner, each in bindings if strays(each)] == []


def test_a_letter_always_says_what_it_does():
    """Or it could stray unseen. j and k only move a cursor."""
    silent = {each.key for _, each in bindings_of_the_app() if not each.tooltip}
    assert {key for key in silent if not key.isdigit()} <= {
        *"jk",
        "up",
        "down",
        "left",
        "right",
        "enter",
        "escape",
        "tab",
        "question_mark",
    }


@pytest.mark.parametrize("binding", [Binding("s", "save", tooltip="Save it"), Binding("T", "turn", tooltip="Next")])
def test_a_second_meaning_or_an_unlisted_key_would_be_caught(binding):
    assert strays(binding)


def test_a_list_picks_by_number_or_by_yes_and_no():
    source = "".join(path.read_text("utf-8") for path in (TUI / "screens").rglob("*.py"))
    assert set(re.findall(r'Choice\(.*?, (?:key=)?"([a-zA-Z])"\)', source)) <= {"y", "n"}


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[1] / "docs/keys.md").read_text("utf-8")
    assert re.findall(r"^\| `.* \| (.*) \|$", manual, re.MULTILINE) == [key.meaning for key in Key]


def test_each_command_is_in_one_group(cli):
    modules = [
        (path.parent.name, path.stem.rstrip("_").replace("_", "-"))
        for path in (TUI / "commands").glob("*/[!_]*.py")
        if path.parent.name != "options"
    ]
    sections = re.findall(r"^(\w+):\n((?:  .*\n?)+)", cli("--help").output, re.MULTILINE)[1:]
    listed = [(title.lower(), name) for title, rows in sections for name in re.findall(r"^  (\S+)", rows, re.MULTILINE)]
    assert [title for title, _ in sections] == ["Data", "Questions", "Runs", "Review", "Results", "Trials", "Study"]
    assert sorted(listed) == sorted(modules)
    assert len({name for _, name in listed}) == len(listed)


def test_each_screen_is_in_one_group_and_has_a_digit():
    ids = [place.id for group in GROUPS for place in group.destinations]
    assert len(set(ids)) == len(ids)
    assert max(len(group.destinations) for group in GROUPS) <= 9
