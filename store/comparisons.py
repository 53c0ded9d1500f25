"""One source against another."""

from collections import Counter

from msgspec import Struct

from chartsift.engine.stats.confusion import Confusion
from chartsift.store.project import Project
from chartsift.store.questions import Question
from chartsift.store.relations import answers_of, is_stale, same_case, subjects_of
from chartsift.store.sources import Source


class Comparison(Struct, frozen=True):
    """Every case that `against` answers is in the confusion matrix, or in one of the counts beside it."""

    question: Question
    confusion: Confusion
    unanswered: int
    stale: int
    undecided: int
    """Cases where `against` itself is unknown or failed."""


def compare(project: Project, question: Question, source: Source, against: Source) -> Comparison:
    sql = f"""
        select truth.value, said.value,
               {is_stale("truth", question, against)} or {is_stale("said", question, source)}, count(*)
        from {answers_of(against)} truth
        cross join {subjects_of(question)} subject on {same_case("subject", "truth")}
        left join {answers_of(source)} said on {same_case("said", "truth")}
        group by 1, 2, 3
    """
    pairs: Counter[tuple[str, str]] = Counter()
    apart = {"unanswered": 0, "stale": 0, "undecided": 0}
    for truth, said, stale, count in project.execute(sql, {"question": question.id}):
        if truth not in question.classes:
            apart["undecided"] += count
        elif said is None:
            apart["unanswered"] += count
        elif stale:
            apart["stale"] += count
        else:
            pairs[truth, said] += count
    return Comparison(question, Confusion(pairs), **apart)
