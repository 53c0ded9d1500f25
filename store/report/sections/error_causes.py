"""Why a run's errors happened, and what to fix next."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from chartsift.engine.plurals import counted
from chartsift.engine.questions.question import Question
from chartsift.engine.stats.bootstrap import Scored
from chartsift.engine.stats.causes import Cause
from chartsift.store.report.sections.links import Links
from chartsift.store.report.tables import Cell, Table, add_sums
from chartsift.store.workflows.results.error_causes import Error
from chartsift.store.workflows.results.evaluate import Evaluation

Errors = Mapping[Question, Sequence[Error]]

_HEADING_AND_REMEDY = {
    Cause.NOT_UNDERSTOOD: ("Unread", "Reword it, or use a model"),
    Cause.NOT_FOUND: ("Not found", "Add the missing terms"),
    Cause.DROPPED: ("Dropped", "Narrow its concepts"),
    Cause.NEGATED: ("Negated", "Check the cue; try a model"),
    Cause.FAMILY: ("Family", "Check the cue; try a model"),
    Cause.HEDGED: ("Hedged", "Check the label; try a model"),
    Cause.OUT_OF_WINDOW: ("Window", "Check window and dates"),
    Cause.SET_ASIDE: ("Aside", "Check the cue; try a model"),
    Cause.DECISION: ("Decision", "Check label and criterion"),
    Cause.CALL_FAILED: ("Failed", "Continue the run"),
    Cause.UNTRACED: ("Untraced", "Mark the evidence"),
}
_ALWAYS_SHOWN = (Cause.NOT_FOUND, Cause.DROPPED, Cause.DECISION)


def cause_tables(evaluation: Evaluation, errors: Errors) -> list[Table[Cell]]:
    cases: defaultdict[tuple[Question, Cause], list[Scored]] = defaultdict(list)
    for question, own in errors.items():
        for error in own:
            cases[question, error.cause].append(error.case)
    links = {question: Links(question.id, evaluation.source.name, evaluation.against.name) for question in errors}
    causes = [cause for cause in Cause if cause in _ALWAYS_SHOWN or any(cause is seen for _, seen in cases)]

    counts = Table[Cell](
        "Why each error happened", ["Question", "Errors", *(_HEADING_AND_REMEDY[c][0] for c in causes)]
    )
    counts.caption = _caption([error for own in errors.values() for error in own])
    for question, own in errors.items():
        every = links[question].count("errors", [error.case for error in own])
        cells = (links[question].count(cause, cases.get((question, cause), []), "bad") for cause in causes)
        counts.add(Cell(question.id, opens=every.opens), every, *cells)
    add_sums(counts)

    remedies = Table[Cell]("What to fix next", ["Question", "Cause", "n", "Try"])
    remedies.caption = "The commonest causes first." if cases else "There is no error among the scored cases."
    for (question, cause), own_cases in sorted(cases.items(), key=lambda item: -len(item[1])):
        count = links[question].count(cause, own_cases)
        row = Cell(question.id), Cell(cause), count, Cell(_HEADING_AND_REMEDY[cause][1], "muted")
        remedies.add(*(cell._replace(opens=count.opens) for cell in row))
    return [counts, remedies]


def _caption(errors: list[Error]) -> str:
    caption = (
        "The evidence was not found; or dropped from the summary; or set aside (negated, family, hedged, out of"
        " window); or the decision was wrong on a good summary."
    )
    if unmarked := sum(not error.marks for error in errors):
        caption += (
            f" No evidence is marked for {unmarked:,} of {counted(len(errors), 'error')}:"
            " there the cause is the likeliest from the summary alone, or untraced."
        )
    return caption


def error_list(errors: Errors) -> Table[Cell]:
    """This names patients."""
    table = Table[Cell]("Each error", ["Question", "Patient", "Note", "Truth", "Answer", "Cause"])
    for question, own in errors.items():
        for case, _, cause, _ in own:
            cells = question.id, case.patient_id, case.note_id or "", *(case.values or (case.truth, case.answer)), cause
            table.rows.append([Cell(cell) for cell in cells])
    return table
