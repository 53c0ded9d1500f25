"""Follow the manual's walk-throughs, and write their output and pictures anew: python scripts/screenshot.py"""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))

from walkthroughs import WALKTHROUGHS, replay

if __name__ == "__main__":
    for path in WALKTHROUGHS:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            # Keeps these projects out of the user's recent ones.
            os.environ["XDG_STATE_HOME"] = scratch
            page, pictures = replay(path.read_text("utf-8"))
        for name, text in {path.name: page, **pictures}.items():
            path.with_name(name).write_text(text, "utf-8")
