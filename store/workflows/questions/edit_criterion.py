"""Reading a criterion, and saving a new version: it is asked again, and its answers are compared with the old ones."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.eligibility.criteria_file import no_such_concept
from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.eligibility.tuning import Listing, listed, listed_in_part, unlisted
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.questions.question import Question, criterion_question
from chartsift.engine.terminology.spelling import fold
from chartsift.store.answers.questions import add_question, current_questions, get_question
from chartsift.store.answers.sources import GOLD, RunSettings, Source, get_source, list_runs
from chartsift.store.answers.terminology import setup_of
from chartsift.store.answers.versions import held_out_patients, values_by_patient
from chartsift.store.corpus.notes import corpus_size
from chartsift.store.project import Project
from chartsift.store.trials.columns import has_answered, labels_of, sealed_patients
from chartsift.store.trials.protocols import list_trials, trial_items
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.workflows.runs.run import RunRequest, run


class Effect(StrEnum):
    BROKE = "broke"
    FIXED = "fixed"
    STILL_WRONG = "still wrong"
    OLD_LABEL = "old label"
    UNLABELLED = "unlabelled"


class Moved(NamedTuple):
    """A case whose answer changed."""

    effect: Effect
    patient_id: str
    before: str
    after: str
    gold: str | None


@dataclass
class EditEffects:
    question: str
    version: int | None
    """None if nothing differed."""
    run: str | None = None
    is_first: bool = False
    """There were no earlier answers to compare with."""
    moved: list[Moved] = field(default_factory=list)
    held_out: int = 0
    old_labels: int = 0

    def __str__(self) -> str:
        if not self.version:
            return f"{self.question} is unchanged"
        account = [
            f"Saved {self.question} as version {self.version}" + (f", and ran it in {self.run}" * bool(self.run))
        ]
        if self.run and not self.is_first:
            fixed, broke = (
                sum(case.effect is effect for case in self.moved) for effect in (Effect.FIXED, Effect.BROKE)
            )
            account.append(f"{fixed:,} fixed, {broke:,} broke, {len(self.moved) - fixed - broke:,} otherwise changed")
        if self.held_out:
            account.append(f"Patients in a test split or under blind review are not compared ({self.held_out:,})")
        if self.old_labels:
            account.append(f"Labels given under an older wording are kept, and marked stale ({self.old_labels:,})")
        return ". ".join(account)


def get_criterion(project: Project, id_: str) -> Criterion:
    question = get_question(project, id_)
    if not question.is_criterion:
        raise ChartsiftError(f"{question.id} is built in, and has no terms to edit")
    return question.criterion()


def trial_of(project: Project, id_: str) -> tuple[str, str] | None:
    """The trial that a criterion is an item of, and the protocol's words for it."""
    items = ((trial.id, item) for trial in list_trials(project) for item in trial_items(project, trial.id))
    return next(((trial, item.text) for trial, item in items if item.question.casefold() == id_.casefold()), None)


def protocol_words(project: Project, criterion: Criterion) -> str:
    """Where it has been reworded."""
    _, words = trial_of(project, criterion.id) or ("", "")
    return "" if words.split() == criterion.question.split() else words


def read_criterion(project: Project, criterion: Criterion) -> Criterion:
    """With what its wording gives filled in. A concept that the terminology lacks is refused."""
    return Screener([criterion], setup_of(project).terminology()).criteria[0]


def term_parts(read: Criterion) -> dict[int, str]:
    """The parts that a term can be added to, by their place among the leaves. Age, sex and scores have no terms."""
    named = {place: ", ".join(leaf.concepts or leaf.terms or leaf.phrases) for place, leaf in enumerate(read.leaves())}
    return {place: name for place, name in named.items() if name}


def passed_over(read: Criterion) -> str:
    """What to tell someone who is about to give a criterion terms or fields of its own."""
    words = "" if any(read.leaves()) else ", ".join(read.unread)
    return words and f"The rules will then look only for that, and pass over what they did not understand: {words}"


