import os
import platform
import shlex
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.support.operator import BIN
from watchbill.errors import UserError
from watchbill.sandbox import binaries


@pytest.fixture
def command(tmp_path):
    """`watchbill sandbox` for a user whose kubeconfig is a pipe, so that opening it would never return."""
    (tmp_path / ".kube").mkdir()
    os.mkfifo(tmp_path / ".kube/config")
    user = {"HOME": str(tmp_path), "KUBECONFIG": str(tmp_path / ".kube/config")}
    environment = os.environ | user | {"XDG_CACHE_HOME": str(binaries.cache_directory().parent)}

    def run(verb, directory=tmp_path / "box"):
        arguments = [BIN / "watchbill", "sandbox", verb, f"--dir={directory}"]
        return subprocess.run(arguments, env=environment, capture_output=True, text=True, timeout=240)

    yield run
    run("down")


def test_up_status_and_down_leave_the_users_kubeconfig_alone(command, tmp_path):
    assert command("status").returncode == 1
    up = command("up")
    assert up.returncode == 0, up.stderr
    assert "simulated" in up.stderr and "stand-in" in up.stderr
    assert command("status").stdout == command("up").stdout == up.stdout

    ask = f"kubectl --cache-dir={shlex.quote(str(tmp_path / 'cache'))} get nodes,crds -o name"
    listed = subprocess.run(["sh", "-c", f"{up.stdout}\n{ask}"], capture_output=True, text=True).stdout
    assert "node/sandbox" in listed and "objecttemplates.package-operator.run" in listed
    assert (tmp_path / "box").stat().st_mode & 0o077 == 0

    supervisor = psutil.Process(int((tmp_path / "box/watchbill-sandbox.pid").read_text()))
    programs = supervisor.children()
    listening = {c.laddr.ip for p in [supervisor, *programs] for c in p.net_connections() if c.status == "LISTEN"}
    assert (len(programs), listening) == (3, {"127.0.0.1"})

    assert "removed" in command("down").stderr
    assert psutil.wait_procs(programs, timeout=30)[1] == []
    assert not (tmp_path / "box").exists()
    assert [(path.name, path.is_fifo()) for path in (tmp_path / ".kube").iterdir()] == [("config", True)]


@pytest.mark.parametrize("verb", ["up", "down"])
def test_a_folder_that_holds_other_files_is_not_touched(command, tmp_path, verb):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/thesis.txt").write_text("years of it")
    done = command(verb, tmp_path / "work")
    assert done.returncode == 2 and "not a sandbox's" in done.stderr
    assert [path.name for path in (tmp_path / "work").iterdir()] == ["thesis.txt"]


def test_where_the_programs_cannot_be_installed_those_on_path_are_used(monkeypatch, tmp_path):
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match=r"only on Linux x86-64.*make demo CONTEXT=name"):
        binaries.control_plane()
    for name in binaries.PROGRAMS:
        (tmp_path / name).touch(0o755)
    assert set(map(Path.resolve, binaries.control_plane().values())) == set(tmp_path.resolve().iterdir())


def test_a_failed_download_says_what_to_do_and_is_not_taken_for_done(monkeypatch, tmp_path):
    async def offline(*arguments):
        raise OSError("no network")

    monkeypatch.setattr(binaries, "_solve_and_install", offline)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    for _ in range(2):
        with pytest.raises(UserError, match=r"make demo CONTEXT=name"):
            binaries.control_plane()
