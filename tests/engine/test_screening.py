"""Each case is a chart. Notes are divided by `||`, and may open with their date; the last is on 2020-08-31."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import chart, chart_of

from chartsift.engine.eligibility.criteria_file import n2c2_criteria
from chartsift.engine.eligibility.screener import Screener

SCREENER = Screener(n2c2_criteria())
CASES = """
ABDOMINAL
  met      S/p lap chole 1994.
  met      Her gallbladder was removed years ago.
  met      PSH: TAH-BSO, tonsils.
  met      Two C-sections.
  met      Admitted with partial SBO, resolved with NG tube.
  met      s/p Whipple
  met      Had his appendix out as a child.
  met      No surgeries other than an appendectomy.
  met      s/p RYGB 2015
  met      Hx of right hemicolectomy for a polyp.
  not met  Had a vaginal hysterectomy.
  not met  Inguinal hernia repair and colonoscopy. EVAR in 2018.
  not met  Referred for cholecystectomy.
  not met  No prior abdominal surgery.
  not met  CT: no evidence of small bowel obstruction.
  not met  Mother had a colectomy.
  not met  Considering bariatric surgery.
  not met  Kidney transplant evaluation is under way.
  not met  Will refer to surgery to discuss possible sigmoid colectomy.
  not met  PLAN: Laparoscopic cholecystectomy.
  not met  She declined cholecystectomy.
ADVANCED-CAD
  met      MI in 2009. Has angina on hills.
  met      CAD with stable angina. Meds: aspirin, metoprolol.
  met      Old inferior MI. Stress test showed lateral ischemia.
  not met  Hypertension on lisinopril and amlodipine.
  not met  MI in 2009. No angina. Takes aspirin.
  not met  CAD s/p stent. Meds: aspirin, atorvastatin. Stress test negative for ischemia.
  not met  2016-01-01 Angina on hills. Meds: aspirin, metoprolol. || CABG helped. No angina. Meds: aspirin, metoprolol.
ALCOHOL-ABUSE
  met      He drinks 4-5 beers a day.
  met      52 yo woman. Two glasses of wine every night.
  met      EtOH: a pint of vodka daily.
  met      Alcohol use: Yes. Alcohol/week: 21.0 standard drinks
  met      Drinks heavily.
  met      Admitted in alcohol withdrawal.
  met      2018-01-01 Sober 2 years. || Relapsed, drinking a six pack a night.
  met      Tob: none. EtOH: 3-4 scotches nightly.
  met      2019-01-01 Alcohol dependence, ongoing. || Knee pain.
  not met  52 yo man. Two glasses of wine every night.
  not met  Drinks socially.
  not met  History of alcohol abuse. Sober since 2009.
  not met  Alcohol abuse, in remission.
  not met  Used to drink a fifth a day.
  not met  Drank 10 beers a day for years. He quit in 2010.
  not met  2018-01-01 Drinks 8 beers a day. || No alcohol since rehab.
  not met  2018-01-01 Drinks 8 beers a day. || Now has one beer a week.
  not met  Father was an alcoholic.
  not met  Drinks 8 glasses of water a day.
  not met  Smokes heavily and drinks rarely.
  not met  Denies alcohol abuse.
  not met  Recovering alcoholic.
ASP-FOR-MI
  met      Meds: ASA 81, lisinopril.
  met      Start aspirin 81 mg for primary prevention.
  met      Aspirin for MI prophylaxis.
  met      Meds: Tylenol prn, aspirin 81 mg daily, ibuprofen for pain.
  met      2020-01-01 Aspirin held for bleed. || Resume aspirin.
  met      ALLERGIES: Sulfa. MEDICATIONS: Ecotrin.
  met      Continue DAPT.
  met      She has been taking aspirin.
  met      2019-11-01 Meds: aspirin. || Phone call about a rash.
  not met  ALLERGIES: Aspirin (hives).
  not met  Takes aspirin for headaches.
  not met  Aspirin 325 mg prn.
  not met  2020-01-01 Takes aspirin. || Stopped aspirin after a bleed.
  not met  2018-01-01 Meds: aspirin, metformin. || Meds: metformin, warfarin.
  not met  ASA class II.
  not met  Not on aspirin because of ulcers.
  not met  Meds: aspirin 81. Plan: stop aspirin, start apixaban.
  not met  Will consider aspirin at the next visit.
  not met  Intolerant of aspirin.
  not met  Aspirin was discontinued last year.
