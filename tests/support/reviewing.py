"""Reviewing without a screen."""

from chartsift.store.review.cases import Case, CaseFilter
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.store.workflows.review.worklist import Sitting


def sit(project, reviewer, question="HBA1C", sample=None, blind=False, **case_filter):
    request = ReviewRequest(question, case_filter=CaseFilter(**case_filter), scope=Scope(sample))
    sitting = Sitting(project, reviewer, request, blind=blind)
    sitting.enter(sitting.plan, sitting.plan.find(project))
    return sitting


def turn_to(sitting, patient_id, note_id=None):
    sitting.go(sitting.queue.index_of(Case(patient_id, note_id)))
    return sitting.case


def give(sitting, **labels):
    for patient_id, value in labels.items():
        turn_to(sitting, patient_id)
        sitting.label(value.replace("_", " "))


def patients(sitting):
    return [sitting.queue.case(index).patient_id for index in range(len(sitting.queue))]
