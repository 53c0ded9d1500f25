"""A patient's scores as a chart and as a table."""

import datetime
from itertools import pairwise

from rich.text import Text

from chartsift.engine.performance.question import GRADES
from chartsift.engine.performance.timeline import Point
from chartsift.store.report.tables import Tone, number
from chartsift.store.workflows.study.timeline import Timeline
from chartsift.tui.display import one_line
from chartsift.tui.views.grid import Grid

MARGIN = len("ECOG 0 ┤")


def timeline_chart(timeline: Timeline, width: int, chosen: Point | None = None, spacing: int = 1) -> Text:
    """Time runs to the right and a decline runs down. Notes with no score are ticks on the axis."""
    dated = [(point.date.toordinal(), point) for point in timeline.points if point.date]
    window = timeline.window
    span = [window.diagnosed.toordinal(), window.last_day.toordinal()] if window else []
    days = [*(day for day, _ in dated), *span]
    if not days:
        return Text("No dated notes.", "muted")
    first, last, columns = min(days), max(days), max(2, width - MARGIN)

    def column(day: int) -> int:
        return round((day - first) / (last - first) * (columns - 1)) if last > first else columns // 2

    axis = (len(GRADES) - 1) * spacing + 1
    marks = {(axis, x): ("─", "faint") for x in range(columns)}
    if span:
        marks |= {(axis, x): ("━", "caution") for x in range(column(span[0]), column(span[1]) + 1)}
        marks |= {(y, column(day)): ("┆", "faint") for y in range(axis) for day in span}
    scores = [(point.grade * spacing, column(day)) for day, point in dated if point.grade is not None]
    for before, after in pairwise(scores):
        marks |= {place: (sign, "accent") for place, sign in _step(before, after).items()}
    for day, point in sorted(dated, key=lambda each: each[1] is chosen):
        sign = "╹" if point.grade is None else "◆" if point.is_gold else "●"
        style = "found" if point is chosen else "muted" if point.grade is None else "grade"
        marks[axis if point.grade is None else point.grade * spacing, column(day)] = sign, style
    labels = ["ECOG 0 ┤", *("│" if y % spacing else f"{y // spacing} ┤" for y in range(1, axis)), "└"]
    lines = [
        Text.assemble((label.rjust(MARGIN), "muted"), *(marks.get((y, x), " ") for x in range(columns)))
        for y, label in enumerate(labels)
    ]
    ends = [str(datetime.date.fromordinal(day)) for day in sorted({first, last})]
    dates = ends[0].ljust(columns - len(ends[1])) + ends[1] if last > first else ends[0].center(columns)
    return Text("\n", no_wrap=True).join([*lines, Text(" " * MARGIN + dates, "muted")])


def _step(before: tuple[int, int], after: tuple[int, int]) -> dict[tuple[int, int], str]:
    """A score holds until the next one."""
    (y, x), (next_y, next_x) = before, after
    line = {(y, between): "─" for between in range(x, next_x)}
    line |= {(between, next_x): "│" for between in range(min(y, next_y) + 1, max(y, next_y))}
    return line | ({(y, next_x): "╮" if next_y > y else "╯"} if next_y != y else {})


def chart_legend(timeline: Timeline) -> Text:
    window = Text.assemble(("  ━", "caution"), f" days 0-{timeline.window.days}") if timeline.window else ""
    return Text.assemble(("●", "grade"), " score  ", ("◆", "grade"), " gold  ╹ no score", window, style="muted")


def timeline_grid(timeline: Timeline) -> Grid:
    grid = Grid(f"Patient {timeline.patient.patient_id}", ["Date", "Day", "ECOG", "As written", "Note"])
    for point in timeline.points:
        day = timeline.window.day_of(point.date) if timeline.window and point.date else None
        style: Tone = "muted" if point.grade is None else ""
        remarks = [point.written, "gold" if point.is_gold else ""]
        if point.date != point.note_date:
            remarks.append(f"noted {point.note_date or 'undated'}")
        grid.rows.append(
            [
                Text(str(point.date or "undated"), style),
                number(day, tone=style),
                number(point.grade, tone=style or "strong"),
                one_line(", ".join(filter(None, remarks)), style),
                one_line(point.note_id, "muted"),
            ]
        )
    return grid
