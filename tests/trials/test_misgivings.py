import pytest
from studies import note
from trial_study import add_notes, add_trial, listed, screen

# A role, a criterion, what a candidate's chart says, and what the chart of someone who is ruled out says, if anyone is.
CASES = """
E | Chronic lung disease | Pneumonia in 2015. | COPD.
E | Ductal carcinoma in situ or lobular carcinoma in situ without invasion | Invasive carcinoma with associated DCIS. |
E | Allergy to ibuprofen | Allergy: sulfa. Tolerates ibuprofen. | Allergy: ibuprofen.
E | Active peptic ulcer | Duodenal ulcer 2005. | EGD today shows a duodenal ulcer.
E | Osteoporosis (T-score <= -2.5) | T-score -1.6. | T-score -2.9.
I | History of intracranial hemorrhage | No intracranial hemorrhage. |
I | Normal liver and kidney function | Creatinine 0.38. |
I | Body mass index >85%ile | BMI 27.8. |
I | Largest tumor lesion 5 cm | Tumor size: 1.7 cm. |
I | Lower left ventricular ejection fraction 45% (LVEF <45%) | LVEF 34%. |
I | AST <= 2.5 x the upper-normal limits | AST 44. | AST 400.
E | HIV-positive | Routine labs and HIV/HCV screen sent. | HIV positive.
E | Gestational age less than 37 weeks | G1P0, 41+0 by first trimester scan. | G1P0 at 32 weeks.
E | History of psychosis | Child psych follow-up. | History of psychosis.
E | Organ transplant other than a liver | Liver transplant in 2023. |
E | Wedge resection | S/p right upper lobectomy. | S/p wedge resection.
E | History of TIPS | TIPS only if he rebleeds. | S/p TIPS.
E | Has gout, asthma or COPD, or any history of a fall or of a very odd kind of hyperosmolar state | Cough. | COPD.
I | Active bleeding | No intracranial hemorrhage. |
E | Prior intravenous bisphosphonates | Took alendronate in 2018. | Received IV zoledronic acid in 2023.
I | Age =70 years | A 73-year-old woman. |
E | Active infection | Treated for pneumonia in March. | Admitted today with pneumonia.
E | Psychiatric illness that would limit compliance | Depression. |
E | Other malignancy | Basal cell carcinoma, excised. Bone metastases. | Also has breast cancer.
E | Prior chemotherapy | Plan: a trial, otherwise carboplatin. | Received carboplatin in 2023.
E | Concurrent anticancer therapy | Takes osimertinib. |
E | Chemotherapy within 4 weeks | Neuropathy from paclitaxel. | Cycle 2 of paclitaxel today.
E | Use of corticosteroids | Uses fluticasone nasal spray. | Takes prednisone 20 mg daily.
E | History of ILD, or pneumonitis which required steroids | Reviewed side effects (rash, ILD). | Has ILD.
E | Brain metastases. Patients whose disease is stable may take part | Brain metastases. |
E | Prior anti-PD-1, PD-L1 or CTLA-4 therapy | PD-L1 positive. | Received pembrolizumab in 2023.
E | HCV or HIV infection | HCV and HIV are negative. | HIV infection.
E | Acute myocardial infarction | MI in 2015. | Admitted today with an acute MI.
E | Inotropes (e.g., dobutamine, dopamine) within 30 days | Received dobutamine in 2021. | Dobutamine on 5/28/2024.
E | No neuropathy >= grade 2 | Grade 1 neuropathy. |
E | Alcohol or drug screen positive | Drinks wine on occasion. |
E | Active CNS leukemia | No CNS symptoms. | CSF shows CNS involvement.
E | Proliferative retinopathy | Nonproliferative retinopathy. | Proliferative diabetic retinopathy.
E | Blood pressure > 160 mmHg systolic or > 100 mmHg diastolic | BP 138/84. | BP 150/104.
E | Systolic/diastolic blood pressure > 160/100 mmHg | BP 138/84. | BP 150/104.
E | Active infection | Onychomycosis. | Cellulitis of the leg.
E | HIV infection | Workup for HIV, EBV and CMV was negative. | HIV on Biktarvy.
E | Prior treatment with anakinra | Next step is anakinra. | Started anakinra.
E | Use of other antithrombotic agents (warfarin) | Takes aspirin. | Takes warfarin.
E | NYHA class II-IV HFrEF (LVEF < 35%) | NYHA II. LVEF 55%. |
E | Distant metastatic lesions | No metastases. | Multiple liver metastases.
I | Male, 35-80 years; female, postmenopausal | A 57-year-old man. |
E | Allergies to medications used in the study | Allergies: penicillin. |
I | Weight stable (<3 kg weight change within last 3 months) | Wt 74 kg. |
I | WHO pulmonary hypertension function II-III | ECOG 1. |
E | Corticosteroids within 4 weeks | Prednisone burst for poison ivy 2021. | Started prednisone today.
E | Other malignancy | Skin cancer (SCC), removed. | Also has melanoma.
E | HIV infection | HIV Ag/Ab, HBsAg, HCV: all nonreactive. | HIV, on Biktarvy.
E | Hepatitis B infection | HBcAb+, HBsAg-, on entecavir ppx. | Chronic hepatitis B.
I | No history of esophageal motility disorders | GERD. | Achalasia.
E | Chronic GVHD | GVHD risks were discussed. | Chronic GVHD of the skin.
I | One of the following: 1). Vascular invasion; 2). Tumor diameter >= 4 cm | Adenocarcinoma, 3.6 cm. |
I | ER, PR and HER2 status required | PR negative. |
E | Female; age < 18 | A 48-year-old woman. | A 16-year-old girl.
I | Cohort B: EGFR mutation | EGFR negative. |
I | EGFR mutation | EGFR L858R. | EGFR negative.
I | The tumor contains no EGFR mutations and ALK fusion | EGFR negative. ALK negative. |
I | Patients with hepatitis C must have been cured | No hepatitis C. |
I | Stage IV disease | Stage IIIA, now with progression. | Stage IIIA, with no progression.
I | Karnofsky > 80 | ECOG 1. | ECOG 3.
I | Adequate organ function | Platelets 80. |
I | AST <= 2.5 x ULN if no liver metastasis; AST <= 5 x ULN if liver metastasis | Liver metastases. AST 112. | AST 400.
I | Hemoglobin =8.5 g/dL and =11.5 g/dL | Hgb 10.1. |
I | Must not have received radiotherapy for at least 2 weeks | Radiotherapy in 2021. | Radiotherapy on 5/28/2024.
I | At least one prior line of systemic therapy | Received carboplatin in 2023. | No prior systemic therapy.
E | Taking a benzodiazepine | Lorazepam was reviewed. We went over diazepam. | Takes lorazepam.
E | Taking a benzodiazepine | Lorazepam made her drowsy. | Anxiety: lorazepam 1 mg.
E | Topiramate within 3 months | Topiramate and propranolol were ineffective. | Continue topiramate.
E | Prior topiramate | Topiramate was reviewed as an option. | Tried topiramate.
E | Antibiotics within 7 days | In the past she has been on penicillin. | She is on penicillin.
E | Chemotherapy within 4 weeks | Carboplatin on 2/1/2024. | Carboplatin on 5/21/2024.
E | Prior vincristine | Vincristine and prednisone will start after consent. | Received vincristine in 2021.
E | Compulsorily detained for treatment of a psychiatric or physical (eg, infectious disease) illness | Hepatitis B. |
E | Prior chemotherapy | Cisplatin was discussed. | Lobectomy followed by four cycles of adjuvant cisplatin.
E | Prior vinorelbine | Four cycles of adjuvant vinorelbine are advised. | Lobectomy, then four cycles of vinorelbine.
E | Prior bevacizumab | Plan: paclitaxel with bevacizumab on trial. | Plan: continue bevacizumab.
E | Pregnant | Will take aspirin once pregnant. | She is 12 weeks pregnant.
E | Pregnant, or of childbearing potential and not using contraception | Not pregnant. | She is 12 weeks pregnant.
I | Fertile women must have a negative pregnancy test and use contraception | G1P1. | She is 12 weeks pregnant.
E | Ductal carcinoma in situ | Invasive ductal carcinoma with a focus of DCIS. | DCIS.
E | Kidney failure | CKD stage 3. | ESRD.
E | Cirrhosis or severe hepatitis | Mild hepatitis. | Cirrhosis.
E | Severe asthma; cirrhosis | Mild asthma. | Cirrhosis.
E | Opioid dependence | Denies opioid use. | Opioid dependence.
E | Heart attack within 6 months | Gout, asthma and heart attack. | Admitted with a heart attack.
E | Abscess or fistula close to the tooth to be treated | Has an abscess of the thigh. |
E | Thin or unusual skin of the belly | Thin secretions. |
E | Distant metastases (i.e. liver, lung or bone) | COPD. |
E | Central nervous system (CNS) metastases | Bone metastases. | Brain metastases.
E | Brain metastases, unless treated and stable | Brain metastases, stable. | Symptomatic brain metastases.
I | No CNS disease | Migraine. | Brain metastases.
E | Hepatitis B or C infection | HIV. | Hepatitis C.
E | Uncontrolled angina or myocardial infarction within 6 months | MI in 2015. | MI on 4/2/2024.
E | Radiation within 4 weeks | Chest pain with radiation to the jaw. | Radiation to the hip on 5/20/2024.
I | Able to swallow tablets | Mild dysphagia. |
I | No more than one prior chemotherapy in the metastatic setting | No prior chemotherapy. |
I | Creatinine normal | Creatinine 0.4. | Creatinine 2.4.
I | Bone density > -2.5 T-score | T-score -0.8. |
I | Men or women >18 years of age at the time of screening | A 40-year-old man. | A 12-year-old boy.
I | Aged 18 or more, or of legal age in their country | A 40-year-old man. | A 12-year-old boy.
I | Platelets at least 100 000 cells/microL | Platelets 180. | Platelets 40.
I | LVEF by MUGA scan or 2-D echocardiogram >= 55% | LVEF 60%. | LVEF 30%.
I | LVEF = 50% | LVEF 60%. | LVEF 30%.
I | Karnofsky/Lansky score >= 50 | KPS 80. | KPS 30.
I | ECOG 2 or better | ECOG 1. | ECOG 3.
I | ECOG 0-2 with a life expectancy of 12 weeks | ECOG 1. | ECOG 3.
I | A tumor with an EGFR mutation, and a block that was zibbed at one of the two hubs | EGFR L858R. | EGFR negative.
E | Type I diabetes mellitus | Type 2 diabetes. | Type 1 diabetes.
E | Neuropathy of grade greater than or equal to 2 | Grade 1 neuropathy. | Grade 3 neuropathy.
E | Acute myocardial infarction or stroke in the last 3 months | MI in 2015. | NSTEMI on 5/2/2024.
E | Prior taxane | Assessment and plan: carboplatin, then docetaxel. | Scan is better after docetaxel.
I | Treatment-naive for metastatic disease | Adjuvant carboplatin in 2019. | Received first-line carboplatin in 2023.
E | Interstitial lung disease | Went over rash, diarrhea and ILD. | Has ILD.
I | Bilirubin <= 1.5 x ULN | Bili 9. | Bili 9.4.
I | Bilirubin <= 1.5 x ULN | Creat 64, bili 9. | Creat 0.8, bili 9.
I | Bilirubin <= 1.5 x ULN | Hb 108 g/L, bilirubin 12. | Hb 108 g/L, bilirubin 55.
I | Immunotherapy naïve lung cancer | No treatment so far. | Received pembrolizumab in 2023.
I | Pediatric and young adult patients 10-25 years of age | A 20-year-old woman. | A 60-year-old woman.
I | Assessed by a child life specialist | A 20-year-old woman. |
E | Unmeasurable locally advanced or metastatic lesions | Liver metastases. |
E | Second primary malignancy | Liver bx: adenocarcinoma. | Sigmoid colon bx: adenocarcinoma.
E | Prior hematopoietic stem cell transplantation | Never transplanted. | Had MUD allo-PBSCT 05/2020.
I | NYHA class II, III and IV | NYHA III. | NYHA I.
I | Alkaline phosphatase <= 2.5 x ULN for patients without bone metastases | Bone metastases. ALP 400. |
E | Taxol within 4 weeks (6 weeks for mitomycin) before entering the trial | Had Taxol in 2021. | Taxol on 5/28/2024.
E | QT interval corrected for heart rate (QTc) > 470 ms | QTc 430. | QTc 500.
I | Locally advanced or metastatic lung cancer | Stage IA, now recurrent. | Stage IA.
I | Advanced or metastatic EGFR-mutant lung cancer | Stage IV. EGFR L858R. | Stage IV. EGFR negative.
E | Prior nivolumab, or a zib that is put on or in a cell by a quorb or a wug | Offered nivolumab. | Got nivolumab.
E | CNS metastases. Treated brain mets are allowed if stable | Stable brain mets. | Symptomatic brain mets.
E | Contraindication to anticoagulation (i.e., heparin or warfarin) | Takes warfarin. |
E | Hepatitis B | Completed a three shot series for hepatitis B. | Chronic hepatitis B.
I | Surgery | No surgery. |
E | Blood pressure > 140/90, despite three or more drugs | BP 148/82. |
I | No prior chemotherapy | Time for her first chemotherapy. | Completed chemotherapy in 2021.
I | Hamilton Depression Rating Scale = 18 | HAMD 22. |
I | Women younger than 50 who have never had a zibbing of the chest | A 54-year-old woman. |
E | Age >= 18 years | A 40-year-old man. |
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_only_plain_words_met_by_plain_evidence_exclude(cli, case):
    role, item, spared, excluded = map(str.strip, case.split("|"))
    add_notes(cli, *(note(text, 1, "2024-05-30", f"Lung cancer. {text}") for text in (spared, excluded) if text))
    items = f"* {item}\nExclusion:\n* Pregnancy" if role == "I" else f"Exclusion:\n* {item}"
    add_trial(cli, f"Inclusion:\n* Lung cancer\n{items}")
    screen(cli, "2024-06-01")
    assert list(listed(cli, "candidates")) == [spared]


@pytest.mark.parametrize(
    ("text", "spared", "excluded"),
    [
        ("ECOG 0-2\n* Written consent\n* Nodal involvement\n* Pregnant or nursing", "pT2 N0. Not pregnant.", "ECOG 4."),
        ("Adult\nExclusion:\n* Signed consent\n* ECOG 0-1\n* Hypertension", "ECOG 0. Hypertension.", ""),
        (
            "No heart disease, including:\n* LVEF < 40%\n* ECOG 0-1\n* Bilirubin < 2\nExclusion:\n* Gout",
            "LVEF 38%.",
            "Bilirubin 5.2.",
        ),
        ("Adult\nExclusion:\n* Any of these in the past 6 months:\n* Stroke\n* HIV", "Stroke in 2011.", "HIV."),
        ("One of these:\n* EGFR mutation\n* ALK fusion\n* ECOG 0-1\nExclusion:\n* Gout", "EGFR negative.", "ECOG 3."),
    ],
)
def test_an_item_apart_from_its_heading_or_stem_excludes_no_one(cli, text, spared, excluded):
    add_notes(cli, *(note(said, 1, "2024-05-30", f"Lung cancer. {said}") for said in (spared, excluded) if said))
    add_trial(cli, f"Inclusion:\n* Lung cancer\n* {text}")
    screen(cli, "2024-06-01")
    assert list(listed(cli, "candidates")) == [spared]


def test_with_no_disease_taken_the_cancer_asked_for_still_excludes_no_one(cli):
    add_notes(cli, note("p", 1, "2024-05-30", "Lung cancer with bone metastases."))
    add_trial(cli, "Inclusion:\n* Lung cancer that has zibbed\nExclusion:\n* Malignancy", conditions=["Zorblax"])
    screen(cli, "2024-06-01")
    assert list(listed(cli, "candidates")) == ["p"]


def test_a_normal_value_excludes_where_the_disease_makes_it_abnormal(cli):
    add_notes(cli, *(note(text, 1, "2024-05-30", f"Heart failure. {text}") for text in ("LVEF 30%.", "LVEF 60%.")))
    add_trial(cli, "Inclusion:\n* Heart failure\n* LVEF <= 40%\nExclusion:\n* Pregnancy", conditions=["Heart Failure"])
    screen(cli, "2024-06-01")
    assert list(listed(cli, "candidates")) == ["LVEF 30%."]


def test_the_items_under_a_bulleted_cohort_exclude_no_one(cli):
    add_notes(cli, note("p", 1, "2024-05-30", "Lung cancer. EGFR negative."))
    add_trial(cli, "Inclusion:\n* Lung cancer\n* Expansion cohort:\n* EGFR mutation\nExclusion:\n* Pregnancy")
    screen(cli, "2024-06-01")
    assert list(listed(cli, "candidates")) == ["p"]
