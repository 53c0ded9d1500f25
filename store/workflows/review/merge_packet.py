"""Merging a packet's labels back. It is one transaction, and what came in before is passed over."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.engine.records import Answer, Basis, Case
from chartsift.store.answers.log import add_label, fingerprint_of, get_answer, retract_label
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import Source, SourceKind, claim_source, find_source, list_sources
from chartsift.store.project import Project
from chartsift.store.review.blinding import Exposure, last_answer_id, mind_revision
from chartsift.store.review.history import PastLabel, label_history
from chartsift.store.review.packets import cover_of, find_merged, identity_of, put_merged, token_for, wordings
from chartsift.store.review.remarks import Remarks, get_remarks, list_remarks, put_remarks
from chartsift.store.workflows.progress import Listener, unheard

UNKNOWN_VERSION = 0


class Fate(StrEnum):
    ADDED = "added"
    ALREADY_THERE = "already merged"
    UNDONE = "undone since the last merge"
    OLDER = "older than the reviewer's label here"
    NO_CASE = "on cases or questions that the project does not have"


class Doubt(StrEnum):
    OTHER_TEXT = "made on other text"
    OTHER_WORDING = "made on another wording of the question"
    OTHER_VERSION = "made on another version of the question, with the same wording"


@dataclass
class MergeReport:
    reviewers: list[str]
    fates: Counter[Fate] = field(default_factory=Counter)
    flagged: list[tuple[str, Case, Doubt]] = field(default_factory=list)

    def __str__(self) -> str:
        fates = ", ".join(f"{self.fates[fate]:,} {fate}" for fate in Fate if self.fates[fate] or fate is Fate.ADDED)
        doubts = Counter(doubt for *_, doubt in self.flagged)
        flagged = "".join(f". Flagged: {count:,} {doubt}" for doubt, count in doubts.items())
        return f"Labels by {', '.join(self.reviewers) or 'no one'}: {fates}{flagged}"


def merge_packet(project: Project, path: Path, *, progress: Listener = unheard) -> MergeReport:
    if not path.is_file():
        raise ChartsiftError(f"There is no packet at {path}")
    with Project(path) as packet:
        cover = cover_of(packet)
        if not cover:
            raise ChartsiftError(f"{path} is a project, not a packet. The project comes first, then the packet")
        if cover.origin != identity_of(project):
            raise ChartsiftError(f"{path} was made from another project, whose ids may mean other patients")
        # Someone who only commented or flagged has no label to be listed by.
        sources = filter(None, [*list_sources(packet), find_source(packet, cover.reviewer)])
        reviewers = list({source.id: source for source in sources if source.kind is SourceKind.REVIEWER}.values())
        report = MergeReport([reviewer.name for reviewer in reviewers])
        with project.transaction():
            here = {question.id: question for question in current_questions(project)}
            for theirs in reviewers:
                reviewer = claim_source(project, theirs.name, SourceKind.REVIEWER)
                for asked in current_questions(packet):
                    labels = label_history(packet, asked, only=theirs)
                    if asked.id not in here:
                        report.fates[Fate.NO_CASE] += sum(label.stands for label in labels)
                        continue
                    merge = _Merge(project, reviewer, here[asked.id], wordings(packet, asked.id), report)
                    merge.take_remarks(list_remarks(packet, theirs, asked))
                    for label in labels:
                        merge.take_label(label)
    return report


class _Merge:
    """One reviewer's work on one question."""

    def __init__(
        self, project: Project, reviewer: Source, question: Question, theirs: dict[int, str], report: MergeReport
    ) -> None:
        self._project, self._reviewer, self._question, self._report = project, reviewer, question, report
        self._their_wordings, self._wordings = theirs, wordings(project, question.id)
        self._exposure = Exposure(project, reviewer, question)
        self._last_answer = last_answer_id(project)
        self._from_this_packet: set[int | None] = set()

    def take_remarks(self, remarks: list[tuple[Case, Remarks]]) -> None:
        for case, remark in remarks:
            token = self._token(case, remark)
            if self._fingerprint(case) and not find_merged(self._project, token):
                put_remarks(self._project, self._reviewer, self._question, case, remark)
                put_merged(self._project, token, case.patient_id)

    def take_label(self, label: PastLabel) -> None:
        """Replaced labels come too, for the history. The report counts those that stand."""
        token = self._token(label.case, label.id, label.made_at, label.value)
        known = find_merged(self._project, token)
        label_id = known[0] if known else None
        if not self._fingerprint(label.case):
            self._report.fates[Fate.NO_CASE] += label.stands
            return
        if label.undone:
            if label_id:
                mind_revision(self._project, self._reviewer, self._question, label.case, self._last_answer)
                retract_label(self._project, label_id)
                self._report.fates[Fate.UNDONE] += 1
            label_id = None
        elif known:
            self._report.fates[Fate.ALREADY_THERE] += label.stands
        elif self._is_outdated(label):
            self._report.fates[Fate.OLDER] += label.stands
        else:
            label_id = self._add(label)
            self._report.fates[Fate.ADDED] += label.stands
        self._from_this_packet.add(label_id)
        if known != (label_id,):
            put_merged(self._project, token, label.case.patient_id, label_id)

    def _add(self, label: PastLabel) -> int:
        wording = self._their_wordings[label.version]
        alike = [version for version, ours in self._wordings.items() if ours == wording]
        version = label.version if label.version in alike else max(alike, default=UNKNOWN_VERSION)
        if label.stands and (doubt := self._doubt(label, wording, version)):
            self._flag(label.case, doubt)
        mind_revision(self._project, self._reviewer, self._question, label.case, self._last_answer)
        return add_label(
            self._project,
            self._reviewer,
            replace(self._question, version=version),
            Answer(self._question.id, *label.case, label.value, Basis.REVIEWER, evidence=label.marks),
            reviewer=self._reviewer.name,
            saw_prediction=self._exposure.saw_prediction(label.case) or label.saw_prediction,
            comment=label.comment,
            read=label.fingerprint,
            made_at=label.made_at,
        )

    def _doubt(self, label: PastLabel, wording: str, version: int) -> Doubt | None:
        if label.fingerprint != self._fingerprint(label.case):
            return Doubt.OTHER_TEXT
        if wording != self._question.wording:
            return Doubt.OTHER_WORDING
        return Doubt.OTHER_VERSION if version != self._question.version else None

    def _flag(self, case: Case, doubt: Doubt) -> None:
        remarks = get_remarks(self._project, self._question, case).get(self._reviewer.name, Remarks())
        put_remarks(self._project, self._reviewer, self._question, case, replace(remarks, flagged=True))
        self._report.flagged.append((self._question.id, case, doubt))

    def _is_outdated(self, label: PastLabel) -> bool:
        standing = get_answer(self._project, self._reviewer, self._question, *label.case)
        return bool(standing and standing.id not in self._from_this_packet and standing.made_at > label.made_at)

    def _fingerprint(self, case: Case) -> str | None:
        return fingerprint_of(self._project, self._reviewer, self._question, *case)

    def _token(self, *facts: object) -> str:
        return token_for(self._reviewer.id, self._question.id, *facts)
