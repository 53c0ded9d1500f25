import asyncio
import threading
from multiprocessing import active_children
from pathlib import Path

import pytest
from driving import running
from model_server import serving
from rich.text import Text
from scoring import FOUND, SILENT, label, screened
from textual.widget import Widget

from chartsift.store.project import Project
from chartsift.store.report.findings import Findings, Subject, gather
from chartsift.tui.screens.results.gathering import Gathering
from chartsift.tui.views.grid import Grid


@pytest.fixture
def labelled(cli):
    path = screened(cli, {"a": FOUND, "b": SILENT, "c": SILENT, "d": SILENT, "e": FOUND})
    label(path, "ana", {"a": "met", "b": "met", "c": "not met", "e": "met"})
    label(path, "ben", {"e": "not met"})
    return path


async def choose(user, title):
    await user.press("v")
    options = user.app.focused
    options.highlighted = next(n for n, option in enumerate(options.options) if title in option.prompt.plain)
    await user.press("enter")


def test_every_count_opens_as_many_cases(study, cli):
    cli("run", study, "--name", "late", "--as-of", "2022-01-01")
    cli("audit", study, "--draw", "MI-6MOS")
    checked = 0
    with Project(study) as project:
        for grid in gather(project, Subject(baseline="pilot")).tables:
            for row, cells in enumerate(grid.rows):
                counts = {column: int(cell.text) for column, cell in enumerate(cells) if column and cell.text.isdigit()}
                for column, count in counts.items():
                    is_listed = grid.columns[column] not in ("Silent", "At most", "Calls", "Tokens in", "Tokens out")
                    if count and is_listed and row not in grid.totals:
                        cases = cells[column].opens(project).case_filter.only
                        by_patient = grid.title.endswith("reported or not")
                        assert len({case.patient_id for case in cases} if by_patient else cases) == count
                        checked += 1
    assert checked > 40


@pytest.mark.parametrize("in_a_process", [False, True])
async def test_a_cause_opens_its_cases_and_a_new_label_is_counted_on_the_way_back(labelled, monkeypatch, in_a_process):
    if in_a_process:
        monkeypatch.setattr("chartsift.tui.screens.results.gathering.MOST_LABELS_FOR_A_THREAD", 3)
    others = set(active_children())
    async with running(labelled) as user:
        await user.press("go:evaluate")
        assert "Left out: 1 disputed" in user.screen
        await choose(user, "Why each error")
        await user.press("right", "right", "enter")
        assert "nothing found" in user.screen
        assert "1 of 1" in user.screen
        await user.press("n", "escape")
        assert "Why each error happened" in user.screen
        assert user.line_with("MI ").split()[1] == "0"
        assert bool(set(active_children()) - others) == in_a_process
        await user.press("escape")
        for process in set(active_children()) - others:
            process.join(10)
        assert not set(active_children()) - others


async def test_compare_says_when_the_figures_are_not_yet_in(labelled, monkeypatch):
    counted = threading.Event()
    monkeypatch.setattr(Gathering, "findings", lambda *_: counted.wait(30) and Findings())
    async with running(labelled) as user:
        await user.pilot.press("5", "1")
        await user.until("Counting…")
        await user.pilot.press("palette:choose('baseline')")
        counted.set()
        assert user.told == ["Wait for the figures, which are being counted"]


async def test_figures_that_come_in_while_the_app_closes_are_dropped(labelled, monkeypatch):
    counted = threading.Event()
    monkeypatch.setattr(Gathering, "findings", lambda *_: counted.wait(30) and Findings())

    class SlowToClose(Widget):
        async def on_unmount(self):
            await asyncio.sleep(0.1)
            counted.set()
            await asyncio.sleep(0.3)

    async with running(labelled) as user:
        await user.pilot.press("5", "1")
        await user.until("Counting…")
        await user.pilot.app.screen.mount(SlowToClose())
    assert counted.is_set()
    assert not user.pilot.app.return_code


async def test_a_total_offers_its_questions(study):
    async with running(study) as user:
        await user.press("go:evaluate")
        await choose(user, "Cases scored")
        await user.press("down", "down", "right", "enter", "down", "enter")
        assert "ECOG" in user.screen
        assert "1 of 4" in user.screen


async def test_the_matrix_is_shaded_by_right_and_wrong(study):
    async with running(study, (160, 48)) as user:
        await user.press("go:evaluate", "tab", "down", "enter")
        strip = next(strip for strip in user.strips if strip.text[36:].split()[:3] == ["1", "1", "1"])
        wrong, right = [segment.style.bgcolor.triplet for segment in strip if segment.text.strip() == "1"][1:]
        assert (wrong.red > wrong.green, right.red < right.green) == (True, True)


async def test_rules_against_model_is_one_choice(labelled, cli):
    async with running(labelled) as user:
        await user.press("go:evaluate")
        await choose(user, "Rules against model")
        assert "needs a run with a model" in user.told[-1]
    with serving() as server:
        server.script = lambda call: "no"
        await asyncio.to_thread(cli, "run", labelled, *server.options)
    async with running(labelled) as user:
        await user.press("go:evaluate")
        await choose(user, "Rules against model")
        assert "A is pilot and B is m" in user.screen
        assert user.line_with("MI ").split()[-3:] == ["0", "1", "1.000"]


async def test_an_audit_is_drawn_reviewed_and_scored_as_a_sample(cli):
    path = screened(cli, {"a": FOUND, "b": SILENT, "c": SILENT})
    async with running(path) as user:
        await user.press("go:evaluate")
        assert "No case can be scored" in user.screen
        await user.press("do:Draw an audit", "tab", "enter")
        await user.until("1 of 2")
        await user.press("y", "n", "escape")
        assert user.line_with(" audit-MI  ").split() == ["audit-MI", "2", "0", "1", "0", "1", "1.0", "1"]
        await user.press("f", "down", "enter", "]")
        assert "sample audit-MI" in user.screen


async def test_the_report_and_a_table_are_written(labelled):
    async with running(labelled) as user:
        await user.press("go:evaluate", "x", "enter", "do:Write the report", "enter")
    assert Path("criteria-sensitivity-and-ppv.csv").read_text("utf-8-sig").splitlines()[1].startswith("MI,0.5,")
    assert "Official n2c2 table" in Path("report.html").read_text("utf-8")


async def test_a_table_that_is_painted_at_once_is_not_cut_to_its_headings(labelled):
    async with running(labelled) as user:
        await user.press("go:evaluate")
        view = user.app.screen.view
        view.show(Grid("Long cells", ["n"], [[Text("wider than its heading")]]))
        view.render_lines(view.size.region)
        await user.settle()
        assert "wider than its heading" in user.screen
