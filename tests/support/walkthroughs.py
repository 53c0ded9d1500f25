"""Follow a walk-through of the manual in the current folder, as its reader would.

A page gives a file as a block after "`NAME`:", a command as "$ chartsift …" with its output below, and a picture as
"<!-- PROJECT | KEYS | WORDS ON THE SCREEN -->" above the image.
"""

import asyncio
import re
import shlex
import shutil
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner
from driving import running

from chartsift.tui.commands import main

ROOT = Path(__file__).parents[2]
WALKTHROUGHS = [ROOT / "docs/coordinator.md", ROOT / "docs/researcher.md"]
_STEP = re.compile(
    r"`(?P<file>[\w.-]+)`:\n\n```\w+\n(?P<text>(?s:.*?))```"
    r"|^\$ chartsift (?P<command>.*?)(?: \| head -(?P<head>\d+))?\n(?:(?!\$ |```).*\n)*"
    r"|^```python\n(?P<code>(?s:.*?))```\n\n```text\n(?P<printed>(?s:.*?))```"
    r"|^<!-- (?P<project>\S+) \|(?P<keys>.*)\| (?P<words>.*) -->\n!\[.*\]\((?P<image>.*)\)",
    re.MULTILINE,
)


class Replay(NamedTuple):
    page: str
    """With what each command prints today."""
    pictures: dict[str, str]


def replay(page):
    shutil.copytree(ROOT / "store/demo/data", ".", dirs_exist_ok=True)
    pictures = {}

    def take(step):
        if step["command"]:
            return step[0].partition("\n")[0] + "\n" + _output(step["command"], step["head"])
        if step["code"]:
            with redirect_stdout(StringIO()) as printed:
                exec(step["code"], {})
            return page[step.start() : step.start("printed")] + _trimmed(printed.getvalue()) + "```"
        if step["file"]:
            Path(step["file"]).write_text(step["text"], "utf-8")
        else:
            pictures[step["image"]] = asyncio.run(_picture(step["project"], step["keys"].split(), step["words"]))
        return step[0]

    return Replay(_STEP.sub(take, page), pictures)


def _output(command, head):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    said = result.stderr + "".join(result.stdout.splitlines(True)[: int(head)]) if head else result.output
    return _trimmed(said)


def _trimmed(said):
    return "".join(f"{line.rstrip()}\n" for line in said.rstrip().splitlines())


async def _picture(project, keys, words):
    async with running(Path(project), size=(140, 26)) as user:
        for key in keys:
            # Review ignores a label key that comes as fast as a held one.
            await asyncio.sleep(0.15)
            await user.press(key)
        user.app.clear_notifications()
        await user.settle()
        assert words in user.screen, user.screen
        return user.app.export_screenshot(simplify=True)
