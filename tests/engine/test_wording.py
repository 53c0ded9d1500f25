import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import chart_of

from chartsift.engine.eligibility.criteria import Criterion
from chartsift.engine.eligibility.criteria_file import criterion_toml, n2c2_criteria, parse_criteria
from chartsift.engine.eligibility.describe import describe
from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.eligibility.wording import read_wording
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.builtin import builtin_terminology

# A question, then charts and their answers.
CASES = """
History of gout
  met      Podagra last year.
  not met  Father has gout.
Platelets under 100,000
  met      Plt 85
  met      Platelets 62,000.
  not met  Platelet count 150 x10^9/L
  not met  2019-01-01 Plt 40 || Plt 210
  not met  Well.
Has the patient had a hemoglobin below 10 g/dL?
  met      2019-01-01 Hgb 8.9 || Hgb 13
  met      Haemoglobin 92 g/L
  not met  Hemoglobin A1c 7.2
Absolute neutrophil count ≥ 1,500/mm3
  met      ANC 2.4
  not met  ANC 900
  unknown  Well.
AST and ALT ≤ 2.5 x ULN
  met      AST/ALT 40/52
  not met  AST 30, ALT 400
  unknown  AST 30
eGFR < 30
  met      eGFR 22
  not met  EGFR exon 19 deletion.
On insulin or a sulfonylurea
  met      Meds: glipizide 5 mg.
  met      Takes Lantus.
  not met  Insulin resistance, on metformin.
  not met  2019-01-01 On glyburide. || Glyburide was stopped.
No seizure in the past year
  met      Well.
  met      Last seizure was in 2015.
  met      No seizures since 2015.
  not met  Had a seizure two weeks ago.
Does the patient currently smoke tobacco?
  met      Smokes 1 ppd.
  met      Tobacco: 10 cigarettes a day. Counseled to quit smoking.
  met      Smoking status: Current Every Day Smoker. Smokeless tobacco: Never used.
  met      He has a 40 pack-year history and continues to smoke.
  not met  She smoked 2 packs a day for 30 years. She quit in 1990.
  not met  60 pack-year smoking history, quit 5 years ago.
  not met  Smokes marijuana. No tobacco.
  not met  Her husband smokes.
  not met  Quit smoking in 2003; prior to that, 1 ppd.
  not met  A non-cigarette smoker.
  not met  2015-01-01 Smokes 1 ppd. || Ex-smoker.
Is the patient a former smoker?
  met      Quit smoking in 1990.
  not met  Smokes 1 ppd.
  not met  Never smoked.
Is the patient pregnant?
  met      28 yo at 12 weeks of pregnancy.
  not met  A 2-year-old, the product of a term pregnancy.
  not met  She drank while she was pregnant.
Non-smoker
  met      Denies tobacco.
  not met  Smokes 1 ppd.
Is the patient allergic to penicillin?
  met      ALLERGIES: Penicillin, sulfa.
  not met  Started on penicillin. Allergies: none.
Family history of breast cancer
  met      FH: breast cancer.
  not met  She has breast cancer.
Women aged 18-45
  met      A 30-year-old woman.
  not met  A 30-year-old man.
  not met  2000-01-01 30 yo F. || Well.
  unknown  She is well.
Is the patient obese?
  met      BMI 36.
  not met  BMI 24.
ECOG 0-1 within 28 days
  met      2020-08-03 ECOG 1 || Well.
  met      KPS 90
  not met  2020-08-03 ECOG 1 || ECOG 3
  unknown  2020-08-02 ECOG 1 || Well.
Small cell lung cancer
  met      Extensive stage SCLC.
  not met  Non-small cell lung cancer.
Stage IIIB or IV non-small cell lung cancer
  met      Stage IIIB adenocarcinoma of the lung.
  met      NSCLC with brain metastases.
  not met  Stage IB NSCLC. CKD stage 4.
  not met  Stage IV colon cancer.
  unknown  Stage III NSCLC.
  unknown  NSCLC. Also stage IV colon cancer.
  unknown  NSCLC metastatic to hilar lymph nodes.
EGFR mutation
  met      EGFR L858R.
  not met  Negative for EGFR, ALK and ROS1.
  not met  EGFR wild-type.
  not met  eGFR 55.
HER2-negative breast cancer
  met      Breast cancer, ER positive, HER2 negative.
  not met  HER2 3+ breast cancer.
  unknown  Breast cancer, HER2 pending.
Prior treatment with a checkpoint inhibitor
  met      Progressed on Keytruda.
  not met  Will consider pembrolizumab.
Uncontrolled hypertension
  met      Hypertension, poorly controlled.
  unknown  Hypertension.
  not met  Well.
Renal or hepatic disease
  met      CKD 3.
Alcohol or drug abuse
  not met  Drinks wine.
Hepatitis B or C
  met      HCV.
Diabetes without neuropathy
  met      T2DM.
  not met  T2DM with neuropathy.
At least two of: diabetes, hypertension, obesity
  met      HTN and DM2.
  not met  HTN.
Gout treated with zorblax
  unknown  Gout.
  unknown  Well.
MI more than 6 months ago
  unknown  Admitted with NSTEMI.
"""


