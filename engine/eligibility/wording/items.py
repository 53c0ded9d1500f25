"""One item of a question's list, such as "severe asthma in the past year", and the conditions that it asks."""

from dataclasses import dataclass, field
from typing import Any, Literal

from chartsift.engine.eligibility.wording.tokens import Limits, Token
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import Condition
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.terminology.labs import LOWER_LIMIT, UPPER_LIMIT
from chartsift.engine.text.wordlists import data_file, phrases

ADULT = 18
SUBJECTS = ("concept", "scale", "age", "adult", "child", "female", "male", "stage", "metastatic", "asked")
_STATES = ("uncontrolled", "poorly controlled", "symptomatic", "unstable")
_YEARS_IN = {"y": 1, "m": 1 / 12, "w": 7 / 365.25, "d": 1 / 365.25}


@dataclass
class Item:
    joint: str
    """The word that ties it to the item before."""
    tokens: list[Token] = field(default_factory=list)

    def having(self, *roles: str) -> list[Token]:
        return [token for token in self.tokens if token.role in roles]

    @property
    def concepts(self) -> list[Concept]:
        return [token.value for token in self.having("concept")]


class Reader:
    """Turns items into conditions, and keeps the words for which it found no use."""

    def __init__(self, knowledge: Knowledge, *, spares_own_cancer: bool) -> None:
        self.knowledge = knowledge
        self._spares_own_cancer = spares_own_cancer
        """A cancer trial that excludes "malignancy" means another one."""
        self.unread: list[str] = []

    def conditions(self, item: Item, leave_out: tuple[str, ...]) -> list[Condition]:
        """All that an item asks: "women over 50 on a statin" is three things."""
        bounds, concepts = item.having("bound"), item.concepts
        conditions = [Condition(**token.value) for token in item.having("asked")]
        if (sex := item.having("female", "male")) and not set(concepts) & self.knowledge.women_only:
            conditions.append(Condition(sex="female" if sex[0].role == "female" else "male"))
        ages = [bound for bound in bounds if self._is_age(bound.value, item)]
        if ages or item.having("adult", "child"):
            conditions += self._age(item, ages)
        elif item.having("age"):
            self.unread.append("age")
        bounds = [bound for bound in bounds if bound not in ages]
        if scale := item.having("scale"):
            self._cannot_use(item.having("concept"))
            return conditions + self._measured({"measure": scale[0].value}, item, bounds, scale[0].text)
        if any(concept.kind is Kind.MEASUREMENT for concept in concepts) or (
            bounds and set(concepts) & self.knowledge.alcohol
        ):
            self._cannot_use(item.having("concept")[1:])
            return conditions + self._measured({"concepts": (concepts[0].name,)}, item, bounds, concepts[0].name)
        self._cannot_use(bounds + item.having("high", "low", "normal"))
        return conditions + self._found(item, leave_out)

    def _found(self, item: Item, leave_out: tuple[str, ...]) -> list[Condition]:
        knowledge = self.knowledge
        markers = [concept for concept in item.concepts if concept.kind is Kind.BIOMARKER]
        concepts = [concept for concept in item.concepts if concept not in markers]
        if len(concepts) == 2 and knowledge.are_related(*concepts):
            concepts = [min(concepts, key=lambda concept: len(knowledge.below(concept)))]
        if len(concepts) > 1:
            # "Lung cancer surgery" asks for more than both a cancer and a surgery.
            self.unread.append(" ".join(token.text for token in item.having("concept")))
        result: Literal["positive", "negative"] = "negative" if item.having("negative") else "positive"
        variant = tuple(token.text for token in item.having("variant"))
        conditions = [
            Condition(concepts=(each.name,), result=result, when="ever", only_with=variant) for each in markers
        ]
        stage = tuple(stage for token in item.having("stage") for stage in token.value)
        stage += ("IV",) if item.having("metastatic") and "IV" not in stage else ()
        if stage and (not concepts or concepts[0] in knowledge.cancers):
            self._cannot_use(item.having("qualifier", "window"))
            return [*conditions, Condition(concepts=tuple(concept.name for concept in concepts[:1]), stage=stage)]
        self._cannot_use(item.having("stage", "metastatic"))
        for concept in concepts:
            # "Lupus or other autoimmune disease" asks for no second one.
            is_rest_of_list = item.joint == "or" and all(token.value == "other" for token in item.having("another"))
            is_another = bool(item.having("another")) and concept in knowledge.cancers
            self._cannot_use([] if is_another or is_rest_of_list else item.having("another"))
            qualifiers = data_file("wording", __package__)["qualifiers"]
            about = item.having("family", "allergy")
            is_another |= self._spares_own_cancer and concept == knowledge.named("cancer") and not about
            fields: dict[str, Any] = {
                "only_with": tuple(
                    dict.fromkeys(w for q in item.having("qualifier") for w in phrases(qualifiers[q.value]))
                ),
                "about": about[0].role if about else "patient",
                "distinct": next((token.value for token in item.having("distinct")), 1),
                "absent": True if item.having("negative") and not markers else None,
                **self._time(item, "ever" if about else self._usual_time(concept, item)),
            }
            conditions.append(Condition(concepts=(concept.name,), leave_out=leave_out, another=is_another, **fields))
        if not concepts:
            self._cannot_use(item.having("qualifier", "another", "allergy", "family", "distinct"))
        return conditions

    def _measured(self, subject: dict[str, Any], item: Item, bounds: list[Token], name: str) -> list[Condition]:
        lab = self.knowledge.terminology.lab(item.concepts[0]) if "concepts" in subject else None
        limits = [bound.value for bound in bounds]
        if lab and not limits:
            normal = {"at_least": lab.normal_low, "at_most": lab.normal_high}
            by_word = {
                "high": Limits({"above": 1}, UPPER_LIMIT),
                "low": Limits({"below": 1}, LOWER_LIMIT),
                "normal": Limits({name: bound for name, bound in normal.items() if bound is not None}, ""),
            }
            limits = [by_word[token.role] for token in item.having(*by_word)]
        self._cannot_use(item.having("qualifier", "another", "allergy", "family", "formerly", "stage", "distinct"))
        unit = next((limit.unit for limit in limits if limit.unit), "")
        unit = "" if not lab and unit in ("%", "drinks a week", "drinks per week") else unit
        fields = {name: bound for limit in limits for name, bound in limit.bounds.items()}
        if not fields or (unit and not (lab and lab.in_own_unit(1, unit) is not None)):
            self.unread.append(f"{name} in {unit}" if fields else f"{name} with no limit")
            return []
        # "Any creatinine above 2" and "has had" look at every value. Otherwise it is the latest that matters.
        is_any = any(token.text.lower() == "any" for token in item.tokens)
        return [Condition(**subject, **fields, unit=unit, **self._time(item, "ever" if is_any else "now"))]

    def _age(self, item: Item, bounds: list[Token]) -> list[Condition]:
        fields: dict[str, Any] = {}
        if not bounds:
            fields = {"at_least": ADULT} if item.having("adult") else {"below": ADULT}
        for limits in (bound.value for bound in bounds):
            unit = limits.unit or next((bound.value.unit for bound in bounds if bound.value.unit), "y")
            fields |= {name: round(bound * _YEARS_IN[unit[0]], 3) for name, bound in limits.bounds.items()}
        return [Condition(measure="age", **fields)]

    def _is_age(self, limits: Limits, item: Item) -> bool:
        if limits.unit.endswith("old"):
            return True
        is_time = limits.unit.startswith(("y", "month", "week", "day"))
        is_alone = not item.having("concept", "scale")
        if item.having("age"):
            return is_time or (not limits.unit and not item.having("scale"))
        return is_alone and (
            limits.unit.startswith("y") or (not limits.unit and 10 < min(limits.bounds.values()) < 120)
        )

    def _usual_time(self, concept: Concept, item: Item) -> str:
        is_state = any(token.value in _STATES for token in item.having("qualifier"))
        is_present = concept.kind is Kind.DRUG or concept in self.knowledge.present or is_state
        is_had = item.having("have") and concept.kind is Kind.CONDITION and concept not in self.knowledge.episodes
        return "now" if is_present or is_had else "ever"

    def _time(self, item: Item, usual: str) -> dict[str, Any]:
        within = next((token.value for token in item.having("window")), None)
        said = [role for role in ("formerly", "never", "ever", "now") if item.having(role)]
        if (
            any(token.value in ("currently", "current", "now", "active") for token in item.having("now"))
            and "never" not in said
        ):
            said.insert(0, "now")
        said = ["ever"] if item.having("either") else said
        when = said[0].replace("never", "ever") if said else usual
        is_value = bool(item.having("scale", "bound"))
        return {"within": within, "when": None if within and not (is_value and when == "now") else when}

    def _cannot_use(self, tokens: list[Token]) -> None:
        self.unread += [token.text for token in tokens]
