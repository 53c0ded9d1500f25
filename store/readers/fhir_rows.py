"""FHIR's structured resources, as rows."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct, convert

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.fact_rows import NewRow
from chartsift.store.readers.fhir_types import day_of, id_in, patient_in

KINDS = {
    "Observation": "",
    "Condition": "diagnosis",
    "Procedure": "procedure",
    "AllergyIntolerance": "allergy",
    **dict.fromkeys(("MedicationRequest", "MedicationStatement", "MedicationAdministration"), "drug"),
}
_PROVES_NOTHING = frozenset(
    {"entered-in-error", "cancelled", "refuted", "not-done", "not-taken", "draft", "intended", "preparation"}
    | {"registered", "differential", "provisional", "proposal"}
)
_HAS_ENDED = frozenset({"stopped", "completed", "resolved", "inactive"})


class _Coding(Struct):
    system: str = ""
    code: str = ""
    display: str = ""


class Coded(Struct):
    coding: list[_Coding] = []
    text: str = ""

    @property
    def name(self) -> str:
        return self.text or next((each.display for each in self.coding if each.display), self.code)

    @property
    def code(self) -> str:
        """ICD-10's, if it has several."""
        return max(self.coding, key=lambda each: "icd-10" in each.system, default=_Coding()).code


class _Element(Struct):
    """A quantity, a period, a range or a reference. JSON's numbers are read as they are written."""

    value: Any = ""
    comparator: str = ""
    unit: str = ""
    code: str = ""
    start: str | None = None
    end: str | None = None
    low: "_Element | None" = None
    high: "_Element | None" = None
    text: str = ""
    reference: str = ""
    display: str = ""


class Resource(Struct, rename="camel"):
    """Or an Observation's component, or a contained Medication."""

    resource_type: str = ""
    id: str = ""
    status: str = ""
    intent: str = ""
    do_not_perform: bool = False
    clinical_status: Coded | None = None
    verification_status: Coded | None = None
    subject: _Element | None = None
    patient: _Element | None = None
    code: Coded | None = None
    medication_codeable_concept: Coded | None = None
    medication_reference: _Element | None = None
    contained: list[dict[str, Any]] = []
    effective_date_time: str | None = None
    performed_date_time: str | None = None
    onset_date_time: str | None = None
    effective_period: _Element | None = None
    performed_period: _Element | None = None
    onset_period: _Element | None = None
    authored_on: str | None = None
    recorded_date: str | None = None
    date_asserted: str | None = None
    issued: str | None = None
    abatement_date_time: str | None = None
    abatement_period: _Element | None = None
    dispense_request: dict[str, Any] = {}
    value_quantity: _Element | None = None
    value_codeable_concept: Coded | None = None
    value_string: str = ""
    value_integer: Any = ""
    value_boolean: bool | None = None
    reference_range: list[_Element] = []
    component: list["Resource"] = []

    @property
    def statuses(self) -> set[str]:
        return {
            self.status,
            self.intent,
            *(each.code for each in (self.clinical_status, self.verification_status) if each),
        }

    @property
    def is_retracted(self) -> bool:
        return self.do_not_perform or not _PROVES_NOTHING.isdisjoint(self.statuses)

    @property
    def result(self) -> tuple[str, str, str]:
        """Its value, unit and normal range."""
        quantity = self.value_quantity or _Element()
        said = self.value_codeable_concept.name if self.value_codeable_concept else self.value_string
        said = said or {True: "yes", False: "no", None: str(self.value_integer)}[self.value_boolean]
        normal = self.reference_range[0] if len(self.reference_range) == 1 else _Element()
        low, high = (str(end.value) if end else "" for end in (normal.low, normal.high))
        limits = f"{low}-{high}" if low and high else f"<{high}" if high else f">{low}" if low else normal.text
        return f"{quantity.comparator}{quantity.value}" or said, quantity.unit or quantity.code, limits


def rows_of(resource: Resource, medication: Callable[[str], Coded | None]) -> Iterator[NewRow]:
    """One for each component that has a value. `medication` finds a Medication by its id."""
    patient_id = patient_in((resource.subject or resource.patient or _Element()).reference)
    kind, period = KINDS[resource.resource_type], resource.effective_period or resource.performed_period or _Element()
    starts = (
        *(resource.effective_date_time, resource.performed_date_time, resource.onset_date_time, period.start),
        *((resource.onset_period or _Element()).start, resource.authored_on, resource.recorded_date),
        *(resource.date_asserted, resource.issued),
    )
    supply = resource.dispense_request.get("validityPeriod")
    ends = resource.abatement_date_time, (resource.abatement_period or _Element()).end, period.end
    date, end = (next(filter(None, map(day_of, moments)), None) for moments in (starts, ends))
    if not end and kind not in ("", "procedure") and not _HAS_ENDED.isdisjoint(resource.statuses):
        end = day_of(str(supply.get("end", "")) if isinstance(supply, dict) else None) or date
    parts = [part for part in (resource, *resource.component) if part.result[0]] or [resource]
    for place, part in enumerate(parts):
        coded = part.code or part.medication_codeable_concept or _referred(part, medication) or Coded()
        if not (coded.name or resource.is_retracted):
            raise ChartsiftError("it has no code or text" + ". Import its Medication with it" * (kind == "drug"))
        if kind or part.result[0] or resource.is_retracted:
            source_id = resource.id and f"{resource.resource_type}/{resource.id}#{place}"
            days = str(date) if date else None, str(end) if end and kind else None
            yield NewRow(patient_id, *days, kind, coded.name, coded.code, *part.result, source_id)


def _referred(resource: Resource, medication: Callable[[str], Coded | None]) -> Coded | None:
    if not (to := resource.medication_reference):
        return None
    held = (each.get("code") for each in resource.contained if to.reference == f"#{each.get('id')}")
    return convert(next(held, None), Coded | None) or medication(id_in(to.reference)) or Coded(text=to.display)
