"""Keeping patients out of what users typed, and a report repeats: a cohort's conditions, and the names of things."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from msgspec import structs

from chartsift.engine.study.filters import Filter
from chartsift.store.answers.members import patients_with_answers
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import list_sources
from chartsift.store.corpus.cohorts import Cohort, list_cohorts
from chartsift.store.corpus.patients import Patient, iter_patients
from chartsift.store.project import Project
from chartsift.store.report.document import Document, Flow
from chartsift.store.report.small_counts import is_small
from chartsift.store.report.tables import Plot, Table
from chartsift.store.review.samples import list_samples

WITHHELD = "(withheld)"
# Such a number in a name is more likely a year or a stage, and is also the text of many counts.
_SHORT_NUMBER = re.compile(r"\d{1,4}")


def names_patients(sizes: Iterable[int]) -> bool:
    """From the sizes of a column's levels: names and record numbers have mostly a level for each patient."""
    are_single = [size == 1 for size in sizes]
    return 2 * sum(are_single) > len(are_single)


def identifying_words(project: Project) -> dict[str, str]:
    """Each with what stands in its place."""
    patients, cohorts = list(iter_patients(project)), list_cohorts(project)
    questions = (f"{question.id} {question.wording}" for question in current_questions(project))
    names = [each.name for each in cohorts] + [each.name for each in list_samples(project)]
    typed = " ".join([project.path.stem, *names, *(each.name for each in list_sources(project)), *questions])
    words = (word for parts in (r"[^\W_]+", r"\w+(?:[-.]\w+)*") for word in re.findall(parts, typed))
    ids = {one.patient_id.casefold() for one in patients}
    named = (word for word in words if word.casefold() in ids and not _SHORT_NUMBER.fullmatch(word))
    naming = (each for cohort in cohorts for each in cohort.filters if _names_someone(each, patients))
    return dict.fromkeys(named, WITHHELD) | {str(each): f"{each.column} {WITHHELD}" for each in naming}


def _names_someone(condition: Filter, patients: list[Patient]) -> bool:
    levels = Counter(filter(None, (one.cell(condition.column) for one in patients)))
    if not (condition.values and names_patients(levels.values())):
        return False
    bound = condition.values[0]
    is_like_an_id = condition.column == "patient_id" or (bound.isdecimal() and not _SHORT_NUMBER.fullmatch(bound))
    return not condition.is_ordering or is_like_an_id


def conditions_of_few(project: Project, cohort: Cohort) -> dict[str, str]:
    """A cohort's conditions, if it keeps or leaves out only a few. An evaluation's counts of cases give its size."""
    patients = patients_with_answers(project, cohort.questions)
    for frame in (patients, [one for one in patients if one.note_count]):
        if is_small(size := len(cohort.among(frame)), len(frame) - size):
            return dict.fromkeys(map(str, cohort.filters), f"a condition {WITHHELD}")
    return {}


def redacted(document: Document, words: dict[str, str]) -> Document:
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})(?![^\W_])")

    def redact(part: Any) -> Any:
        match part:
            case str():
                return pattern.sub(lambda found: words[found[0]], part)
            case Table():
                return replace(part, **{each.name: redact(getattr(part, each.name)) for each in fields(part)})
            case Flow() | Plot():
                return type(part)(*map(redact, structs.astuple(part)))
            case tuple() if hasattr(part, "_make"):
                return part._make(map(redact, part))
            case list() | tuple():
                return type(part)(map(redact, part))
        return part

    return Document(*map(redact, document)) if words else document
