"""A model's set-up, and its answers beside the rules'."""

from collections.abc import Sequence

from rich.text import Text

from chartsift.engine.llm.route import offered_route
from chartsift.engine.questions.question import Question
from chartsift.store.models.setup import ModelSetup
from chartsift.store.workflows.runs.beside_rules import SideBySide
from chartsift.tui.display import one_line, value_text
from chartsift.tui.views.grid import Grid

NOT_SET_UP = """\
The rules answer until you name a model. It can be a server on this machine (Ollama, vLLM, llama.cpp), Azure OpenAI or \
OpenAI. Nothing leaves this machine unless you agree to the host.

Press 1 to set one up, 2 to test it, 3 to try a question on ten patients, and 4 to ask it of all."""


def setup_text(setup: ModelSetup, question: Question | None) -> Text:
    endpoint = setup.endpoint
    is_remote = bool(offered_route(endpoint).needs_consent)
    where = one_line("off this machine", "caution") if is_remote else one_line("on this machine", "good")
    lines = {"Model": [one_line(endpoint.model, "bold"), where, one_line(endpoint.base_url, "muted")]}
    if question:
        lines["Question"] = [one_line(question.id, "bold"), one_line(question.wording)]
    return Text("\n").join(Text(f"{label:10}") + Text("  ").join(parts) for label, parts in lines.items())


def side_by_side_grid(rows: Sequence[SideBySide], width: int) -> Grid:
    has_notes = any(row.model.note_id for row in rows)
    grid = Grid("Latest answers", ["Note" if has_notes else "Patient", "Model", "", "Rules", "Gold", "Model's reason"])
    for answer, stale, rules, gold in rows:
        model, by_rules, label = (value_text(value, short=True) for value in (answer.value, rules, gold))
        differs = Text("≠" if answer.value != rules else "", "caution")
        reason = one_line("stale: the question or the chart has changed", "muted") if stale else one_line(answer.reason)
        grid.rows.append([one_line(answer.note_id or answer.patient_id), model, differs, by_rules, label, reason])
    padded = [max(len(name), *(row[i].cell_len for row in grid.rows), 0) + 2 for i, name in enumerate(grid.columns)]
    for row in grid.rows:
        row[-1].truncate(max(10, width - sum(padded[:-1]) - 3), overflow="ellipsis")
    return grid
