import datetime
import shutil
import sys
from pathlib import Path
from typing import Any

import click

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.plurals import counted
from chartsift.engine.trials.outlook import Weight
from chartsift.store.project import Project
from chartsift.store.report.tables import number
from chartsift.store.trials.log import Status, add_entry, list_entries
from chartsift.store.trials.protocols import get_trial, list_trials, trial_items
from chartsift.store.workflows.runs.pipeline import screening_plan
from chartsift.store.workflows.trials.clinic import clinic
from chartsift.store.workflows.trials.columns import trial_columns
from chartsift.store.workflows.trials.export_candidates import export_candidates
from chartsift.store.workflows.trials.grid import TrialGrid, View
from chartsift.store.workflows.trials.one_pass import disease_of
from chartsift.store.workflows.trials.ranking import trial_grid
from chartsift.store.workflows.trials.screen import last_screened, name_disease, screen_all, screen_trial, weigh
from chartsift.tui.commands.runs.run import FINISHED_WITH_FAILURES
from chartsift.tui.console import print_grids, progress_bar, project_argument, say
from chartsift.tui.display import one_line
from chartsift.tui.preferences import Preferences
from chartsift.tui.views import trials as tables
from chartsift.tui.views.grid import Grid

_trial = click.option("--trial", metavar="ID", help="Needed if the project has several.")
_source = click.option("--source", metavar="RUN", help="[default: the run of the last screening]")
_cohort = click.option("--cohort", metavar="NAME", help="Only this cohort's patients.")
_all = click.option("--all", "all_trials", is_flag=True, help="Every trial.")
_week = click.option("--this-week", is_flag=True, help="Only those due in the 7 days from the screening's day.")
_limit = click.option(
    "--limit", metavar="N", type=click.IntRange(1), default=50, show_default=True, help="The most to print."
)
_DAY = click.DateTime(["%Y-%m-%d"])
_VIEWS = click.Choice([view.value for view in View])


@click.group()
def command() -> None:
    """Screen patients for a trial. add-questions adds one."""


@command.command("list")
@project_argument
def list_(path: Path) -> None:
    """The project's trials."""
    with Project(path) as project:
        rows = [
            [
                one_line(trial.id),
                number(len(trial_items(project, trial.id))),
                one_line(last_screened(project, trial) or "never"),
                tables.shortened(trial.title, _room(40)),
            ]
            for trial in list_trials(project)
        ]
    print_grids([Grid("Trials", ["Trial", "Criteria", "Screened as of", "Title"], rows)])


@command.command()
@project_argument
@_trial
def criteria(path: Path, trial: str | None) -> None:
    """A trial's criteria, and which the rules understand."""
    with Project(path) as project:
        columns = trial_columns(project, get_trial(project, trial))
        asked = [column.question.criterion() for column in columns]
        understood = [not read.unread for read in screening_plan(project, asked).screener().criteria]
    print_grids([tables.criteria_table(columns, understood, _room(46))])


@command.command()
@project_argument
@click.argument("weight", type=click.Choice([weight.value for weight in Weight]))
@click.argument("names", metavar="CRITERION...", nargs=-1, required=True)
@_trial
def mark(path: Path, weight: str, names: tuple[str, ...], trial: str | None) -> None:
    """Mark criteria, such as I4, as defining or check-only.

    Patients who are silent on the defining inclusions are listed apart. A check-only criterion excludes no one.
    """
    with Project(path) as project:
        weigh(project, trial, names, Weight(weight))
    say(f"Marked {weight}: {', '.join(names)}")


@command.command()
@project_argument
@_trial
@_all
@click.option("--as-of", metavar="DATE", required=True, type=_DAY, help="The day that is now.")
@click.option("--run", metavar="NAME", help="Continue this run, with its model.  [default: the rules]")
@click.option("--allow-host", "hosts", metavar="HOST", multiple=True, help="Agree to send note text to this host.")
@click.option("--workers", metavar="N", type=click.IntRange(1), help="Processes to use.  [default: one a core]")
def screen(
    path: Path,
    trial: str | None,
    all_trials: bool,
    as_of: datetime.datetime,
    run: str | None,
    hosts: tuple[str, ...],
    workers: int | None,
) -> None:
    """Answer the trial's criteria as of a day. Exits 3 if some answers failed."""
    if all_trials and (trial or run):
        raise click.UsageError("--all screens every trial by the rules, and takes neither --trial nor --run")
    with Project(path) as project, progress_bar("Screening") as progress:
        if all_trials:
            report = screen_all(project, as_of.date(), workers=workers, progress=progress)
        else:
            report = screen_trial(
                project, trial, as_of.date(), run_name=run, allowed_hosts=hosts, workers=workers, progress=progress
            )
    say(report)
    if not all_trials:
        _read(path, trial, None, None)
    if report.failed:
        sys.exit(FINISHED_WITH_FAILURES)


