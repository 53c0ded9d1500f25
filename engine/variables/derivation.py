"""The fields that a variable left out, from its question."""

import re

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.facts.cancer import attributes as of
from chartsift.engine.facts.demographics import AGE
from chartsift.engine.facts.knowledge import Knowledge, knowledge_of
from chartsift.engine.facts.lines import LINES
from chartsift.engine.performance.extractor import SCORES
from chartsift.engine.questions.question import Variable
from chartsift.engine.questions.types import NO_VALUE, spelling
from chartsift.engine.terminology.concepts import Kind, Terminology
from chartsift.engine.terminology.spelling import fold
from chartsift.engine.text.wordlists import data_file, phrases
from chartsift.engine.variables.choices import are_ordered
from chartsift.engine.variables.wording import MEDICATIONS, Wanted, read_question

_DATA = data_file("wording", __package__)
_WORDS = _DATA["words"]
_PATTERNS = of.GLEASON, of.PRIMARY_PATTERN, of.SECONDARY_PATTERN, of.GRADE_GROUP
_NUMBERS = *_PATTERNS, of.POSITIVE_NODES, of.NODES_EXAMINED, AGE, LINES, *SCORES.values()
_LIKE_A_FINDING = re.compile(r"(?:itis|osis|oma|pathy|[a-z]ia|ism|tion|sion|ing|ment|ness|ed)$", re.IGNORECASE)
_WHETHER = re.compile(r"^(?:is|was|has|did|does)\b|\b(?:use|status)$", re.IGNORECASE)
_WHICH = re.compile(r"\b(?:which|sites|types?|allergies|surgeries|procedures?)\b", re.IGNORECASE)


def derive(variable: Variable, terminology: Terminology) -> Variable:
    """Labels rest on these fields, so a project stores them."""
    knowledge = knowledge_of(terminology)
    asked = read_question(variable, knowledge)
    if not (asked.names or asked.concept):
        raise ChartsiftError(f"{variable.id}: the question names nothing to look for")
    type_ = variable.type or ("category" if variable.choices else _type(variable, asked, knowledge))
    choices = tuple(choice for choice in variable.choices if spelling(choice) not in NO_VALUE)
    choices = choices or (_choices(asked, knowledge) if type_ == "category" else ())
    ordered = (are_ordered(choices) or None) if variable.ordered is None else variable.ordered
    said = {field: getattr(variable, field) or asked.said.get(field) for field in ("per", "within")}
    variable = replace(variable, type=type_, choices=choices, ordered=ordered, **said)
    if type_ == "number":
        unit = _unit(variable, asked, knowledge)
        variable = replace(variable, unit=unit, range=variable.range or _range(asked, unit))
    return replace(variable, take=_take(variable, asked), when=variable.when or _when(variable, asked, knowledge))


def _type(variable: Variable, asked: Wanted, knowledge: Knowledge) -> str:
    concept, said, asks_whether = asked.concept, asked.said, _WHETHER.search(variable.question)
    if "type" in said or concept == of.DIAGNOSIS:
        return said.get("type", "date")
    has_scale = variable.unit or variable.range or said.keys() & {"unit", "range"} or said.get("role") == "count"
    if has_scale or concept in _NUMBERS or asked.lab:
        return "number"
    if concept in of.ATTRIBUTES.values():
        return "category"
    says_number = any(map(asked.has_word, _DATA["numbers"].values())) and not knowledge.terminology.find(asked.name)
    if says_number and not (asked.has_word(_WORDS["finding"]) and not asked.has_word("depth, thickness, size")):
        return "number"
    if not concept:
        is_finding = asks_whether or "when" in said or _LIKE_A_FINDING.search(asked.name)
        return "category" if is_finding or any(map(asked.has_word, _WORDS.values())) else "number"
    is_class = concept == MEDICATIONS or (len(knowledge.below(concept)) > 2 and concept not in knowledge.habit_of)
    asks_which = _WHICH.search(variable.question) or concept.kind is Kind.DRUG
    return "list" if is_class and asks_which and not asks_whether else "category"


