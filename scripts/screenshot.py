"""Draw the README's picture of the review screen, from the demo: python scripts/screenshot.py"""

import asyncio
import tempfile
from pathlib import Path

from chartsift.store.demo.build import build_demo
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.app import Chartsift

OUT = Path(__file__).parents[1] / "docs/review.svg"


async def draw(project: Path) -> str:
    app = Chartsift(project, reviewer="ana", review=ReviewRequest("MI-6MOS"))
    async with app.run_test(size=(140, 34)) as pilot:
        await pilot.pause()
        return app.export_screenshot(simplify=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        OUT.write_text(asyncio.run(draw(build_demo(Path(scratch, "demo.db")))), "utf-8")
