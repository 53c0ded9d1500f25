"""Writing a packet, for a reviewer on another computer."""

from itertools import product
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Unit
from chartsift.engine.stats.sampling import Member
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import SourceKind, claim_source
from chartsift.store.corpus.notes import get_chart
from chartsift.store.project import Project
from chartsift.store.review.packets import Cover, fill_packet, identity_of, pack_terms
from chartsift.store.review.samples import Design, add_sample, get_sample, list_members
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.review.neutral_terms import neutral_terms
from chartsift.store.writers.whole_file import whole_file


def make_packet(project: Project, sample_name: str, reviewer: str, out: Path, *, progress: Listener = unheard) -> str:
    if out.exists():
        raise ChartsiftError(f"{out} exists, and may hold labels that are not merged yet. Choose another name")
    sample = get_sample(project, sample_name)
    questions = [question for question in current_questions(project) if sample.asks(question)]
    ids = [question.id for question in questions]
    cover = Cover(identity_of(project), sample.name, claim_source(project, reviewer, SourceKind.REVIEWER).name)
    # Strata and weights would tell the predictions.
    members = [Member(member.patient_id, member.note_id, "", 1) for member in list_members(project, sample)]
    design = Design(len(members), questions=tuple(ids), double=sample.is_double)
    with whole_file(project, out, force=False) as scratch, Project(scratch, create=True) as packet:
        fill_packet(packet, project, sample, ids, cover)
        add_sample(packet, sample.name, design, members, unit=sample.unit)
        with packet.transaction():
            pairs = [] if sample.unit is Unit.NOTE else list(product(questions, members))
            for done, (question, member) in enumerate(pairs):
                progress(Progress(done, len(pairs), "cases"))
                terms = neutral_terms(project, question, get_chart(packet, member.patient_id))
                pack_terms(packet, question, member.patient_id, terms)
    return f"Wrote {out} for {cover.reviewer}. It holds note text, so send it as you would a chart"