CREATININE
  met      Cr 1.4
  met      BUN/Cr 40/2.1
  met      Creatinine 1.1, down from 2.3.
  met      Creatinine rose from 1.0 to 1.8.
  met      creatinine 160 umol/L
  met      Elevated creatinine.
  met      Baseline Cr ~1.6-1.8
  met      No edema, Cr 1.7.
  met      Creatinine on admission was 2.4.
  met      CREATININE   1.1    1.6 H    1.2
  met      Creatinine, Ser 1.52 (H) 0.6 - 1.2 mg/dL
  met      AKI with peak creatinine of 3.
  not met  Creatinine 1.3
  not met  Creatinine 95
  not met  Creatinine clearance 55. Urine creatinine 120.
  not met  BUN and creatinine are 15 and 0.9.
  not met  Microalb/Cr 12
  not met  Hold metformin if creatinine > 1.5.
  not met  CREATININE   1.0   0.7 - 1.4
  not met  Recheck creatinine in 2 weeks.
  not met  Sinemet CR 25 mg daily. Coreg CR 20.
  not met  Creatinine 3/12/20 was 0.9.
  not met  Creatinine was not elevated.
DIETSUPP-2MOS
  met      Meds: MVI, lisinopril.
  met      Takes calcium with vitamin D.
  met      On fish oil, started in 2015.
  met      FeSO4 325 bid.
  met      She takes turmeric for her knees.
  met      Stopped her iron pills three weeks ago.
  met      Meds: Lasix 40 mg daily, potassium 20 mEq daily.
  met      Has taken fish oil since 2010.
  not met  Vitamin D 2000 units daily.
  not met  Takes no vitamins or supplements.
  not met  2020-03-01 Meds: fish oil. || Well.
  not met  Potassium 4.2, calcium 9.1, magnesium 2.0, iron 55.
  not met  Iron deficiency anemia. Vitamin B12 level is normal. Check folate.
  not met  Given IV potassium chloride.
  not met  Atorvastatin calcium 40 mg daily. Losartan potassium 50 mg daily.
  not met  Finished iron over a year ago.
  not met  Takes a vitamin D supplement.
  not met  Vitamin K was given for the high INR.
DRUG-ABUSE
  met      Remote cocaine use.
  met      Smokes marijuana on weekends.
  met      Former IVDU, clean since 2005.
  met      UDS positive for cocaine.
  met      Denies any drug use since 1998.
  met      Opioid use disorder on Suboxone.
  not met  Denies tobacco, alcohol or illicit drug use.
  not met  Drug use: No
  not met  Substance use: 1 ppd, rare beer.
  not met  Her son uses heroin.
  not met  UDS negative for cocaine and amphetamines.
  not met  Never used street drugs.
  not met  She does not smoke, use alcohol or use illicit drugs.
  not met  Cocaine, alcohol and tobacco in pregnancy were denied.
  not met  Follow up with PCP.
ENGLISH
  met      Well.
  met      No interpreter needed.
  met      Bilingual, Spanish-speaking at home.
  met      His wife speaks only Polish.
  met      She works as a court interpreter.
  not met  Seen with a Spanish interpreter.
  not met  Cantonese-speaking woman, daughter translating.
  not met  He does not speak English.
  not met  History obtained via phone interpreter.
  not met  Preferred language: Vietnamese
HBA1C
  met      A1c 9.5
  met      HbA1c 6.5%
  met      A1c 10.2, up from 8.9.
  met      HbA1c 58 mmol/mol
  met      Hemoglobin A1c in March was 7.1%.
  met      A1c at goal at 6.9.
  met      A1c improved from 11.2 to 8.4.
  not met  A1c 9.6
  not met  A1c 6.4, goal A1c <7.
  not met  A1c 11, target 7.
  not met  A1c goal 7%.
  not met  Her mother's A1c is 8.
  not met  Repeat A1c in 7 weeks.
KETO-1YR
  met      Admitted in March with DKA.
  met      2019-10-01 Dx: diabetic ketoacidosis. || Well.
  met      DKA in 2010. Now presents with recurrent DKA.
  not met  DKA in 2010.
  not met  History of DKA.
  not met  No ketoacidosis.
  not met  Reviewed sick day rules to prevent DKA.
  not met  2018-01-01 Recently admitted with DKA. || Recently admitted with DKA.
  not met  Counseled on risk of euglycemic DKA.
  not met  Hyperglycemia without DKA.
MAJOR-DIABETES
  met      Diabetic retinopathy.
  met      DM2 c/b neuropathy.
  met      Type 2 diabetes, CKD stage 3.
  met      Diabetes. s/p left BKA.
  not met  Diabetes, no retinopathy or neuropathy.
  not met  Neuropathy. Father has diabetes.
  not met  Diabetes. Traumatic amputation of a finger.
  not met  Diabetes. Due for diabetic retinopathy screening.
  not met  Diabetes. Diabetic foot exam normal.
  not met  Prediabetes and neuropathy.
