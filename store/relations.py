"""The pieces of SQL that define gold and staleness. Every query that needs either is built from these.

Each is about one question, bound as `:question`. The table of subjects goes by the name `subject`.
"""

from chartsift.store.questions import Question
from chartsift.store.sources import Source, SourceKind

# A label is gold unless a label of better rank stands beside it, or one of its own rank differs.
# Of several that agree, the newest speaks for them. A reference label of `unknown` settles nothing.
_GOLD = """
    label.rank is not null and label.value != 'unknown' and not exists (
        select 1 from standing other
        where other.rank is not null
          and (other.question, other.patient_id, other.note_id) = (label.question, label.patient_id, label.note_id)
          and (other.rank < label.rank and (other.rank = 1 or other.value != 'unknown')
               or other.rank = label.rank and (other.value != label.value or other.answer > label.answer))
    )
"""


def answers_of(source: Source | None) -> str:
    """A source's standing answers, as a table with the columns of `standing`."""
    if source and source.kind is SourceKind.GOLD:
        return f"(select * from standing label where label.question = :question and {_GOLD})"
    return f"(select * from standing where source = {source.id if source else 0} and question = :question)"


def subjects_of(question: Question) -> str:
    """What a question is asked of, as a table with `patient_id` and `note_id`."""
    if question.per_note:
        return "(select patient_id, note_id, digest from notes)"
    return "(select *, '' as note_id from patients where note_count)"


def same_case(left: str, right: str) -> str:
    return f"{left}.patient_id = {right}.patient_id and {left}.note_id = {right}.note_id"


def fingerprint(question: Question, source: Source) -> str:
    """What a source's answer rests on. Rules read age and sex from the patient table; a reviewer reads the chart."""
    if question.per_note:
        return "cast(subject.digest as text)"
    if not source.is_run:
        return "subject.digest || coalesce(' ' || subject.index_date, '')"
    now = f"'{source.settings.as_of.isoformat()}'" if source.settings.as_of else "subject.index_date"
    facts = (f"coalesce(' ' || {fact}, '')" for fact in (now, "subject.birth_date", "subject.sex"))
    return " || ".join(["subject.digest", *facts])


def is_stale(answer: str, question: Question, source: Source | None) -> str:
    """A prediction goes stale with any edit of its question, and a label only with a change of wording."""
    if not source:
        return "false"
    current = f"(select wording from questions where id = :question and version = {question.version})"
    same_wording = f"select version from questions where id = :question and wording = {current}"
    versions = question.version if source.is_run else same_wording
    return f"({answer}.fingerprint != {fingerprint(question, source)} or {answer}.version not in ({versions}))"
