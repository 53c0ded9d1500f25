import pytest
from studies import note
from trial_study import add_notes, add_trial, listed, outlooks, screen

from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.text.wordlists import data_file, phrases


def trial(cli, title, conditions, *inclusions, **more):
    text = "Inclusion Criteria:\n" + "".join(f"* {each}\n" for each in inclusions) + "Exclusion Criteria:\n* Pregnancy"
    add_trial(cli, text, title=title, conditions=conditions, **more)


@pytest.mark.parametrize(
    ("title", "conditions", "inclusions", "disease"),
    [
        ("Drug A", ["Carcinoma, Non-Small-Cell Lung"], ["Adult"], "non-small cell lung cancer"),
        ("PK and PD of drug A in asthma", [], ["Adult"], "asthma"),
        ("Drug A", [], ["Adult", "No history of stroke", "Rheumatoid arthritis"], "rheumatoid arthritis"),
        ("Stroke prevention", ["Stroke", "Atrial Fibrillation"], ["Atrial fibrillation"], "atrial fibrillation"),
        ("Drug A", ["Breast Cancer", "Nausea"], ["Metastatic breast cancer"], "breast cancer"),
        ("Drug A", ["Melanoma"], ["Melanoma or bladder cancer"], "melanoma or bladder cancer"),
        ("Drug A", ["Type 2 Diabetes"], ["Type 2 diabetes with obesity or gout"], "type 2 diabetes"),
        ("Drug A", ["Coronary Artery Disease"], ["Coronary artery disease, or two risk factors"], "none"),
        ("A new vaccine", ["Influenza"], ["Aged 65 or more"], "none"),
        ("Drug A", ["Asthma", "Healthy"], ["Asthma"], "none"),
        ("Drug A", ["Zorblax syndrome"], ["Zorblax syndrome", "Hypertension"], "none"),
        ("Drug A", [], ["Zorblax syndrome or gout"], "none"),
        ("Drug A in MDS", [], ["MDS (eligible if treated)", "Anemia or fatigue"], "myelodysplastic syndrome"),
        ("Drug A in AML", [], ["AML with blasts in the blood or marrow"], "acute myeloid leukemia"),
        ("Drug A", ["Melanoma"], ["Melanoma, measurable by RECIST or the standard for solid tumors"], "melanoma"),
        ("Drug A in non-cirrhotic NASH", [], ["Adult"], "non-alcoholic steatohepatitis"),
        ("Drug A in melanoma", [], ["Measurable by the criteria in solid tumors", "Melanoma"], "melanoma"),
        ("Drug A", ["Postoperative Pain"], ["Adult"], "none"),
        ("Drug A", [], ["Non-smoker", "Asthma"], "asthma"),
        ("Drug A", [], ["Undergoing zorblax repair", "Hypertension"], "none"),
        ("Drug A", [], ["A vessel that is measured during hyperemia"], "none"),
        ("Drug A", [], ["HIV-1 antibody negative"], "none"),
        ("Drug A", [], ["Postmenopausal", "Osteoporosis"], "osteoporosis"),
        ("Drug A", [], ["Admitted with trauma", "Type 2 diabetes"], "injury or type 2 diabetes"),
        ("Drug A", [], ["Group 1: melanoma", "Group 2: bladder cancer"], "melanoma or bladder cancer"),
        ("Drug A", [], ["Scheduled for knee arthroplasty"], "knee replacement"),
        (
            "Short dental implants",
            ["Jaw, Edentulous, Partially"],
            ["Adult"],
            "partially edentulous jaw or dental implants",
        ),
        ("Drug A", ["HIV Infections"], ["HIV negative", "Lives where HIV infection is common"], "none"),
        ("Drug A", [], ["Has one of the following risk factors:", "History of breast cancer"], "none"),
        ("Drug A", [], ["Gout, and gives consent"], "gout"),
        ("Drug A", [], ["Adult", "Brain metastases are allowed if stable"], "none"),
    ],
)
def test_the_disease_is_found(cli, title, conditions, inclusions, disease):
    add_notes(cli, note("p", 1, "2024-05-01", "Seen."))
    trial(cli, title, conditions, *inclusions)
    assert cli("trial", "disease", "study.db").stdout.strip() == disease


