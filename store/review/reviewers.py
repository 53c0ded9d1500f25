"""Telling a new reviewer from a known one whose name was mistyped."""

import re

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.sources import find_source
from chartsift.store.project import Project
from chartsift.store.review.packets import cover_of

# Reviewer 1 and reviewer 2, or rater_a and rater_b, are meant to be one character apart.
_NUMBERING = re.compile(r"\d+|(?<![^\W_])[^\W_]$")


def known_reviewers(project: Project) -> list[str]:
    names = [name for (name,) in project.execute("select name from sources where kind = 'reviewer' order by name")]
    cover = cover_of(project)
    return list(dict.fromkeys([*names, cover.reviewer])) if cover else names


def check_reviewer(project: Project, name: str | None, *, is_new: bool = False) -> None:
    """One person under two names would pass for two reviewers who agree."""
    if not name or is_new or find_source(project, name):
        return
    if meant := next((known for known in known_reviewers(project) if _is_slip(name.strip(), known)), None):
        raise ChartsiftError(
            f"There is no reviewer {name!r}. Did you mean {meant!r}?"
            " If this is someone else, give --new-reviewer, or tick New reviewer"
        )


def _is_slip(typed: str, known: str) -> bool:
    """The same but for spaces and signs, or for one letter added, dropped, changed or swapped with the next."""
    names = typed.casefold(), known.casefold()
    if names[0] == names[1]:
        return False
    one, other = (re.sub(r"[\W_]", "", name) for name in names)
    numbers = [_NUMBERING.findall(name) for name in names]
    if one != other and all(numbers) and numbers[0] != numbers[1]:
        return False
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    return other in (one, one[1:], one[1:2] + one[:1] + one[2:]) or other[1:] in (one, one[1:])
