"""The rules' answer."""

from msgspec.structs import replace

from chartsift.engine.eligibility.summarizer import Summary
from chartsift.engine.records import Answer, Basis


def decide(summary: Summary) -> Answer:
    evidence = tuple(replace(span, cited=True) if span in summary.deciding else span for span in summary.sentences)
    basis = Basis.ASK if summary.is_to_ask else Basis.SILENCE if summary.is_silent else Basis.RULES
    patient_id = summary.chart.patient_id
    return Answer(summary.criterion.id, patient_id, None, summary.value, basis, summary.reason, evidence, summary.trace)