@pytest.mark.parametrize(
    ("disease", "signs", "no_signs"),
    [
        (
            "NSCLC",
            ["Adenocarcinoma of the lung.", "Lung cancer.", "A 4 cm mass in the right lung.", "Possible NSCLC."],
            ["Her father had lung cancer.", "No lung mass.", "Small cell lung cancer.", "Breast cancer."],
        ),
        (
            "Type 2 Diabetes",
            ["T2DM.", "HbA1c 8.1%.", "Takes metformin.", "Two months of polyuria and polydipsia."],
            ["HbA1c 5.2%.", "Type 1 diabetes. Her diabetes is well controlled.", "Polyuria."],
        ),
        (
            "Hairy Cell Leukemia",
            ["HCL, s/p cladribine.", "Pancytopenia and an enlarged spleen."],
            ["Metformin HCl.", "AML with 30% blasts."],
        ),
        ("Acute Leukemia", ["High-risk T-ALL.", "TdT-positive cells."], ["Hep B ALL negative."]),
        ("NSCLC", ["Stage IV LUAD.", "Takes alectinib.", "RUL squamous carcinoma."], ["RUL pneumonia."]),
        ("Adenocarcinoma of the Breast", ["Invasive lobular carcinoma."], ["Colon cancer."]),
        ("Systemic Sclerosis", ["dcSSc.", "Skin tightening of the hands."], ["Dry skin."]),
        ("Membranous Nephropathy", ["Leg edema and frothy urine."], ["Leg edema."]),
        ("Vulvodynia", ["Provoked vestibulodynia, with pain at the vaginal opening."], ["A year of cough."]),
        ("Appendicitis", ["Fever, with tenderness in the right lower quadrant."], ["Fever and cough."]),
    ],
)
def test_only_those_with_no_sign_are_listed_apart(cli, disease, signs, no_signs):
    days = [(1, "2023-05-01", "Seen."), (2, "2024-05-01", "")]
    add_notes(cli, *(note(text, n, day, said or text) for text in signs + no_signs for n, day, said in days))
    trial(cli, "Drug A", [disease], disease)
    screen(cli, "2024-06-01")
    assert set(listed(cli, "no-sign")) == set(no_signs)


@pytest.mark.parametrize(
    ("disease", "signs", "no_signs"),
    [
        (
            "Cushing Syndrome",
            ["She has easy bruising and a round face."],
            ["She has bruising. Her knee is stiff, swollen and warm, with uric acid crystals."],
        ),
        ("Pericarditis", ["Chest pain, worse with inspiration."], ["Admitted with a pulmonary embolism and dyspnea."]),
    ],
)
def test_a_first_presentation_needs_no_diagnosis(cli, disease, signs, no_signs):
    known = [note("known", 1, "2023-05-01", "Seen."), note("known", 2, "2024-05-01", signs[0])]
    add_notes(cli, *known, *(note(text, 1, "2024-05-01", text) for text in signs + no_signs))
    trial(cli, "Drug A", [disease], disease)
    screen(cli, "2024-06-01")
    assert set(listed(cli, "no-sign")) == {*no_signs, "known"}


def test_a_case_in_unknown_words_is_not_set_apart(cli):
    case = "A 67-year-old widow stays in bed. She says that she is a burden. " + "Her son came with her. " * 4
    add_notes(cli, note("case", 1, "2024-05-01", case), note("call", 1, "2024-05-01", "Left a message. " * 20))
    trial(cli, "Drug A", ["Major Depression"], "Major depression")
    screen(cli, "2024-06-01")
    assert list(listed(cli, "no-sign")) == ["call"]


def test_the_attack_for_which_a_patient_is_seen_is_no_earlier_one(cli):
    add_notes(cli, note("p", 1, "2024-05-30", "Admitted today with acute diverticulitis."))
    trial(cli, "Drug A", ["Diverticulitis"], "Diverticulitis", "No acute diverticulitis in the past 3 months")
    screen(cli, "2024-06-01")
    assert list(listed(cli, "candidates")) == ["p"]


def test_the_trials_own_disease_excludes_no_one(cli):
    add_notes(cli, note("own", 1, "2024-05-01", "Asthma."), note("other", 1, "2024-05-01", "Asthma. COPD."))
    add_trial(cli, "Inclusion:\n* Asthma\nExclusion:\n* Lung disease", title="Drug A", conditions=["Asthma"])
    screen(cli, "2024-06-01")
    assert {patient: row["E1"] for patient, row in listed(cli).items()} == {
        "own": "check: against",
        "other": "excludes",
    }


