"""Creates the node's namespaces and cgroups, and removes them however the sandbox ends.

    supervisor -> this module, as a process -> unshare -> init (process 1 of the node)

The supervisor holds the only writing end of init's standard input, so init exits even if the supervisor is killed.
This module's process then removes what the kernel does not: the cgroups and the node's files.
"""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from watchbill.errors import UserError
from watchbill.sandbox.real_node import cgroups

_NAMESPACES = ("--net", "--mount", "--pid", "--uts", "--ipc")


def state_directory(sandbox: Path) -> Path:
    return sandbox / "node"


def _cgroups_file(sandbox: Path) -> Path:
    return sandbox / "node.cgroups"


def _cgroups_of(sandbox: Path) -> list[Path]:
    return [Path(line) for line in _cgroups_file(sandbox).read_text().splitlines()]


def enter_command(sandbox: Path, init_pid: int) -> list[str]:
    """The start of a command line that runs the rest of it inside the node, so that it ends when the node does."""
    joined = [cgroup / cgroups.V2_PROCESSES if cgroups.is_v2() else cgroup for cgroup in _cgroups_of(sandbox)]
    return [*cgroups.join_command(joined), "nsenter", f"--target={init_pid}", *_NAMESPACES, "--cgroup", "--"]


def clean_up(sandbox: Path) -> None:
    """Ends the sandbox's real node, if it has one, and deletes its images and volumes. Can be repeated."""
    with suppress(FileNotFoundError):
        if recorded := _cgroups_of(sandbox):
            cgroups.remove(recorded)
    shutil.rmtree(state_directory(sandbox), ignore_errors=True)


class Namespaces:
    """The supervisor's side. The namespaces are ready once this is constructed."""

    def __init__(self, sandbox: Path, search_path: str) -> None:
        self._sandbox = sandbox
        log = sandbox / "namespaces.log"
        with log.open("wb") as errors:
            # In a session of its own, it survives a signal to the supervisor's whole process group.
            self.process = subprocess.Popen(
                [sys.executable, "-m", __name__, sandbox],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=os.environ | {"PATH": search_path},
                start_new_session=True,
            )
        assert self.process.stdout is not None
        if not self.process.stdout.readline():
            self.close()
            causes = [line for line in log.read_text().splitlines() if not line.startswith((" ", "Traceback"))]
            raise UserError(
                "cannot create the node's namespaces and cgroups (in a container, this needs --privileged): "
                + " ".join(causes)
            )
        [unshare] = psutil.Process(self.process.pid).children()
        [init] = unshare.children()
        self.init_pid = init.pid

    def close(self) -> None:
        self.process.communicate()
        clean_up(self._sandbox)


def main(directory: str) -> None:
    sandbox = Path(directory)
    chosen = cgroups.choose()
    # Recorded before they exist, so that `watchbill sandbox down` finds them if this process is killed too.
    _cgroups_file(sandbox).write_text("".join(f"{cgroup}\n" for cgroup in chosen))
    # Containers run as other users, and must be able to read what the node makes for them.
    os.umask(0o022)
    try:
        state_directory(sandbox).mkdir()
        cgroups.create(chosen)
        unshare = ["unshare", *_NAMESPACES, "--fork", "--kill-child", "--mount-proc", "--propagation=private", "--"]
        init = [sys.executable, "-m", f"{__package__}.init", str(state_directory(sandbox))]
        # The root of a cgroup namespace is the cgroup that its first process is in, so that namespace comes last.
        subprocess.run([*unshare, *cgroups.join_command(chosen), "unshare", "--cgroup", "--", *init])
    finally:
        clean_up(sandbox)


if __name__ == "__main__":
    main(*sys.argv[1:])
