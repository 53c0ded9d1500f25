"""Samples, and how far their review has come."""

from rich.text import Text

from chartsift.engine.plurals import counted
from chartsift.store.workflows.review.samples import SampleStatus
from chartsift.tui.display import bar, one_line, plain
from chartsift.tui.views.grid import Grid


def sample_table(statuses: list[SampleStatus]) -> Grid:
    rows = [
        [
            one_line(status.sample.name, "bold"),
            Text(_members(status)),
            one_line(status.questions[0] if len(status.questions) == 1 else counted(len(status.questions), "question")),
            Text("double" if status.sample.is_double else "single"),
            Text("  ").join(_progress(name, done, status.cases) for name, done in sorted(status.labelled.items()))
            or Text("none yet", "muted"),
        ]
        for status in statuses
    ]
    return Grid("Samples", ["Sample", "Of", "For", "Review", "Labels"], rows)


def describe_sample(status: SampleStatus, *, with_design: bool) -> Text:
    """How a sample was drawn says what was predicted for its members, so a blind reviewer is not told."""
    design = status.sample.design
    lines = [f"{status.sample.name}: {_members(status)}, for {', '.join(status.questions)}."]
    if with_design:
        how = f"stratified by the predictions of {design.run}" if design.stratified else "at random"
        limits = [f"cohort {design.cohort}"] if design.cohort else []
        limits += [f"cases that {design.run} answered by {design.basis}"] if design.basis else []
        population = round(sum(weight * count for (_, weight), count in status.strata.items()))
        lines.append(f"Drawn {how} from {population:,}{''.join(f', {limit}' for limit in limits)}, seed {design.seed}.")
        strata = sorted(status.strata.items())
        lines += [f"  {name}: {count:,} of {count * weight:,.0f}" for (name, weight), count in strata if name]
    if status.splits:
        lines.append(f"Split: {', '.join(f'{count:,} {side}' for side, count in sorted(status.splits.items()))}.")
    return plain("\n".join(lines))


def _members(status: SampleStatus) -> str:
    return counted(status.sample.size, status.sample.unit)


def _progress(name: str, done: int, cases: int) -> Text:
    return Text.assemble(one_line(name), " ", bar(done / (cases or 1), 4), (f" {done:,}/{cases:,}", "muted"))