@pytest.mark.parametrize(
    ("item", "spared", "excluded"),
    [
        ("Exclusion:\n* Cardiovascular disease", "Hypertension.", "Hypertension. Heart failure."),
        ("Exclusion:\n* Hypertension or gout", "Cough.", "Hypertension."),
        ("Exclusion:\n* LVEF < 1 UNL", "LVEF 60%.", "LVEF 30%."),
        ("* No concurrent malignancy\nExclusion:\n* Pregnancy", "Cough.", "Also has breast cancer."),
        (
            "Exclusion:\n* Within 14 days before the first dose, received chemotherapy, radiotherapy or surgery",
            "S/p cholecystectomy. Chemotherapy in 2019.",
            "Radiotherapy on 5/28/2024.",
        ),
        (
            "Exclusion:\n* Potassium of 4.9 mEq/L or higher",
            "K 4.4 on 5/20/2024. Hyperkalemia (K 5.6) in 2021.",
            "K 4.4 on 5/20/2024. Hyperkalemia (K 5.6).",
        ),
        ("* Cardiovascular disease\nExclusion:\n* Pregnancy", "No hypertension.", "No cardiovascular disease."),
        ("* Gefitinib resistance\nExclusion:\n* Pregnancy", "Gefitinib was stopped.", "Never took gefitinib."),
        ("Exclusion:\n* Uncontrolled illness, including hypertension", "Hypertension.", "Uncontrolled hypertension."),
        ("Exclusion:\n* Cardiovascular disease: heart failure", "Hypertension.", "Heart failure."),
        (
            "Exclusion:\n* Stroke or the presence of a small cell component",
            "Non-small cell lung cancer.",
            "A small cell component is seen.",
        ),
        (
            f"Exclusion:\n* Unstable angina. {'Please consult the sponsor. ' * 10}Others should have LVEF over 50%",
            "LVEF 60%.",
            "Unstable angina.",
        ),
        ("Exclusion:\n* Harbor an IDH2 mutation", "IDH1 R132H mutation.", "IDH2 R140Q mutation."),
        ("Exclusion:\n* Patients who received decitabine can not participate", "Cough.", "Received decitabine."),
    ],
)
def test_an_item_excludes_only_those_whom_it_means(cli, item, spared, excluded):
    add_notes(cli, *(note(text, 1, "2024-05-30", f"Lung cancer. {text}") for text in (spared, excluded)))
    add_trial(cli, f"Inclusion:\n* Lung cancer\n{item}")
    screen(cli, "2024-06-01")
    assert (list(listed(cli, "candidates")), list(listed(cli, "excluded"))) == ([spared], [excluded])


@pytest.mark.parametrize(
    "item",
    [
        "A female participant is eligible if she is not pregnant, not breastfeeding, and agrees to contraception",
        "Women who are not breastfeeding",
        "A female participant is eligible if one of the following applies: not fertile OR follows contraceptive advice",
        "Female subjects must be of non-reproductive potential",
    ],
)
def test_a_rule_of_fertility_for_women_excludes_no_man(cli, item):
    add_notes(cli, note("man", 1, "2024-05-30", "A 55-year-old man with lung cancer."))
    add_trial(cli, f"Inclusion:\n* Lung cancer\n* {item}\nExclusion:\n* Stroke")
    screen(cli, "2024-06-01")
    assert list(listed(cli, "candidates")) == ["man"]


def test_the_user_overrules_the_disease(cli):
    add_notes(cli, note("gout", 1, "2024-05-01", "Gout."), note("asthma", 1, "2024-05-01", "Asthma."))
    trial(cli, "Drug A", ["Asthma"], "Able to walk")
    assert "as found in the trial: asthma" in screen(cli, "2024-06-01").stderr
    assert "zorblax" in cli("trial", "disease", "study.db", "zorblax", exits=1).stderr
    cli("trial", "disease", "study.db", "gout")
    assert outlooks(cli, "no-sign") == {}
    assert "as you named it: gout" in screen(cli, "2024-06-01").stderr
    assert outlooks(cli, "no-sign") == {"asthma": "no sign"}


def test_every_disease_with_signs_is_known():
    data = data_file("signs", "chartsift.engine.trials")
    shown = data_file("presentations", "chartsift.engine.trials")
    names = (*data["signs"], *phrases(data["rivals"]), *shown["diseases"], *shown["organs"])
    assert [name for name in names if not builtin_terminology().find(name)] == []
