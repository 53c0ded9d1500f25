"""Where each sample's review stands."""

from collections import Counter
from dataclasses import dataclass

from chartsift.store.answers.questions import current_questions
from chartsift.store.project import Project
from chartsift.store.review.bookmarks import labels_given
from chartsift.store.review.samples import Sample, list_members, list_samples


@dataclass(frozen=True)
class SampleStatus:
    sample: Sample
    questions: list[str]
    labelled: Counter[str]
    """By reviewer."""
    strata: Counter[tuple[str, float]]
    """The number of members, by stratum and weight."""
    splits: Counter[str]

    @property
    def cases(self) -> int:
        return self.sample.size * len(self.questions)


def sample_status(project: Project, sample: Sample) -> SampleStatus:
    questions = [question for question in current_questions(project) if sample.asks(question)]
    members = list_members(project, sample)
    return SampleStatus(
        sample,
        [question.id for question in questions],
        sum((Counter(labels_given(project, sample, question)) for question in questions), Counter()),
        Counter((member.stratum, member.weight) for member in members),
        Counter(member.split for member in members if member.split),
    )


def sample_statuses(project: Project) -> list[SampleStatus]:
    return [sample_status(project, sample) for sample in list_samples(project)]
