"""One table of layouts, for every kind of measure. In each, the latest value is {new}."""

import datetime

import pytest
from studies import chart

from chartsift.engine.facts.fact import in_order_of_time
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.performance.extractor import SCORES
from chartsift.engine.reader import ChartFacts
from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology

TERMINOLOGY = builtin_terminology()
MEASURES = {
    "ECOG": (SCORES["ECOG"], "0", "1", "3", "(0-4)"),
    "Creatinine": (TERMINOLOGY.find("creatinine"), "0.9", "1.4", "2.3", "(0.6-1.3)"),
    "LVEF": (TERMINOLOGY.find("ejection fraction"), "60%", "45%", "30%", "(55-70%)"),
    "Pain score": (TERMINOLOGY.find("pain score"), "2", "4", "7", "(0-10)"),
}
LAYOUTS = [
    "{name} {new}",
    "{name}: {new}",
    "{name} ........ {new}",
    "{name}:\n{new}",
    "{name} {legend}: {new}",
    "{name} {new} {legend}",
    "His {name} at the last visit was {old}, and today it is {new}.",
    "{name}, despite treatment, is {new}.",
    "{name} {new} today, previously {old}.",
    "{name} {new} (was {old}).",
    "{name} went from {old} to {new}.",
    "{name} {oldest} -> {old} -> {new}",
    "{name} {new} on 5/4/2026. {name} {old} on 3/2/2026.",
    "{name} at 1, 3 and 6 months was {oldest}, {old} and {new}, respectively.",
    "{name} trend: {oldest}, {old}, {new}",
    "{name} (newest first): {new}, {old}, {oldest}",
    "Date | 1/5/26 | 3/2/26 | 5/4/26\n{name} | {oldest} | {old} | {new}",
    "Date | 5/4/26 | 3/2/26 | 1/5/26\n{name} | {new} | {old} | {oldest}",
    "Date\t5/4/26\t3/2/26\t1/5/26\n{name}\t{new}\t\t{oldest}",
    "          5/4/26    3/2/26\n{name}    {new}    {old}",
    "Date      Weight   {name}\n5/4/26    70       {new}\n3/2/26    72       {old}",
    "Date | {name} | Pulse\n3/2/26 | {old} | 80\n5/4/26 | {new} | 72",
    "Date {name} 5/4/26 {new} 3/2/26 {old}",
    "{name}\n5/4/2026 {new}\n3/2/2026 {old}",
    "{name}: [ ] {oldest}  [ ] {old}  [x] {new}",
    "{name}: {oldest} ☐  {old} ☐  {new} ☒",
    "{name} {new}. Her husband's {name} is {old}.",
    "{name} {new}. Will treat if {name} improves to {old}.",
    "{name} {new}. The trial requires {name} ≤ {old}.",
    "{name} {new}. Goal {name} {oldest}.",
    "{name} {new}. {name} {old} was entered in error.",
]


def facts_in(text, concept):
    annotator = DictionaryAnnotator(TERMINOLOGY, [concept])
    return ChartFacts(chart(("2026-06-15", text)), annotator, {concept}, knowledge_of(TERMINOLOGY)).of({concept})


@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_latest_value_is_read(layout, name):
    concept, oldest, old, new, legend = MEASURES[name]
    facts = facts_in(layout.format(name=name, oldest=oldest, old=old, new=new, legend=legend), concept)
    standing = in_order_of_time(fact for fact in facts if fact.is_affirmed)
    assert [fact.amount[:2] for fact in standing[-1:]] == [(float(new.rstrip("%")),) * 2]


@pytest.mark.parametrize("name", MEASURES)
def test_each_value_of_a_table_has_its_date(name):
    concept, _, old, new, _ = MEASURES[name]
    facts = facts_in(f"Date | 5/4/26 | 3/2/26\n{name} | {new} | {old}", concept)
    assert {fact.date: fact.amount.low for fact in facts} == {
        datetime.date(2026, 5, 4): float(new.rstrip("%")),
        datetime.date(2026, 3, 2): float(old.rstrip("%")),
    }


@pytest.mark.parametrize(
    ("concept", "text", "values"),
    [
        ("creatinine", "Creatinine  0.60 - 1.30 mg/dL  1.9 (H)", ["1.9"]),
        ("creatinine", "Creatinine | 1.9 | H | mg/dL | 0.6-1.3", ["1.9"]),
        ("creatinine", "Creatinine | 0.6-1.3 | mg/dL | 1.9", ["1.9"]),
        ("creatinine", "Creatinine 1.9 mg/dL (normal range 0.6 to 1.3)", ["1.9"]),
        ("creatinine", "BUN and creatinine were 18 and 1.1.", ["1.1"]),
        ("creatinine", "Creatinine rose by 0.4.", []),
        ("ALT", "AST/ALT 40/52", ["52"]),
        ("estimated GFR", "eGFR  >60  mL/min  >60", ["above 60"]),
        ("weight", "Weight (lb): 150", ["68.04"]),
        ("weight", "Weight fell from 150 to 140 lb.", ["68.04", "63.5"]),
        ("weight", "Weight down 10 lb.", []),
        ("ejection fraction", "EF 55-70%.", ["55-70"]),
        ("pain score", "Pain score 6/10", ["6"]),
        ("NYHA class", "NYHA class III", ["3"]),
        ("Gleason score", "Gleason 4+5=9", ["9"]),
        ("Gleason score", "Gleason score 3 + 4", ["7"]),
    ],
)
def test_units_ranges_and_pairs(concept, text, values):
    assert [fact.value for fact in facts_in(text, TERMINOLOGY.find(concept))] == values
