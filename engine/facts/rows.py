"""The Facts that a structured row gives."""

from chartsift.engine.facts.fact import Course, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.measurements import amount_of, measure_of, range_in
from chartsift.engine.facts.values.cells import value_in
from chartsift.engine.facts.values.measure import Name
from chartsift.engine.records import Note, Row
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.text.dates import Dated
from chartsift.engine.text.spacing import fold


def row_fact(row: Row, line: Note, order: int, knowledge: Knowledge) -> Fact | None:
    """None if neither its code nor its name is known."""
    terminology = knowledge.terminology
    if not (concept := terminology.with_code(row.code) or terminology.find(row.name)):
        return None
    fact = Fact(line, order, concept, (0, len(row.name)), (0, len(line.text)))
    if lab := terminology.lab(concept):
        name, result = Name(0, 0, measure_of(lab)), fold(f"{row.value} {row.unit}")
        if not ((value := value_in(result, name, (0, len(result)))) and name.measure.fits(value)):
            return None
        fact.amount = amount_of(value, lab)._replace(normal=range_in(row.normal_range, row.unit, lab))
    elif concept.kind is Kind.DRUG:
        start, end = (Dated(0, 0, day, day, day) if day else None for day in (row.date, row.end_date))
        fact.course, fact.dated = Course(start, None, end), end
    return fact
