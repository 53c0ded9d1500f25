"""Exporting a source's answers."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.store.answers.log import StoredAnswer
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import GOLD, Source, get_source, newer_rules_notice
from chartsift.store.project import Project
from chartsift.store.results.exported import count_answers, ever_answered
from chartsift.store.review.samples import get_sample
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.writers.formats import Format, format_for
from chartsift.store.writers.selection import Selection
from chartsift.store.writers.whole_file import whole_file, whole_folder

ANSWERS_BETWEEN_REPORTS = 500


def export(
    project: Project,
    out: Path,
    source: str = GOLD,
    *,
    file_format: str | None = None,
    scope: Scope | None = None,
    with_text: bool = False,
    force: bool = False,
    progress: Listener = unheard,
) -> str:
    """Returns an account for the user, with all that the format could not hold."""
    format_, chosen, scope = format_for(out, file_format), get_source(project, source), scope or Scope()
    if format_.needs_text and not with_text:
        raise ChartsiftError(f"{format_.name} holds note text, so it is written only with --with-text")
    sample = get_sample(project, scope.sample) if scope.sample else None
    asked = [question for question in current_questions(project) if not sample or sample.asks(question)]
    counts = {question: count_answers(project, chosen, scope, question) for question in asked}
    questions = _questions(project, chosen, format_, counts)
    if not questions:
        raise ChartsiftError(_nothing_to_export(chosen, scope, format_))
    total, seen = sum(counts[question] for question in questions), Counter[bool]()

    def count(stored: StoredAnswer) -> None:
        if not seen.total() % ANSWERS_BETWEEN_REPORTS:
            progress(Progress(seen.total(), total, "answers"))
        seen[stored.stale] += 1

    selection = Selection(project, chosen, questions, scope, with_text=with_text, on_answer=count)
    paths = [out, out.with_name(out.stem + format_.companion)] if format_.companion else [out]
    with ExitStack() as stack:
        wholes = [
            whole_file(project, path, force=force)
            if format_.ending
            else whole_folder(project, path, ".xml", force=force)
            for path in paths
        ]
        format_.load()(selection, *map(stack.enter_context, wholes))

    written = seen.total() - selection.left_out.total()
    if format_.only:
        selection.left_out[f"as {format_.name} holds only {format_.only}"] = sum(counts.values()) - total
    whose = f"{chosen.name} in {scope}" if scope else chosen.name
    lines = [f"Wrote {written:,} answers of {whose} to {' and '.join(map(str, paths))}"]
    lines += [f"Left out {number:,}, {why}" for why, number in selection.left_out.items() if number]
    lines += [f"Stale, as their chart or question has changed since: {seen[True]:,}"] if seen[True] else []
    return "\n".join(filter(None, [*lines, *selection.remarks, newer_rules_notice(project, chosen)]))


def _questions(project: Project, source: Source, format_: Format, counts: dict[Question, int]) -> list[Question]:
    """Those with answers. REDCap must also be told of labels that were taken back."""
    once = {case[1] for case in ever_answered(project, source)} if format_.name == "redcap" else set()
    return [q for q, count in counts.items() if (count or q.id in once) and format_.only in ("", q.topic)]


def _nothing_to_export(source: Source, scope: Scope, format_: Format) -> str:
    which = f"{f' on {format_.only}' if format_.only else ''}{f' in {scope}' if scope else ''}"
    hint = ". A run's are exported by its name, with --source" if source.name == GOLD else ""
    return f"{source.name} has no answers{which} to export{hint}"
