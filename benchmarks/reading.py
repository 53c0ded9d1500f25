"""How well the text around a term is read: python benchmarks/reading.py --shared DIR [--misses]

Negation is scored on the NegEx and ConText kit, and lab values on MedCalc-Bench. Each set is split in two by a hash,
and misses are listed for the development half alone.
"""

import argparse
import json
import math
import re
from collections import Counter, defaultdict
from pathlib import Path

from accuracy import HALVES, half_of

from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.facts.measurements import measured_facts
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.text.assertion import read_around
from chartsift.engine.text.sentences import sentence_around

LABS = {
    "creatinine": "creatinine",
    "Pre-operative creatinine": "creatinine",
    "Sodium": "sodium",
    "Potassium": "potassium",
    "Bilirubin": "bilirubin",
    "Hematocrit": "hematocrit",
    "White blood cell count": "white blood cell count",
    "Platelet count": "platelet count",
    "international normalized ratio": "INR",
}
UNITS = {"µL": "/uL"}


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def negation(shared: Path, misses: bool) -> None:
    counts = defaultdict(Counter)
    for row in rows(shared / "data/context/kit.jsonl"):
        text, half = row["sentence"], half_of(" ".join(row["sentence"].lower().split()))
        pattern = r"\s+".join(map(re.escape, row["concept"].upper().split()))
        term = re.search(pattern, text) or re.search(pattern, text, re.IGNORECASE)
        said = False
        if term:
            start, end = sentence_around(text, *term.span())
            reading = read_around(text[start : term.start()], term[0], text[term.end() : end], can_stop=False)
            # The kit has no label for what has ended: it calls "resolved" and "no longer" negated.
            said = reading.assertion in (Assertion.NEGATED, Assertion.STOPPED)
        truth = row["negation"] == "Negated"
        for part in (half, "whole"):
            counts[part][truth, said] += 1
        if misses and half == "development" and truth != said:
            print(row["negation"], "|", row["concept"], "|", text)
    for half in (*HALVES, "whole"):
        hits, wrong = counts[half][True, True], counts[half][True, False] + counts[half][False, True]
        print(f"negation    {half:13}F1 {2 * hits / (2 * hits + wrong):.3f} on {counts[half].total()} sentences")


def labs(shared: Path, misses: bool) -> None:
    """A value is read right if it is among those that the rules take from the text, to within rounding."""
    terminology = builtin_terminology()
    knowledge, concepts = knowledge_of(terminology), {label: terminology.find(name) for label, name in LABS.items()}
    annotator = DictionaryAnnotator(terminology, set(concepts.values()))
    counts = defaultdict(Counter)
    for row in rows(shared / "data/labs/medcalc.jsonl"):
        text, half = row["note"], half_of(row["note"])
        mentions = list(measured_facts(Note("", "", None, text), 0, annotator.annotate(text), knowledge))
        for label in LABS.keys() & row["entities"].keys():
            concept, (number, unit) = concepts[label], [*as_list(row["entities"][label]), ""][:2]
            truth = terminology.lab(concept).in_own_unit(number, UNITS.get(unit, unit))
            found = [fact.amount.low for fact in mentions if fact.concept == concept and fact.is_affirmed]
            right = any(math.isclose(value, truth, rel_tol=0.01) for value in found)
            for part in (half, "whole"):
                counts[part][right] += 1
            if misses and half == "development" and not right:
                written = re.search(rf".{{0,70}}(?<![\d.]){re.escape(f'{number:g}'[:3])}.{{0,25}}", text)
                print(label, number, unit, found, "|", written and written[0])
    for half in (*HALVES, "whole"):
        print(f"lab values  {half:13}{counts[half][True] / counts[half].total():.3f} of {counts[half].total()} right")


def as_list(value: object) -> list:
    return value if isinstance(value, list) else [value]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--misses", action="store_true")
    given = parser.parse_args()
    negation(given.shared, given.misses)
    labs(given.shared, given.misses)
