"""The memory that `evaluate` takes for many criteria.

python benchmarks/evaluation_memory.py
"""

import random
import tempfile
from pathlib import Path

from timing import CHARTSIFT, measure, timed

CRITERIA, PATIENTS = 500, 100

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        project, notes, criteria, labels = (Path(scratch, name) for name in ("p.db", "n.csv", "q.toml", "l.csv"))
        texts = (f"p{n},1,2024-01-01,{'Gout' if n % 2 else 'Well'}\n" for n in range(PATIENTS))
        notes.write_text("patient_id,note_id,date,text\n" + "".join(texts))
        criteria.write_text("".join(f'[[criterion]]\nid = "C{n}"\nquestion = "Gout"\n' for n in range(CRITERIA)))
        chance = random.Random(1)
        given = (f"p{p},,C{c},{chance.choice(['met', 'not met'])}\n" for p in range(PATIENTS) for c in range(CRITERIA))
        labels.write_text("patient_id,note_id,question,value\n" + "".join(given))
        for command in (("import", notes), ("add-questions", criteria), ("import-labels", labels), ("run",)):
            timed(CHARTSIFT, command[0], project, *command[1:])
        measure(f"{CRITERIA} criteria, {PATIENTS} patients", CHARTSIFT, "evaluate", project)