MAKES-DECISIONS
  met      72 yo with mild dementia. Daughter is his health care proxy.
  met      2018-01-01 Unresponsive on arrival. || Alert and well.
  met      Pain unresponsive to nitroglycerin.
  met      34 yo woman, here with her 4-year-old son.
  met      2012-01-01 16 yo boy. || Well.
  met      She makes her own medical decisions.
  not met  The patient is a 4-year-old boy.
  not met  Her sister is her legal guardian.
  not met  Advanced dementia.
  not met  He lacks decision-making capacity.
  not met  HCP invoked.
  not met  Consent was obtained from his daughter.
MI-6MOS
  met      2020-02-29 Admitted with NSTEMI. || Well.
  met      s/p STEMI 3 weeks ago.
  met      MI in 2009. Now admitted with NSTEMI.
  met      Recent MI.
  met      CABG 1998, NSTEMI 6/2020.
  met      He had a heart attack in May.
  met      Ruled in for MI.
  not met  2020-02-28 Admitted with NSTEMI. || Well.
  not met  2019-01-05 Admitted with NSTEMI. || A/P: 1. NSTEMI - continue aspirin.
  not met  2019-01-05 Had a STEMI 3 weeks ago. || Had a STEMI 3 weeks ago.
  not met  PMH: MI, gout.
  not met  Old inferior MI on ECG.
  not met  MI 2009, knee surgery 7/2020.
  not met  Mother had a heart attack last month.
  not met  Chest pain, possible NSTEMI. MI ruled out.
  not met  Risks include but are not limited to bleeding, stroke and MI.
  not met  Lives in Detroit, MI.
  not met  No chest pain since his MI.
  not met  Aspirin for MI prevention.
  not met  He had an MI at age 45.
  not met  Acute MI in 2015.
  unknown  Had an MI in 2020.
"""


def cases():
    criterion = None
    for line in CASES.strip().splitlines():
        if line.startswith(" "):
            yield criterion, *re.split(r"\s{2,}", line.strip(), maxsplit=1)
        else:
            criterion = line


@pytest.mark.parametrize(("criterion", "value", "text"), list(cases()))
def test_the_n2c2_criteria(criterion, value, text):
    (answer,) = SCREENER.screen(chart_of(text), [criterion])
    assert answer.value == value, answer.reason


def test_a_reason_reads_like_a_colleagues():
    (answer,) = SCREENER.screen(
        chart(("2019-06-11", "Admitted 5/20 with NSTEMI."), ("2019-08-02", "Well.")), ["MI-6MOS"]
    )
    assert answer.reason == "NSTEMI on 2019-05-20, 74 days before the index date"


def test_an_undated_note_leaves_a_window_unknown():
    assert SCREENER.screen(chart((None, "Admitted with NSTEMI.")), ["MI-6MOS"])[0].value == "unknown"


def test_only_what_the_chart_says_is_not_assumed():
    answers = [SCREENER.screen(chart_of(text), ["MI-6MOS"])[0] for text in ("Well.", "Father had an MI.", "No MI.")]
    assert [(a.basis, a.trace.assumed) for a in answers] == [("silence", True), ("rules", True), ("rules", False)]


def test_a_summary_folds_copies_and_spells_out_abbreviations():
    (summary,) = SCREENER.summarize(chart_of("2020-01-01 s/p MI last month. || s/p MI last month."), ["MI-6MOS"])
    (sentence,) = summary.sentences
    assert (sentence.note_id, sentence.mark) == ("n1", "out of window")
    assert summary.line(sentence) == "status post MI [myocardial infarction] last month."


def test_the_budget_drops_the_least_decisive_and_says_how_many():
    denials = " ".join(f"No MI on the {word * 20} day." for word in "abcdefghijklmnopqrstuvwxyz")
    (summary,) = SCREENER.summarize(chart_of(f"{denials} Admitted with NSTEMI."), ["MI-6MOS"])
    assert summary.sentences[-1].concept == "NSTEMI"
    assert summary.trace.dropped_sentences == len(summary.dropped) == 27 - len(summary.sentences) > 0


PIECES = [
    "no ",
    "MI",
    "aspirin",
    "Cr ",
    "1.9",
    "2/30",
    " ago",
    "3 weeks",
    "İ",
    "😀",
    "\r\n",
    ". ",
    ": ",
    "    ",
    "beers",
    "FH",
    "quit ",
    "/",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_evidence_lies_in_its_note(text):
    for answer in SCREENER.screen(chart(("2020-01-01", text))):
        for span in answer.evidence:
            assert 0 <= span.start <= span.term[0] < span.term[1] <= span.end <= len(text)
