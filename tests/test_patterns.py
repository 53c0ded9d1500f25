import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, which Debian 12 ships, matches those wrongly. An atomic group does the same job."""
    sources = [path for package in ("engine", "store", "tui") for path in (ROOT / package).rglob("*.py")]
    assert sources
    assert [path.name for path in sources if POSSESSIVE_GROUP.search(path.read_text("utf-8"))] == []
