"""The command line. Each module of a group's folder is one command, named for it and imported only when it is given."""

import difflib
import gc
import os
import sys
from importlib import import_module
from keyword import iskeyword
from pathlib import Path

import click

from chartsift.tui.failures import explain
from chartsift.tui.groups import GROUPS

INTERRUPTED = 130
# At Python's default of 700, full collections come often enough to slow the start and to stall a key.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
# A new case takes up to three paints, and each waits for the next frame.
FRAMES_A_SECOND = "240"


_MODULES = {
    name: f"{__name__}.{group.title.lower()}.{name.replace('-', '_')}{'_' * iskeyword(name)}"
    for group in GROUPS
    for name in group.commands.split()
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = import_module(_MODULES[cmd_name]).command
        command.name = cmd_name
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for group in GROUPS:
            commands = filter(None, (self.get_command(ctx, name) for name in group.commands.split()))
            with formatter.section(group.title):
                formatter.write_dl([(f"{each.name:{width}}", each.get_short_help_str(200)) for each in commands])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`chartsift` and `chartsift PROJECT` are short for `chartsift open`."""
        names = self.list_commands(ctx)
        if args and (args[0] in names or args[0].startswith("-")):
            return super().parse_args(ctx, args)
        if args and not Path(args[0]).exists() and (close := difflib.get_close_matches(args[0], names, 1, 0.7)):
            ctx.fail(f"There is no command or project {args[0]!r}. Did you mean {close[0]}?")
        return super().parse_args(ctx, ["open", *args])

    def invoke(self, ctx: click.Context) -> object:
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        os.environ.setdefault("TEXTUAL_FPS", FRAMES_A_SECOND)
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            click.echo("Stopped. The same command continues from here", err=True)
            sys.exit(INTERRUPTED)
        except Exception as error:
            from chartsift.tui.display import printable

            raise click.ClickException(printable(explain(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="chartsift", prog_name="chartsift")
def main() -> None:
    """A terminal workbench for clinical chart review.

    `chartsift PROJECT` opens the app, and `chartsift demo` opens it on synthetic charts.
    """
