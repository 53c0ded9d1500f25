"""`data/knowledge.toml`, with its names resolved in a terminology."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.text.dates import Period
from chartsift.engine.text.wordlists import data_file, phrases


class StandIn(NamedTuple):
    measurement: Concept
    above: Mapping[str, float]


class Gauge(NamedTuple):
    measurement: Concept
    controlled_below: list[float]
    uncontrolled_from: list[float]


class Knowledge:
    def __init__(self, terminology: Terminology) -> None:
        self.terminology, self._find = terminology, cache(terminology.find)
        self._below: dict[Concept, frozenset[Concept]] = {}
        data = data_file("knowledge", __package__)
        self.episodes = self._family(data["episodes"])
        self.present = self._family(data["present"])
        self.devices = self._family(data["devices"])
        self.never_a_relative_s = self._family(data["never_a_relative_s"])
        self.weight = self.named("weight")
        self.gestation = self.named("gestational age")
        self.pack_years = self.named("pack-years")
        self.irreversible = self._family(data["irreversible"])
        self.seldom_written = self._family(data["seldom_written"])
        self.women_only = self._family(data["women_only"])
        self.cancers, self.metastases = self._family("cancer"), self._family("metastatic cancer")
        self.implied = self.cancers | self._family("hormone receptor, HER2, microsatellite instability, MSS")
        """What a note can tell of without naming it."""
        self.blood_cancers = self._family("hematologic malignancy")
        self.minor_cancers = self._family(data["minor_cancers"])
        self.cancer_therapies = self._family("cancer therapy")
        self.systemic_therapies = self._family("systemic cancer therapy")
        self.endocrine_therapies = self._family("endocrine therapy")
        self.backbones = self._family(data["backbones"])
        self.long_acting = self._family(data["long_acting"])
        self.curable = self._family(data["curable"])
        self.dormant = self._family(data["dormant"])
        self.by_serology = self._family(data["by_serology"])
        self.need_a_statement = frozenset(map(self.named, phrases(data["need_a_statement"])))
        self._combination = self.named("drug combination")
        self.drug_allergy = self.named("drug allergy")
        self.blood_pressure = self.named("blood pressure")
        self.systolic, self.diastolic = self.named("systolic blood pressure"), self.named("diastolic blood pressure")
        self.alcohol = self._family("alcohol use")
        self.unsited_cancers = frozenset(map(self.named, phrases(data["unsited_cancers"])))
        self.habit_of = {one: name for name in phrases(data["habits"]) for one in self._family(name)}
        self.major_operations = self._family(data["major_operations"])
        self.for_life = frozenset(map(self.named, phrases(data["lasting"]["for_life"])))
        lasting = self._family(data["lasting"]["despite"])
        self.passes_in = {
            one: Period.parse(period)
            for period, names in data["passing"].items()
            for one in self._family(names) - lasting
        }
        self.stand_ins = {
            self.named(entry["concept"]): StandIn(self.named(entry["measurement"]), entry["above"])
            for entry in data["stand_in"]
        }
        self.gauges = {
            self.named(entry["concept"]): Gauge(self.named(entry["measurement"]), entry["below"], entry["from"])
            for entry in data["gauge"]
        }
        self.related = {self.named(name): self._family(names) for name, names in data["related"].items()}

    def named(self, name: str) -> Concept:
        concept = self._find(name)
        if not concept:
            raise LookupError(f"knowledge.toml names {name!r}, which the terminology lacks")
        return concept

    def below(self, concept: Concept) -> frozenset[Concept]:
        """A concept with its descendants."""
        if concept not in self._below:
            self._below[concept] = frozenset(self.terminology.with_descendants(concept))
        return self._below[concept]

    def drugs_in(self, concept: Concept) -> set[Concept]:
        """Those of a regimen or a combination. Any other drug is itself."""
        parents = set(self.terminology.parents(concept))
        if self._combination not in parents:
            return {concept}
        return {drug for parent in parents - {self._combination} for drug in self.drugs_in(parent)}

    def are_related(self, one: Concept, other: Concept) -> bool:
        return one in self.below(other) or other in self.below(one)

    def _family(self, names: str) -> frozenset[Concept]:
        return frozenset().union(*(self.below(self.named(name)) for name in phrases(names)))


@lru_cache(maxsize=2)
def knowledge_of(terminology: Terminology) -> Knowledge:
    return Knowledge(terminology)
