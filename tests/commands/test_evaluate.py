import json

import pytest
from studies import note, write_jsonl


def test_json_figures(study, cli):
    figures = json.loads(cli("evaluate", study, "--json").stdout)
    ecog = figures["questions"]["ECOG"]
    assert (ecog["n"], ecog["accuracy"]) == (4, 0.75)
    assert ecog["kappa"] == pytest.approx(2 / 3)
    assert ecog["accuracy_ci"] == pytest.approx([0.3006, 0.9544], abs=1e-4)
    assert figures["micro_f1"] == figures["macro_f1"] == pytest.approx(2 / 3)


def test_the_official_table_is_printed_whole(study, cli):
    row = next(line for line in cli("evaluate", study).stdout.splitlines() if line.startswith("MI-6MOS"))
    assert " ".join(row.split()[1:]) == "1.0000 0.5000 1.0000 0.6667 0.5000 1.0000 0.6667 0.6667 0.7500"


def test_a_label_on_a_chart_that_changed_is_counted_apart(study, cli):
    write_jsonl("more.jsonl", [note("p3", 2, "2019-04-01", "Well.")])
    cli("import", study, "more.jsonl")
    cli("run", study, "--name", "pilot")
    figures = json.loads(cli("evaluate", study, "--json").stdout)["questions"]["MI-6MOS"]
    assert (figures["n"], figures["stale"], figures["accuracy"]) == (2, 1, 1)