def cases():
    question = None
    for line in CASES.strip().splitlines():
        if line.startswith(" "):
            yield question, line[2:10].strip(), line[11:]
        else:
            question = line


def answer(text, **fields):
    return Screener([Criterion(id="C", **fields)]).screen(chart_of(text))[0]


@pytest.mark.parametrize(("question", "value", "text"), list(cases()))
def test_plain_words(question, value, text):
    given = answer(text, question=question)
    assert given.value == value, given.reason


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Metastatic adenocarcinoma of the lung. His cancer is stable.", "not met"),
        ("NSCLC. Basal cell carcinoma excised.", "not met"),
        ("NSCLC. Prostate cancer in 2019.", "met"),
    ],
)
def test_another_malignancy_is_never_the_trials_own(text, value):
    question = "Another malignancy, except non-melanoma skin cancer"
    assert answer(text, question=question, context=("Non-small Cell Lung Cancer",)).value == value
    assert answer(text, question=question).value == value


def test_what_was_not_understood_is_named_and_its_sentences_are_kept():
    given = answer("Retired. Keeps homing pigeons.", question="Exposure to pigeons")
    assert "pigeons" in given.reason
    assert (given.basis, [(span.start, span.end) for span in given.evidence]) == ("rules", [(9, 30)])


def test_stated_fields_are_kept_and_the_rest_derived():
    criterion = Criterion(id="C", question="No fits in the past 2 years", concepts=("seizures",))
    assert describe(read_wording(criterion, builtin_terminology())) == ["No seizures, within 2 years"]


def test_terms_can_be_added_and_left_out():
    assert answer("Keeps pigeons.", question="Keeps birds", terms=("pigeon",)).value == "met"
    assert answer("Podagra.", question="History of gout", leave_out_terms=("podagra",)).value == "not met"


WORDS = "no|gout|or|and|,|(|)|insulin|on|age|>|18|65|years|-|within 6 months|except"
WORDS += "|ECOG|stage IV|platelets|x ULN|such as|female|2 of"


@given(st.lists(st.sampled_from(WORDS.split("|")), min_size=1, max_size=9).map(" ".join))
def test_any_wording_gives_a_criterion_that_survives_saving(question):
    read = read_wording(Criterion(id="C", question=question), builtin_terminology())
    assert read.unread or any(read.leaves())
    assert parse_criteria(criterion_toml(read)) == [read]
    assert Screener([read]).screen(chart_of("45 yo F with gout. Plt 90. ECOG 1."))


def test_the_built_in_criteria_survive_saving():
    assert [parse_criteria(criterion_toml(criterion))[0] for criterion in n2c2_criteria()] == n2c2_criteria()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('concept = ["gout"]', "line 8, field `concept`: there is no such field. Did you mean `concepts`?"),
        (
            'concepts = ["siezures"]',
            "line 8, field `concepts`: the built-in terminology has no 'siezures'. Did you mean",
        ),
        ('within = "a while"', "line 8, field `within`: 'a while' is not a period such as '6 months'"),
        ('if_silent = "no"', "line 8, field `if_silent`: it should be one of 'met', 'not met', 'unknown'"),
        ("within = 6 months", "line 8"),
    ],
)
def test_a_mistake_in_a_file_gets_its_line_field_and_a_suggestion(line, said):
    text = f'[[criterion]]\nid = "A"\nquestion = "Gout"\n\n[[criterion]]\nid = "B"\nquestion = "Fits"\n{line}\n'
    with pytest.raises(ChartsiftError) as raised:
        parse_criteria(text, "own.toml", builtin_terminology())
    assert said in str(raised.value)
