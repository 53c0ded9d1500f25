"""Check the n2c2 table against two published ones: python benchmarks/official_scorer.py --shared DIR"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

from chartsift.engine.stats.n2c2 import official_table


def differences(published: dict) -> list[bool]:
    criteria = published["criteria"]
    matrices = {id_: np.array([[row["tp"], row["fn"]], [row["fp"], row["tn"]]]) for id_, row in criteria.items()}
    table = official_table(matrices)
    rows = [(table.criteria[id_], row["published"]) for id_, row in criteria.items()]
    rows += [(table.micro, published["micro"]), (table.macro, published["macro"])]
    return [f"{ours:.4f}" != f"{theirs:.4f}" for row in rows for ours, theirs in zip(*row, strict=True)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    tables = json.loads((parser.parse_args().shared / "data/scoring/n2c2_vectors.json").read_text())
    checked = {name: differences(table) for name, table in tables.items() if name != "columns"}
    for name, differs in checked.items():
        print(f"{name}: {differs.count(False)} of {len(differs)} figures agree to four decimals")
    sys.exit(any(map(any, checked.values())))