@command.command()
@project_argument
@_trial
@click.option("--show", type=_VIEWS, default=View.RANKED.value, show_default=True, help="Which patients.")
@_limit
@_source
@_cohort
def grid(path: Path, trial: str | None, show: str, limit: int, source: str | None, cohort: str | None) -> None:
    """Patients by criteria, from likely eligible to excluded."""
    read = _read(path, trial, source, cohort)
    rows = read.rows_in(View(show))
    print_grids([tables.patients_table(read, rows[:limit], tables.VIEWS[View(show)])])
    if len(rows) > limit:
        say(f"These are the first {limit:,} of {len(rows):,}. trial export writes them all")


@command.command()
@project_argument
@_trial
@_source
@_cohort
def funnel(path: Path, trial: str | None, source: str | None, cohort: str | None) -> None:
    """How many patients each criterion removes."""
    print_grids([tables.funnel_table(_read(path, trial, source, cohort), _room(50))])


@command.command()
@project_argument
@_trial
@_cohort
def changes(path: Path, trial: str | None, cohort: str | None) -> None:
    """Who is new or changed, and labels older than new evidence."""
    read = _read(path, trial, None, cohort)
    if not read.previous:
        say("There is no earlier screening to compare with")
    print_grids(table for table in (tables.changes_table(read), tables.old_labels_table(read)) if table.rows)


@command.command()
@project_argument
@click.argument("out", type=click.Path(path_type=Path))
@_trial
@click.option("--show", type=_VIEWS, default=View.CANDIDATES.value, show_default=True, help="Which patients.")
@_source
@_cohort
@_all
@_week
@click.option("--with-text", is_flag=True, help="The investigator's sheet: each criterion with its value and quote.")
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
def export(path: Path, out: Path, trial: str | None, show: str, source: str | None, **options: Any) -> None:
    """Write the candidates to a .csv or .xlsx file."""
    if options["all_trials"] and (trial or source):
        raise click.UsageError("--all takes neither --trial nor --source")
    with Project(path) as project:
        say(export_candidates(project, out, trial, view=View(show), source=source, **options))


@command.command()
@project_argument
@_week
@_cohort
@_limit
def patients(path: Path, this_week: bool, cohort: str | None, limit: int) -> None:
    """Patients, each with the trials that they may enter."""
    with Project(path) as project:
        read = clinic(project, this_week=this_week, cohort=cohort)
    say(tables.clinic_line(read).plain)
    print_grids([tables.clinic_table(read.matches[:limit], _room(60))])
    if len(read.matches) > limit:
        say(f"These are the first {limit:,} of {len(read.matches):,}. trial export --all writes them all")


@command.command()
@project_argument
@click.argument("names", metavar="[DISEASE]...", nargs=-1)
@_trial
@click.option("--none", "is_none", is_flag=True, help="List no one apart.")
@click.option("--find", is_flag=True, help="Go back to finding it in the trial's record.")
def disease(path: Path, names: tuple[str, ...], trial: str | None, is_none: bool, find: bool) -> None:
    """Show or name the trial's disease. Patients with no sign of it are listed apart."""
    if (given := bool(names) + is_none + find) > 1:
        raise click.UsageError("Give diseases, --none or --find, and only one of them")
    with Project(path) as project:
        if given:
            name_disease(project, trial, None if find else names)
            say("It applies from the next screening")
        chosen = get_trial(project, trial)
        click.echo(one_line(" or ".join(disease_of(project, chosen, trial_columns(project, chosen))) or "none").plain)


@command.command()
@project_argument
@click.argument("patient", required=False)
@click.argument("status", required=False, type=click.Choice([status.value for status in Status]))
@_trial
@click.option("--on", metavar="DATE", type=_DAY, help="For look-again: the day on which the patient is listed again.")
@click.option("--comment", default="", metavar="TEXT")
@click.option("--reviewer", metavar="NAME", help="Who did it.  [default: the name that the app asked for]")
def log(
    path: Path,
    patient: str | None,
    status: str | None,
    trial: str | None,
    on: datetime.datetime | None,
    comment: str,
    reviewer: str | None,
) -> None:
    """Show the pre-screening log or, given a status, add to it."""
    with Project(path) as project:
        chosen = get_trial(project, trial) if trial or status else None
        if chosen and patient and status:
            add_entry(
                project,
                chosen,
                patient,
                Status(status),
                reviewer or Preferences.load().reviewer_or_login,
                on and on.date(),
                comment,
            )
        entries = [entry for entry in list_entries(project, chosen) if patient in (None, entry.patient_id)]
    print_grids([tables.log_table(entries)])


def _read(path: Path, trial: str | None, source: str | None, cohort: str | None) -> TrialGrid:
    with Project(path) as project:
        read = trial_grid(project, trial, source=source, cohort=cohort)
    if not read.run:
        raise ChartsiftError(f"{read.trial.id} has not been screened yet. trial screen --as-of DATE does that")
    say(f"{read.trial.id} as of {read.as_of or 'each latest note'}: {tables.tally(read).plain}")
    if line := tables.disease_line(read):
        say(line.plain)
    if read.pending:
        say(f"Screen again: answers are missing or stale for {counted(read.pending, 'patient')}")
    return read


def _room(taken: int) -> int:
    return max(30, shutil.get_terminal_size((160, 24)).columns - taken)
