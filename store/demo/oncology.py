"""A made-up cancer registry and its patients' notes, the same every time.

One disparity is planted: a score is documented less often for patients who speak Spanish.
"""

import datetime
import math
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from chartsift.engine.performance.question import ECOG
from chartsift.engine.records import NOT_REPORTED, Note

SEED = 4
PATIENTS = 260
FIRST_DIAGNOSIS = datetime.date(2024, 7, 1)
LAST_NOTE = datetime.date(2026, 6, 30)
ODDS_OF_A_SCORE = 7
ODDS_RATIO_FOR_SPANISH = 0.3
SHARE_NEVER_SEEN = 0.08
SHARE_OF_SLIPS = 0.06

_LEVELS = {
    "sex": {"female": 45, "male": 55},
    "cancer": {"NSCLC": 86, "SCLC": 6, "colon cancer": 8},
    "stage": {"IVA": 40, "IVB": 46, "IIIB": 9, "II": 3, "": 2},
    "race": {"White": 30, "Black": 36, "Hispanic": 24, "Asian": 9, "": 2},
    "marital_status": {"married": 40, "unmarried": 60},
    "insurance": {"Medicaid": 30, "Medicare": 20, "private": 14, "uninsured": 36},
    "smoking": {"current": 32, "former": 42, "never": 26},
}
_SCORES = {
    "ECOG {ecog}.": 26,
    "ECOG PS: {ecog}": 18,
    "ECOG performance status is {ecog}.": 12,
    "Performance status: ECOG {ecog}": 9,
    "PS {ecog}.": 8,
    "KPS {karnofsky}%.": 8,
    "Karnofsky performance status of {karnofsky}.": 4,
    "ECOG {better}-{ecog}.": 5,
    "Zubrod score {ecog}.": 3,
    "ECOG was {better}, now {ecog}.": 3,
}
_NO_SCORES = {
    "Walks to clinic without help.": 10,
    "Weight is stable.": 10,
    "Performance status not assessed today.": 3,
    "Performance status is adequate for treatment.": 2,
    "Trial inclusion requires ECOG 0-1.": 2,
    "ECOG performance status:\n[ ] 0 - Fully active\n[ ] 1 - Restricted in strenuous activity\n"
    "[ ] 2 - Ambulatory, unable to work\n[ ] 3 - Limited self-care\n[ ] 4 - Completely disabled": 5,
}
_FINDINGS = {
    "MRI shows no brain metastases.": 14,
    "MRI shows two brain metastases.": 4,
    "CT shows long-standing interstitial lung disease.": 1,
}
_SYMPTOMS = ("Cough is unchanged.", "Tires by the afternoon.", "Appetite is fair.", "Back pain is controlled.")
_PLANS = ("Continue treatment.", "Repeat CT in eight weeks.", "Discussed options with family.", "Labs in three weeks.")
_DIAGNOSES = {
    "NSCLC": {"Lung, core biopsy: Adenocarcinoma.": 7, "Lung, core biopsy: Squamous cell carcinoma.": 3},
    "SCLC": {"Lung, core biopsy: Small cell carcinoma.": 1},
    "colon cancer": {"Sigmoid colon, biopsy: Adenocarcinoma.": 1},
}
_VARIANTS = {
    "KRAS: Not detected\nEGFR: Not detected": 70,
    "KRAS: G12C mutation detected\nEGFR: Not detected": 6,
    "KRAS: G12V mutation detected\nEGFR: Not detected": 12,
    "KRAS: Not detected\nEGFR: L858R mutation detected": 12,
}
_PD_L1 = {"0": 30, "1": 15, "5": 15, "10": 15, "30": 15, "60": 6, "90": 4}


class Visit(NamedTuple):
    note: Note
    ecog: str
    """What the note was written to say."""


def oncology_cohort(patients: int = PATIENTS) -> tuple[list[dict[str, str]], list[Visit]]:
    """The registry's rows, and its patients' notes."""
    registry: list[dict[str, str]] = []
    visits: list[Visit] = []
    for number in range(1, patients + 1):
        chance = Random(SEED * PATIENTS + number)
        registry.append(_patient(f"onc{number:03}", chance))
        visits += _visits(registry[-1], chance)
    return registry, visits


