"""The built-in terminology. In each sentence, [brackets] mark exactly what is to be found."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.builtin import DATA, builtin_terminology
from chartsift.engine.terminology.concepts import Draft, Kind, Terminology
from chartsift.engine.terminology.curated import curate, read_entries

TERMINOLOGY = builtin_terminology()
SENTENCES = {
    "myocardial infarction": [
        "Two [MIs], an [NSTEMI] and a [heart\r\n      attack].",
        "Moved from Detroit, MI 48201; walks 2 mi.",
        "Listened to his heart. Attacks of wheezing.",
    ],
    "small cell lung cancer": ["Non-small cell lung cancer, nonsmall-cell lung carcinoma, then [SCLC]."],
    "breast cancer": ["[Carcinoma of the left breast]; [breast] and ovarian cancer; breast cancer screening."],
    "cancer": ["A lipoma, a meningioma, [leukaemia] and [Hodgkin’s] seen at the cancer center; 7 METs; CA-125."],
    "brain metastases": ["Metastases to the liver, bone and [brain]. Brain MRI due. [Brain mets]."],
    "acute lymphoblastic leukemia": ["Relapsed [ALL].", "CHEMO HELD AS ALL COUNTS ARE LOW", "all in remission"],
    "aortic stenosis": ["Severe [AS].", "PAIN IS AS SEVERE AS BEFORE"],
    "diabetes mellitus": ["[Diabetes mellitus, type 2]; diabetes insipidus; prediabetic; gestational diabetes."],
    "insulin": ["Insulin resistance; non-insulin-dependent diabetes; takes [Lantus]."],
    "heparin": ["Heparin-induced thrombocytopenia after [Lovenox]; heparin flush."],
    "hypertension": ["Pulmonary hypertension, ocular hypertension, [htn] and [high blood pressure]."],
    "creatinine": ["Creatinine clearance 50, urine creatinine 80, [Cr] 1.2, Ambien CR 12.5 mg daily."],
    "hemoglobin": ["Hemoglobin A1c 7.1, [haemoglobin] 11."],
    "serum calcium": ["Atorvastatin calcium 10 mg, a calcium channel blocker, [calcium] 9.1."],
    "aspirin": ["ASA class 2, takes [ASA] 81 mg and [Aggrenox]."],
    "pulmonary embolism": ["PE: lungs clear.", "History of [PE]."],
    "rheumatoid arthritis": ["Sat 97% on RA.", "[RA], on methotrexate."],
    "multiple sclerosis": ["MS Contin for Ms Jones.", "Known [MS]."],
    "stroke": ["No CVA tenderness.", "[CVA] in 2001, a TIA, heat stroke, stroke volume normal."],
    "depression": ["ST depression, a depressed skull fracture, and [depression]."],
    "eGFR": ["[eGFR] 45", "EGFR exon 19 deletion", "CREATININE 1.1 [EGFR] 58"],
    "EGFR": ["eGFR 45", "[EGFR] negative"],
    "HER2": ["Gave her 2 tablets; [HER-2] positive."],
    "Sjogren syndrome": ["İ [Sjögren's syndrome]"],
    "Crohn disease": ["[Crohns disease], [CROHN'S DISEASE]"],
    "lymphovascular invasion": ["[Angiolymphatic invasion], [lymph-vascular invasion] and [venous invasion]."],
    "consolidation": ["Right lower lobe [consolidation].", "Cytarabine consolidation after induction."],
    "splenomegaly": ["[Hepatosplenomegaly]; an [enlarged spleen]."],
    "kidney cancer": ["[Chromophobe renal cell carcinoma] beside a renal oncocytoma."],
    "clear cell RCC": ["[Renal cell carcinoma], clear cell type.", "Renal cell carcinoma, papillary type."],
    "differentiated thyroid cancer": ["[Papillary thyroid carcinoma]; poorly differentiated thyroid carcinoma."],
    "STK11": ["[LKB1] loss"],
    "ATM": ["Fell at the ATM.", "A germline [ATM] variant."],
    "FAT1": ["Perirenal fat 1 cm thick; [FAT1] mutation."],
    "p63": ["BP 120/80, P 63; [p63] positive."],
    "methylprednisolone": ["[Methylprednisolone acetate] 40 mg"],
}


def annotator_for(name, *more):
    return DictionaryAnnotator(TERMINOLOGY, TERMINOLOGY.with_descendants(TERMINOLOGY.find(name)), *more)


def marked(annotator, text):
    for hit in reversed(annotator.annotate(text)):
        text = f"{text[: hit.start]}[{text[hit.start : hit.end]}]{text[hit.end :]}"
    return text


@pytest.mark.parametrize("name", SENTENCES)
def test_finds_exactly(name):
    annotator = annotator_for(name)
    assert [marked(annotator, re.sub(r"[][]", "", sentence)) for sentence in SENTENCES[name]] == SENTENCES[name]


def test_a_criterions_own_terms_are_added_and_left_out():
    annotator = annotator_for("gout", {"hot toe": TERMINOLOGY.find("gout")}, ["gout diet", "tophi"])
    assert marked(annotator, "Hot toes, tophi, gout diet, gout") == "[Hot toes], tophi, gout diet, [gout]"


GOUT = annotator_for("gout")


@given(st.lists(st.text(st.characters(exclude_categories=["L", "N"]), min_size=1) | st.just("İß🙂 "), min_size=2))
def test_offsets_count_code_points(gaps):
    text = "gout".join(gaps[:1] + [f" {gap}" for gap in gaps[1:]])
    assert [text[hit.start : hit.end] for hit in GOUT.annotate(text)] == ["gout"] * (len(gaps) - 1)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Heart attacks", "myocardial infarction"),
        ("d009203", "myocardial infarction"),
        ("oesophageal cancer", "esophageal cancer"),
        ("cancer of the prostate", "prostate cancer"),
        ("Carcinoma, Non-Small-Cell Lung", "non-small cell lung cancer"),
        ("sulphonylureas", "sulfonylurea"),
        ("beta-blockers", "beta blocker"),
        ("Alzheimer’s", "Alzheimer disease"),
        ("copd", "COPD"),
        ("acetylsalicylic acid", "aspirin"),
        ("PPIs", "proton pump inhibitor"),
        ("water pills", "diuretic"),
        ("gallbladder surgery", "cholecystectomy"),
        ("Creatinine [Mass/volume] in Blood", "creatinine"),
        ("Creatinine [Mass/volume] in Urine", "urine creatinine"),
        ("Calcium [Mass/volume] in Serum or Plasma", "serum calcium"),
        ("Leukocytes [#/volume] in Blood by Automated count", "white blood cell count"),
        ("CREATININE, SER", "creatinine"),
        ("NEUTROS ABS", "absolute neutrophil count"),
        ("Anemia (disorder)", "anemia"),
    ],
)
def test_find(typed, name):
    assert TERMINOLOGY.find(typed).name == name


@pytest.mark.parametrize(
    "word", ["", "?", "was", "treatment", "disease", "patient", "history", "lung", "all", "as", "aid"]
)
def test_an_everyday_word_is_no_concept(word):
    assert TERMINOLOGY.find(word) is None


@pytest.mark.parametrize(
    ("name", "holds", "lacks"),
    [
        ("anticoagulant", "Eliquis, enoxaparin", "aspirin, citric acid, edetic acid"),
        ("thrombolytic", "tenecteplase", "aspirin"),
        ("immunosuppressant", "tacrolimus, Humira, prednisone", "vaccination, blood transfusion, Flonase"),
        ("cancer", "glioblastoma, CLL, DCIS", "lipoma, thyroid nodule, myasthenia gravis, colon polyp"),
        ("platinum", "FOLFOX, carboplatin", "FOLFIRI"),
        ("myocardial infarction", "STEMI", "cardiogenic shock"),
        ("infection", "UTI, cellulitis, otitis media", "allergic rhinitis"),
        ("bleeding disorder", "hemophilia", "multiple myeloma"),
        ("joint replacement", "TKA, hip hemiarthroplasty", "ACL reconstruction"),
        ("dialysis", "CAPD", "kidney transplant"),
        ("weight", "weight", "obesity"),
        ("cancer", "myxofibrosarcoma, urachal carcinoma", "renal angiomyolipoma, mature teratoma, IPMN"),
        ("NSCLC", "lung adenosquamous carcinoma", "combined small cell lung carcinoma"),
        ("SCLC", "combined small cell lung carcinoma", "poorly differentiated non-small cell lung cancer"),
        ("breast cancer", "metaplastic breast cancer", "breast angiosarcoma"),
    ],
)
def test_descendants_are_kinds_of_their_ancestor(name, holds, lacks):
    below = TERMINOLOGY.with_descendants(TERMINOLOGY.find(name))
    others = {other: TERMINOLOGY.find(other) for other in f"{holds}, {lacks}".split(", ")}
    assert None not in others.values()
    assert [other for other, concept in others.items() if concept in below] == holds.split(", ")


@pytest.mark.parametrize(("typed", "name"), [("Calcium", "serum calcium"), ("EGFR", "estimated GFR"), ("NA", "sodium")])
def test_a_kind_settles_a_name(typed, name):
    assert TERMINOLOGY.find(typed, Kind.MEASUREMENT).name == name


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("E11.22", "type 2 diabetes"),
        ("c50911", "breast cancer"),
        ("C79.31", "brain metastases"),
        ("I21.4", "NSTEMI"),
        ("44054006", "type 2 diabetes"),
        ("Z80.3", None),  # a family history
        ("H40.001", None),  # a suspicion of glaucoma
        ("C509999", None),  # a MeSH id
        ("2160-0", None),
        ("", None),
    ],
)
def test_a_code_has_its_concept(code, name):
    concept = TERMINOLOGY.with_code(code)
    assert (concept and concept.name) == name


def test_every_listed_code_has_a_concept():
    rows = [line.split("\t") for line in (DATA / "codes.tsv").read_text("utf-8").splitlines() if line[0] != "#"]
    assert {concept_id for code, concept_id in rows if concept_id and not TERMINOLOGY.with_code(code)} == set()


def test_no_concept_lies_below_itself():
    parents = ((concept, TERMINOLOGY.parents(concept)) for concept in TERMINOLOGY.concepts)
    assert [c.name for c, above in parents if not TERMINOLOGY.with_descendants(c).isdisjoint(above)] == []


@pytest.mark.parametrize(
    ("name", "value", "unit", "expected"),
    [
        ("creatinine", 177, "µmol/L", 2.0),
        ("creatinine", 1.2, "MG / DL", 1.2),
        ("creatinine", 1.2, "mmHg", None),
        ("HbA1c", 48, "mmol/mol", 6.54),
        ("platelets", 90_000, "/mm3", 90),
        ("platelets", 90, "K/uL", 90),
        ("platelets", 90, "× 10⁹/L", 90),
        ("ANC", 1500, "cells/mcL", 1.5),
        ("hemoglobin", 95, "g/L", 9.5),
        ("ALT", 50, "IU/L", 50),
        ("temperature", 101.3, "°F", 38.5),
        ("weight", 220, "lbs", 99.79),
        ("eGFR", 45, "mL/min/1.73m²", 45),
        ("QTc", 0.48, "sec", 480),
    ],
)
def test_units_convert(name, value, unit, expected):
    assert TERMINOLOGY.lab(TERMINOLOGY.find(name)).convert(value, unit) == pytest.approx(expected, abs=0.01)


def test_every_normal_range_is_plausible():
    labs = [lab for concept in TERMINOLOGY.concepts if (lab := TERMINOLOGY.lab(concept))]
    ends = [(lab, end) for lab in labs for end in (lab.normal_low, lab.normal_high) if end is not None]
    assert len(labs) > 80
    assert [lab for lab, end in ends if not lab.is_plausible(end)] == []


def test_entries_may_come_in_any_order():
    draft = Draft()
    curate(draft, read_entries("test", "[drug]\nb < a: {big/} bee, -b\n  c, d\na\n  e\nb\n  -d"))
    terminology = Terminology("test", draft)
    assert {concept.name for concept in terminology.with_descendants(terminology.find("a"))} == set("abce")
    assert terminology.terms(terminology.find("bee")) == ["big bee", "bee"]


@pytest.mark.parametrize("line", ["[drugs]", "a < nothing", "a: {$none}", "a: b (beside c)"])
def test_a_mistake_in_an_entry_names_its_line(line):
    with pytest.raises(ChartsiftError, match=r"mine\.txt, line 2"):
        curate(Draft(), read_entries("mine.txt", f"# Mine\n{line}"))
