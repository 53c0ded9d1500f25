"""From answers to a patient's outlook for a trial. Only what a chart or a reviewer says can exclude."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import MET, NOT_MET, Answer, Assertion, Basis, Evidence
from chartsift.engine.terminology.concepts import Kind, Terminology
from chartsift.engine.text.dates import Period
from chartsift.engine.trials.doubts import Doubt
from chartsift.engine.trials.sections import Role

SHELF_LIFE = Period.parse("12 months")


class Mark(StrEnum):
    """What one criterion means for one patient. Each is one character, so a patient's row is a string."""

    FITS = "f"
    CLEAR = "c"
    """An exclusion of which the chart shows no sign."""
    SILENT = "s"
    UNDECIDED = "u"
    DOUBT = "d"
    """Against the patient, on a criterion that is not allowed to exclude."""
    AGED = "a"
    """Against the patient, on a value or a denial that the chart has long outlived."""
    OUTDATED = "o"
    """A label that newer evidence may overturn."""
    PENDING = "p"
    """Not answered for the chart as it now is."""
    BLIND = "b"
    """Hidden until a double review is done."""
    ASK = "v"
    """For the visit: no chart can settle it."""
    UNASKED = "n"
    """The chart shows no sign of the trial's disease, so no work was done."""
    AGAINST = "x"


TO_CHECK = (Mark.SILENT, Mark.UNDECIDED, Mark.DOUBT, Mark.AGED, Mark.OUTDATED, Mark.PENDING, Mark.BLIND)


class Marked(NamedTuple):
    marks: str
    eligible_from: datetime.date | None
    """When washouts alone cease to exclude."""
    doubts: dict[int, Doubt]
    """By column."""


class Weight(StrEnum):
    ORDINARY = "ordinary"
    DEFINING = "defining"
    CHECK_ONLY = "check-only"


class Outlook(StrEnum):
    """From best to worst."""

    LIKELY = "likely"
    POSSIBLE = "possible"
    NO_SIGN = "no sign"
    EXCLUDED = "excluded"

    @property
    def is_candidate(self) -> bool:
        return self in (Outlook.LIKELY, Outlook.POSSIBLE)


def mark_of(role: Role, value: str, *, silent: bool = False) -> Mark:
    """`met` on an exclusion means that the excluding thing is true of the patient."""
    if silent:
        return Mark.CLEAR if (role, value) == ("exclusion", NOT_MET) else Mark.SILENT
    if value not in (MET, NOT_MET):
        return Mark.UNDECIDED
    return Mark.FITS if (value == MET) == (role == "inclusion") else Mark.AGAINST


def rests_on_silence(prediction: Answer) -> bool:
    """A chart may hold sentences on a criterion, about a relative perhaps, and still not say."""
    if prediction.basis is Basis.MODEL:
        return not any(evidence.cited for evidence in prediction.evidence)
    return prediction.trace.assumed


def is_outlived(
    cited: Sequence[Evidence], last_entry: datetime.date | None, criterion: Criterion, terminology: Terminology
) -> bool:
    """A diagnosis and a genotype stand, but a score, a result or a denial says how things were on its day."""
    # A criterion that asks for any value, ever or in a window of its own, has said how old one may be.
    if not (cited and last_entry) or any(x.within or (x.bounds and x.when == "ever") for x in criterion.leaves()):
        return False
    oldest = SHELF_LIFE.before(last_entry)
    if not all(e.date and e.date < oldest and (e.value or e.assertion is Assertion.NEGATED) for e in cited):
        return False
    return not any((concept := terminology.find(e.concept)) and concept.kind is Kind.BIOMARKER for e in cited)


class Scale:
    """Judges rows of marks, given each column's role and weight, and which columns ask whether the patient has died."""

    def __init__(self, columns: Sequence[tuple[Role, Weight]], death: Sequence[int] = ()) -> None:
        self._death = death
        self._defining = [i for i, (_, weight) in enumerate(columns) if weight is Weight.DEFINING]
        self._inclusions = [i for i, (role, _) in enumerate(columns) if role == "inclusion"]
        self._needed = self._defining or [i for i in self._inclusions if columns[i][1] is Weight.ORDINARY]

    def outlook(self, marks: str) -> Outlook:
        defining = {marks[column] for column in self._defining}
        if Mark.SILENT in defining and defining <= {Mark.SILENT, Mark.UNDECIDED}:
            return Outlook.NO_SIGN
        if Mark.AGAINST in marks:
            return Outlook.EXCLUDED
        fits = {marks[column] for column in self._needed} - {Mark.ASK} == {Mark.FITS}
        is_in_doubt = Mark.PENDING in marks or Mark.OUTDATED in marks
        is_in_doubt |= any(marks[column] in TO_CHECK for column in self._death)
        return Outlook.LIKELY if fits and not is_in_doubt else Outlook.POSSIBLE

    def rank(self, outlook: Outlook, marks: str) -> tuple[int, ...]:
        """Lower is better."""
        return (
            _ORDER[outlook],
            marks.count(Mark.AGAINST),
            -sum(marks[column] == Mark.FITS for column in self._defining),
            marks.count(Mark.DOUBT) + marks.count(Mark.AGED),
            -sum(marks[column] == Mark.FITS for column in self._inclusions),
            checks_in(marks),
        )


_ORDER = {outlook: place for place, outlook in enumerate(Outlook)}


def checks_in(marks: str) -> int:
    return sum(map(marks.count, TO_CHECK))


class FunnelStep(NamedTuple):
    """One criterion's part in the funnel."""

    column: int
    removes: int
    """Those whom no earlier step removed."""
    left: int
    excludes: int
    """With or without other criteria."""
    alone: int
    """Those who would be candidates but for this criterion."""
    to_check: int
    """Among the candidates."""


def funnel(rows: Iterable[str], width: int) -> list[FunnelStep]:
    """Each step is the criterion that removes the most of those who are left."""
    every = Counter(rows)
    left, steps = every.copy(), list[FunnelStep]()
    excludes = _tally(every, [Mark.AGAINST])
    alone = _tally(Counter({row: n for row, n in every.items() if row.count(Mark.AGAINST) == 1}), [Mark.AGAINST])
    to_check = _tally(Counter({row: n for row, n in every.items() if Mark.AGAINST not in row}), TO_CHECK)
    removes, waiting = excludes.copy(), list(range(width))
    while waiting:
        column = max(waiting, key=removes.__getitem__)
        waiting.remove(column)
        removed = Counter({row: left.pop(row) for row in list(left) if row[column] == Mark.AGAINST})
        steps.append(
            FunnelStep(column, removed.total(), left.total(), excludes[column], alone[column], to_check[column])
        )
        removes -= _tally(removed, [Mark.AGAINST])
    return steps


def _tally(rows: Counter[str], wanted: Sequence[Mark]) -> Counter[int]:
    """How many patients have one of these marks, in each column."""
    columns = map("".join, zip(*rows.elements(), strict=True))
    return Counter({index: sum(map(column.count, wanted)) for index, column in enumerate(columns)})
