"""Letting a withdrawn patient be imported again."""

from chartsift.store.corpus.admission import lift_suppression
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, unheard


def readmit(project: Project, patient_id: str, *, progress: Listener = unheard) -> str:
    lift_suppression(project, patient_id)
    return f"Patient {patient_id} can be imported again. Nothing that was deleted is restored"
