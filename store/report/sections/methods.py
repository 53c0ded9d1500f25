"""A paper's methods, written from what the project recorded."""

from collections.abc import Iterator
from importlib.metadata import version

from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.performance.question import PERFORMANCE_STATUS
from chartsift.engine.plurals import counted
from chartsift.engine.questions.question import Unit
from chartsift.engine.records import Basis
from chartsift.engine.stats.bootstrap import RESAMPLES, SEED
from chartsift.store.answers.sources import Source, SourceKind
from chartsift.store.report.tables import Cell, Table, number
from chartsift.store.workflows.results.evaluate import Evaluation
from chartsift.store.workflows.results.provenance import Drawn, Provenance

_BASES = {
    Basis.MODEL: "by the model",
    Basis.RULES: "by rules",
    Basis.SILENCE: "by silence (nothing relevant was found)",
    Basis.ASK: "left to ask at the visit",
}
_MAKERS = {
    SourceKind.ADJUDICATION: "settled in adjudication",
    SourceKind.REFERENCE: "imported as reference labels",
    SourceKind.REVIEWER: "given by reviewers",
    SourceKind.RUN: "given by a run",
}


def methods(evaluation: Evaluation, made: Provenance, baseline: Source | None) -> list[str]:
    answers = [*_corpus(evaluation, made), *_answers(evaluation, evaluation.source, made), *_bases(made)]
    others = [_answers(evaluation, baseline, made)] if baseline else []
    labels = [*map(_sample, made.samples), *_labels(evaluation, made)]
    return [" ".join(sentences) for sentences in (answers, *others, labels, _statistics(evaluation, bool(baseline)))]


def question_table(evaluation: Evaluation) -> Table[Cell]:
    questions = [result.question for result in evaluation.scored]
    rows = [[Cell(each.id), number(each.version), Cell(each.wording)] for each in questions]
    return Table[Cell]("The questions", ["Question", "Version", "Wording"], rows)


def _corpus(evaluation: Evaluation, made: Provenance) -> Iterator[str]:
    yield f"The corpus held {counted(made.notes, 'note')} of {counted(made.patients, 'patient')}."
    if made.cohort and made.cohort.filters:
        yield f"Evaluation was limited to the cohort {made.cohort.name} ({made.cohort.definition})."
    if evaluation.scope.split:
        yield f"Only the {evaluation.scope.split} split was scored."
    asked = []
    if count := len(evaluation.criteria):
        asked.append(f"{count:,} eligibility {'criterion' if count == 1 else 'criteria'}, answered for each patient")
    for question in (result.question for result in evaluation.variables):
        what = question.variable().measure or f"(a {question.type_name})"
        asked.append(f"{question.id} {what}, answered for each {question.unit}")
    yield f"The questions were {', and '.join(asked)}."


def _answers(evaluation: Evaluation, source: Source, made: Provenance) -> Iterator[str]:
    if not source.is_run:
        yield f"The answers scored as {source.name} were labels."
        return
    settings, model = source.settings, source.settings.model
    rules = "; ".join(made.rules[source.name])
    yield f"The run “{source.name}” dates from {str(source.started_at)[:10]} ({rules})."
    if evaluation.criteria or any(result.question.unit is Unit.PATIENT for result in evaluation.variables):
        if not (model and model.full_text):
            yield (
                f"For each question, the sentences that name its concepts in the {settings.terminology} terminology"
                " were gathered into a dated summary."
            )
        now = settings.as_of or "each patient's index date or, without one, their latest note"
        yield f"Time windows were counted back from {now}."
    if any(result.question.topic == PERFORMANCE_STATUS for result in evaluation.variables):
        yield _performance_status(model)
    if not model:
        yield "No language model was used."
        return
    yield (
        f"The model {model.endpoint.model} was given {'the full text' if model.full_text else 'the summaries'},"
        f" under the {model.protocol} protocol, with a context of {model.context:,} tokens."
    )
    if source is evaluation.source and (usage := made.usage):
        tokens = "about " * usage.estimated + counted(usage.tokens, "token")
        yield f"It took {counted(usage.calls, 'call')} and {tokens}."


def _performance_status(model: ModelSettings | None) -> str:
    if not model:
        return "Performance status was read from each note by rules, with Karnofsky scores converted to ECOG grades."
    if model.full_text:
        return "For performance status, the model read each note."
    return "For performance status, the model read the passages around keywords; a note with none was not reported."


