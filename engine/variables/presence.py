"""Picking among Facts that say only whether something is so: present or absent, never or former, and lists."""

import re
from collections.abc import Sequence

from chartsift.engine.eligibility.findings import Bearing, Finding
from chartsift.engine.eligibility.judges.presence import overrule
from chartsift.engine.eligibility.judges.reasons import bearing_so, told
from chartsift.engine.eligibility.timing import place_in_present
from chartsift.engine.questions.open_types import NONE
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import UNKNOWN, Assertion
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.wordlists import data_file, phrases
from chartsift.engine.variables.choices import ABSENT, CURRENT, FORMER, NEVER, PRESENT
from chartsift.engine.variables.picks import Pick, not_reported, unclear
from chartsift.engine.variables.subject import Subject

_DOSE = re.compile(r"\W{0,2}\d")


def pick_presence(subject: Subject, findings: Sequence[Finding], chart: ChartFacts) -> Pick:
    """One specimen that has it outweighs those that do not."""
    overrule(findings, chart.knowledge)
    is_habit = subject.asked.concept in chart.knowledge.habit_of and subject.variable.when != "ever"
    if subject.criterion.when or is_habit:
        place_in_present(findings, chart)
    speaking = [each for each in findings if each.bearing is not Bearing.NONE]
    if speaking and subject.variable.take != "highest" and subject.variable.when != "ever":
        order = speaking[0 if subject.variable.take == "first" else -1].fact.order
        speaking = [each for each in speaking if each.fact.order == order]
    if had := bearing_so(speaking, Bearing.FOR):
        return _chosen(subject, PRESENT, had[-1])
    if doubts := bearing_so(speaking, Bearing.DOUBT):
        return unclear(doubts[-1])
    over = [each for each in findings if each.out_of_window and not subject.variable.within]
    return (
        _chosen(subject, ABSENT, (speaking or over)[-1])
        if speaking or over
        else not_reported(subject.asked.name, findings)
    )


def pick_history(subject: Subject, findings: Sequence[Finding], chart: ChartFacts) -> Pick:
    """Whoever once did and has stopped is a former, whatever a later note denies."""
    if subject.variable.take == "first":
        first = min((each.fact.order for each in findings if each.bearing is not Bearing.NONE), default=0)
        findings = [each for each in findings if each.fact.order == first]
    ever = bearing_so(findings, Bearing.FOR)
    place_in_present(findings, chart)
    if still := bearing_so(findings, Bearing.FOR):
        return _chosen(subject, CURRENT, still[-1])
    if ever:
        return _chosen(
            subject, FORMER, max(ever, key=lambda each: (each.assertion is Assertion.STOPPED, each.fact.order))
        )
    against = bearing_so(findings, Bearing.AGAINST)
    if denied := [each for each in against if each.assertion is Assertion.NEGATED]:
        return _chosen(subject, NEVER, denied[-1])
    doubts = against or bearing_so(findings, Bearing.DOUBT)
    return unclear(doubts[-1]) if doubts else not_reported(subject.asked.name, findings)


def pick_list(subject: Subject, findings: Sequence[Finding], chart: ChartFacts) -> Pick:
    if not (subject.asked.concept or subject.variable.terms):
        return Pick(UNKNOWN, f"the terminology has no class {subject.asked.name}: list its members in `terms`")
    overrule(findings, chart.knowledge)
    if subject.criterion.when:
        place_in_present(findings, chart)
        if rivals := _set_aside_replaced(bearing_so(findings, Bearing.FOR), chart):
            return unclear(rivals[-1], f"but also {told(rivals[0])}")._replace(cited=rivals)
    standing = bearing_so(findings, Bearing.FOR)
    mentioned = {_generic(each.concept, subject) for each in findings}
    cited: dict[str, Finding] = {}
    for finding in standing:
        concept = _generic(finding.concept, subject)
        # "A DOAC" and "apixaban" are one drug.
        kinds = chart.knowledge.below(concept)
        is_class = concept in subject.target.roots or len(kinds & mentioned) > 1
        is_class |= concept.kind is Kind.DRUG and len(kinds) > 2 and " " in concept.name
        if not is_class or len(subject.target.concepts) == 1:
            # A regimen is listed by its drugs.
            drugs = chart.knowledge.drugs_in(concept) & subject.target.concepts or {concept}
            finding.value = "; ".join(names := sorted(drug.name.lower() for drug in drugs))
            cited |= dict.fromkeys(names, finding)
    is_count = subject.variable.type == "number"
    if cited:
        value = str(len(cited)) if is_count else "; ".join(sorted(cited))
        shown = list({id(each): each for each in cited.values()}.values())
        return Pick(value, "; ".join(map(told, shown)), shown)
    ended = [each for each in findings if each.bearing is Bearing.AGAINST or each.out_of_window]
    unnamed = standing or bearing_so(findings, Bearing.DOUBT)
    if unnamed and not (ended and ended[-1].fact.order >= unnamed[-1].fact.order):
        return unclear(unnamed[-1], "which names none")
    return (
        Pick("0" if is_count else NONE, told(ended[-1]), ended[-1:])
        if ended
        else not_reported(subject.asked.name, findings)
    )


def _set_aside_replaced(standing: Sequence[Finding], chart: ChartFacts) -> list[Finding]:
    """In a class that is taken one at a time, a later note's drug or a listed one outranks a mention of another.

    Returns two that are only mentioned, and apart, so that neither is plainly the one.
    """
    for name in phrases(data_file("choices", __package__)["one_at_a_time"]):
        members = chart.knowledge.below(chart.knowledge.named(name))
        own = [each for each in standing if each.concept in members]
        taken = [each for each in own if len(chart.knowledge.below(each.concept)) <= 2]
        last = max(map(_weight, taken), default=None)
        current = {each.concept for each in taken if _weight(each) == last}
        for finding in own if last else ():
            if not any(chart.knowledge.are_related(finding.concept, each) for each in current):
                finding.set_aside("another of its class is taken")
        rivals = list({each.concept: each for each in taken if _weight(each) == last}.values())
        if last and not last[1] and len({each.fact.sentence for each in rivals}) > 1:
            return rivals
    return []


def _weight(finding: Finding) -> tuple[int, bool]:
    fact = finding.fact
    return fact.order, bool(
        fact.section.kind == "medications" or fact.context.fresh or fact.course.start or _DOSE.match(fact.after)
    )


def _generic(concept: Concept, subject: Subject) -> Concept:
    """Enoxaparin sodium is enoxaparin."""
    bases = (each for each in subject.terminology.parents(concept) if concept.name.startswith(f"{each.name} "))
    return next((base for base in bases if base not in subject.target.roots), concept)


def _chosen(subject: Subject, found: str, finding: Finding) -> Pick:
    choice = subject.choice(found)
    return Pick(choice, told(finding), [finding]) if choice else unclear(finding, f"and {found} is none of the choices")
