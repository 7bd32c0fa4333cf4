"""Measures everything of the host that a Kubernetes node usually changes."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

from watchbill.sandbox.real_node import programs

# The kernel changes these by itself.
_COUNTERS = ("kernel/ns_last_pid", "kernel/perf_event_max_sample_rate")
_USUAL_FILES = (
    *("/etc/cni", "/etc/containerd", "/etc/kubernetes", "/opt/cni", "/opt/containerd", "/run/containerd", "/run/netns"),
    *("/usr/libexec/kubernetes", "/var/lib/cni", "/var/lib/containerd", "/var/lib/kubelet", "/var/log/containers"),
    "/var/log/pods",
)


def state():
    return {
        "sysctls": _settings(Path("/proc/sys")),
        "conntrack module": _settings(Path("/sys/module/nf_conntrack/parameters")),
        "interfaces": [line.split()[:2] for line in _output("ip", "-brief", "link")],
        "addresses": _output("ip", "-brief", "address"),
        "routes": _output("ip", "-4", "route", "show", "table", "all") + _output("ip", "rule"),
        "nftables": _output("nft", "--stateless", "list", "ruleset"),
        "iptables": [path.read_text() for path in Path("/proc/net").glob("ip*_tables_names")],
        "mounts": Path("/proc/self/mountinfo").read_text().splitlines(),
        "files": [path for path in _USUAL_FILES if Path(path).exists()],
        "names": [os.uname().nodename, *(Path("/etc", name).read_text() for name in ("hosts", "resolv.conf"))],
    }


def cgroups():
    return {Path(directory) for directory, _, _ in os.walk("/sys/fs/cgroup")}


def unused(new_cgroups):
    """Other programs make cgroups while a test runs, so only those of a tree with no process in it count as left."""
    tops = [cgroup for cgroup in new_cgroups if cgroup.parent not in new_cgroups]
    return [top for top in tops if not processes_in(top) and top.exists()]


def processes_in(cgroup):
    found = set()
    for directory, _, _ in os.walk(cgroup):
        with suppress(OSError):
            found |= set(map(int, Path(directory, "cgroup.procs").read_text().split()))
    return found


def _settings(root):
    values = {}
    for path in root.rglob("*"):
        with suppress(OSError):
            if path.is_file() and path.stat().st_mode & 0o200 and not str(path).endswith(_COUNTERS):
                values[str(path)] = path.read_bytes()
    return values


def _output(*command):
    environment = programs.find().environment
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout.splitlines()
