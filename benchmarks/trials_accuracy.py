"""Screen made-up clinic charts for five real trials, with nothing edited or marked, then TrialGPT's short cases.

python benchmarks/trials_accuracy.py --shared DIR [--misses]
"""

import argparse
import datetime
import json
import re
import tempfile
from pathlib import Path

from chartsift.engine.records import Chart, Note
from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.trials.outlook import Mark
from chartsift.engine.trials.prescreener import Prescreener, TrialCriteria
from chartsift.store.project import Project
from chartsift.store.workflows.data.import_notes import import_notes
from chartsift.store.workflows.questions.add_questions import add_text
from chartsift.store.workflows.trials.ranking import trial_grid
from chartsift.store.workflows.trials.screen import screen_all

AS_OF = datetime.date(2025, 3, 10)


# For each of TrialGPT's cases, model-labelled: its diagnosis, which most only describe, then what else it has.
CASES = """
20141 acute coronary syndrome, hypertension, obesity | 20144 Kawasaki disease
20146 diabetic foot, type 2 diabetes, obesity
20148 Creutzfeldt-Jakob syndrome, dementia | 201413 pulmonary embolism | 201416 rabies | 201417 sepsis, liver abscess
201418 acute kidney injury | 201420 abdominal injuries, fracture | 201422 appendicitis
201423 COPD, type 2 diabetes, psoriasis, hypothyroidism | 201424 splenic rupture, abdominal injuries
201429 osteoporosis, hypertension, type 2 diabetes | 20152 cytomegalovirus infections, pneumonia
20153 pulmonary embolism
20154 acute coronary syndrome, hypertension, osteoporosis, dementia, chronic kidney disease | 20157 major depression
20158 obstructive sleep apnea | 201510 endometriosis, infertility | 201514 anemia, iron deficiency
201515 atrial fibrillation, ischemic stroke, hypertension, type 2 diabetes | 201517 papillomavirus infections
201518 heart failure | 201519 COPD | 201521 giardiasis | 201522 aspergillosis, tuberculosis | 201524 pneumonia
"""


def short_cases(shared: Path, misses: bool) -> None:
    """Each case against a trial that asks only for one of the diseases."""
    entries = (entry.strip().split(" ", 1) for entry in re.split(r"[|\n]", CASES.strip()))
    truth = {f"sigir-{id_}": names.split(", ") for id_, names in entries}
    diseases = {name for names in truth.values() for name in names}
    names = sorted(diseases)
    trials = [TrialCriteria((), (name,), ()) for name in names]
    prescreener = Prescreener(trials, builtin_terminology(), DictionaryAnnotator)
    pairs = map(json.loads, (shared / "data/trialgpt/pairs.jsonl").read_text("utf-8").splitlines())
    texts = {pair["patient_id"]: " ".join(pair["sentences"]) for pair in pairs}
    charts = {id_: Chart(id_, (Note(id_, "1", AS_OF, text),), AS_OF) for id_, text in texts.items()}
    shown = {id_: {names[place] for place in prescreener.screen(chart, AS_OF).marks} for id_, chart in charts.items()}
    related = [(id_, name) for id_, names in truth.items() for name in names]
    lost = [(id_, name) for id_, name in related if name not in shown[id_]]
    others = sum(len(shown[id_].difference(names)) for id_, names in truth.items())
    found = sum(names[0] in shown[id_] for id_, names in truth.items())
    print(f"Short cases with a sign of their diagnosis: {found} of {len(truth)}")
    print(f"  of any disease that they have: {len(related) - len(lost)} of {len(related)}", *(lost if misses else ()))
    print(f"  of another case's disease: {others} of {len(truth) * len(diseases) - len(related)}")


def main(shared: Path, misses: bool) -> None:
    head, *charts = (Path(__file__).parent / "data/clinic.txt").read_text("utf-8").split("\n== ")
    trials = dict(re.findall(r"(\w+) \((NCT\d+)\)", head))
    truth, notes = {}, []
    for chart in charts:
        heading, *dated = chart.split("\n-- ")
        patient_id, *truth[heading.split()[0]] = heading.split()
        notes += [
            {"patient_id": patient_id, "note_id": each[:10], "date": each[:10], "text": each[11:]} for each in dated
        ]
    studies = (shared / "data/trials/studies.jsonl").read_text("utf-8").splitlines()
    listed: dict[bool, list[bool]] = {True: [], False: []}
    of_same_disease = []
    with tempfile.TemporaryDirectory() as scratch, Project(Path(scratch, "p.db"), create=True) as project:
        Path(scratch, "notes.jsonl").write_text("\n".join(map(json.dumps, notes)))
        import_notes(project, [Path(scratch, "notes.jsonl")])
        add_text(
            project, "\n".join(line for line in studies if any(id_ in line for id_ in trials.values())), None, None
        )
        screen_all(project, AS_OF, workers=1)
        for name, id_ in trials.items():
            grid = trial_grid(project, id_)
            for row in grid.rows:
                is_candidate = name in truth[row.patient_id]
                listed[is_candidate].append(row.outlook.is_candidate)
                if not is_candidate and Mark.UNASKED not in row.marks:
                    of_same_disease.append(row.outlook.is_candidate)
                if misses and is_candidate != row.outlook.is_candidate:
                    print(name, row.patient_id, row.outlook, row.marks, *grid.names(row, [Mark.AGAINST]))
    print(f"Candidates listed: {sum(listed[True])} of {len(listed[True])}")
    print(f"Ineligible pairs listed: {sum(listed[False])} of {len(listed[False])}")
    print(f"  of those with a sign of the disease: {sum(of_same_disease)} of {len(of_same_disease)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--misses", action="store_true")
    given = parser.parse_args()
    main(given.shared, given.misses)
    short_cases(given.shared, given.misses)
