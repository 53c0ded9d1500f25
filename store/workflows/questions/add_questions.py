"""Adding the built-in questions, a file of criteria, or a trial."""

import re
from collections.abc import Sequence
from pathlib import Path

from chartsift.engine.eligibility.criteria_file import n2c2_criteria, parse_questions
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.question import ECOG
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.questions.question import Question, Variable, criterion_question, variable_question
from chartsift.engine.trials.trial import Protocol, has_more_pages, parse_eligibility, parse_studies
from chartsift.engine.variables.derivation import derive
from chartsift.store.answers.questions import add_versions, current_questions
from chartsift.store.corpus.imported_files import remember_imported
from chartsift.store.project import Project
from chartsift.store.readers.criteria import read_criteria
from chartsift.store.readers.text import read_text
from chartsift.store.trials.protocols import add_missing_questions, list_trials
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.workflows.questions.add_trial import enter_protocol, group_as_trial, trial_name
from chartsift.store.workflows.questions.term_counts import project_terminology
from chartsift.store.workflows.runs.pipeline import screening_plan

LARGEST_FILE = 50_000_000
MOST_TRIALS_DESCRIBED = MOST_NAMED = 5

_JSON = re.compile(r"\s*(?:\{|\[\s*[{\]])")
_TOML = re.compile(
    r"^\s*(?:\[+\s*(?:criteri(?:on|a)|variables?)\s*\]|(?:criterion|question)\s*=)", re.MULTILINE | re.IGNORECASE
)


def add_questions(project: Project, what: str, trial: str | None = None, *, progress: Listener = unheard) -> str:
    """`what` is `n2c2`, `ps` or a file, and `trial` names the trial that its criteria make. Returns an account."""
    if what.lower() == "ps":
        if trial:
            raise ChartsiftError("Performance status is asked of notes, and cannot be a trial")
        return _store(project, [ECOG])
    if what.lower() == "n2c2":
        return add_criteria(project, n2c2_criteria(), trial)
    path = Path(what)
    if not path.is_file():
        raise ChartsiftError(f"{what} is not n2c2, ps or a file")
    if path.stat().st_size > LARGEST_FILE:
        raise ChartsiftError(f"{what} is over {LARGEST_FILE // 10**6} MB, the limit for a file of criteria")
    is_table = path.suffix.lower() in (".csv", ".tsv", ".xlsx")
    account = (
        add_criteria(project, read_criteria(path), trial)
        if is_table
        else add_text(project, read_text(path), path, trial)
    )
    remember_imported(project, [path])
    return account


def add_text(project: Project, text: str, path: Path | None, trial: str | None) -> str:
    """From a file, or pasted. The text shows its format, since an editor may have added .txt to a file's name."""
    origin, suffix = (str(path), path.suffix.lower()) if path else ("The text", "")
    if _JSON.match(text) or suffix in (".json", ".jsonl"):
        protocols = parse_studies(text, origin)
        if trial and len(protocols) > 1:
            raise ChartsiftError(f"{origin} holds {len(protocols)} studies, which cannot share the name {trial}")
        account = _add_protocols(project, [protocols[0].named(trial_name(trial))] if trial else protocols)
        if has_more_pages(text):
            raise ChartsiftError(
                f"{account}\n{origin} is one page of more. Its studies were added: add the next pages too"
            )
        return account
    if _TOML.search(text) or suffix == ".toml":
        return add_criteria(project, parse_questions(text, origin, project_terminology(project)), trial)
    protocol = parse_eligibility(text, origin)
    return _add_protocols(project, [protocol.named(trial_name(trial or (path.stem if path else "")))])


def add_missing_n2c2(project: Project) -> None:
    known = {question.id for question in current_questions(project)}
    add_criteria(project, [criterion for criterion in n2c2_criteria() if criterion.id not in known])


def add_criteria(project: Project, asked: Sequence[Criterion | Variable], trial: str | None = None) -> str:
    criteria = [each for each in asked if isinstance(each, Criterion)]
    if trial and not criteria:
        raise ChartsiftError("A trial is made of criteria, and these are all variables")
    questions = [
        variable_question(derive(each, project_terminology(project)))
        if isinstance(each, Variable)
        else criterion_question(each)
        for each in asked
    ]
    # A concept that the terminology lacks is refused now, and not in the middle of a run.
    read = screening_plan(project, criteria).screener().criteria
    with project.transaction():
        account = _store(project, questions)
        if trial:
            group_as_trial(project, trial_name(trial), criteria)
            add_missing_questions(project, list_trials(project))
    if unread := [criterion.id for criterion in read if criterion.unread]:
        named = ", ".join(unread[:MOST_NAMED]) + ", …" * (len(unread) > MOST_NAMED)
        account += (
            f". The rules understand {len(unread)} in part or not at all ({named}): "
            "`criterion show` says what is left to check"
        )
    return account


def _add_protocols(project: Project, protocols: Sequence[Protocol]) -> str:
    if not any(protocol.items for protocol in protocols):
        raise ChartsiftError(f"{protocols[0].id} has no eligibility criteria")
    with project.transaction():
        taken = {question.id for question in current_questions(project, with_removed=True)}
        criteria = [criterion for protocol in protocols for criterion in enter_protocol(project, protocol, taken)]
        account = _store(
            project, [criterion_question(criterion) for criterion in criteria], _size(protocols) - len(criteria)
        )
        add_missing_questions(project, list_trials(project))
    if len(protocols) > MOST_TRIALS_DESCRIBED:
        lines = [f"{len(protocols):,} trials, with {_size(protocols):,} criteria"]
        lines += [f"{protocol.id} lists no criteria" for protocol in protocols if not protocol.items]
    else:
        lines = list(map(_describe, protocols))
    return "\n".join([*lines, account])


def _size(protocols: Sequence[Protocol]) -> int:
    return sum(len(protocol.items) for protocol in protocols)


def _describe(protocol: Protocol) -> str:
    inclusions = sum(item.role == "inclusion" for item in protocol.items)
    account = f"Trial {protocol.id}: {len(protocol.items)} {'criterion' if len(protocol.items) == 1 else 'criteria'}"
    account += f", {inclusions} to include and {len(protocol.items) - inclusions} to exclude"
    if conditional := sum(item.conditional for item in protocol.items):
        account += f". Of these, {conditional} may bind only some patients and are check-only"
    return f"{account}. {protocol.limits}" if protocol.limits else account


def _store(project: Project, questions: Sequence[Question], unchanged: int = 0) -> str:
    versions = add_versions(project, questions)
    new, same = versions.count(1), versions.count(None)
    return f"Questions: {new} added, {len(versions) - new - same} changed, {same + unchanged} already there"
