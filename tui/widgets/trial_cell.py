"""The cell under a trial's cursor: its criterion, what was found, and the sentences that decided it."""

from collections.abc import Iterator

from rich.text import Text
from textual.widgets import Static

from chartsift.engine.trials.outlook import Mark, Weight
from chartsift.store.answers.log import get_answer
from chartsift.store.corpus.notes import get_note
from chartsift.store.project import Project
from chartsift.store.workflows.trials.grid import Row, TrialGrid
from chartsift.store.workflows.trials.marks import answer_now
from chartsift.tui.display import one_line
from chartsift.tui.views.trials import LOOKS

CRITERION_LINES = 2


class TrialCell(Static):
    DEFAULT_CSS = "TrialCell { padding: 0 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }"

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
        self.update(Text("\n").join([*lines, *(_finding(project, grid, row, index) if row else ())]))


def _finding(project: Project, grid: TrialGrid, row: Row, index: int) -> Iterator[Text]:
    look, question, label = LOOKS[row.marks[index]], grid.columns[index].question, row.labels.get(index)
    if row.marks[index] == Mark.BLIND:
        yield Text(look.meaning.capitalize(), look.style)
        return
    stored = get_answer(project, grid.run, question, row.patient_id, None)
    answer = stored.answer if stored and not stored.stale else None
    if not grid.columns[index].is_item:
        (answer,) = answer_now(project, grid.run, question, [row.patient_id])
    why, found = (answer.reason, answer.evidence) if answer else ("", ())
    if label:
        why = f"Labelled, but {label.outdated}" if label.outdated else "Labelled"
        why += f"; the run says {answer.value}" if answer else ""
    change = grid.changes.get(row.patient_id)
    news = f"  ({grid.news(row)})" if change and (index in change.columns or not change.was) else ""
    yield Text.assemble((f"{look.sign} {look.meaning}", look.style), (news, "accent"), "  ", one_line(why))
    newest_first = reversed(found)
    for evidence in sorted(newest_first, key=lambda evidence: not evidence.cited)[:6]:
        quote = evidence.quote(get_note(project, row.patient_id, evidence.note_id, evidence.revision))
        about = " ".join(str(part) for part in (evidence.date, evidence.mark) if part)
        yield Text.assemble((f"  {about} ", "muted"), one_line(quote[:500]))
