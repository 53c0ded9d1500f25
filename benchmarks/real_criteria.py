"""Real criteria in their own words, against physicians' labels.

    python benchmarks/real_criteria.py --shared DIR [--misses]

The pairs are NCBI's TrialGPT set, split in two by patient. Misses are listed for the development half alone.
"""

import argparse
import datetime
from collections import Counter, defaultdict
from pathlib import Path

from accuracy import HALVES, half_of
from reading import rows

from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import MET, NOT_MET, UNKNOWN, Basis, Chart, Note

MEANS = {"included": MET, "excluded": MET, "not included": NOT_MET, "not excluded": NOT_MET}


def main(shared: Path, misses: bool) -> None:
    pairs = rows(shared / "data/trialgpt/pairs.jsonl")
    screener = Screener(Criterion(id=str(number), question=pair["criterion_text"]) for number, pair in enumerate(pairs))
    counts = defaultdict(Counter)
    for number, pair in enumerate(pairs):
        note = Note("p", "n", datetime.date(2020, 1, 1), " ".join(pair["sentences"]))
        (answer,) = screener.screen(Chart("p", (note,)), [str(number)])
        half = half_of(pair["patient_id"])
        answered = answer.value != UNKNOWN and answer.basis is not Basis.SILENCE
        agrees = answered and answer.value == MEANS.get(pair["expert_eligibility"])
        for part in (half, "whole"):
            counts[part].update(pairs=1, answered=answered, agrees=agrees)
        if misses and half == "development" and not agrees and answer.basis is not Basis.SILENCE:
            print(
                pair["expert_eligibility"],
                "|",
                answer.value,
                "|",
                pair["criterion_text"][:110],
                "|",
                answer.reason[:110],
            )
    for half in (*HALVES, "whole"):
        pairs, answered, agrees = (counts[half][name] for name in ("pairs", "answered", "agrees"))
        print(
            f"{half:13}{answered} of {pairs} answered from evidence ({answered / pairs:.1%});"
            f" {agrees / answered:.1%} agree"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--misses", action="store_true")
    main(**vars(parser.parse_args()))
