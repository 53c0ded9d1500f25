"""One source against another. Every case in scope is scored, or set apart for one reason, or unlabelled."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum

import msgspec

from chartsift.engine.questions.question import Question
from chartsift.engine.records import Case, Evidence
from chartsift.engine.stats.bootstrap import Scored
from chartsift.store.answers.gold import agrees, answers_of, is_sealed, is_stale, same_case, subjects_of
from chartsift.store.answers.sources import Source, SourceKind
from chartsift.store.project import Project

_decode_evidence = msgspec.json.Decoder(tuple[Evidence, ...]).decode


class Apart(StrEnum):
    """Why a case that has a label is not scored."""

    WAITING = "waiting"
    DISPUTED = "disputed"
    UNDECIDED = "undecided"
    STALE = "stale"
    UNANSWERED = "unanswered"


class Comparison(msgspec.Struct, frozen=True):
    question: Question
    cases: int
    scored: list[Scored]
    apart: dict[Apart, list[Case]]
    seen: list[Case]
    """The scored cases whose label was given with a prediction on screen."""
    unrecorded: int
    """How many scored labels were imported, with no word of what their author saw."""

    @property
    def unlabelled(self) -> int:
        return max(0, self.cases - len(self.scored) - sum(map(len, self.apart.values())))


def _labels(against: Source) -> str:
    """All that `against` has said, whether or not it stands as the truth."""
    if against.kind is SourceKind.GOLD:
        return "(select * from standing indexed by standing_labels where rank is not null and question = :question)"
    return answers_of(against)


def count_truths(project: Project, against: Source, most: int) -> int:
    """How many labels or answers `against` has given, for all questions. Counting stops at `most`."""
    is_gold = against.kind is SourceKind.GOLD
    given = "indexed by standing_labels where rank is not null" if is_gold else f"where source = {against.id}"
    return project.count(f"select count(*) from (select 1 from standing {given} limit ?)", [most])


def compare(project: Project, question: Question, source: Source, against: Source, within: str) -> Comparison:
    """`within` is an SQL condition on `subject`."""
    # While a double review is under way, even a total would tell one reviewer what the other said.
    hidden = is_sealed("subject") if SourceKind.REVIEWER in (source.kind, against.kind) else "false"
    sql = f"""
        select subject.patient_id, nullif(subject.note_id, ''), truth.value, said.value, {hidden},
               {is_stale("truth", question, against)} or {is_stale("said", question, source)},
               (select max(made.saw_prediction)
                from {_labels(against)} agreeing cross join answers made on made.id = agreeing.answer
                where {same_case("agreeing", "truth")} and agreeing.rank = truth.rank)
        from {answers_of(against)} truth
        cross join {subjects_of(question)} subject on {same_case("subject", "truth")}
        left join {answers_of(source)} said on {same_case("said", "truth")}
        where {within} order by truth.patient_id, truth.note_id
    """
    scored, seen, unrecorded, type_ = [], [], 0, question.type
    apart: dict[Apart, list[Case]] = {why: [] for why in Apart}
    for patient_id, note_id, truth, said, sealed, stale, saw in project.execute(sql, {"question": question.id}):
        if sealed or stale or said is None or not type_.is_value(truth):
            apart[_why_apart(sealed, type_.is_value(truth), stale)].append(Case(patient_id, note_id))
            continue
        classes = type_.class_of(truth), type_.class_of(said, truth)
        scored.append(Scored(patient_id, note_id, *classes, values=(truth, said) if type_.is_open else None))
        unrecorded += saw is None and not against.is_run
        if saw:
            seen.append(Case(patient_id, note_id))
    if against.kind is SourceKind.GOLD:
        for why, case in _short_of_gold(project, question, against, within):
            apart[why].append(case)
    cases = project.count(f"select count(*) from {subjects_of(question)} subject where {within}")
    return Comparison(question, cases, scored, apart, seen, unrecorded)


def _why_apart(sealed: bool, decided: bool, stale: bool) -> Apart:
    if sealed:
        return Apart.WAITING
    return Apart.UNDECIDED if not decided else Apart.STALE if stale else Apart.UNANSWERED


def _short_of_gold(project: Project, question: Question, gold: Source, within: str) -> Iterator[tuple[Apart, Case]]:
    sql = f"""
        select subject.patient_id, nullif(subject.note_id, ''), {is_sealed("subject")}, labelled.differ
        from (
            select patient_id, note_id, min(value) != max(value) and min(rank) > 1 as differ
            from {_labels(gold)} group by patient_id, note_id
        ) labelled cross join {subjects_of(question)} subject on {same_case("subject", "labelled")}
        where not exists (select 1 from {answers_of(gold)} truth where {same_case("truth", "labelled")}) and {within}
    """
    for patient_id, note_id, sealed, differ in project.execute(sql, {"question": question.id}):
        yield Apart.WAITING if sealed else Apart.DISPUTED if differ else Apart.UNDECIDED, Case(patient_id, note_id)


def unlabelled_cases(project: Project, question: Question, against: Source, within: str) -> list[Case]:
    sql = f"""
        select patient_id, nullif(note_id, '') from {subjects_of(question)} subject
        where {within} and not exists (select 1 from {_labels(against)} truth where {same_case("truth", "subject")})
        order by 1, 2
    """
    return [Case(*row) for row in project.execute(sql, {"question": question.id})]


def marked_evidence(project: Project, question: Question, against: Source) -> dict[Case, list[Evidence]]:
    """The passages marked on each current label that agrees with the truth, whoever's label stands as the truth."""
    sql = f"""
        select truth.patient_id, nullif(truth.note_id, ''), made.evidence
        from {_labels(against)} agreeing cross join answers made on made.id = agreeing.answer
        cross join {answers_of(against)} truth on {same_case("truth", "agreeing")}
          and {agrees("truth.value", "agreeing.value")}
        cross join {subjects_of(question)} subject on {same_case("subject", "truth")}
        where made.evidence != '[]' and made.basis = 'reviewer' and not {is_stale("agreeing", question, against)}
    """
    marks: defaultdict[Case, list[Evidence]] = defaultdict(list)
    for patient_id, note_id, evidence in project.execute(sql, {"question": question.id}):
        marks[Case(patient_id, note_id)] += _decode_evidence(evidence)
    return dict(marks)


def silent_value(project: Project, question: Question, run: Source) -> str | None:
    """What a run answered where it found nothing, if it ever did."""
    sql = f"select value from {answers_of(run)} where basis = 'silence' and version = {question.version} limit 1"
    row = project.execute(sql, {"question": question.id}).fetchone()
    return str(row[0]) if row else None
