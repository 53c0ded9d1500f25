"""Real processes, stopped at random moments or starved of disk. Continuing must end as an undisturbed run does.

CHARTSIFT_STOPS sets how many times each is stopped in each way.
"""

import os
import random
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest
from studies import note, write_jsonl

from chartsift.engine.records import Answer, Basis
from chartsift.store.answers.log import add_label
from chartsift.store.answers.questions import get_question
from chartsift.store.answers.sources import SourceKind, claim_source
from chartsift.store.project import Project

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and file size limits")

STOPS = int(os.environ.get("CHARTSIFT_STOPS", "1"))
PATIENTS = 1200
TEXT = "Takes aspirin. No myocardial infarction. Creatinine 1.{0}. ECOG {1}. " + "Walks the dog daily. " * 20
# Says when its imports are done, so that a stop falls in the work and not in the start.
PROGRAM = """
import resource, sys
from chartsift.tui.commands import main
import chartsift.tui.commands.data.import_, chartsift.tui.commands.runs.run, chartsift.tui.commands.review.merge
if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
    print(flush=True)
    main(sys.argv[2:])
"""
LABELLING = """
import resource, sys
from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.store.workflows.review.worklist import Worklist
worklist = Worklist(Project("study.db"), "ana", ReviewRequest())
worklist.enter(worklist.plan, None)
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
print(flush=True)
for _ in range(len(worklist.queue)):
    patient = worklist.case.case.patient_id
    worklist.label("met")
    print(patient, flush=True)
"""
COMMANDS = {
    "import": ["import", "study.db", "more.jsonl"],
    "run": ["run", "study.db", "--workers", "2"],
    "merge": ["merge", "study.db", "ben.db"],
}
ROWS = [
    "select patient_id, note_id, date, text from notes order by 1, 2",
    "select * from patients order by 1",
    "select source, question, patient_id, note_id, value, evidence from answers order by 1, 2, 3, 4",
    "select source, question, patient_id, note_id, value from standing order by 1, 2, 3, 4",
]


@pytest.fixture
def start(cli):
    """A project to import into, run and merge into, kept as start.db."""
    notes = [note(f"p{n % PATIENTS:04}", n, "2020-01-01", TEXT.format(n % 10, n % 5)) for n in range(8 * PATIENTS)]
    write_jsonl("notes.jsonl", notes[:PATIENTS])
    write_jsonl("more.jsonl", notes[PATIENTS:])
    cli("import", "start.db", "notes.jsonl")
    cli("add-questions", "start.db", "n2c2")
    cli("add-questions", "start.db", "ps")
    cli("sample", "start.db", "all", "--size", PATIENTS, "--question", "HBA1C")
    cli("packet", "start.db", "all", "ben.db", "--reviewer", "ben")
    with Project("ben.db") as packet, packet.transaction():
        ben, question = claim_source(packet, "ben", SourceKind.REVIEWER), get_question(packet, "HBA1C")
        for number in range(PATIENTS):
            add_label(
                packet, ben, question, Answer("HBA1C", f"p{number:04}", None, "met", Basis.REVIEWER), reviewer="ben"
            )


def begin(program, *arguments, room=2**40):
    for leftover in Path().glob("study.db*"):
        leftover.unlink()
    shutil.copy("start.db", "study.db")
    Path("program.py").write_text(program)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen([sys.executable, "program.py", str(room), *arguments], start_new_session=True, **pipes)
    process.stdout.readline()
    return process


def contents():
    with Project("study.db") as project:
        assert project.execute("pragma integrity_check").fetchone() == ("ok",)
        return [project.execute(sql).fetchall() for sql in ROWS]


@pytest.mark.parametrize("work", COMMANDS)
def test_continuing_gives_what_an_undisturbed_command_gives(start, cli, work):
    undisturbed = begin(PROGRAM, *COMMANDS[work])
    started = time.monotonic()
    undisturbed.communicate()
    seconds, expected = time.monotonic() - started, contents()
    assert undisturbed.returncode == 0

    moments = random.Random(work)
    for stop in [signal.SIGKILL, signal.SIGINT, signal.SIGHUP] * STOPS:
        process = begin(PROGRAM, *COMMANDS[work])
        time.sleep(moments.uniform(0, 0.8 * seconds))
        # A terminal sends Ctrl-C and its own closing to the workers too.
        (os.kill if stop == signal.SIGKILL else os.killpg)(process.pid, stop)
        assert "aspirin" not in process.communicate()[1]
        cli(*COMMANDS[work])
        assert contents() == expected

    starved = begin(PROGRAM, *COMMANDS[work], room=150_000)
    said = starved.communicate()[1]
    assert (starved.returncode, said.count("\n")) == (1, 1)
    assert "Could not write to study.db" in said
    cli(*COMMANDS[work])
    assert contents() == expected


def test_a_label_that_was_saved_is_there(start):
    moments = random.Random(0)
    for stop in [*[signal.SIGKILL, signal.SIGINT, signal.SIGHUP] * STOPS, None]:
        process = begin(LABELLING, room=2**40 if stop else 1_000_000)
        first = process.stdout.readline()
        if stop:
            time.sleep(moments.uniform(0, 0.1))
            process.send_signal(stop)
        saved = (first + process.stdout.read()).split()
        process.communicate()
        stored = [row[2] for row in contents()[2]]
        assert 0 < len(saved) < PATIENTS
        assert stored[: len(saved)] == saved
        assert len(stored) <= len(saved) + 1


def test_files_are_for_their_owner_alone(study, project, cli):
    cli("export", study, "gold.csv")
    cli("backup", study, "copy.db")
    cli("report", study, "report.html")
    for name in ("study.db", "study.db-wal", "study.db-shm", "gold.csv", "copy.db", "report.html"):
        assert stat.S_IMODE(Path(name).stat().st_mode) == 0o600, name


def test_a_killed_workbook_leaves_no_text_behind(tmp_path):
    program = """
import os, pathlib
from chartsift.store.writers.tables import write_xlsx
def rows():
    yield from [["A xylophonist."]] * 2000
    os.kill(os.getpid(), 9)
write_xlsx(rows(), pathlib.Path("out.xlsx"))
"""
    killed = subprocess.run([sys.executable, "-c", program], env={**os.environ, "TMPDIR": str(tmp_path)})
    assert killed.returncode == -signal.SIGKILL
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"out.xlsx": b""}


def test_what_a_killed_export_left_goes_when_it_is_given_again(study, cli):
    program = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); from chartsift.tui.commands import main; main()"
    subprocess.run([sys.executable, "-c", program, "export", study, "gold.csv"])
    assert len(list(Path().glob(".chartsift*"))) == 1
    cli("export", study, "gold.csv")
    assert not list(Path().glob(".chartsift*"))
