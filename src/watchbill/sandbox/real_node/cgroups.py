"""The cgroup that holds the node and its pods. Inside the node's cgroup namespace it looks like the root."""

import os
import signal
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path

from watchbill.waiting import wait_for

ROOT = Path("/sys/fs/cgroup")
# In cgroup v2, a cgroup that passes controllers to its children cannot hold processes, so they go in this child.
V2_PROCESSES = "node"
# With the default, the whole node would get as much processor time as one busy process of the host.
_CPU_SHARES = 4096


def is_v2() -> bool:
    return (ROOT / "cgroup.controllers").exists()


def v1_hierarchies() -> dict[str, str]:
    """This process's cgroup in each v1 hierarchy, by that hierarchy's mount option, such as `cpu,cpuacct`."""
    rows = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    return {option: path for _, option, path in rows if option and mount_point(option).is_dir()}


def mount_point(option: str) -> Path:
    return ROOT / option.removeprefix("name=")


def choose() -> list[Path]:
    """A new cgroup's path in each hierarchy. In v1 it is below the caller's, so the caller's limits cover the node."""
    name = f"watchbill-{uuid.uuid4().hex[:12]}"
    if is_v2():
        return [ROOT / name]
    return [mount_point(option) / path.lstrip("/") / name for option, path in v1_hierarchies().items()]


def create(cgroups: list[Path]) -> None:
    for cgroup in cgroups:
        cgroup.mkdir(0o755)
        if is_v2():
            (cgroup / V2_PROCESSES).mkdir(0o755)
            continue
        # A new v1 cpuset has no processors and no memory, and refuses processes.
        for name in ("cpuset.cpus", "cpuset.mems"):
            if (cgroup / name).exists():
                (cgroup / name).write_text((cgroup.parent / name).read_text())
        if (cgroup / "cpu.shares").exists():
            (cgroup / "cpu.shares").write_text(str(_CPU_SHARES))


def join_command(cgroups: list[Path]) -> list[str]:
    """The start of a command line that runs the rest of it in these cgroups."""
    script = 'while [ "$1" != -- ]; do echo 0 > "$1/cgroup.procs" || exit; shift; done; shift; exec "$@"'
    return ["/bin/sh", "-c", script, "sh", *map(str, cgroups), "--"]


def remove(cgroups: list[Path]) -> None:
    """Removes the cgroups and all below them, and kills any process that is still there. Can be repeated."""
    wait_for(partial(_try_to_remove, cgroups), f"the processes in the cgroup {cgroups[0]} to end", 60)


def _try_to_remove(cgroups: list[Path]) -> bool:
    for cgroup in cgroups:
        for directory, _, _ in os.walk(cgroup, topdown=False):
            with suppress(OSError):
                for pid in Path(directory, "cgroup.procs").read_text().split():
                    # 0 stands for a process of another PID namespace, and kill would take it for our process group.
                    if int(pid):
                        os.kill(int(pid), signal.SIGKILL)
                Path(directory).rmdir()
    return not any(cgroup.exists() for cgroup in cgroups)
