"""A criterion's tree of concepts and terms, beside the sentences in which they were found."""

from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widgets import Static

from chartsift.store.workflows.questions.term_counts import Example
from chartsift.store.workflows.questions.term_tree import Node, TermTree
from chartsift.tui.views.criteria import example_text, node_count, node_name
from chartsift.tui.widgets.row_list import RowList

MOST_EXAMPLES = 20
MOST_ROOTS_OPEN = 3


class TermBrowser(Container):
    SCOPED_CSS = False
    DEFAULT_CSS = """
    TermBrowser {
        #extent { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
        #tree { height: 1fr; }
        RowList { height: 1fr; scrollbar-gutter: stable; }
        #examples { height: 5; padding: 0 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }
    }
    .-wide TermBrowser {
        layout: horizontal;
        #tree { width: 64; }
        #examples { width: 1fr; height: 100%; padding: 1 2; text-wrap: wrap; }
    }
    """

    rows = getters.query_one(RowList)
    extent = getters.query_one("#extent", Static)

    def __init__(self) -> None:
        super().__init__()
        self.terms: TermTree | None = None
        self._shown: list[tuple[Node, int]] = []
        self._opened: dict[Node, bool] = {}
        self._are_roots_open = False
        self._cursor = 0

    def compose(self) -> ComposeResult:
        yield Vertical(Static(id="extent"), RowList(self._draw_row, id="terms"), id="tree")
        yield Static(id="examples")

    @property
    def node(self) -> Node | None:
        return self._shown[self._cursor][0] if self._shown else None

    @property
    def examples(self) -> list[Example]:
        return self.terms.examples(self.node)[:MOST_EXAMPLES] if self.terms and self.node else []

    def show(self, terms: TermTree | None) -> None:
        """The cursor stays on its node."""
        self.terms, node = terms, self.node
        self._are_roots_open = bool(terms and len(terms.roots()) <= MOST_ROOTS_OPEN)
        self._shown = list(terms.walk(self._is_open)) if terms else []
        self.extent.update(Text(f"Mentions in {terms.counts.extent}" if terms and self._shown else "", "heading"))
        self.move_to(next((index for index, (other, _) in enumerate(self._shown) if other == node), 0))

    def move(self, by: int) -> None:
        self.move_to(self._cursor + by)

    def move_to(self, index: int) -> None:
        self._cursor = max(0, min(index, len(self._shown) - 1))
        self.rows.show(len(self._shown), self._cursor)
        is_wide = self.screen.has_class("-wide")
        examples = self.examples
        id_width = max((len(example.patient_id) for example in examples), default=0)
        lines = [example_text(example, 120 if is_wide else 28, id_width) for example in examples]
        if self.terms and self.node and not lines:
            lines = [Text("No mention was found.", "muted")]
        self.query_one("#examples", Static).update(Text("\n\n" if is_wide else "\n").join(lines))

    def unfold(self, opened: bool) -> None:
        """Closing what is closed moves to the concept above it."""
        if not (self.terms and (node := self.node)):
            return
        if opened or (self._is_open(node) and self.terms.children(node)):
            self._opened[node] = opened
            self.show(self.terms)
        else:
            above = (i for i in range(self._cursor, -1, -1) if self._shown[i][1] < self._shown[self._cursor][1])
            self.move_to(next(above, self._cursor))

    @on(RowList.Clicked)
    def _clicked(self, event: RowList.Clicked) -> None:
        self.move_to(event.index)

    def _is_open(self, node: Node) -> bool:
        return self._opened.get(node, self._are_roots_open and len(node.path) == 1 and not node.is_unfound)

    def _draw_row(self, index: int, width: int) -> Text:
        if not self.terms or index >= len(self._shown):
            return Text()
        node, indent = self._shown[index]
        handle = " " if not self.terms.children(node) else "−" if self._is_open(node) else "+"
        row = Text.assemble("  " * indent, (f"{handle} ", "key"), node_name(self.terms, node))
        if not indent and len(self.terms.leaves) > 1:
            row.append(f"  part {node.part + 1}", "muted")
        count = node_count(self.terms, node)
        row.truncate(max(1, width - count.cell_len - 2), overflow="ellipsis", pad=True)
        return Text.assemble(row, " ", count)
