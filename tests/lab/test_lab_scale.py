"""Real processes, real signals and a real Ray cluster."""

import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import psutil
import pytest
from fake_server import step_of
from tiny_models import tiny_adapter, tiny_model

pytestmark = pytest.mark.slow

SCRIPTED = ("compare", "--council", "scripted", "--games", 200, "--days", 8)


@contextmanager
def started(*words):
    command = [sys.executable, "-m", "whisperwood", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(*words):
    with started(*words) as process:
        out, err = process.communicate()
    assert process.returncode == 0, err
    return out, err


def games_in(folder):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{folder}/games.sqlite?mode=ro", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM games").fetchone()[0]
    return 0


def wait_for(games, folder, process):
    while games_in(folder) < games:
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)


def offspring(pid, named):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [child] if named in " ".join(child.cmdline()) else []
    return found


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    finished(*SCRIPTED, "--out", folder)
    return (folder / "results.csv").read_bytes()


def test_a_run_survives_ctrl_c_a_killed_worker_and_a_crash(unbroken, tmp_path):
    command = (*SCRIPTED, "--jobs", 2, "--out", tmp_path)
    with started(*command) as process:
        wait_for(40, tmp_path, process)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, "Traceback" in err, "This run is partial" in out) == (130, False, True)
    assert unbroken.startswith((tmp_path / "results.csv").read_bytes()[:2000])

    with started(*command) as process:
        wait_for(games_in(tmp_path) + 40, tmp_path, process)
        workers = offspring(process.pid, "spawn_main")
        process.kill()
        process.communicate(timeout=60)
    assert len(workers) == 2
    psutil.wait_procs([worker for worker in workers if not gone(worker)], timeout=5)
    assert all(map(gone, workers))

    kept = games_in(tmp_path)
    with started(*command) as process:
        wait_for(kept + 40, tmp_path, process)
        offspring(process.pid, "spawn_main")[0].kill()
        _, err = process.communicate()
    assert f"{kept} of 400 games are played already" in err
    assert "A worker was lost" in err
    assert (tmp_path / "results.csv").read_bytes() == unbroken


def test_an_embedded_adapter_duels_its_base_in_two_jobs(rows, tmp_path, monkeypatch):
    monkeypatch.setenv("WHISPERWOOD_CACHE", str(tmp_path / "cache"))
    adapter = tiny_adapter(tmp_path / "tuned", tiny_model(tmp_path / "base", "llama"))
    out, _ = finished("duel", adapter, "--games", 2, "--days", 1, "--jobs", 2, "--out", tmp_path)
    assert "Is tuned better than tuned base?" in out
    own = [row for row in rows(tmp_path / "results.csv") if row["mind"] != "scripted"]
    assert len(own) == 8
    assert all(int(row["completion_tokens"]) > 0 for row in own)
    assert str(tmp_path) not in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def cluster(monkeypatch):
    """Two nodes of one CPU each, which reach nothing beyond loopback."""
    for name in ("RAY_USAGE_STATS_ENABLED", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"):
        monkeypatch.setenv(name, "0")
    pytest.importorskip("ray", reason="the cluster extra is not installed")
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Even with the dashboard and usage statistics off, this process would ask cloud metadata addresses.
    monkeypatch.setattr(Node, "start_api_server", lambda *words, **keys: None)
    cluster = Cluster(enable_token_auth=False)
    try:
        for _ in range(2):
            cluster.add_node(node_ip_address="127.0.0.1", include_dashboard=False, no_monitor=True)
        yield cluster
    finally:
        cluster.shutdown()


def test_ray_gives_a_local_runs_results_though_a_worker_and_its_node_are_killed(
    cluster, unbroken, served, server, tmp_path
):
    council = served("steady")
    finished(
        "compare",
        "--council",
        council,
        "--games",
        12,
        "--days",
        4,
        "--ray",
        cluster.address,
        "--out",
        tmp_path / "served",
    )
    assert 12 * 4 * 5 <= [*map(step_of, server.prompts)].count("market") <= 12 * 4 * (5 + 2)
    # A model is warmed when it is loaded.
    assert 1 <= len(server.requests) - len(server.prompts) <= 2

    (node,) = cluster.worker_nodes
    raylet = node.all_processes["raylet"][0].process.pid
    with started(*SCRIPTED, "--ray", cluster.address, "--out", tmp_path) as process:
        wait_for(100, tmp_path, process)
        (worker,) = offspring(raylet, "WhisperwoodWorker")
        worker.kill()
        wait_for(200, tmp_path, process)
        cluster.remove_node(node, allow_graceful=False)
        _, err = process.communicate()
    assert process.returncode == 0, err
    assert re.search(r"A worker was lost. Games handed out again: [1-9]", err)
    assert (tmp_path / "results.csv").read_bytes() == unbroken


def test_a_ray_address_where_nothing_listens_is_named_at_once(run, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        code, _, err = run(*SCRIPTED, "--ray", address, "--out", tmp_path)
    assert (code, f"nothing answers at {address}" in err) == (2, True)