def pathology_reports(registry: Iterable[dict[str, str]], visits: Iterable[Visit]) -> Iterator[Note]:
    """One for each patient who has been seen."""
    seen = {visit.note.patient_id for visit in visits}
    for patient in registry:
        if (patient_id := patient["patient_id"]) in seen:
            chance = Random(patient_id)
            text = f"SURGICAL PATHOLOGY REPORT\n\nFINAL DIAGNOSIS:\n{_pick(chance, _DIAGNOSES[patient['cancer']])}"
            if patient["cancer"] == "NSCLC":
                text += f"\n\nMOLECULAR RESULTS:\n{_pick(chance, _VARIANTS)}\nPD-L1 TPS: {_pick(chance, _PD_L1)}%"
            yield Note(patient_id, f"{patient_id}-0", _diagnosed(patient), text)


def simulated_labels(visits: Iterable[Visit], reviewer: str) -> Iterator[dict[str, str]]:
    """Right, but for an occasional slip of one grade."""
    chance = Random(reviewer)
    for note, ecog in visits:
        value = str(int(ecog) + 1) if ecog != NOT_REPORTED and chance.random() < SHARE_OF_SLIPS else ecog
        yield {"patient_id": note.patient_id, "note_id": note.note_id, "question": ECOG.id, "value": value}


def _pick(chance: Random, weights: dict[str, int]) -> str:
    return chance.choices(list(weights), list(weights.values()))[0]


def _patient(patient_id: str, chance: Random) -> dict[str, str]:
    diagnosed = FIRST_DIAGNOSIS + datetime.timedelta(chance.randrange((LAST_NOTE - FIRST_DIAGNOSIS).days))
    born = diagnosed - datetime.timedelta(round(365.25 * chance.triangular(35, 88, 62)))
    cells = {column: _pick(chance, levels) for column, levels in _LEVELS.items()}
    spanish = 300 if cells["race"] == "Hispanic" else 8
    cells["language"] = _pick(chance, {"English": 100, "Spanish": spanish, "Vietnamese": 3})
    cells["bmi"] = f"{chance.triangular(16, 36, 23):.1f}" if chance.random() > 0.05 else ""
    cells["comorbidity_index"] = f"{chance.expovariate(1.2):.1f}"
    cells["diagnosis_date"] = str(diagnosed) if chance.random() > 0.02 else ""
    return {"patient_id": patient_id, "birth_date": str(born), **cells}


def _diagnosed(patient: dict[str, str]) -> datetime.date:
    return datetime.date.fromisoformat(patient["diagnosis_date"] or str(FIRST_DIAGNOSIS))


def _visits(patient: dict[str, str], chance: Random) -> Iterator[Visit]:
    odds = ODDS_OF_A_SCORE * (ODDS_RATIO_FOR_SPANISH if patient["language"] == "Spanish" else 1)
    is_documented = chance.random() < odds / (1 + odds)
    if not is_documented and chance.random() < SHARE_NEVER_SEEN:
        return
    diagnosed = _diagnosed(patient)
    day, health = min(chance.randint(2, 30), (LAST_NOTE - diagnosed).days), chance.uniform(0.3, 2.4)
    for visit in range(1, chance.randint(2, 5) + 1):
        date = diagnosed + datetime.timedelta(day)
        if date > LAST_NOTE:
            return
        ecog = min(4, max(0, math.floor(health)))
        has_score = (is_documented and visit == 1) or ((is_documented or day > 60) and chance.random() < 0.7)
        status = _score(ecog, chance) if has_score else _pick(chance, _NO_SCORES)
        text = (
            f"MEDICAL ONCOLOGY {'CONSULT' if visit == 1 else 'FOLLOW-UP'}\n\n"
            f"HPI: Seen for {patient['cancer']}, stage {patient['stage'] or 'pending'}."
            f" {chance.choice(_SYMPTOMS)}\n\nExam: Alert, in no distress.\n{status}\n\n"
            f"Results: {_pick(chance, _FINDINGS) if visit == 1 else 'No new imaging.'}"
            f" Hemoglobin {chance.triangular(7.5, 15, 12):.1f} g/dL.\n\nPlan: {chance.choice(_PLANS)}"
        )
        note = Note(patient["patient_id"], f"{patient['patient_id']}-{visit}", date, text)
        yield Visit(note, str(ecog) if has_score else NOT_REPORTED)
        day, health = day + chance.randint(21, 70), health + chance.uniform(-0.5, 1.1)


def _score(ecog: int, chance: Random) -> str:
    forms = {form: weight for form, weight in _SCORES.items() if ecog or "better" not in form}
    return _pick(chance, forms).format(ecog=ecog, better=ecog - 1, karnofsky=chance.choice((90, 100)) - 20 * ecog)
