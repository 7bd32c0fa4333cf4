"""What the stock runtime leaves in /tmp stays within limits."""

import os
import subprocess
import sys
import time

import pytest

from tests.support.kube import eventually
from watchbill.runtime import stock_cleanup

SIZE = 100_000


@pytest.fixture
def kind(tmp_path, monkeypatch):
    """A kind's directory, with room for two and a half of the run directories below."""
    monkeypatch.setattr(stock_cleanup, "KEEP_BYTES", SIZE * 2.7)
    return tmp_path / stock_cleanup.RUN_DIRECTORIES / "example.com/v1/Widget"


def run_directory(path, age, runs=1):
    """Laid out as ansible-operator does it."""
    (path / "env").mkdir(parents=True)
    (path / "env/extravars").write_text("{}")
    for run in range(runs):
        (path / f"artifacts/{run}").mkdir(parents=True)
        (path / f"artifacts/{run}/stdout").write_bytes(os.urandom(SIZE))
    (path / "artifacts/latest").symlink_to(path / f"artifacts/{runs - 1}")
    for each in (path / "env/extravars", path / "artifacts"):
        os.utime(each, (time.time() - age,) * 2)
    for run in range(runs):
        os.utime(path / f"artifacts/{run}", (time.time() - age - runs + run,) * 2)
    return path


def names(directory):
    return {path.name for path in directory.iterdir()}


def test_old_runs_are_deleted_with_their_namespaces_directory_and_recent_ones_kept(kind):
    for name, age in {"gone/a": 600, "cluster-scoped": 600, "team/old": 600, "team/recent": 60}.items():
        run_directory(kind / name, age)
    stock_cleanup.sweep([kind])
    assert (names(kind), names(kind / "team")) == ({"team"}, {"recent"})


def test_past_the_size_limit_the_oldest_runs_are_deleted(kind):
    for age in (60, 70, 80, 90, 100):
        run_directory(kind / "team" / str(age), age)
    stock_cleanup.sweep([kind])
    assert names(kind / "team") == {"60", "70"}


def test_a_directory_that_is_in_use_is_kept_and_only_loses_surplus_runs(kind):
    running, starting = run_directory(kind / "team/running", 600, runs=12), run_directory(kind / "team/starting", -60)
    with subprocess.Popen(
        ["sh", "-c", "echo; read line", running], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as runner:
        runner.stdout.readline()
        stock_cleanup.sweep([kind])
    assert names(running / "artifacts") == {"7", "8", "9", "10", "11", "latest"}
    assert names(starting / "artifacts") == {"0", "latest"}


def test_a_restarted_container_deletes_only_what_the_runtime_left(kind, tmp_path):
    run_directory(kind / "team/killed", 0)
    for name in ("ansibleoperator-123", "kubeconfig456", "watches-abc.yaml", "kubeconfig", "notes"):
        (tmp_path / name).touch()
    (tmp_path / ".ansible/tmp/ansible-local-1").mkdir(parents=True)
    stock_cleanup.clear_after_restart(tmp_path)
    left = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*")}
    assert left == {"kubeconfig", "notes", "ansible-operator", ".ansible", ".ansible/tmp"}


def test_the_process_sweeps_while_its_parent_lives(kind):
    old = run_directory(kind / "team/old", 600)
    command = [sys.executable, "-m", stock_cleanup.__name__]
    subprocess.run([*command, "0", kind], check=True, timeout=60)
    assert old.exists()
    with subprocess.Popen([*command, str(os.getpid()), kind]) as sweeper:
        try:
            eventually(lambda: not old.exists())
        finally:
            sweeper.kill()
