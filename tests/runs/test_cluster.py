"""A real Dask scheduler and two workers on 127.0.0.1, over TLS where openssl is there to make a certificate."""

import json
import os
import shutil
import subprocess
import sys
import time
from typing import NamedTuple

import pytest
from studies import exported, note, write_jsonl

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.workflows.runs.run import RunRequest, run

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

THIS_MACHINE_ALONE = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


def tls_settings(folder):
    if not shutil.which("openssl"):
        return {}
    key, certificate = str(folder / "key.pem"), str(folder / "certificate.pem")
    request = (
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=test",
        "-keyout",
        key,
        "-out",
        certificate,
    )
    subprocess.run(("openssl", *request), check=True, capture_output=True)
    settings = {"distributed.comm.tls.ca_file": certificate}
    for role in ("scheduler", "worker", "client"):
        settings |= {f"distributed.comm.tls.{role}.key": key, f"distributed.comm.tls.{role}.cert": certificate}
    return settings


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    settings = tls_settings(folder)
    environment = os.environ | {"DASK_" + key.upper().replace(".", "__"): value for key, value in settings.items()}
    common = (*THIS_MACHINE_ALONE, "--protocol", "tls" if settings else "tcp")
    processes = []

    def start(*arguments):
        command = (sys.executable, "-m", "dask", *map(str, arguments), *common)
        processes.append(subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL))
        return processes[-1]

    file = folder / "scheduler.json"
    try:
        scheduler = start("scheduler", "--port", 0, "--scheduler-file", file)
        workers = [start("worker", "--scheduler-file", file, "--nthreads", 1, "--no-nanny") for _ in range(2)]
        while scheduler.poll() is None and not (file.exists() and file.read_text().endswith("}")):
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        with dask.config.set(settings):
            with distributed.Client(address, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=120)
            yield Cluster(address, scheduler, workers)
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def many(cli):
    notes = [note(f"p{n}", 1, "2020-01-01", f"Creatinine 1.{n % 10}. ECOG {n % 5}") for n in range(600)]
    write_jsonl("many.jsonl", notes)
    cli("import", "study.db", "many.jsonl")
    cli("add-questions", "study.db", "n2c2")
    cli("add-questions", "study.db", "ps")


def values(cli, source):
    return {key: (row["value"], row["evidence"]) for key, row in exported(cli, source).items()}


def test_a_scheduler_elsewhere_needs_consent_before_any_connection(study, cli, monkeypatch):
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("connected"))
    refusal = cli("run", study, "--name", "far", "--cluster", "tls://scheduler.example:8786", exits=1).stderr
    assert "--allow-host scheduler.example" in refusal
    assert "no run or reviewer" in cli("export", study, "far.jsonl", "--source", "far", exits=1).stderr


def test_a_worker_elsewhere_needs_consent(cluster, study, cli, monkeypatch):
    monkeypatch.setattr(distributed.Client, "nthreads", lambda _: {"tls://worker.example:4000": 1})
    monkeypatch.setattr(distributed.Client, "run", lambda *_, **__: pytest.fail("called the workers"))
    assert "--allow-host worker.example" in cli("run", study, "--cluster", cluster.address, exits=1).stderr


@pytest.mark.parametrize("address", ["tcp://scheduler.example:8786", "scheduler.example:8786"])
def test_no_note_goes_to_a_scheduler_elsewhere_unencrypted(study, cli, monkeypatch, address):
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("connected"))
    refusal = cli("run", study, "--cluster", address, "--allow-host", "scheduler.example", exits=1).stderr
    assert "unencrypted" in refusal


def test_no_note_goes_to_a_worker_elsewhere_unencrypted(cluster, study, cli, monkeypatch):
    monkeypatch.setattr(distributed.Client, "nthreads", lambda _: {"tcp://worker.example:4000": 1})
    monkeypatch.setattr(distributed.Client, "run", lambda *_, **__: pytest.fail("called the workers"))
    refusal = cli("run", study, "--cluster", cluster.address, "--allow-host", "worker.example", exits=1).stderr
    assert "unencrypted" in refusal


@pytest.mark.parametrize("address", ["8786", "http://127.0.0.1:8786", "tcp://127.0.0.1"])
def test_an_address_needs_a_host_and_a_port(study, cli, address):
    assert "is not a cluster address" in cli("run", study, "--cluster", address, exits=1).stderr


@pytest.mark.parametrize(
    ("address", "settings", "cause"),
    [
        ("tls://{}", {"tls.ca_file": None}, "names no TLS certificate"),
        ("tls://{}", {"tls.ca_file": "gone.pem", "tls.client.cert": "gone.pem"}, "cannot be read"),
        ("{}", {"require_encryption": True}, "start the address with tls://"),
    ],
)
def test_a_fault_in_the_tls_settings_is_named_before_connecting(cluster, study, cli, address, settings, cause):
    address = address.format(cluster.address.partition("://")[2])
    with dask.config.set({f"distributed.comm.{name}": value for name, value in settings.items()}):
        assert cause in cli("run", study, "--cluster", address, exits=1).stderr


def test_a_run_outlives_a_worker_and_gives_the_local_answers(cluster, many, cli):
    def kill_one(progress):
        if progress.done:
            cluster.workers[0].kill()

    with Project("study.db") as project:
        report = run(project, RunRequest("far", cluster=cluster.address), progress=kill_one)
    cli("run", "study.db", "--name", "near", "--workers", 1)
    assert (report.answered, report.failed) == (600 * 14, 0)
    assert values(cli, "far") == values(cli, "near")


def test_a_lost_scheduler_is_reported_and_the_answers_are_kept(cluster, many, cli):
    """Last, as it ends the cluster."""

    def kill_scheduler(progress):
        if progress.done:
            cluster.scheduler.kill()

    with Project("study.db") as project, pytest.raises(ChartsiftError, match="lost its scheduler"):
        run(project, RunRequest("far", cluster=cluster.address), progress=kill_scheduler)
    kept = len(exported(cli, "far"))
    assert kept and f"{600 * 14 - kept:,} answers" in cli("run", "study.db", "--name", "far", "--workers", 1).stderr
