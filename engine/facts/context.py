"""What a mention's sentence and section say of it, and when."""

import re

from chartsift.engine.facts.events import is_long_ago
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.phrases import OpenTerm
from chartsift.engine.facts.taking import drug_context, therapy_context
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.text.assertion import Context, read_around
from chartsift.engine.text.carrying import carried_over
from chartsift.engine.text.cues import words_of
from chartsift.engine.text.forms import field_answer, own_field, stem_over
from chartsift.engine.text.outline import is_report
from chartsift.engine.text.spacing import fold
from chartsift.engine.text.titles import is_in_title, is_unfilled
from chartsift.engine.text.wordlists import phrases

_PATIENT = re.compile(r"\b(?:patient|pt|himself|herself)\b(?!'s|’s)", re.IGNORECASE)
# "A 70 yo with diabetes, MI and gout" introduces a patient by their history.
_AMONG_DIAGNOSES = re.compile(
    r"\b(?:yo|y/o|old|\d\d ?[mf]|male|female|man|woman|gentleman|lady) (?:with|w/) "
    r"(?:[\w/ -]{1,30}, ?)+(?:[\w -]{1,20} and )?$"
)
LONGEST_BARE_INDICATION = 50
_NARRATIVE = re.compile(
    r"(?i)\b(?:patient|pt|he|she|who|which)\b.*\b(?:has|had|was|underwent|with|is|developed)\b|\bknown\b"
)
_KNOWN_BEFORE = re.compile(r"(?i)\b(?:history of|hx of|h/o|known)(?: [\w-]+){0,3} $")
_TREATED_AFTER = re.compile(r"(?i),? (?:s/p|status post)\b")
_STEM_GOES_ON = re.compile(r"(?i)(?<!absent)(?<!present)(?<!seen):$")
_DENYING = re.compile(r"negative|never |(?:^| )(?:no|denies|denied) ")
_NARROWING = frozenset(
    phrases(
        "left, right, new, acute, active, other, additional, further, residual, recurrent, large, significant,"
        "displaced, focal, suspicious, definite, current, today, now, margin, margins, node, nodes"
    )
)
_ONCE_THERE = re.compile(r"(?i)\b(residual|recurrent) (?:invasive |malignant )?$")
_OF_A_RANGE = re.compile(r"[: ]+(?:[<>≤≥]=? ?(?:or ?= ?)?[\d.]+|[\d.]+ ?- ?\d+\.\d) ?(?:%|mg/dL|mmol/\w+)?\.?$")
_NOT_LATELY = re.compile(
    r"(?i) (?:in|for) (?:over |almost |nearly |about |more than )?(?:\w+ )?(?:years|yrs|months)\b(?! (?:prior|before))"
)
_WAS_ONCE = re.compile(r"(?i)\bwas (?:once )?an? (?:heavy |light |social |daily |regular |chain.)?$")
_OF_OTHERS = re.compile("(?i)family|allerg")
_SECTION_ASSERTIONS = {"keywords": Assertion.SET_ASIDE, "differential": Assertion.UNCERTAIN}


