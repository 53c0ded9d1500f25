"""What is still so at the index date: what nothing in the chart has ended, and what has not lapsed."""

import datetime
from collections.abc import Reversible
from typing import Protocol

from chartsift.engine.facts.devices import is_same_device
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.taking import was_once_had
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.concepts import Kind

# A drug on a note's own list outranks a stop that the note dates further back than this.
LONG_AGO = datetime.timedelta(60)
LONGEST_BETWEEN_DOSES = datetime.timedelta(210)
LATELY = datetime.timedelta(365)


class ReadChart(Protocol):
    knowledge: Knowledge
    now: datetime.date | None
    notes: list[Note]

    @property
    def last_medication_list(self) -> int: ...


def why_over(fact: Fact, endings: Reversible[Fact], chart: ReadChart) -> str:
    """Empty if it is still so. `endings` are the facts that stop or deny something."""
    ending = next((each for each in reversed(endings) if _ends(each, fact, chart.knowledge)), None)
    return f"ended by {ending.note.date or 'another note'}" if ending else _lapsed(fact, chart)


def _ends(later: Fact, said: Fact, knowledge: Knowledge) -> bool:
    concept = said.concept
    habit = knowledge.habit_of.get(concept)
    is_covered = concept in knowledge.below(later.concept) or (
        habit and habit == knowledge.habit_of.get(later.concept) != "drug abuse"
    )
    if later.context.assertion is Assertion.ALLERGY:
        return later.concept == concept and later.order > said.order
    if not is_covered or later.order < said.order:
        return False
    if concept in knowledge.devices and not is_same_device(later, said):
        return False
    is_stop = later.context.assertion is Assertion.STOPPED
    if later.order > said.order:
        # A later "denies" does not undo a diagnosis that lasts.
        return is_stop or bool(habit) or concept.kind in (Kind.DRUG, Kind.OTHER) or concept in knowledge.passes_in
    if habit:
        has_just_quit = is_stop and later.dated and later.note.date and later.note.date - later.dated.date < LATELY
        if has_just_quit and later.term > said.term and later.context.cue.startswith(("quit", "stopped", "gave")):
            return True
        is_measured = bool(said.value) and said.sentence != later.sentence
        return not (said.context.fresh or is_measured) and (is_stop or later.context.assertion is Assertion.NEGATED)
    if concept.kind is Kind.DRUG and is_stop:
        stopped_long_ago = later.dated and later.note.date and later.note.date - later.dated.date > LONG_AGO
        is_listed = said.section.kind == "medications" and said.sentence != later.sentence
        return not (said.context.fresh and said.term > later.term) and not (is_listed and stopped_long_ago)
    return is_stop and later.term > said.term


def may_lapse(fact: Fact, knowledge: Knowledge) -> bool:
    """Whether the mere passing of time can end it."""
    return bool(fact.course.end) or fact.concept in knowledge.passes_in


def _lapsed(fact: Fact, chart: ReadChart) -> str:
    """Why a fact that nothing contradicts is no longer so, if it is not."""
    concept, knowledge = fact.concept, chart.knowledge
    if (end := fact.course.end) and chart.now:
        return f"ended on {end.date}" if end.latest < chart.now else ""
    if concept.kind is Kind.DRUG and not fact.context.fresh and fact.section.kind != "medications":
        dose, longest = fact.course.last_dose, LONGEST_BETWEEN_DOSES if concept in knowledge.long_acting else LONG_AGO
        if dose and fact.note.date and fact.note.date - dose.latest > longest:
            return f"last given on {dose.date}"
        if not dose and was_once_had(fact):
            return "told in the past tense"
    period = knowledge.passes_in.get(concept)
    is_taken = concept.kind is Kind.DRUG or concept in knowledge.habit_of
    if fact.context.past and not fact.context.fresh and (period or is_taken):
        return "told as history"
    date = fact.note.date if fact.context.fresh or concept in knowledge.cancers else fact.date
    if period and date and chart.now and date < period.before(chart.now):
        return f"last noted more than {period} before the index date"
    if concept.kind is Kind.DRUG and fact.order < len(chart.notes) - 1 and fact.order < chart.last_medication_list:
        return "not on a later medication list"
    return ""