def _choices(asked: Wanted, knowledge: Knowledge) -> tuple[str, ...]:
    concept, usual = asked.concept, _DATA["choices"]
    if asked.name.lower() in usual:
        kind = asked.name.lower()
    elif concept and concept in of.ATTRIBUTES.values():
        kind = re.sub(r"^(?:pathologic|clinical) ", "", concept.name)
    elif concept and (concept in knowledge.habit_of or concept.kind is Kind.BIOMARKER or concept.name in usual):
        kind = (
            "habit"
            if concept in knowledge.habit_of
            else "biomarker"
            if concept.kind is Kind.BIOMARKER
            else concept.name
        )
    elif asked.has_word("severity, degree"):
        kind = "severity"
    elif asked.has_word("stage, class, grade"):
        kind = "numbered"
    else:
        is_named = asked.has_word(_WORDS["category"]) and not (concept and asked.has_word("status"))
        kind = "" if is_named and not asked.has_word(_WORDS["finding"]) else "finding"
    return tuple(phrases(usual.get(kind, "")))


def _unit(variable: Variable, asked: Wanted, knowledge: Knowledge) -> str:
    unit, lab, concept = variable.unit or asked.said.get("unit", ""), asked.lab, asked.concept
    if (
        lab
        and unit
        and lab.unit
        and lab.convert(1, unit) is None
        and fold(unit).removesuffix("predicted").strip() != fold(lab.unit)
    ):
        raise ChartsiftError(f"{variable.id}: {asked.name} cannot be measured in {unit}. Its usual unit is {lab.unit}")
    if unit or lab:
        return unit or (lab.unit if lab else "")
    if concept and asked.has_word("dose"):
        return "Gy" if concept.kind is Kind.PROCEDURE else "mg"
    return next((usual for usual, words in _DATA["numbers"].items() if asked.has_word(words) and not concept), "")


def _range(asked: Wanted, unit: str) -> tuple[float, float] | None:
    if "range" in asked.said:
        low, high = map(float, asked.said["range"].split())
        return low, high
    if not (lab := asked.lab) or not (lab.is_scale or unit == lab.unit == "%"):
        return None
    return (lab.plausible_low, lab.plausible_high) if lab.is_scale else (0.0, max(100.0, lab.plausible_high))


def _take(variable: Variable, asked: Wanted) -> str | None:
    take, lab, has_order = (
        variable.take or asked.said.get("take"),
        asked.lab,
        variable.type == "number" or variable.choices,
    )
    if take == "worst":
        is_low_bad = lab and lab.normal_low is not None and lab.normal_low > lab.plausible_low
        if lab and is_low_bad and lab.normal[1] < lab.plausible_high:
            raise ChartsiftError(
                f'{variable.id}: {asked.name} can be too high or too low. Set take = "highest" or "lowest"'
            )
        take = "lowest" if is_low_bad or asked.concept == SCORES["Karnofsky"] else "highest"
    if take in ("highest", "lowest") and not has_order:
        if variable.take:
            raise ChartsiftError(f"{variable.id}: a {variable.type} has no {take}. Take the first or the latest")
        return None
    is_start = variable.type == "date" and asked.said.get("role") == "start"
    is_first = is_start or asked.concept in (of.STAGE, of.DIAGNOSIS) or "first" in variable.question.lower().split()
    return take or ("first" if is_first else None)


def _when(variable: Variable, asked: Wanted, knowledge: Knowledge) -> str | None:
    concept = asked.concept
    if variable.type == "date" or variable.within or asked.lab or concept == LINES:
        return None
    if "when" in asked.said:
        return asked.said["when"]
    if concept and concept.kind is Kind.DRUG and not variable.unit and "former" not in variable.choices:
        return "ever" if concept in knowledge.systemic_therapies else "now"
    return "ever" if variable.type == "list" else None