def context_of(fact: Fact, knowledge: Knowledge) -> Context:
    text, kind, section = fact.note.text, fact.concept.kind, fact.section
    if section.kind in _SECTION_ASSERTIONS:
        return Context(_SECTION_ASSERTIONS[section.kind], section.heading)
    stem, is_habit = stem_over(text, fact.sentence[0]), fact.concept in knowledge.habit_of
    if stem and section.kind == "allergies" and kind is Kind.DRUG:
        return Context(Assertion.ALLERGY, section.heading)
    end = section.part.end if section.part.end >= fact.term[1] else len(text)
    after = text[fact.term[1] : min(fact.sentence[1], end)]
    before = own_field(_lead(fact, stem), after)
    answer = field_answer(fold(text), fact.term, fact.sentence, end)
    context = read_around(
        before,
        fact.name,
        after,
        can_stop=is_habit or kind is Kind.DRUG,
        answer=answer,
        is_treatment=kind in (Kind.DRUG, Kind.PROCEDURE),
    )
    if context.cue == "borderline" and is_report(text):
        # Of a size or a shadow, it is a degree and no doubt.
        context = Context()
    if kind is Kind.CONDITION and not context.cue and _OF_A_RANGE.match(after):
        return Context(Assertion.SET_ASIDE, "a reference range")
    is_cancer = fact.concept in knowledge.cancers
    if not (context.cue or answer or is_cancer) and ":" in after and is_unfilled(text, fact.term[1]):
        return Context(Assertion.SET_ASIDE, "not filled in")
    if kind is Kind.CONDITION and context.assertion is Assertion.AFFIRMED and not answer:
        lead = fact.before
        if is_in_title(text, fact.sentence, lead):
            return Context(Assertion.SET_ASIDE, "an exam's title")
        if section.kind != "family" and (carried := carried_over(text, fact.sentence[0], lead, after)):
            context = Context(*carried)
    is_cancer_denied = is_cancer and context.assertion is Assertion.NEGATED and not context.denied_of
    if is_cancer_denied and fact.concept not in knowledge.metastases and (left := _ONCE_THERE.search(before)):
        context = Context(Assertion.STOPPED, f"no {left[1].lower()}", past=True)
    # A checklist may follow a gross description with no heading of its own.
    is_checklist = answer and section.part.kind == "gross"
    if not (section.part.proves or is_checklist or _is_told_of_patient(fact, context, is_cancer=is_cancer)):
        return Context(Assertion.SET_ASIDE, section.part.heading)
    is_therapy = fact.concept in knowledge.cancer_therapies
    context = _for_kind(fact, context, before, is_habit, is_therapy)
    if kind is not Kind.DRUG and is_therapy:
        context = therapy_context(fact, context)
    named = fact.concept.names if isinstance(fact.concept, OpenTerm) else fact.concept
    is_old = named in knowledge.episodes and "chronic " in f"{before[-8:]}{fact.name}".lower()
    may_be_old = not is_habit and (context.fresh or not context.past)
    if is_habit and not context.cue and _WAS_ONCE.search(before):
        context = Context(Assertion.STOPPED, "was")
    if fact.concept in knowledge.irreversible:
        context = context._replace(past=False)
    elif context.assertion is Assertion.AFFIRMED and (is_old or (may_be_old and is_long_ago(fact))):
        context = context._replace(past=True, fresh=False)
    if context.assertion is Assertion.FAMILY and fact.concept in knowledge.never_a_relative_s:
        return Context()
    if context.assertion is Assertion.NEGATED:
        is_of_others = section.kind == "allergies" or _OF_OTHERS.search(fact.before)
        denied_of = "family" if section.kind == "family" else "family or allergy" if is_of_others else context.denied_of
        is_narrowed = not _NARROWING.isdisjoint(words_of(fact.before + fact.after))
        return context._replace(denied_of=denied_of, narrowed=is_narrowed)
    if "recent" in (lead := fact.before.lower()):
        return context._replace(recent=True)
    is_listed = "," in lead and (" with " in lead or " w/ " in lead) and _AMONG_DIAGNOSES.search(lead)
    return context._replace(listed=True) if is_listed else context


def _lead(fact: Fact, stem: str) -> str:
    """The words before a term that may hold its cues. A known heading speaks through its section, unless it denies."""
    section = fact.section
    is_heading = section.kind and not _DENYING.search(f"{stem.lower()} {section.heading}")
    if is_heading and fact.sentence[0] < section.start <= fact.term[0]:
        return fact.note.text[section.start : fact.term[0]]
    if not stem or is_heading:
        return fact.before
    return f"{_STEM_GOES_ON.sub('', stem)} {fact.before.lstrip('-*•>0123456789.) ')}"


def _is_told_of_patient(fact: Fact, context: Context, *, is_cancer: bool) -> bool:
    """An indication is a question. But an operation's tells a story too, and what was once done is no question."""
    if fact.section.part.kind not in ("indication", "preoperative"):
        return False
    if is_report(fact.note.text):
        is_known = is_cancer and (_KNOWN_BEFORE.search(fact.before) or _TREATED_AFTER.match(fact.after))
        return bool(is_known) or (context.past and fact.concept.kind is Kind.PROCEDURE)
    if fact.concept.kind is Kind.DRUG and fact.sentence[0] > fact.section.start:
        return True
    is_bare = len(fact.before + fact.after) < LONGEST_BARE_INDICATION and not _NARRATIVE.search(fact.before)
    return context.past or not (is_bare or fact.section.part.kind == "preoperative") or fact.concept.kind is Kind.OTHER


def _for_kind(fact: Fact, context: Context, before: str, is_habit: bool, is_therapy: bool) -> Context:
    if context.assertion is Assertion.NEGATED and fact.dated and fact.dated.since:
        # "No seizures since 2010" says that there were some.
        context = Context(Assertion.STOPPED, f"{context.cue} since")
    elif context.assertion is Assertion.NEGATED and "," not in before and _NOT_LATELY.match(fact.after):
        context = Context(Assertion.STOPPED, f"{context.cue} since", past=True)
    if fact.concept.kind is Kind.DRUG:
        return drug_context(fact, context, before, is_of_cancer=is_therapy)
    return _in_section(fact, Context() if context.assertion is Assertion.ALLERGY else context, before, is_habit)


def _in_section(fact: Fact, context: Context, before: str, is_habit: bool) -> Context:
    kind, heading, section = fact.concept.kind, fact.section.heading, fact.section.kind
    if context.assertion is Assertion.NEGATED:
        return context
    if section == "family" and not _PATIENT.search(before):
        return Context(Assertion.FAMILY, heading)
    if section == "plan" and kind is Kind.PROCEDURE and context == Context() and not fact.dated:
        return Context(Assertion.PLANNED, heading)
    # A problem list holds present habits too. A past history holds old ones.
    if section == "history" and not (is_habit and "problem" in heading):
        return context._replace(past=True)
    return context
