"""The phrase tree, each branch opening its notes."""

from functools import partial

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.widgets import Static, Tree
from textual.widgets.tree import TreeNode

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.phrases import Branch
from chartsift.store.workflows.study.phrases import Phrases, examples_of, find_phrases
from chartsift.tui.display import one_line, plain
from chartsift.tui.keys import Key
from chartsift.tui.screens.study.page import StudyPage
from chartsift.tui.views.phrases import branch_label, phrases_caption


class _PhraseTree(Tree[Branch]):
    BINDINGS = [
        Key.OPEN.to("select_cursor", "Open this branch's notes", "notes"),
        Key.RIGHT.to("fold(False)", "Right, to how this phrase goes on", "unfold"),
        Key.LEFT.to("fold(True)", "Left, out of this branch", "fold"),
        Key.DOWN.to("cursor_down"),
        Key.UP.to("cursor_up"),
    ]

    def on_mount(self) -> None:
        self.show_root, self.auto_expand, self.guide_depth = False, False, 3

    def action_fold(self, fold: bool) -> None:
        if not (node := self.cursor_node):
            return
        if not fold:
            node.expand()
        elif node.is_expanded and node.children:
            node.collapse()
        elif node.parent is not self.root:
            self.move_cursor(node.parent)


class PhrasesScreen(StudyPage):
    HELP = (
        "Each branch counts the mentions that start with its words. Enter opens its notes."
        " Under No score read are the keywords that gave none, with the words after them."
    )
    DEFAULT_CSS = """
    PhrasesScreen {
        #caption { padding: 1; }
        Tree, Tree:focus { height: 1fr; padding: 0 1; background: transparent; background-tint: transparent; }
        #examples { height: 4; padding: 0 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }
    }
    """

    phrases = getters.query_one(_PhraseTree)
    caption = getters.query_one("#caption", Static)
    examples = getters.query_one("#examples", Static)

    def __init__(self) -> None:
        super().__init__()
        self._cohort: str | None = None
        self._total = 0

    def compose_body(self) -> ComposeResult:
        yield Static(id="caption")
        yield _PhraseTree("")
        yield Static(id="examples")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "settings"

    def reload(self) -> None:
        """Labels do not change the tree, so the notes are read again only for another cohort."""
        plan = self.plan
        if plan.cohort == self._cohort:
            return
        self.set_title("Phrase tree", cohort=plan.cohort)
        self.caption.update("Reading the notes…")
        self.phrases.clear()
        self.examples.update()
        try:
            workflow = partial(find_phrases, plan=plan)
            self.app.start_job(f"Phrases of {plan.cohort}", workflow, on_done=self._show, on_error=self._show_error)
        except ChartsiftError as error:
            # Its end reloads this screen.
            self._cohort = None
            self._show_error(error)
        else:
            self._cohort = plan.cohort

    def on_tree_node_expanded(self, event: Tree.NodeExpanded[Branch]) -> None:
        if event.node.data and not event.node.children:
            self._grow(event.node, event.node.data.branches)

    def on_tree_node_highlighted(self, event: Tree.NodeHighlighted[Branch]) -> None:
        def show(sentences: list[str]) -> None:
            self.examples.update(Text("\n").join([Text("For example", "muted"), *map(one_line, sentences)]))

        if branch := event.node.data:
            self.load(partial(examples_of, branch=branch, reviewer=self.app.reviewer), show)

    def on_tree_node_selected(self, event: Tree.NodeSelected[Branch]) -> None:
        if branch := event.node.data:
            self.open_notes(branch.label, branch.notes())

    def _show(self, phrases: Phrases) -> None:
        if self.is_attached and phrases.cohort == self._cohort:
            self._total = phrases.mentions
            self.caption.update(plain(phrases_caption(phrases)))
            self._grow(self.phrases.root, tuple(phrases.roots))
            for root in self.phrases.root.children:
                root.expand()
            if phrases.roots:
                self.phrases.call_after_refresh(self.phrases.move_cursor, self.phrases.root.children[0])

    def _show_error(self, error: ChartsiftError) -> None:
        if self.is_attached:
            self.caption.update(plain(error))

    def _grow(self, node: TreeNode[Branch], branches: tuple[Branch, ...]) -> None:
        for branch in branches:
            figures = (f"  {branch.count:,}", "accent"), (f"  {branch.count / self._total:.1%}", "muted")
            label = Text.assemble("" if branch.branches else "  ", branch_label(branch), *figures)
            node.add(label, branch, allow_expand=bool(branch.branches))
