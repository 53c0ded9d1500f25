"""CPU time to load the terminology, and the dictionary annotator's speed on one core."""

import argparse
import json
import time
from pathlib import Path

from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.builtin import builtin_terminology

SOUGHT = ["cancer", "heart disease", "diabetes mellitus", "anticoagulant", "antihypertensive", "creatinine"]
PASSES = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True, metavar="DIR")
    with (parser.parse_args().shared / "data/pool/notes.jsonl").open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines] * PASSES

    start = time.process_time()
    terminology = builtin_terminology()
    print(f"Loading {len(terminology.concepts):,} concepts: {time.process_time() - start:.2f} s")

    start = time.process_time()
    concepts = set().union(*(terminology.with_descendants(terminology.find(name)) for name in SOUGHT))
    annotator = DictionaryAnnotator(terminology, concepts)
    print(f"An annotator for {len(concepts):,} concepts: {time.process_time() - start:.2f} s")

    start = time.process_time()
    hits = sum(len(annotator.annotate(text)) for text in texts)
    print(f"{hits:,} hits at {sum(map(len, texts)) / 1e6 / (time.process_time() - start):.0f} MB/s")


if __name__ == "__main__":
    main()