def _bases(made: Provenance) -> Iterator[str]:
    for subject, bases in made.bases.items():
        if counts := ", ".join(f"{bases[basis]:,} {how}" for basis, how in _BASES.items() if bases[basis]):
            yield f"Its answers for the {subject} were: {counts}."


def _sample(drawn: Drawn) -> str:
    sample, design = drawn.sample, drawn.sample.design
    frame = f"{drawn.population:,}"
    frame += f" that {design.run} answered by {design.basis}" if design.basis else ""
    frame += f" in the cohort {design.cohort}" if design.cohort else ""
    if sample.unit is Unit.NOTE and not (design.any_note or design.basis):
        frame += " (one note with a keyword for each patient)"
    strata = f", stratified by the answers of {design.run}" if design.stratified and not design.basis else ""
    split = f", and split by patient with {design.test_share:.0%} for testing" if design.test_share else ""
    return (
        f"The sample “{sample.name}”, of {counted(sample.size, sample.unit)},"
        f" was drawn at random (seed {design.seed}) from {frame}{strata}{split}."
        + " It was set for blind review by two reviewers."
        * sample.is_double
    )


def _labels(evaluation: Evaluation, made: Provenance) -> Iterator[str]:
    makers = ", ".join(f"{made.makers[kind]:,} {how}" for kind, how in _MAKERS.items() if made.makers[kind])
    yield f"The reference standard ({evaluation.against.name}) had {counted(made.makers.total(), 'value')}: {makers}."
    if made.reviewers:
        yield f"Labels came from {counted(len(made.reviewers), 'reviewer')} ({', '.join(made.reviewers)})."
    if made.rulings:
        yield f"Adjudication was by {', '.join(sorted({name for name, _ in made.rulings}))}."
    if own := sum(count for (_, is_own), count in made.rulings.items() if is_own):
        yield f"In {counted(own, 'case')}, that was one of the case's own reviewers."
    pairs = [pair.confusion for each in made.agreements for pair in each.pairs if pair.confusion.n]
    if pairs:
        both, agreed = sum(pair.n for pair in pairs), sum(pair.correct for pair in pairs)
        kappas = sorted(pair.kappa for pair in pairs if pair.kappa is not None)
        span = " to ".join(dict.fromkeys(f"{kappa:z.2f}" for kappa in kappas[:1] + kappas[-1:])) or "undefined"
        yield f"Before adjudication they agreed on {agreed:,} of {both:,} pairs of labels (Cohen's kappa {span})."
    elif made.reviewers:
        yield "No case had two reviewers' labels, so their agreement was not measured."
    comparisons = [result.comparison for result in evaluation.labelled]
    scored, unrecorded = sum(len(each.scored) for each in comparisons), sum(each.unrecorded for each in comparisons)
    yield f"In all, {counted(scored, 'case')} could be scored."
    if unrecorded < scored and not evaluation.against.is_run:
        yield f"Of their labels, {sum(len(each.seen) for each in comparisons):,} had a prediction on screen."
    if unrecorded:
        yield f"For {counted(unrecorded, 'imported label')}, blinding was not recorded."
    unlabelled = sum(each.unlabelled for each in comparisons)
    if left_out := ", ".join(filter(None, [f"{unlabelled:,} unlabelled" * bool(unlabelled), evaluation.left_out])):
        yield f"Left out were {left_out}."


def _statistics(evaluation: Evaluation, paired: bool) -> Iterator[str]:
    yield "An answer of unknown, or one that failed, was counted as wrong."
    if evaluation.criteria:
        yield "Micro and macro F1 follow the official scorer of the 2018 n2c2 cohort selection challenge."
    yield (
        "Shares have Wilson 95% intervals. Other figures have bias-corrected and accelerated bootstrap intervals,"
        f" from {RESAMPLES:,} resamples of patients (seed {SEED}). Where an outcome was never seen and so could not"
        " be resampled, half a patient with it was added for the interval."
    )
    if any(result.weighted.sample for result in evaluation.scored):
        yield (
            "Cases of a stratified sample were weighted by their stratum's population over its scored members;"
            " Wilson intervals then used the effective sample size, and resampling was within strata."
        )
    if paired:
        yield "The two runs were compared on the cases scored for both, by a paired bootstrap and McNemar's exact test."
    yield f"Figures were computed with chartsift {version('chartsift')} and NumPy {version('numpy')}."
