"""The pieces of SQL that define gold, staleness and blinding. Every query that needs one is built from these.

Each is about one question, bound as `:question`. The table of subjects goes by the name `subject`.
"""

from chartsift.engine.questions.question import Question, Unit
from chartsift.store.answers.sources import Source, SourceKind


def agrees(truth: str, answer: str) -> str:
    """Of two values, as the question's type has it. Null if either is."""
    by_type = f"select agree(type, definition, {truth}, {answer}) from questions where id = :question"
    return (
        f"(case {truth} = {answer} when true then true when false then ({by_type} order by version desc limit 1) end)"
    )


def differ(one: str, other: str) -> str:
    """Of two values, neither of which is the truth."""
    return f"not ({agrees(one, other)} and {agrees(other, one)})"


def is_value(value: str, question: Question) -> str:
    """Whether it can be gold."""
    if question.type.is_open:
        return f"{value} not in ('unknown', 'failed')"
    return f"{value} in ({', '.join(map(_quoted, question.type.classes))})"


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _in_double_review(case: str, condition: str = "true") -> str:
    return f"""exists (
        select 1 from sample_members member cross join samples on samples.id = member.sample
        where {same_case("member", case)} and samples.is_double and {condition}
          and :question in (select value from json_each(samples.questions))
    )"""


def reviewers_of(case: str) -> str:
    """The reviewers' standing labels on a case, as `given`: the end of a query, from its table on."""
    return f"""standing given indexed by standing_labels
        where given.rank is not null and given.rank = 3 and given.question = :question and {same_case("given", case)}"""


def is_sealed(case: str, viewer: Source | None = None) -> str:
    """A double-review case is sealed until two have labelled it, and to anyone at work on its sample until they do."""
    waiting = f"(select count(*) from {reviewers_of(case)}) < 2"
    if viewer:
        waiting += f""" or samples.id in (select sample from bookmarks where source = {viewer.id})
            and not exists (select 1 from {reviewers_of(case)} and given.source = {viewer.id})"""
    return _in_double_review(case, f"({waiting})")


def _is_gold() -> str:
    """A label is gold unless a label of better rank stands beside it, or one of its own rank differs.

    Of several that agree, the newest speaks for them. A reference label of `unknown` settles nothing.
    """
    return f"""
        label.rank is not null and label.value != 'unknown' and not exists (
            select 1 from standing other
            where other.rank is not null
              and (other.question, other.patient_id, other.note_id) = (label.question, label.patient_id, label.note_id)
              and (other.rank < label.rank and (other.rank = 1 or other.value != 'unknown')
                   or other.rank = label.rank
                      and (other.answer > label.answer or {differ("other.value", "label.value")}))
        ) and not (label.rank = 3 and {is_sealed("label")})
    """


def answers_of(source: Source | None) -> str:
    """A source's standing answers, as a table with the columns of `standing`."""
    if source and source.kind is SourceKind.GOLD:
        return f"(select * from standing label where label.question = :question and {_is_gold()})"
    return f"(select * from standing where source = {source.id if source else 0} and question = :question)"


def visible_answers_of(source: Source | None, viewer: Source | None = None) -> str:
    """Like `answers_of`, less what a double review still hides. Any screen that shows single cases reads this."""
    if not source or (viewer and source.id == viewer.id):
        return answers_of(source)
    return f"(select * from {answers_of(source)} shown where not {is_sealed('shown', viewer)})"


def subjects_of(question: Question) -> str:
    """What a question is asked of, as a table with `patient_id` and `note_id`."""
    if question.unit is Unit.NOTE:
        return "(select patient_id, note_id, digest from notes)"
    return "(select *, '' as note_id from patients where note_count + row_count)"


def same_case(left: str, right: str) -> str:
    return f"{left}.patient_id = {right}.patient_id and {left}.note_id = {right}.note_id"


def fingerprint(question: Question, source: Source) -> str:
    """What a source's answer rests on. Rules read age and sex from the patient table; a reviewer reads the chart."""
    if question.unit is Unit.NOTE:
        return "cast(subject.digest as text)"
    now = f"'{source.settings.as_of.isoformat()}'" if source.settings.as_of else "subject.index_date"
    death = ("subject.death_date", "subject.vital_status") if question.reads_death else ()
    person = ("subject.birth_date", "subject.sex") if source.is_run else ()
    facts = (f"coalesce(' ' || {fact}, '')" for fact in (now, *person, *death))
    return " || ".join(["subject.digest", *facts])


def is_stale(answer: str, question: Question, source: Source | None) -> str:
    """A prediction goes stale with any edit of its question, and a label only with a change of wording."""
    if not source:
        return "false"
    current = f"(select wording from questions where id = :question and version = {question.version})"
    same_wording = f"select version from questions where id = :question and wording = {current}"
    versions = question.version if source.is_run else same_wording
    return f"({answer}.fingerprint != {fingerprint(question, source)} or {answer}.version not in ({versions}))"


def is_disputed(question: Question, adjudicated: Source) -> str:
    """Reviewers differ on `subject`, or one is unsure, and no adjudication has settled it since."""
    return f"""(
        exists (
            select 1 from (select value from {reviewers_of("subject")}) one, {reviewers_of("subject")}
            and (one.value = 'unknown' or {differ("one.value", "given.value")})
        )
        and not {is_sealed("subject")} and not exists (
            select 1 from {answers_of(adjudicated)} ruling
            where {same_case("ruling", "subject")} and not {is_stale("ruling", question, adjudicated)}
              and ruling.answer > (select max(answer) from {reviewers_of("subject")})
        )
    )"""
