import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import cases_in, chart_of

from chartsift.engine.eligibility.criteria_file import criterion_toml, n2c2_criteria, parse_criteria
from chartsift.engine.eligibility.describe import describe
from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.trials.sections import split_eligibility
from chartsift.engine.trials.trial import Protocol


def answer(text, **fields):
    return Screener([Criterion(id="C", **fields)]).screen(chart_of(text))[0]


@pytest.mark.parametrize(("question", "value", "text"), cases_in("engine/eligibility/wording_cases.txt"))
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
    given = answer("Retired. Keeps homing pigeons.", question="Able to handle pigeons")
    assert "pigeons" in given.reason
    assert (given.basis, [(span.start, span.end) for span in given.evidence]) == ("rules", [(9, 30)])


def test_the_words_that_set_a_mention_aside_come_last_and_briefly():
    criterion = Criterion(id="C", question="Prior chemotherapy for NSCLC")
    (line,) = describe(read_wording(criterion, builtin_terminology()))
    assert line == "chemotherapy, ever, not beside “Hodgkin” or the like"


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


@pytest.mark.parametrize(
    ("studied", "text", "value"),
    [
        ("Non-small Cell Lung Cancer", "Stage IV NSCLC.", "not met"),
        ("Non-small Cell Lung Cancer", "Stage IV NSCLC. Breast cancer diagnosed last month.", "met"),
        ("Diabetes", "Stage IV NSCLC.", "met"),
    ],
)
def test_a_cancer_trial_that_excludes_malignancy_means_another(studied, text, value):
    assert answer(text, question="Malignancy within 3 years", role="exclusion", context=(studied,)).value == value


def test_a_word_that_counts_only_in_notes_leads_to_no_suggestion():
    assert "sign of childhood" not in builtin_terminology().suggest("mom")


@pytest.mark.parametrize(
    ("question", "basis"),
    [
        ("Willing to use contraception", "ask"),
        ("Life expectancy of at least 3 months", "ask"),
        ("Any condition that, in the investigator's opinion, makes the patient unsuitable", "ask"),
        ("Age 18 or older and able to give consent", "ask"),
        ("Patients unable to consent", "ask"),
        ("Any illness that could affect the results of the study", "ask"),
        ("Zorbly gout and able to give consent", "rules"),
        ("On an oral contraceptive", "silence"),
    ],
)
def test_what_no_chart_settles_is_asked_at_the_visit(question, basis):
    assert answer("A 40-year-old woman with gout.", question=question).basis == basis


def test_a_partial_answer_says_what_was_found_and_what_is_left_and_marks_each_part():
    given = answer("Heart failure.", question="Heart failure despite wugs, or gout")
    assert given.reason == "Heart failure on 2020-08-31; check: “despite wugs”"
    assert given.trace.parts == "??-"


def test_the_summary_holds_a_related_test_that_decides_nothing():
    given = answer("Retired. INR 3.1 today.", question="Coagulopathy despite wugs")
    assert [(span.start, span.cited) for span in given.evidence] == [(9, False)]


def test_a_trials_abbreviation_is_learnt_from_its_other_criteria():
    items = split_eligibility("Inclusion Criteria:\n- Peripheral neuropathy (PN)\n- No PN")
    assert Protocol("T", tuple(items)).criterion(items[1], "C").abbreviations == (("PN", "Peripheral neuropathy"),)
    fields = {"question": "History of RF", "abbreviations": (("RF", "rheumatic fever"),)}
    assert answer("Had rheumatic fever as a child.", **fields).value == "met"
