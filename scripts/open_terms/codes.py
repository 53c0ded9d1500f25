"""The concept for each ICD-10-CM and SNOMED CT code that has one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from chartsift.engine.terminology.concepts import Concept, Kind, Terminology
from chartsift.engine.terminology.sites import anatomy, site_annotator

# Where the title does not lead to the concept. An empty name stops the climb to a code above.
BY_HAND = {
    "cancer": "C37 C68 C74 C76 C80 Z85.23 Z85.5 Z85.83",
    "hematologic malignancy": "C88 C90", "cerebrovascular disease": "Z86.73",
    "cutaneous lupus erythematosus": "L93", "vocal cord paralysis": "J38.0",
    "metastatic cancer": "C78 C79 C7B C80.0", "lymph node metastases": "C77",
    "lung metastases": "C78.0", "liver metastases": "C78.7", "peritoneal metastases": "C78.6",
    "brain metastases": "C79.31", "leptomeningeal disease": "C79.32", "bone metastases": "C79.5",
    "adrenal metastases": "C79.7", "lung cancer": "C34 Z85.11", "oral cancer": "C00 C02 C03 C04 C05 C06",
    "oropharyngeal cancer": "C01 C09 C10", "head and neck cancer": "C07 C08 C12 C13 C14 C30 C31 C76.0",
    "colorectal cancer": "C19", "liver cancer": "C22", "cholangiocarcinoma": "C22.1",
    "hepatocellular carcinoma": "C22.0", "biliary tract cancer": "C24", "bone cancer": "C40 C41",
    "melanoma": "C43 D03 Z85.820", "skin cancer": "C44", "non-melanoma skin cancer": "Z85.828", "sarcoma": "C49",
    "gastrointestinal stromal tumor": "C49.A", "endometrial cancer": "C54.1", "uterine cancer": "C54 C55",
    "ovarian cancer": "C56 C57.0", "kidney cancer": "C64 C65 Z85.52", "urothelial carcinoma": "C66",
    "neuroendocrine tumor": "C7A", "non-Hodgkin lymphoma": "C83 C84 C85 C86", "multiple myeloma": "C90.0",
    "leukemia": "C91 C92 C93 C94 C95", "acute myeloid leukemia": "C92.0 C92.5 C92.6 C92.A",
    "chronic lymphocytic leukemia": "C91.1", "chronic myeloid leukemia": "C92.1", "colon cancer": "C18 Z85.03",
    "small bowel cancer": "C17 C18.1", "ductal carcinoma in situ": "D05.1", "lobular carcinoma in situ": "D05.0",
    "HIV infection": "B20 Z21", "hepatitis B": "B16 B18.0 B18.1 B19.1", "hepatitis C": "B17.1 B18.2 B19.2",
    "sepsis": "A40 A41 R65.2", "sickle cell disease": "D57", "sickle cell trait": "D57.3", "anemia": "D63 D64",
    "diabetes mellitus": "E08 E09 E13", "hyperlipidemia": "E78.0 E78.1 E78.2 E78.3 E78.4 E78.5", "obesity": "E66",
    "overweight": "E66.3", "morbid obesity": "E66.01 E66.2 E66.813", "dementia": "F01 F02 F03",
    "major depressive disorder": "F32 F33", "depression": "F32.A F32.8", "anxiety": "F41", "epilepsy": "G40",
    "transient ischemic attack": "G45.9", "hypertension": "I10 I12 I15", "hypertensive heart disease": "I11 I13",
    "myocardial infarction": "I21 I22 I25.2", "STEMI": "I21.0 I21.1 I21.2 I21.3", "NSTEMI": "I21.4",
    "coronary artery disease": "I25", "atrial fibrillation": "I48.0 I48.1 I48.2 I48.91",
    "atrial flutter": "I48.3 I48.4 I48.92", "systolic heart failure": "I50.2 I50.4", "diastolic heart failure": "I50.3",
    "ischemic stroke": "I63", "stroke": "I69.3", "subarachnoid hemorrhage": "I60", "intracerebral hemorrhage": "I61",
    "peripheral arterial disease": "I70.2 I73.9", "deep vein thrombosis": "I82.4 I82.5 I82.62",
    "pneumonia": "J12 J13 J14 J15 J16 J18", "COPD": "J44", "interstitial lung disease": "J84", "GERD": "K21",
    "cirrhosis": "K70.3 K74.6", "NAFLD": "K76.0", "osteoarthritis": "M15 M18 M19", "hip osteoarthritis": "M16",
    "knee osteoarthritis": "M17", "rheumatoid arthritis": "M05 M06", "osteoporosis": "M80 M81",
    "acute kidney injury": "N17", "end-stage renal disease": "N18.5 N18.6", "benign prostatic hyperplasia": "N40",
    "pregnancy": "O09 Z33.1 Z34 Z3A", "gestational diabetes": "O24.4", "dialysis": "Z99.2",
    "kidney transplant": "Z94.0", "heart transplant": "Z94.1", "lung transplant": "Z94.2", "liver transplant": "Z94.4",
    "bone marrow transplant": "Z94.81", "stem cell transplant": "Z94.84", "pacemaker": "Z95.0",
    "coronary artery bypass graft": "Z95.1", "coronary stent": "Z95.5", "implantable defibrillator": "Z95.810",
    "anticoagulant": "Z79.01", "insulin": "Z79.4", "aspirin": "Z79.82", "bariatric surgery": "Z98.84",
    "do not resuscitate": "Z66", "drug allergy": "Z88", "alcohol abuse": "F10.1 F10.2",
    "opioid use disorder": "F11.1 F11.2", "smoking": "F17.21", "": "F32.81 H40.0 I25.3 I25.4 M06.1 M06.4",
}  # fmt: skip
ASIDE = re.compile(
    r" ?[(\[][^)\]]*[)\]]|, .*|^(?:other and unspecified|other specified|unspecified|other) ", re.IGNORECASE
)
QUALIFIER = re.compile(r" (?:with|without|due to|in|not|of) .*")
LEADING = re.compile(r"^(?:(?:acute|chronic|primary|nontraumatic|nonrheumatic|recurrent|personal history of) )+")
OF_A_SITE = re.compile(r"malignant neoplasm of (.+)")
# Causes of injury, reasons for a visit and a relative's illness are no findings. A personal history is.
NO_FINDING = re.compile(r"[V-Y]|Z(?!85|86)")


class Codes:
    def __init__(self, terminology: Terminology, mondo: list[dict[str, Any]]) -> None:
        self.terminology = terminology
        self.below = cache(terminology.with_descendants)
        self.by_hand = {code: name for name, codes in BY_HAND.items() for code in codes.split()}
        self.crossed: defaultdict[str, dict[str, Concept]] = defaultdict(dict)
        for disease in mondo:
            if concept := self.condition(disease["name"]) or self.by_mesh(disease):
                for xref in disease.get("xrefs", []):
                    self.crossed[xref["namespace"]][xref["id"]] = concept

    def condition(self, name: str) -> Concept | None:
        concept = self.terminology.find(name)
        return concept if concept and concept.kind is Kind.CONDITION else None

    def by_mesh(self, disease: dict[str, Any]) -> Concept | None:
        """MeSH has one heading for a cancer and the benign tumours of its site."""
        ids = [xref["id"] for xref in disease.get("xrefs", []) if xref["namespace"] == "MESH"]
        concept = self.terminology.with_id(ids[0]) if len(ids) == 1 else None
        return concept if concept and concept.kind is Kind.CONDITION and "neoplasm" not in concept.name else None

    def titled(self, title: str) -> Concept | None:
        plain = ASIDE.sub("", title).lower()
        if site := OF_A_SITE.search(plain):
            organs = [hit.concept for hit in site_annotator().annotate(site[1])][:1]
            names = [f"{term} cancer" for organ in organs for term in anatomy().terms(organ)]
            return next(filter(None, map(self.condition, names)), None) or self.condition("cancer")
        head = QUALIFIER.sub("", plain)
        names = [ASIDE.sub("", title), plain, LEADING.sub("", plain), head, LEADING.sub("", head)]
        return next(filter(None, map(self.condition, names)), None)

    def read(self, node: Element, above: Concept | None = None) -> Iterator[tuple[str, str]]:
        """A code is listed only where it says more than the code above it."""
        code, title = node.findtext("name", ""), node.findtext("desc", "")
        if code in self.by_hand:
            concept = self.terminology.find(self.by_hand[code])
            assert concept or not self.by_hand[code], code
        elif NO_FINDING.match(code):
            concept = above
        else:
            # "X and Y" heads codes of which some are X and some Y.
            is_mixed = re.search(r" (?:and|or) ", QUALIFIER.sub("", title).replace("Other and unspecified", ""))
            found = [] if is_mixed else [self.titled(title), self.crossed["ICD10CM"].get(code)]
            concept = next((one for one in found if one and (not above or one in self.below(above))), above)
        if concept != above:
            yield code.replace(".", ""), concept.id if concept else ""
        for child in node.findall("diag"):
            yield from self.read(child, concept)


def code_lines(icd: Element, mondo: list[dict[str, Any]], terminology: Terminology) -> Iterator[str]:
    codes = Codes(terminology, mondo)
    rows = [row for category in icd.findall("chapter/section/diag") for row in codes.read(category)]
    rows += [(code, concept.id) for code, concept in codes.crossed["SCTID"].items()]
    return map("\t".join, sorted(rows))
