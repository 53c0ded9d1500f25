"""The manual's Python examples run, and print what they say."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
