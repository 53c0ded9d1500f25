"""The manual's examples and walk-throughs run, and print what they say."""

import re
from pathlib import Path

import pytest
from walkthroughs import WALKTHROUGHS, replay

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CLOCK = re.compile(r"in [\d.]+ s|\d{4}-\d\d-\d\d \d\d:\d\d")
EXAMPLES = [
    example
    for page in PAGES
    for example in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    if "# prints: " in example
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_example(example, capsys):
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# prints: (.*)", example)


@pytest.mark.parametrize("page", WALKTHROUGHS, ids=lambda page: page.name)
def test_a_walk_through_shows_what_happens(page):
    """scripts/screenshot.py brings the page up to date."""
    shown = page.read_text("utf-8")
    assert CLOCK.sub("", replay(shown).page) == CLOCK.sub("", shown)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)", PAGES[0].read_text("utf-8")))
    assert listed == {page.name for page in PAGES[1:]}
