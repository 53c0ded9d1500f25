"""The Facts that a measurement's or a scale's names give in a note."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from chartsift.engine.facts.bare_units import is_in_si_units, molar_unit
from chartsift.engine.facts.context import context_of
from chartsift.engine.facts.dating import date_over
from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.specimens import other_specimen
from chartsift.engine.facts.values.measure import Measure, Name, Quantity, Scale, Value
from chartsift.engine.facts.values.order import Observation, observations, observed_facts
from chartsift.engine.facts.values.prose import leading_value, paired_value
from chartsift.engine.facts.values.statements import MOST_NAMES_IN_HEADING, Statement, read_values, statement_of
from chartsift.engine.facts.values.vocabulary import roles, words_of
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.annotator import Hit
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.terminology.labs import Lab
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.numbers import NUMBER, number_of
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.spacing import fold
from chartsift.engine.text.units import UNIT

# "Elevated" is taken to mean clearly past the limit, since laboratories draw it in different places.
CLEARLY = 1.15
_LEVELS = ("high", "low", "normal")
_RANGE = (
    rf"(?<![\d./-])(?:(?P<low>{NUMBER})\s?(?:-|to)\s?|(?:[<≤]=?|uln\W*|upper\slimit(?:\sof\snormal)?\W*|up\sto\s)\s?)"
    rf"(?P<high>{NUMBER})(?![\d/-])"
)
_RANGE_BEFORE = re.compile(_RANGE)
_RANGE_AFTER = re.compile(
    rf"(?:[ \t|(\[,:*!)]|{UNIT}|(?:[hl]|high|low|ref\w*|range|interval|normal|nl|nr|lab)\b\.?){{1,24}}?{_RANGE}"
)
# How many times higher or lower than the usual one a laboratory's own limit may be.
_FARTHEST_LIMIT = 2.5
LONGEST_SHORT_NAME = 9
_STOP_THEN_VALUE = re.compile(rf"\.:? (?:\d+\.\d|\d[\d,]*\d(?:[,;.]|\s*$| *\n|  | ?{UNIT}))")
UNTIED = "a number follows that may be its value"
_LOOSE_NUMBER = re.compile(
    rf"(?:(?!\b(?:by|up|down|los[st]|gain\w*)\b)[^\d.;\n]){{0,32}}\n?[ \t]*"
    rf"(?<![\w/#-])(?>({NUMBER}))(?![/:-]|th|st\b|[nr]d\b|\s?(?:(?:mg|meq)\b(?!/)|[ap]\.?m\b)"
    r"|\s?(?:minute|hour|day|week|wk|month|year|time|unit))(?<!\b(?:19|20)\d\d)"
)
_MEANS = re.compile(rf" ?(?:{UNIT})? (?:indicates?|suggests?|defines?|is (?:diagnostic|indicative|considered)|may)\b")
_OF_A_COUNT = re.compile(r"(?i)abs|count|#|\bA[NLE]C\b")
_LIKELY_SHARES = range(20, 101)
_WORD = re.compile(r"[a-z]+|\d|[,;.]")


def measured_facts(note: Note, order: int, hits: Sequence[Hit], knowledge: Knowledge) -> Iterator[Fact]:
    """One for each value of each name, and for a name with only a word such as "normal"."""
    folded = fold(note.text)
    for concept in dict.fromkeys(hit.concept for hit in hits):
        if not (lab := knowledge.terminology.lab(concept)):
            continue
        statements = list(_statements(note, folded, hits, concept, measure_of(lab)))
        if len(statements) > 1:
            statements = [each for each in statements if not _is_a_legend(folded, each)]
        observed = observations(note, folded, statements)
        for each, fact in observed_facts(note, order, concept, observed):
            fact.amount = _amount_in_note(folded, each, lab)
            if folded[each.value.start].isalpha() and not lab.is_scale:
                fact.amount = fact.amount._replace(shown="undetectable")
            if not (fact.dated or each.moment.time):
                fact.dated = date_over(note, folded, fact.term[0], of_results=True)
            fact.section = section_at(note.text, fact.term[0])
            if fact.section.kind == "family":
                fact.context = Context(Assertion.FAMILY, fact.section.heading)
            elif cue := other_specimen(fact) or _as_share(fact, each.value):
                fact.context = Context(Assertion.SET_ASIDE, cue)
            yield fact
        for name, sentence in ((each.name, each.sentence) for each in statements if not each.values):
            fact = Fact(note, order, concept, (name.start, name.end), sentence, section_at(note.text, name.start))
            if amount := _level(fact, lab):
                context = context_of(fact, knowledge)
                fact.amount, fact.context = amount, Context() if context.assertion is Assertion.SET_ASIDE else context
                yield from () if other_specimen(fact) else (fact,)
            elif _has_loose_number(folded, name, lab) and not context_of(fact, knowledge).cue:
                fact.context = Context(Assertion.UNCERTAIN, UNTIED)
                yield fact


@cache
def measure_of(lab: Lab) -> Measure:
    return Scale(int(lab.plausible_low), int(lab.plausible_high)) if lab.is_scale else Quantity(lab)


def amount_of(value: Value, lab: Lab) -> Amount:
    """Of a value that fits the measure."""
    ends = sorted(end for number in value.numbers if (end := lab.plausible_value(number, value.unit)) is not None)
    low, high = ends[0], ends[-1]
    shown = "-".join(dict.fromkeys(f"{round(end, 2 if abs(end) >= 0.1 else 4):g}" for end in (low, high)))
    if value.bound in (">", "≥"):
        return Amount(low + 1e-9 * (value.bound == ">"), lab.plausible_high, f"above {shown}")
    if value.bound:
        return Amount(lab.plausible_low, high - 1e-9 * (value.bound == "<"), f"below {shown}")
    return Amount(low, high, shown, value.under)


def _amount_in_note(folded: str, observed: Observation, lab: Lab) -> Amount:
    value, if_molar = observed.value, None
    if not value.unit and (molar := molar_unit(value.numbers[-1], lab)):
        if is_si := is_in_si_units(folded):
            value.unit = molar
        elif is_si is None:
            if_molar = lab.convert(value.numbers[-1], molar)
    return amount_of(value, lab)._replace(normal=_range_beside(folded, observed, lab), if_molar=if_molar)


def _range_beside(folded: str, observed: Observation, lab: Lab) -> tuple[float | None, float | None]:
    """The reference range that is printed before or after a value."""
    name, value = observed.statement.name, observed.value
    found = _RANGE_AFTER.match(folded, value.end) or _RANGE_BEFORE.search(folded, name.end, value.start)
    return range_in(found[0] if found else "", value.unit, lab)


def range_in(written: str, unit: str, lab: Lab) -> tuple[float | None, float | None]:
    """The limits of normal in the own unit, if they are near enough to the usual ones to be such."""
    found = _RANGE_BEFORE.search(written)
    high = lab.plausible_value(number_of(found["high"]), unit) if found else None
    if not (found and high and lab.normal_high and 1 / _FARTHEST_LIMIT < high / lab.normal_high < _FARTHEST_LIMIT):
        return None, None
    return number_of(found["low"]) * high / number_of(found["high"]) if found["low"] else None, high


def _statements(
    note: Note, folded: str, hits: Sequence[Hit], concept: Concept, measure: Measure
) -> Iterator[Statement]:
    reached = 0
    for following, hit in enumerate(hits, 1):
        if hit.concept != concept or hit.start < reached:
            continue
        is_shortened = hit.end - hit.start <= LONGEST_SHORT_NAME and _STOP_THEN_VALUE.match(folded, hit.end)
        name = Name(hit.start, hit.end + bool(is_shortened), measure)
        later = [other.start for other in hits[following : following + MOST_NAMES_IN_HEADING]]
        paired = leading_value(folded, name) or paired_value(folded, name)
        values, scale = read_values(note, folded, name, reached, later) if paired is None else (paired, None)
        unit = measure.unit_after(folded, name.end)
        for value in reversed(values):
            value.unit = unit = value.unit or unit
        reached = scale.last_grade if scale else name.end
        yield statement_of(note, folded, name, list(filter(measure.fits, values)), scale, None)


def _is_a_legend(folded: str, statement: Statement) -> bool:
    """A laboratory prints what a limit means beside the result: "eGFR <15 indicates kidney failure"."""
    return any(value.bound and _MEANS.match(folded, value.end) for value in statement.values[:1])


def _as_share(fact: Fact, value: Value) -> str:
    """In "neutrophils 76" the per cent sign was left out."""
    is_bare = fact.concept.name.startswith("absolute") and not value.unit and not _OF_A_COUNT.search(fact.name)
    return "a percentage" if is_bare and all(number in _LIKELY_SHARES for number in value.numbers) else ""


def _has_loose_number(folded: str, name: Name, lab: Lab) -> bool:
    """One after a ratio, or one that tells of a change, is plainly not its value."""
    loose = not folded.endswith("/", 0, name.start) and _LOOSE_NUMBER.match(folded, name.end)
    return bool(loose and lab.plausible_value(number_of(loose[1]), "") is not None)


def _level(fact: Fact, lab: Lab) -> Amount | None:
    before = _WORD.findall(re.split(r"[,;.]", fact.before.lower())[-1])[-4:]
    near = [] if any(map(str.isdigit, before)) else before
    for word in _WORD.findall(fact.after.lower()):
        near = [word, *near]
        if any(word in words_of(level) for level in _LEVELS) or word == "not" or not (word == "," or word in roles()):
            break
    level = next((level for word in near for level in _LEVELS if word in words_of(level)), "")
    if level == "high" and lab.normal_high is not None:
        return Amount(lab.normal_high * CLEARLY, lab.plausible_high, level, is_vague=True)
    if level == "low" and lab.normal_low is not None:
        return Amount(lab.plausible_low, lab.normal_low / CLEARLY, level, is_vague=True)
    return Amount(*lab.normal, level, is_vague=True) if level == "normal" else None
