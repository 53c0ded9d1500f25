"""Writing a packet, for a reviewer on another computer."""

from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.stats.sampling import Member
from chartsift.store.packets import Cover, fill_packet, identity_of
from chartsift.store.project import Project
from chartsift.store.questions import current_questions
from chartsift.store.samples import Design, add_sample, get_sample, list_members
from chartsift.store.sources import SourceKind, claim_source
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.writers.whole_file import whole_file


def make_packet(project: Project, sample_name: str, reviewer: str, out: Path, *, progress: Listener = unheard) -> str:
    if out.exists():
        raise ChartsiftError(f"{out} exists, and may hold labels that are not merged yet. Choose another name")
    sample = get_sample(project, sample_name)
    questions = [question.id for question in current_questions(project) if sample.asks(question)]
    cover = Cover(identity_of(project), sample.name, claim_source(project, reviewer, SourceKind.REVIEWER).name)
    # Strata and weights would tell the predictions.
    members = [Member(member.patient_id, member.note_id, "", 1) for member in list_members(project, sample)]
    design = Design(len(members), questions=tuple(questions), double=sample.is_double)
    with whole_file(project, out, force=False) as scratch, Project(scratch, create=True) as packet:
        fill_packet(packet, project, sample, questions, cover)
        add_sample(packet, sample.name, design, members, per_note=sample.per_note)
    return f"Wrote {out} for {cover.reviewer}. It holds note text, so send it as you would a chart"
