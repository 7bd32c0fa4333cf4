"""Signals, deaths and runs at once."""

import os
import signal
import subprocess

import psutil
import pytest

from tests.executor.support import PLAYS, waiting_shell
from tests.support.kube import eventually
from tests.support.operator import has_ended
from tests.warm_runner.runtime import HERE, warm_runtime

QUICK = HERE / "plays/clock.yml"


def waiting(runtime, directory):
    return runtime.start(PLAYS / "waiting.yml", {"directory": str(directory)}, resource=directory.name)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 254), (signal.SIGKILL, -9)])
def test_a_signal_cancels_the_run_and_all_that_it_started(warm, tmp_path, number, status):
    with waiting(warm, tmp_path) as (process, finish):
        shell = waiting_shell(tmp_path)
        process.send_signal(number)
        run = finish()
    assert run.status == status
    eventually(lambda: has_ended(shell) and (run.artifacts / "rc").exists())
    assert (run.artifacts / "status").read_text() == "canceled"
    assert "playbook_on_stats" not in [event["event"] for event in run.sent]


def test_a_run_does_not_wait_for_another_and_a_dead_worker_fails_only_its_own(warm, tmp_path):
    with waiting(warm, tmp_path) as (_, finish):
        shell = waiting_shell(tmp_path)
        assert warm.run(QUICK).status == 2
        os.kill(os.getsid(shell.pid), signal.SIGKILL)
        run = finish()
    assert (run.status, (run.artifacts / "status").read_text()) == (1, "failed")
    assert "worker died" in run.output
    eventually(lambda: has_ended(shell))
    assert warm.run(QUICK).status == 2


def test_a_worker_that_has_grown_is_replaced_and_nothing_outlives_the_command(image, tmp_path):
    with warm_runtime(tmp_path, image | {"ANSIBLE_LOCAL_TEMP": str(tmp_path / "tmp")}, "--worker-memory=1") as runtime:
        first = runtime.run(QUICK)
        with waiting(runtime, tmp_path) as (_, finish):
            shell = waiting_shell(tmp_path)
            assert os.getsid(shell.pid) != first.pid
            started = psutil.Process(runtime.process.pid).children(recursive=True)
            runtime.process.kill()
            assert finish().status != 0
    assert shell in started
    eventually(lambda: all(map(has_ended, started)))
    assert not list((tmp_path / "tmp").glob(f"ansible-local-{first.pid}*"))


def test_the_commands_exit_status_is_its_own(image):
    assert subprocess.run(["watchbill-warm", "sh", "-c", "exit 7"], env=image).returncode == 7
    missing = subprocess.run(["watchbill-warm", "nonesuch"], env=image, capture_output=True, text=True)
    assert (missing.returncode, missing.stderr) == (127, "watchbill-warm: nonesuch is not on PATH\n")
