"""The Facts that a structured row gives, by its code and by its name."""

import datetime
import re
from collections.abc import Callable, Container, Iterator
from functools import lru_cache

from chartsift.engine.facts.fact import Amount, Course, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.measurements import amount_of, measure_of, range_in
from chartsift.engine.facts.values.cells import value_in
from chartsift.engine.facts.values.measure import Name
from chartsift.engine.records import Assertion, Note, Row
from chartsift.engine.terminology.concepts import Concept, Kind, Terminology
from chartsift.engine.terminology.labs import Lab
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.dates import Dated
from chartsift.engine.text.spacing import fold

# What LOINC, SNOMED CT and laboratories add to a name, and that leaves it the same test.
_BLOOD = r"(?:whole |venous |arterial )?blood(?! (?:pressure|urea|cell|sugar))|bld|serum|ser|plasma|plas"
_TRIMMINGS = re.compile(
    rf"\[[^\]]*\]|\([^)]*\)|/hemoglobin\.total|/1\.73 ?sq ?m\S*| by .*|(?:\bin )?\b(?:{_BLOOD})\b(?: or\b)?"
    r"|\b(?:poc|level|lvl|auto|automated|calc|calculated|measured|body(?= (?:weight|height|temp)))\b"
)
_OTHER_SPECIMEN = re.compile(r"\b(?:urin\w+|ur|ua|csf|fluid|stool|dialysate|24 ?h\w*)\b|%|/100")
_UCUM = re.compile(r"[\[\]{}_]")
_NUMBER = r"\d+(?:\.\d+)?"
_NEGATIVE = re.compile(r"(?i)(?:neg|non|not\b|no\b|never|absent|undetect|false|denie)")
_NO_RESULT = re.compile(r"(?i)[<>≤≥\d.]|pending|see |indeterm|equivocal|invalid|unknown|n/?a\b|not (?:done|perf|test)")
_CONCENTRATION = re.compile(r"(?i)/[dm]?l$")
_LEAST_PREFIX = 3


def code_concept(code: str) -> Concept:
    """What a criterion that lists the code watches."""
    plain = code.strip().upper().replace(".", "").rstrip("*")
    return Concept(f"code:{plain}", plain, Kind.OTHER)


def row_facts(
    row: Row,
    line: Note,
    order: int,
    now: datetime.date | None,
    watched: Container[Concept],
    knowledge: Knowledge,
    read: Callable[[], list[Fact]],
) -> list[Fact]:
    """`read` gives what the row's line says when it is read as a note."""
    terminology, whole = knowledge.terminology, ((0, len(row.name)), (0, len(line.text)))
    test = measurement_named(row.name, terminology)
    amount = _amount(row, lab) if test and (lab := terminology.lab(test)) else None
    if test and amount:
        facts = [Fact(line, order, test, *whole, amount=amount)]
    else:
        # "Creatinine: normal" counts, but no number that its name or unit has disowned.
        facts = [f for f in read() if not terminology.lab(f.concept) or (test and f.amount and f.amount.is_vague)]
        coded = terminology.with_code(row.code) if row.kind != "drug" else None
        # The name has the last word where it denies the code's concept, or gives it to a relative.
        if (
            coded
            and coded in watched
            and not any(knowledge.are_related(coded, f.concept) and not f.is_affirmed for f in facts)
        ):
            facts += [Fact(line, order, coded, *whole)] if all(fact.concept != coded for fact in facts) else []
    for concept in _listed_codes(row.code, watched):
        plain = re.fullmatch(_NUMBER, row.value) and Amount(float(row.value), float(row.value), row.value)
        facts.append(Fact(line, order, concept, *whole, amount=amount or plain or None))
    for fact in facts:
        fact.sentence = whole[1]
        if not fact.amount:
            _qualify(fact, row, now, knowledge)
    return facts


@lru_cache(maxsize=4096)
def measurement_named(name: str, terminology: Terminology) -> Concept | None:
    """By its whole name, since creatinine in urine, or a percentage of neutrophils, is another test."""
    trimmed = " ".join(_TRIMMINGS.sub(" ", name.lower()).replace(".", ",").split()).strip(" ,-")
    spellings = [name]
    if not _OTHER_SPECIMEN.search(name.lower()):
        spellings += [f"serum {trimmed}", trimmed, trimmed.upper(), " ".join(reversed(trimmed.split(",")))]
    labs = ((found, lab) for found in map(terminology.find, spellings) if found and (lab := terminology.lab(found)))
    return next((found for found, lab in labs if "%" not in name or lab.unit == "%"), None)


def _amount(row: Row, lab: Lab) -> Amount | None:
    name, written = Name(0, 0, measure_of(lab)), fold(row.value)
    if not (value := value_in(written, name, (0, len(written)))):
        return None
    unit = _UCUM.sub("", row.unit).replace("Cel", "C").replace("degF", "F").replace("lbav", "lb")
    value.unit = unit if unit and lab.unit else value.unit
    if not name.measure.fits(value):
        return None
    return amount_of(value, lab)._replace(normal=range_in(row.normal_range, value.unit, lab))


def _listed_codes(written: str, watched: Container[Concept]) -> Iterator[Concept]:
    """A code that starts with a letter stands for all that begin with it."""
    for code in written.replace(",", " ").split():
        shortest = _LEAST_PREFIX if code[0].isalpha() else len(code)
        concepts = (code_concept(code[:end]) for end in range(shortest, len(code) + 1))
        yield from dict.fromkeys(each for each in concepts if each in watched)


def _qualify(fact: Fact, row: Row, now: datetime.date | None, knowledge: Knowledge) -> None:
    """The row's own columns outrank what was made of its line."""
    kind, is_in_name = fact.concept.kind, fact.term[0] < len(row.name)
    fact.dated, fact.course = None, Course()
    if row.kind == "allergy" and kind is Kind.DRUG:
        fact.context = Context(Assertion.SET_ASIDE if row.end_date else Assertion.ALLERGY, "an allergy")
    elif row.kind == "family" and fact.context.assertion is not Assertion.NEGATED:
        fact.context = Context(Assertion.FAMILY, "family history")
    elif kind is Kind.DRUG and row.kind != "drug" and _CONCENTRATION.search(row.unit):
        fact.context = Context(Assertion.SET_ASIDE, "a level")
    elif row.value and is_in_name and kind not in (Kind.DRUG, Kind.BIOMARKER) and row.kind != "diagnosis":
        if _NO_RESULT.match(row.value):
            fact.context = Context(Assertion.SET_ASIDE, "a test's name")
        elif _NEGATIVE.match(row.value):
            fact.context = Context(Assertion.NEGATED, row.value.lower())
    if not fact.is_affirmed or fact.context.past:
        return
    start, end = (Dated(0, 0, day, day, day) if day else None for day in (row.date, row.end_date))
    if fact.concept in knowledge.episodes or (kind is Kind.PROCEDURE and fact.concept not in knowledge.present):
        fact.dated = end if kind is Kind.PROCEDURE and end else start
    elif end:
        fact.dated, fact.course = end, Course(start, end=end)
        if now and end.date < now:
            fact.context = Context(Assertion.STOPPED, "ended")
    elif kind is Kind.DRUG:
        fact.course = Course(start)
