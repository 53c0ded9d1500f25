"""Reviewing without a screen."""

from chartsift.engine.records import Case
from chartsift.store.review.cases import CaseFilter
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.store.workflows.review.worklist import Worklist


def sit(project, reviewer, question="HBA1C", sample=None, blind=False, **case_filter):
    request = ReviewRequest(question, case_filter=CaseFilter(**case_filter), scope=Scope(sample))
    worklist = Worklist(project, reviewer, request, blind=blind)
    worklist.enter(worklist.plan, worklist.plan.find(project))
    return worklist


def turn_to(worklist, patient_id, note_id=None):
    worklist.go(worklist.queue.index_of(Case(patient_id, note_id)))
    return worklist.case


def give(worklist, **labels):
    for patient_id, value in labels.items():
        turn_to(worklist, patient_id)
        worklist.label(value.replace("_", " "))


def patients(worklist):
    return [worklist.queue.case(index).patient_id for index in range(len(worklist.queue))]