def with_term(project: Project, criterion: Criterion, term: str, part: int = 0, *, concept: bool = False) -> Criterion:
    """With `concept`, the term stands for the terminology's concept, its synonyms and all that is under it."""
    term = " ".join(term.split())
    if len(fold(term)) < 2:
        raise ChartsiftError("A term needs two letters or digits at least")
    terminology = setup_of(project).terminology()
    if concept and not terminology.find(term):
        raise ChartsiftError(f"{criterion.id}: {no_such_concept(term, terminology)}")
    criterion = unlisted(
        criterion, "leave_out" if concept else "leave_out_terms", lambda name: fold(name) == fold(term)
    )
    read = read_wording(criterion, terminology)
    leaves = list(read.leaves())
    listing: Listing = "concepts" if concept else "terms"
    if not leaves or (term_parts(read) and not (concept or read.parts or read.unread)):
        return listed(criterion, listing, term)
    if part in term_parts(read):
        return replace(listed_in_part(read, leaves[part], listing, term), unread=())
    raise ChartsiftError(f"Part {part + 1} of {read.id} does not look for terms")


def save_criterion(
    project: Project,
    criterion: Criterion,
    run_name: str | None = None,
    *,
    viewer: str = "",
    progress: Listener = unheard,
) -> EditEffects:
    """Only the rules are asked, so that saving never sends text to a model."""
    read_criterion(project, criterion)
    question = criterion_question(criterion)
    old = next((known for known in current_questions(project) if known.id == question.id), None)
    if old and old.definition == question.definition:
        return EditEffects(question.id, None)
    if not corpus_size(project)[1]:
        return EditEffects(question.id, add_question(project, question))
    source = _rules_run(project, old, run_name)
    request = RunRequest(source.name if source else None, source.settings if source else RunSettings(), [question.id])
    before: dict[str, str] = {}
    if old and source and has_answered(project, source, old):
        # Brought up to date first, so that new notes are not taken for the edit's doing.
        run(project, request, progress=progress)
        before = values_by_patient(project, source, old)
    revision = EditEffects(question.id, add_question(project, question), is_first=not before)
    revision.run = run(project, request, progress=progress).name
    _compare(project, revision, get_source(project, revision.run), before, viewer)
    return revision


def _rules_run(project: Project, question: Question | None, preferred: str | None) -> Source | None:
    terminology = setup_of(project).name
    runs = [each for each in list_runs(project) if not each.settings.model and each.settings.terminology == terminology]

    def fit(each: Source) -> tuple[bool, bool]:
        return each.name == preferred, bool(question and has_answered(project, each, question))

    return max(runs, key=fit, default=None)


def _compare(project: Project, revision: EditEffects, source: Source, before: dict[str, str], viewer: str) -> None:
    question, gold = get_question(project, revision.question), get_source(project, GOLD)
    labels, fresh = (values_by_patient(project, gold, question, fresh=fresh) for fresh in (False, True))
    revision.old_labels = sum(label.reworded for label in labels_of(project, question))
    held_out = (held_out_patients(project) | sealed_patients(project, question, viewer)) & before.keys()
    revision.held_out = len(held_out)
    for patient_id, after in values_by_patient(project, source, question).items():
        if patient_id in held_out or (was := before.get(patient_id, after)) == after:
            continue
        if truth := fresh.get(patient_id):
            effect = {after: Effect.FIXED, was: Effect.BROKE}.get(truth, Effect.STILL_WRONG)
        else:
            effect = Effect.OLD_LABEL if patient_id in labels else Effect.UNLABELLED
        revision.moved.append(Moved(effect, patient_id, was, after, labels.get(patient_id)))
    # The rarer changes come first, or a thousand alike would bury them.
    alike, order = Counter((case.before, case.after) for case in revision.moved), list(Effect)
    revision.moved.sort(key=lambda case: (order.index(case.effect), alike[case.before, case.after], case.patient_id))
