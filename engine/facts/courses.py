"""What a note says of a drug or a therapy: whether it is taken, and its start, last dose and end."""

import re

from chartsift.engine.facts.dating import FARTHEST_DATE
from chartsift.engine.facts.fact import Course, Fact
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.cues import cue_list

_DOSE = re.compile(r"\d\s*(?:mg|mcg|units?)\b|\b(?:takes|taking|continue|daily|bid|start|on|given)\b", re.IGNORECASE)
_GIVEN = re.compile(r"\b(?:received|given|took|treated|got|underwent|course|cycles?|was on|had)\b", re.IGNORECASE)
_WAS = re.compile(r"\b(?:was|were|had|took|used|hold|held)\b", re.IGNORECASE)
_ON = re.compile(r"\b(?:on|takes|taking) (?:(?:chronic|daily|oral|long.term|lifelong|\w+ and) )?$", re.IGNORECASE)
_WAS_ON = re.compile(
    r"\b(?:was|were|had|being|while|when|previously|formerly|once|weeks|months|bleed\w*|hemorrhage|hematoma|rash|reaction|myalgias?"
    r"|cough|angioedema)\b(?: \w+){0,3} (?:on|taking) ",
    re.IGNORECASE,
)
_OVER = re.compile(r"\b(?:past|previously|recently|admission|for \w+ (?:weeks|months))\b", re.IGNORECASE)


def drug_context(fact: Fact, context: Context, before: str) -> Context:
    """Some cues and sections mean another thing beside a drug than beside a disease."""
    context, (heading, section) = _by_cue(fact, context), fact.section[:2]
    if context.assertion is Assertion.NEGATED:
        return context
    if section == "allergies" and not _DOSE.search(before + fact.after[:12]):
        return Context(Assertion.ALLERGY, heading)
    if section == "past_medications" and not context.cue:
        return Context(Assertion.STOPPED, heading)
    if section in ("medications", "given_once"):
        return context._replace(past=section == "given_once" or (context.past and bool(_GIVEN.search(before))))
    return context


def _by_cue(fact: Fact, context: Context) -> Context:
    if context.assertion is Assertion.PLANNED and context.cue in cue_list("planned", "purposes"):
        return Context()
    if context.past and _ON.search(fact.before) and not (_WAS_ON.search(fact.before) or _is_over(fact)):
        # In "history of atrial fibrillation on warfarin", only the disease is history.
        return context._replace(past=False)
    if context.cue == "until" and not (_WAS.search(fact.before) or _is_over(fact)):
        return Context(fresh=context.fresh)
    return context


def _is_over(fact: Fact) -> bool:
    return bool((fact.dated and not fact.dated.since) or _OVER.search(fact.after[:FARTHEST_DATE]))


def read_course(fact: Fact) -> None:
    """The date beside a drug that is being taken is when it was started."""
    if not fact.dated:
        return
    if fact.context.assertion is Assertion.STOPPED:
        fact.course = Course(end=fact.dated)
    elif fact.context.cue or fact.context.past or _GIVEN.search(fact.before):
        fact.course = Course(last_dose=fact.dated)
    else:
        fact.course, fact.dated = Course(start=fact.dated), None
