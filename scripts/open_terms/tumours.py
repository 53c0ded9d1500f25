"""OncoTree's tumours, with Mondo's synonyms, as lines of a curated file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.concepts import Concept, Kind, Terminology
from chartsift.engine.terminology.sites import site_annotator, site_of
from chartsift.engine.terminology.spelling import fold, variants

MALIGNANT = re.compile(
    r"cancer|carcinoma|sarcoma|lymphoma|leukemia|melanoma|myeloma|mesothelioma|malignant(?! potential)|seminoma"
    r"|plasmacytoma|chordoma|ependymoma|germinoma"
    r"|(?<!chondro)(?<!osteo)(?<!hemangio)(?<!gonado)blastoma|(?<!ganglio)glioma|astrocytoma|\bAML\b|\bMDS\b"
)
BENIGN = re.compile(r"benign|adenoma|papilloma|nevus|lipoma|oncocytoma|(?<!angio)leiomyoma|(?<!im)mature teratoma")
UNCERTAIN = re.compile(r"borderline|uncertain|atypi|hyperplasia|lymphocytosis|gammopathy|mole\b")
# A lymphoma or a sarcoma in an organ is not that organ's cancer.
EPITHELIAL = re.compile(r"cancer|carcinoma|carcinosarcoma")
TUMOUR = re.compile(r"(?:oma|tumor|neoplasm|cancer|leukemia|AML|MDS)\b")
HEADING = re.compile(r"\b(?:other|miscellaneous|types|nos|plus|(?<!head )and)\b|[(;:/]", re.IGNORECASE)
# Names that hold another tumour's or site's name, and are no kind of it.
MISLEADING = re.compile(
    r"basal cell (?:adeno|carcinoma of)|(?:colonic|gastric) type|analogue|myelodysplasia|ex pleo|angiomatoid|in situ"
    r"|with an associated|osteoclastic|PTLD|hamartoma|xanthogranuloma|large B-cell"
)
# Charts name these without the modifier, so a criterion that used the full name would miss most of its patients.
TAKEN_AS_READ = re.compile(
    r"(?:invasive breast|breast invasive|poorly differentiated) (?:cancer|carcinoma)|cutaneous melanoma"
    r"|primary brain tumor|classical Hodgkin lymphoma|conventional type chordoma"
)
ALIKE = {"cancer": "carcinoma", "neoplasm": "tumor"}
PLAIN = re.compile(r"\w[\w-]*( \w[\w-]*)+")
FAMILIES = {"sarcoma": "sarcoma", "carcinoma": "carcinoma", "blastoma": "solid tumor"}
EPONYMS = (
    "Brenner Sertoli Leydig Hurthle Hodgkin Burkitt Langerhans Paget Ewing Merkel Wilms Erdheim Chester Rosai Dorfman "
    "Mullerian Down Kaposi Sezary Waldenstrom Castleman"
)
# These tissues' tumours name no site, and their branches are kinds of one another.
BY_CELL = {"Lymphoid", "Myeloid", "Soft Tissue", "Bone", "CNS/Brain", "Peripheral Nervous System"}


@dataclass
class Tumour:
    name: str
    known: Concept | None
    terms: list[str] = field(default_factory=list)
    parents: set[str] = field(default_factory=set)


def plain(written: str) -> str:
    """ "Astrocytoma, IDH-Mutant" as "IDH-mutant astrocytoma"."""
    name = " ".join(reversed(written.removesuffix(", NOS").replace("Borderlin ", "Borderline ").split(", ")))
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0] if word[0] in EPONYMS.split() else word[0].lower(), name)


def sites_in(name: str) -> list[Concept]:
    return [hit.concept for hit in site_annotator().annotate(name)]


def behaviour(name: str) -> str:
    if UNCERTAIN.search(name):
        return "neoplasm"
    return "cancer" if MALIGNANT.search(name) else "benign tumor" if BENIGN.search(name) else "neoplasm"


def reorderings(name: str) -> Iterator[str]:
    """The site first, last and before the head: "renal clear cell carcinoma", "clear cell renal carcinoma"."""
    if len(hits := site_annotator().annotate(name)) != 1 or name.startswith(" cell", hits[0].end):
        return
    site, start, end = hits[0]
    rest = " ".join(re.sub(r" of (?:the )?$", " ", name[:start]).split() + name[end:].split())
    if site.name in ("soft tissue", "nerve", "muscle", "alveolus", "blood vessel", "bone") or " with" in rest:
        return
    kind, written = rest.replace("cancer", "carcinoma"), name[start:end]
    organ = written if " " in written else site.name
    yield from (f"{written} {kind}", f"{kind} of {organ}", f"{kind} of the {organ}")
    yield name.replace("cancer", "carcinoma")


def meaning(term: str) -> tuple[list[Concept], list[str]]:
    """The same for two wordings of one name. This copy of Mondo does not tell exact synonyms from loose ones."""
    hits = site_annotator().annotate(term)
    for hit in reversed(hits):
        term = term[: hit.start] + term[hit.end :]
    words = fold(term.replace("AML", "acute myeloid leukemia").replace("MDS", "myelodysplastic syndrome")).split()
    return [hit.concept for hit in hits], sorted(ALIKE.get(word, word) for word in words if word not in ("of", "the"))


class Tumours:
    def __init__(self, terminology: Terminology, mondo: list[dict[str, Any]]) -> None:
        self.terminology = terminology
        self.annotator = DictionaryAnnotator(terminology, terminology.concepts)
        self.cancers, self.neoplasms = self.below("cancer"), self.below("neoplasm")
        self.taken = {form for key in terminology.senses for form in variants(key)}
        self.found: dict[str, Tumour] = {}
        self.synonyms = {
            xref["id"]: [disease["name"], *disease.get("synonyms", [])]
            for disease in mondo
            for xref in disease.get("xrefs", [])
            if xref["namespace"] == "ONCOTREE"
        }

    def below(self, name: str) -> set[Concept]:
        concept = self.terminology.find(name)
        assert concept, name
        return self.terminology.with_descendants(concept)

    def read(self, node: dict[str, Any], above: Tumour | None = None) -> None:
        if tumour := self.tumour_at(node):
            is_whole_family = tumour.known and node["name"].endswith(", NOS")
            if above and not is_whole_family and self.is_kind_of(tumour, above, node["tissue"]):
                tumour.parents.add(above.name)
            if node["tissue"] == "CNS/Brain" and not tumour.known:
                tumour.parents.add("brain cancer" if behaviour(tumour.name) == "cancer" else "brain tumor")
        for child in node["children"].values():
            self.read(child, tumour or above)

    def tumour_at(self, node: dict[str, Any]) -> Tumour | None:
        name = plain(node["name"])
        is_left_out = HEADING.search(name) or MISLEADING.search(name) or TAKEN_AS_READ.fullmatch(name)
        if is_left_out or node["level"] < 2 or not self.is_tumour(name):
            return None
        found = self.found.get(fold(name.replace("carcinoma", "cancer"))) or self.found.get(fold(name))
        return found or self.add(name, self.synonyms.get(node["code"], []))

    def is_tumour(self, name: str) -> bool:
        """A term that holds a gene or another disease would hide it."""
        inside = {hit.concept for hit in self.annotator.annotate(name)}
        return bool(TUMOUR.search(name)) and inside <= self.neoplasms and not re.search(r"\d|[A-Z]{3}\w*-", name)

    def add(self, name: str, synonyms: list[str]) -> Tumour | None:
        terms = [name, *reorderings(name)]
        known = next(filter(None, map(self.terminology.find, terms)), None) or self.known_without_site(name)
        if known and len(self.terminology.with_descendants(known)) > 1 and len(known.name.split()) < len(name.split()):
            return None
        terms += [term for term in synonyms if PLAIN.fullmatch(term) and meaning(term) == meaning(name)]
        tumour = self.found[fold(name)] = Tumour(known.name if known else name, known)
        for term in terms:
            if fold(term) not in self.taken and fold(term) not in self.found.keys() - {fold(name)}:
                tumour.terms += [term] if term != tumour.name else []
                self.taken.update(variants(fold(term)))
        if not known:
            tumour.parents = self.parents_by_name(name)
        return tumour

    def known_without_site(self, name: str) -> Concept | None:
        """ "Breast invasive ductal carcinoma" is invasive ductal carcinoma."""
        first, _, rest = name.partition(" ")
        known = self.terminology.find(rest)
        return known if known and sites_in(first) == [site_of(known, self.terminology)] else None

    def parents_by_name(self, name: str) -> set[str]:
        """What the name holds, and so would hide, and the cancer of its site."""
        is_cancer = behaviour(name) == "cancer"
        hits = ((term, hit) for term in [name, *reorderings(name)] for hit in self.annotator.annotate(term))
        inside = {hit.concept for term, hit in hits if not term.endswith("non-", 0, hit.start)}
        if is_cancer and EPITHELIAL.search(name):
            inside |= set(filter(None, map(self.cancer_of, sites_in(name))))
        elif behaviour(name) == "neoplasm" and not UNCERTAIN.search(name):
            is_cancer = True
        inside = {concept for concept in inside & self.neoplasms if is_cancer or concept not in self.cancers}
        endings = (ending for ending in FAMILIES if re.search(rf"{ending}\b", name) and behaviour(name) == "cancer")
        families = {FAMILIES[ending] for ending in endings}
        return {behaviour(name), *families, *(concept.name for concept in inside)}

    def cancer_of(self, site: Concept) -> Concept | None:
        cancer = self.terminology.find(f"{site.name} cancer")
        return cancer if cancer in self.cancers else None

    def is_kind_of(self, tumour: Tumour, above: Tumour, tissue: str) -> bool:
        """OncoTree files an angiomyolipoma under renal cell carcinoma, and a bare "mucinous carcinoma" under cervix."""
        own, other = (self.behaviour_of(one) for one in (tumour, above))
        is_alike = own == other or (other == "neoplasm" and tissue in ("Lymphoid", "Myeloid"))
        if (tumour.known and above.known) or tumour.name == above.name or not is_alike:
            return False
        if above.name == "non-Hodgkin lymphoma" and "lymphoma" not in tumour.name:
            return False
        site = site_of(above.known, self.terminology) if above.known else next(iter(sites_in(above.name)), None)
        is_placed = tissue in BY_CELL or not site or sites_in(tumour.name)
        return bool(is_placed) and "unknown primary" not in above.name and not UNCERTAIN.search(tumour.name)

    def behaviour_of(self, tumour: Tumour) -> str:
        return "cancer" if tumour.known in self.cancers else behaviour(tumour.name)

    def lines(self) -> Iterator[str]:
        yield f"[{Kind.CONDITION}]"
        for key, tumour in sorted(self.found.items()):
            if not tumour.known:
                new = {short: other for short, other in self.found.items() if not other.known and short != key}
                held = {other.name for short, other in new.items() if f" {short} " in f" {key} "}
                tumour.parents |= {name for name in held if behaviour(name) in ("neoplasm", behaviour(tumour.name))}
            known = {name: self.below(name) for name in tumour.parents if self.terminology.find(name)}
            tumour.parents -= {name for name, below in known.items() if any(one < below for one in known.values())}
            parents = f" < {', '.join(sorted(tumour.parents))}" if tumour.parents else ""
            if parents or tumour.terms:
                yield tumour.name + parents + (f": {', '.join(tumour.terms)}" if tumour.terms else "")


def tumour_lines(oncotree: dict[str, Any], mondo: list[dict[str, Any]], terminology: Terminology) -> Iterator[str]:
    tumours = Tumours(terminology, mondo)
    tumours.read(oncotree["TISSUE"])
    return tumours.lines()
