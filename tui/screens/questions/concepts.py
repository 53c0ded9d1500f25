"""Looking up concepts, and choosing the project's terminology and annotator."""

import asyncio
from collections.abc import Callable
from functools import partial

from textual import getters, work
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Input, Static, Tree
from textual.widgets.tree import TreeNode

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.store.answers.terminology import Setup, setup_of
from chartsift.store.project import Project
from chartsift.store.workflows.questions.terminology import (
    LONGEST_TERM,
    load_snomed,
    remove_snomed,
    use_dictionary,
    use_medcat,
)
from chartsift.tui.display import plain
from chartsift.tui.keys import Key, in_palette
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.form import Form, path_field
from chartsift.tui.screens.common.page import Page
from chartsift.tui.views.concept import concept_facts, concept_label

INVITATION = "Type a term, an abbreviation, a brand name or a code."


class LoadSnomed(Form):
    TITLE = "Load SNOMED CT"
    VERB = "Load"
    HELP = "An RF2 snapshot or a UMLS release, as a zip or a folder. Its terms are copied into the project."

    def fields(self) -> ComposeResult:
        yield path_field("path", "Release", hint="SnomedCT_InternationalRF2.zip")

    def submit(self) -> None:
        self.start("Loading SNOMED CT", partial(load_snomed, path=self.path("path")))


class UseMedcat(Form):
    TITLE = "Annotate with MedCAT"
    VERB = "Use"
    HELP = (
        "Loading a model pack runs its code, so give only one that you trust. MedCAT is far slower than the dictionary."
    )

    def fields(self) -> ComposeResult:
        yield path_field("path", "Model pack", hint="empty to build one from the terminology")

    def submit(self) -> None:
        self.start("Preparing MedCAT", partial(use_medcat, pack=self.path("path") if self.text("path") else None))


class ConceptTree(Tree[Concept]):
    BINDINGS = [
        Key.DOWN.to("cursor_down"),
        Key.UP.to("cursor_up"),
        Key.RIGHT.to("open(True)"),
        Key.LEFT.to("open(False)"),
    ]

    def action_open(self, opens: bool) -> None:
        if node := self.cursor_node:
            if opens:
                node.expand()
            elif node.is_expanded:
                node.collapse()
            elif node.parent is not self.root:
                self.move_cursor(node.parent)


class ConceptsScreen(Page):
    HELP = (
        "A criterion that names a concept finds its terms and those of everything below it. The number beside a"
        " concept counts what lies below. Enter leaves the search box for the tree, where the arrows open and close."
    )
    AUTO_FOCUS = "Input"
    DEFAULT_CSS = """
    ConceptsScreen {
        #term { margin: 1 1 0 1; background: $panel; }
        #verdict { height: 1; padding: 0 1; }
        #term:focus { background: $primary 25%; }
        ConceptTree { width: 1fr; padding: 0 1; }
        ConceptTree, ConceptTree:focus { background: transparent; background-tint: transparent; }
        #about { width: 1fr; padding: 0 1; border-left: solid $foreground 20%; }
    }
    """
    BINDINGS = [
        Key.SEARCH.to("search", "Search for another term", "search"),
        Key.VIEW.to("broader", "View a broader concept", "broader"),
        Key.IMPORT.to("snomed", "Import SNOMED CT, or remove it", "SNOMED CT"),
        in_palette("annotator", "Choose the annotator: the dictionary or MedCAT"),
    ]

    term = getters.query_one("#term", Input)
    outline = getters.query_one(ConceptTree)
    facts = getters.query_one("#facts", Static)
    _terminology: Terminology
    _is_loaded = False

    def compose_body(self) -> ComposeResult:
        yield Input(placeholder="heart attack, CKD, Lipitor, D003920", id="term", compact=True, max_length=LONGEST_TERM)
        yield Static(plain("Loading the terminology", "muted"), id="verdict")
        with Horizontal():
            tree = ConceptTree("")
            tree.show_root, tree.guide_depth = False, 3
            yield tree
            yield VerticalScroll(Static(id="facts"), id="about")

    def reload(self) -> None:
        def read(project: Project) -> tuple[Setup, Terminology]:
            setup = setup_of(project)
            return setup, setup.terminology()

        def show(loaded: tuple[Setup, Terminology]) -> None:
            setup, terminology = loaded
            self.set_title(f"Terminology: {terminology.name}", annotator="MedCAT" if setup.pack else "dictionary")
            if not self._is_loaded or terminology is not self._terminology:
                self._terminology, self._is_loaded = terminology, True
                self.on_input_changed()

        self.load(read, show)

    def on_input_changed(self) -> None:
        if self._is_loaded:
            self._look_up(self.term.value.strip())

    @work(exclusive=True, group="look up")
    async def _look_up(self, term: str) -> None:
        terminology = self._terminology
        found = terminology.find(term)
        alike = map(terminology.find, await asyncio.to_thread(terminology.suggest, term))
        concepts = list(dict.fromkeys(filter(None, [found, *alike])))
        lacking = f"No concept has this term.{' These are the closest.' if concepts else ''}"
        self.query_one("#verdict", Static).update(plain(INVITATION if not term else "" if found else lacking, "muted"))
        self._show(concepts)

    def on_input_submitted(self) -> None:
        self.outline.focus()

    def on_tree_node_expanded(self, event: Tree.NodeExpanded[Concept]) -> None:
        if event.node.data and not event.node.children:
            self._add(event.node, self._terminology.children(event.node.data))

    def on_tree_node_highlighted(self, event: Tree.NodeHighlighted[Concept]) -> None:
        if event.node.data:
            self.facts.update(concept_facts(self._terminology, event.node.data))

    def action_search(self) -> None:
        self.term.focus()

    def action_broader(self) -> None:
        node = self.outline.cursor_node
        if not (node and node.data and (parents := self._terminology.parents(node.data))):
            self.app.tell("Nothing is broader than this")
        else:
            self._show(parents)

    def action_snomed(self) -> None:
        choices = [
            Choice(lambda: self.app.push_screen(LoadSnomed()), "Load a release", "RF2 or UMLS"),
            Choice(lambda: self._change(remove_snomed), "Built-in only", "Remove SNOMED CT from the project"),
        ]
        self.app.push_screen(Choose("SNOMED CT", choices, lambda act: act()))

    def action_annotator(self) -> None:
        choices = [
            Choice(lambda: self._change(use_dictionary), "Dictionary", "Fast, and needs nothing else"),
            Choice(lambda: self.app.push_screen(UseMedcat()), "MedCAT", "Your model pack, or one built here"),
        ]
        self.app.push_screen(Choose("Annotator", choices, lambda act: act()))

    def _change(self, workflow: Callable[[Project], str]) -> None:
        try:
            self.app.tell(workflow(self.app.project))
        except ChartsiftError as error:
            self.app.tell(error, "error")
        self.reload()

    def _show(self, concepts: list[Concept]) -> None:
        self.outline.clear()
        self.facts.update()
        self._add(self.outline.root, concepts)
        if concepts:
            self.outline.root.children[0].expand()
            self.outline.cursor_line = 0
            self.facts.update(concept_facts(self._terminology, concepts[0]))

    def _add(self, node: TreeNode[Concept], concepts: list[Concept]) -> None:
        for concept in concepts:
            has_children = bool(self._terminology.children(concept))
            node.add(concept_label(self._terminology, concept), concept, allow_expand=has_children)
