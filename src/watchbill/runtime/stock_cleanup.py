"""Deletes the files that the stock runtime leaves in /tmp, which in a pod is memory and has a size limit.

ansible-operator makes a run directory for each resource and never deletes it, not even with the resource.
`watchbill stock` starts `python -m watchbill.runtime.stock_cleanup PARENT_PID KIND_DIRECTORY...` beside it.
"""

import os
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

# ansible-operator ignores TMPDIR for its run directories and sockets.
TMP = Path("/tmp")
RUN_DIRECTORIES = "ansible-operator/runner"
# Runs kept for each resource. ansible-runner counts the link `latest` as one, and fails for good if it has to delete
# that link, so this cannot be much lower.
RUNS_KEPT = 5
# Finished runs are kept for debugging until they are this old, or until together they are this large.
KEEP_SECONDS = 300
KEEP_BYTES = 64 << 20

# ansible-operator writes to the directory just before ansible-runner starts, and just after it ends.
_QUIET_SECONDS = 5
_INTERVAL_SECONDS = 5
_LEFT_BY_KILLED_CONTAINER = (
    RUN_DIRECTORIES,
    "ansibleoperator-*",
    "kubeconfig[0-9]*",
    "watches-*.yaml",
    "watchbill-warm-*",
    ".ansible/tmp/ansible-*",
    "ansible_*_payload_*",
)


@dataclass(frozen=True, order=True)
class _RunDirectory:
    modified: float
    size: int
    path: Path


def clear_after_restart(tmp: Path) -> None:
    """A volume outlives its container, so without this a full one would stop every restart too."""
    for pattern in _LEFT_BY_KILLED_CONTAINER:
        for path in tmp.glob(pattern):
            _delete(path)


def sweep(kind_directories: Sequence[Path]) -> None:
    """Deletes run directories, oldest first, until the rest are within the limits. One that is in use stays."""
    found = sorted(_measure(path) for kind in kind_directories for path in _resource_directories(kind))
    total, now = sum(each.size for each in found), time.time()
    in_use = _arguments_of_processes()
    for each in found:
        if total <= KEEP_BYTES and now - each.modified < KEEP_SECONDS:
            break
        # Read again, since a run may have begun since it was measured.
        if str(each.path) in in_use or now - _modified(each.path) < _QUIET_SECONDS:
            _delete_surplus_runs(each.path)
            continue
        _delete(each.path)
        total -= each.size
        if each.path.parent not in kind_directories:
            # The namespace's directory, if that was its last resource.
            with suppress(OSError):
                each.path.parent.rmdir()


def _resource_directories(kind: Path) -> list[Path]:
    """KIND/NAME for a cluster-scoped resource, and KIND/NAMESPACE/NAME for the others."""
    return [path.parents[1] for pattern in ("*", "*/*") for path in kind.glob(f"{pattern}/env/extravars")]


def _modified(directory: Path) -> float:
    times = [0.0]
    for name in ("env/envvars", "env/extravars", "artifacts"):
        with suppress(OSError):
            times.append((directory / name).stat().st_mtime)
    return max(times)


def _measure(directory: Path) -> _RunDirectory:
    size = 0
    for parent, _, names in os.walk(directory):
        for name in names:
            with suppress(OSError):
                # Blocks, since most of the files are smaller than the page that each takes.
                size += Path(parent, name).lstat().st_blocks * 512
    return _RunDirectory(_modified(directory), size, directory)


def _arguments_of_processes() -> set[str]:
    """ansible-runner has its run directory among its arguments."""
    return {argument for process in psutil.process_iter(["cmdline"]) for argument in process.info["cmdline"] or ()}


def _delete_surplus_runs(directory: Path) -> None:
    """For a resource that never stops running, and whose annotation max-runner-artifacts raises RUNS_KEPT."""
    with suppress(OSError):
        runs = [path for path in (directory / "artifacts").iterdir() if not path.is_symlink()]
        # Below this number ansible-runner is deleting them itself, and would fail if one vanished meanwhile.
        if len(runs) > 2 * RUNS_KEPT:
            for run in sorted(runs, key=lambda path: path.stat().st_mtime)[:-RUNS_KEPT]:
                _delete(run)


def _delete(path: Path) -> None:
    with suppress(OSError):
        if path.is_symlink() or not path.is_dir():
            path.unlink()
        else:
            # Moved aside first, so that a run which begins now finds either all of its directory or none of it.
            shutil.rmtree(path.rename(path.with_name(f".deleted-{time.time_ns()}")), ignore_errors=True)


def main(parent_pid: str, *kind_directories: str) -> None:
    while os.getppid() == int(parent_pid):
        sweep([Path(each) for each in kind_directories])
        time.sleep(_INTERVAL_SECONDS)


if __name__ == "__main__":
    main(*sys.argv[1:])
