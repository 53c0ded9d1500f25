"""The cell under a trial's cursor: its criterion, what was found, and the sentences that decided it."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual.widgets import Static

from chartsift.engine.records import UNKNOWN, WORD_MATCH, Answer, Basis, Evidence
from chartsift.engine.trials.outlook import TO_CHECK, Mark, Weight
from chartsift.store.corpus.notes import get_note
from chartsift.store.project import Project
from chartsift.store.workflows.trials.cases import answers_of_row
from chartsift.store.workflows.trials.grid import Row, TrialGrid
from chartsift.tui.display import one_line
from chartsift.tui.views.trials import LOOKS

CRITERION_LINES = 2
NAME_WIDTH = 60


class TrialCell(Static):
    DEFAULT_CSS = "TrialCell { padding: 0 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }"

    _row: Row | None = None
    _answers: Sequence[Answer | None] = ()

    def show(self, project: Project, grid: TrialGrid, row: Row | None, index: int) -> None:
        if not grid.columns:
            self.update("")
            return
        column, width = grid.columns[index], max(20, self.screen.size.width - 2)
        weight = "" if column.weight is Weight.ORDINARY else f", {column.weight}"
        wording = Text.assemble(one_line(column.name, "key"), (f" {column.role}{weight}  ", "muted"))
        lines = list((wording + one_line(column.text, "bold")).wrap(self.app.console, width - 1, no_wrap=False))
        if lines[CRITERION_LINES:]:
            lines = lines[:CRITERION_LINES]
            lines[-1].rstrip()
            lines[-1].append("…")
        if row:
            if row is not self._row:
                self._row, self._answers = row, answers_of_row(project, grid, row)
            lines += _finding(project, grid, row, index, self._answers[index])
            if self.screen.has_class("-wide"):
                lines += self._other_criteria(project, grid, row, index)
        self.update(Text("\n").join(lines))

    def _other_criteria(self, project: Project, grid: TrialGrid, row: Row, besides: int) -> Iterator[Text]:
        """Each with its reason: those that exclude, then those to check, then the rest."""
        yield Text.assemble("\n", one_line(f"{row.patient_id}'s other criteria", "heading"))
        others = (index for index in range(len(row.marks)) if index != besides)
        for index in sorted(others, key=lambda i: (row.marks[i] != Mark.AGAINST, row.marks[i] not in TO_CHECK)):
            name = Text.assemble(one_line(grid.columns[index].name, "key"), " ", one_line(grid.columns[index].text))
            name.truncate(NAME_WIDTH, overflow="ellipsis", pad=True)
            yield Text("  ").join([name, next(_finding(project, grid, row, index, self._answers[index]))])


def _finding(project: Project, grid: TrialGrid, row: Row, index: int, answer: Answer | None) -> Iterator[Text]:
    look, label = LOOKS[row.marks[index]], row.labels.get(index)
    if row.marks[index] == Mark.BLIND:
        yield Text(look.meaning.capitalize(), look.style)
        return
    why, found = (answer.reason, _most_telling(answer)) if answer else ("", [])
    if label:
        why = f"Labelled, but {label.outdated}" if label.outdated else "Labelled"
        why += f"; the run says {answer.value}" if answer else ""
    change = grid.changes.get(row.patient_id)
    news = f"  ({grid.news(row)})" if change and (index in change.columns or not change.was) else ""
    remarks = f"  {row.remarks}." if row.remarks else ""
    yield Text.assemble((f"{look.sign} {look.meaning}", look.style), (news + remarks, "accent"), "  ", one_line(why))
    for evidence in found[:6]:
        quote = evidence.quote(get_note(project, row.patient_id, evidence.note_id, evidence.revision))
        about = " ".join(str(part) for part in (evidence.date, evidence.mark) if part)
        yield Text.assemble((f"  {about} ", "muted"), one_line(quote[:500]))


def _most_telling(answer: Answer) -> list[Evidence]:
    """The cited first, then the newest. Sentences that only share a word help only while the rules lack a proof."""
    is_proven = answer.basis is Basis.RULES and answer.value != UNKNOWN and not answer.trace.assumed
    found = [each for each in reversed(answer.evidence) if not (is_proven and each.concept == WORD_MATCH)]
    return sorted(found, key=lambda each: (not each.cited, each.concept == WORD_MATCH))
