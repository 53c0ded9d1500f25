"""Time twelve variables beside the 13 criteria, on the same notes, with one worker.

    python benchmarks/variables.py --shared DIR [--notes 100000]

DIR holds `data/` and `tools/`.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from timing import CHARTSIFT, measure, report, timed

from chartsift.engine.eligibility.criteria_file import n2c2_criteria

QUESTIONS = {
    "EF": "Left ventricular ejection fraction",
    "A1C": "Highest hemoglobin A1c",
    "WEIGHT": "Weight",
    "SMOKING": "Smoking status",
    "STAGE": "Cancer stage at diagnosis",
    "DIAGNOSED": "Date of cancer diagnosis",
    "ANTICOAGULANTS": "Current anticoagulants",
    "LINES": "Number of lines of systemic therapy",
    "LAST-CHEMO": "Date of the last dose of chemotherapy",
    "PT": "Pathologic T category",
    "ER": "Estrogen receptor status",
    "PAIN": "Pain score",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--notes", type=int, default=100_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project, notes, variables = (Path(scratch, name) for name in ("study.db", "notes.jsonl", "variables.toml"))
        variables.write_text("".join(f'[[variable]]\nid = "{id_}"\nquestion = "{q}"\n' for id_, q in QUESTIONS.items()))
        timed(sys.executable, given.shared / "tools/make_corpus.py", notes, given.notes)
        timed(CHARTSIFT, "import", project, notes)
        timed(CHARTSIFT, "add-questions", project, "n2c2")
        timed(CHARTSIFT, "add-questions", project, variables)
        asked = {"13 criteria": [criterion.id for criterion in n2c2_criteria()], "12 variables": list(QUESTIONS)}
        criteria, values = (
            measure(title, CHARTSIFT, "run", project, "--workers=1", *(f"--question={id_}" for id_ in ids))
            for title, ids in asked.items()
        )
        report("  times the criteria's processor time", f"{values.processor / criteria.processor:.2f}")
        measure("A dataset of all 25", CHARTSIFT, "dataset", project, Path(scratch, "study.csv"))
