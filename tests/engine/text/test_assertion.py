"""Each case is a sentence with its term in braces."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartsift.engine.text.assertion import read_around
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.sentences import sentence_around

CASES = {
    "affirmed": """
        No chest pain, takes {aspirin} daily.
        No fever, no cough, {angina} on stairs.
        Denies fever but has {gout}.
        Without complaints, on {warfarin}.
        No change in his {angina}.
        Per daughter, he had a {stroke} in May.
        His wife reports that {seizures} are rarer.
        Here with her son for {dementia} follow-up.
        Advised to quit {smoking}.
        Do not stop {aspirin}.
        Hold {aspirin} 7 days before surgery.
        Stop warfarin and start {apixaban}.
        Switched from warfarin to {apixaban}.
        {Diabetes} - no retinopathy.
        {MI}, denies chest pain.
        Not a candidate for surgery because of {cirrhosis}.
        Scheduled for amputation for his {foot ulcer}.
        Possible pneumonia, known {COPD}.
        No allergies, {ASA} 81.
        Quit {smoking} in 2001 but restarted last year.
        {Smokes} a pack a day, quit drinking in 2010.
        [X] {Diabetes}  [ ] Stroke
        {Tobacco}: [X] Yes [ ] No
        Continue {aspirin} and stopped clopidogrel.
        Not on insulin, {metformin} only.
        No recurrence of {melanoma}.
        Pain did not improve with {aspirin}.
        Her {asthma} is not controlled.
        {Hypertension}, off lisinopril.
        He is not sure whether to continue, and still takes {fish oil}.
        Mother is well and the patient has {asthma}.
    """,
    "negated": """
        Denies chest pain, dyspnea, {syncope} or palpitations.
        No history of hypertension, {MI}, or stroke.
        He has never been diagnosed with {diabetes}.
        {MI} was ruled out.
        {Tobacco} use: Never
        {Alcohol}: none
        {Tobacco}: [ ] Yes [X] No
        [ ] {Diabetes}
        She does not {smoke} or drink.
        She does not smoke or {drink}.
        A lifelong {nonsmoker}.
        {HIV} negative.
        Discussed {aspirin}, she declines.
        Findings are not consistent with dissection, {embolism}, or infection.
        {Smoking} history: none.
        Avoid NSAIDs and {aspirin}.
        No tobacco, {alcohol}, drugs.
        {Interpreter} needed: No
        {Smoker}? No
    """,
    "family": """
        Father had an {MI} at 50.
        Her adult son, who uses {heroin}, lives nearby.
        {Breast cancer} in her mother.
        {Colon cancer} (father).
        Family history of {diabetes} and stroke.
        Lives with his wife, who has {dementia}.
        Husband {smokes} indoors.
        Cares for her mother with {dementia}.
    """,
    "uncertain": """
        Admitted to rule out {MI}.
        ?{Pneumonia}
        {Angina} vs reflux.
        Findings are concerning for {malignancy}.
        {Pulmonary embolism} is unlikely.
    """,
    "planned": """
        Return if fever or {vomiting}.
        Aspirin for {MI} prevention.
        Risks include bleeding, {stroke} and death.
        She is scheduled for {cholecystectomy}.
        Consider {warfarin}.
        {Colectomy} was recommended.
        Listed for {kidney transplant}.
    """,
    "stopped": """
        Former {smoker}.
        {Smoked} 1 ppd for 30 years, quit in 2004.
        Stop {aspirin} and clopidogrel.
        Stop aspirin and {clopidogrel}.
        {Aspirin}, iron and donepezil were all stopped Feb 3.
        [DISCONTINUED] {potassium chloride} 20 mEq
        {Alcohol abuse}, in remission
        {Glucosamine} - no longer using.
        Switched from {warfarin} to apixaban.
        {THIAMINE} 100MG TAB TAKE ONE AT NOON WITH FOOD      EXPIRED
        {Smoking} status: Former
    """,
    "allergy": """
        Allergic to {aspirin} and sulfa.
        {Penicillin} allergy.
    """,
}


def split(marked):
    before, term, after = re.split("[{}]", marked)
    return before + term + after, len(before), len(before + term)


@pytest.mark.parametrize(
    ("assertion", "case"),
    [(kind, line.strip()) for kind, lines in CASES.items() for line in lines.strip().splitlines()],
)
def test_assertion(assertion, case):
    text, start, end = split(case)
    first, last = sentence_around(text, start, end)
    reading = read_around(text[first:start], text[start:end], text[end:last], can_stop=True)
    assert reading.assertion == assertion
    assert bool(reading.cue) == (assertion != "affirmed")


@pytest.mark.parametrize(
    ("marked", "sentence"),
    [
        ("Seen by Dr. Lee for {gout}. Well.", "Seen by Dr. Lee for gout."),
        ("Lasix 20 mg b.i.d. {Aspirin} 81 mg p.o. daily. Well.", "Aspirin 81 mg p.o. daily."),
        ("HISTORY:1. Gout.2. {Asthma}.PLAN: rest", "Asthma."),
        (
            "She has never had any trouble with her heart and no\r\n{MI} either. Well.",
            "She has never had any trouble with her heart and no\r\nMI either.",
        ),
        ("No allergies\n{aspirin} 81\nlisinopril 5", "aspirin 81"),
        ("Meds • {aspirin} 81 • no insulin", "aspirin 81"),
        ("No fever    {Aspirin} daily    Walks a mile " + "and more " * 20, "Aspirin daily"),
        ("{CREATININE}    1.9 H    1.2\nGLUCOSE 90", "CREATININE    1.9 H    1.2"),
    ],
)
def test_sentences(marked, sentence):
    text, start, end = split(marked)
    assert text[slice(*sentence_around(text, start, end))] == sentence


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        ("FAMILY HISTORY: {Diabetes}, stroke.", "family"),
        ("Family History\nFather: {MI}\n", "family"),
        ("FH: diabetes\n{Gout} flared today.", ""),
        ("FAMILY HISTORY: Diabetes.SOCIAL HISTORY: {Smokes}.", "social"),
        ("Allergies:\n1. Sulfa\n2. {Aspirin}", "allergies"),
        ("Family History:\n- stroke\n\n{Gout} flared today.", ""),
    ],
)
def test_sections(marked, kind):
    text, start, _ = split(marked)
    assert section_at(text, start).kind == kind


@given(st.text("aB1 .:?•\n\r\t", min_size=1, max_size=60), st.data())
def test_a_sentence_holds_its_term(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    first, last = sentence_around(text, start, start + 1)
    assert 0 <= first <= start < last <= len(text)
    assert section_at(text, start).start <= start
