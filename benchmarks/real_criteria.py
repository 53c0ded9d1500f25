"""Real criteria in their own words: the answers, what is asked at the visit, and the time that reading them takes.

    python benchmarks/real_criteria.py --shared DIR [charts|ask|trialgpt|speed]... [--half development] [--misses]

Each set is split in two by patient, and `ask` by criterion. Misses are listed for the development half alone. The
figures are those of DIR/tools/score.py, worked out in one process; `score.py --crowd` gives those of crowded charts.
"""

import argparse
import csv
import datetime
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from accuracy import HALVES, half_of
from reading import rows

from chartsift.engine.eligibility.criteria_file import parse_criteria
from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import MET, NOT_MET, UNKNOWN, Answer, Basis, Chart, Note
from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.trials.sections import split_eligibility

MEANS = {"included": MET, "excluded": MET, "not included": NOT_MET, "not excluded": NOT_MET}
Scored = tuple[str, str, Answer]
"""A criterion's wording, the label and the answer."""


def figures(scored: list[Scored], misses: bool) -> dict[str, float]:
    counts = Counter()
    for wording, gold, answer in scored:
        is_wrong = answer.value not in (gold, UNKNOWN)
        counts.update(accuracy=answer.value == gold, wrong=is_wrong)
        counts.update(wrong_on_evidence=is_wrong and answer.basis is not Basis.SILENCE)
        if misses and answer.value != gold:
            print(
                f"{answer.patient_id} {gold} | {answer.value}, {answer.basis} | {wording[:200]} | {answer.reason[:150]}"
            )
    found = 2 * sum(gold == answer.value == MET for _, gold, answer in scored)
    either = sum((gold == MET) + (answer.value == MET) for _, gold, answer in scored)
    return {name: count / len(scored) for name, count in counts.items()} | {"found_f1": found / either}


def criteria_in(file: Path) -> list[Criterion]:
    return parse_criteria(file.read_text("utf-8"))


def charts_in(folder: Path, half: str) -> dict[str, Chart]:
    notes = defaultdict(list)
    for row in sorted(rows(folder / "notes.jsonl"), key=lambda row: row["date"]):
        if half_of(row["patient_id"]) == half:
            date = datetime.date.fromisoformat(row["date"])
            notes[row["patient_id"]].append(Note(row["patient_id"], row["note_id"], date, row["text"]))
    return {patient: Chart(patient, tuple(own)) for patient, own in notes.items()}


def charts(data: Path, half: str, misses: bool) -> dict[str, float]:
    folder = data / "real-criteria"
    criteria = {criterion.id: criterion for criterion in criteria_in(folder / "questions.toml")}
    screener, own = Screener(criteria.values()), charts_in(folder, half)
    proofs = {row["patient_id"]: row["spans"] for row in rows(folder / "evidence.jsonl")}
    scored, proven = [], 0
    for label in csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines()):
        if chart := own.get(label["patient_id"]):
            (answer,) = screener.screen(chart, [label["question"]])
            scored.append((criteria[answer.question].question, label["value"], answer))
            holds_proof = any(
                kept.note_id == proof["note_id"]
                and 2 * (min(kept.end, proof["end"]) - max(kept.start, proof["start"])) >= proof["end"] - proof["start"]
                for kept in answer.evidence
                for proof in proofs[chart.patient_id]
            )
            proven += holds_proof
            if misses and not holds_proof:
                print(f"{chart.patient_id} lacks the proof | {scored[-1][0][:200]}")
    sample = list(own.values())[::8]
    kept = sum(
        each.end - each.start for chart in sample for answer in screener.screen(chart) for each in answer.evidence
    )
    whole = len(criteria) * sum(len(note.text) for chart in sample for note in chart.notes)
    return figures(scored, misses) | {"evidence_recall": proven / len(scored), "summary_share": kept / whole}


def ask(data: Path, half: str, misses: bool) -> dict[str, float]:
    folder, shares = data / "real-criteria", {}
    sample = list(charts_in(folder, half).values())[::16]
    for name in ("ask", "questions"):
        criteria = {each.id: each for each in criteria_in(folder / f"{name}.toml") if half_of(each.id) == half}
        screener = Screener(criteria.values())
        answers = [answer for chart in sample for answer in screener.screen(chart)]
        shares[f"ask_in_{name}"] = sum(answer.basis is Basis.ASK for answer in answers) / len(answers)
        for id_ in {each.question for each in answers if misses and (each.basis is Basis.ASK) != (name == "ask")}:
            print(f"{name} | {criteria[id_].question[:200]}")
    return shares


def trialgpt(data: Path, half: str, misses: bool) -> dict[str, float]:
    pairs = [pair for pair in rows(data / "trialgpt/pairs.jsonl") if pair["expert_eligibility"] in MEANS]
    pairs = [pair for pair in pairs if half_of(pair["patient_id"]) == half]
    screener = Screener(
        Criterion(id=str(number), question=pair["criterion_text"], role=pair["criterion_type"])
        for number, pair in enumerate(pairs)
    )

    def scored() -> Iterator[Scored]:
        for number, pair in enumerate(pairs):
            note = Note(pair["patient_id"], "n", datetime.date(2020, 1, 1), " ".join(pair["sentences"]))
            (answer,) = screener.screen(Chart(note.patient_id, (note,)), [str(number)])
            yield pair["criterion_text"], MEANS[pair["expert_eligibility"]], answer

    return figures(list(scored()), misses)


def speed(data: Path, half: str, misses: bool) -> dict[str, float]:
    sections = [row for row in rows(data / "sections/sections.jsonl") if half_of(row["trial"]) == half]
    items = [item for row in sections for item in split_eligibility(row["text"])][:2000]
    terminology, start = builtin_terminology(), time.process_time()
    for item in items:
        read_wording(Criterion(id="C", question=item.text, role=item.role), terminology)
    return {"ms_for_a_criterion": 1000 * (time.process_time() - start) / len(items)}


SETS = {each.__name__: each for each in (charts, ask, trialgpt, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--half", choices=HALVES)
    parser.add_argument("--misses", action="store_true")
    given = parser.parse_args()
    for name in given.sets:
        for half in [given.half] if given.half else HALVES:
            found = SETS[name](given.shared / "data", half, given.misses and half == "development")
            print(f"{name:10}{half:13}" + "  ".join(f"{figure} {value:.3f}" for figure, value in found.items()))
