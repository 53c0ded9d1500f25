"""The samples, splits and cohorts that a review or an evaluation can keep to."""

from chartsift.store.corpus.cohorts import list_cohorts
from chartsift.store.project import Project
from chartsift.store.results.origins import list_splits
from chartsift.store.review.samples import list_samples
from chartsift.store.review.scope import Scope
from chartsift.tui.screens.common.choose import Choice


def scope_choices(project: Project) -> list[Choice]:
    choices = [Choice(Scope(), "The whole project")]
    for sample in list_samples(project):
        choices.append(Choice(Scope(sample.name), sample.name, f"sample of {sample.size:,}"))
        choices += [Choice(Scope(sample.name, s), sample.name, f"its {s} split") for s in list_splits(project, sample)]
    choices += [Choice(Scope(split=split), split, "split of the patient table") for split in list_splits(project)]
    return choices + [Choice(Scope(cohort=cohort.name), cohort.name, "cohort") for cohort in list_cohorts(project)]
