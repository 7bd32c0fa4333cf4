"""Process 1 of the node: `python -m watchbill.sandbox.real_node.init STATE_DIRECTORY`.

It prepares the new namespaces, prints `ready`, and waits for its standard input to close. When it exits, the kernel
kills every process of the node, and the node's mounts, interfaces, routes and firewall rules go with the namespaces.
"""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

from watchbill.sandbox.real_node import cgroups
from watchbill.sandbox.real_node.network import BRIDGE, NODE_ADDRESS, SERVICE_RANGE

HOST_NAME = "sandbox"
# The kubelet and containerd write to fixed paths in these, so the node gets empty ones.
PRIVATE_DIRECTORIES = ("/run", "/var/lib", "/var/log")
# The kubelet refuses to start unless it reads these values. They are global to the machine, so it gets plain files.
_KUBELET_SYSCTLS = {
    "vm/overcommit_memory": 1,
    "vm/panic_on_oom": 0,
    "kernel/panic": 10,
    "kernel/panic_on_oops": 1,
    "kernel/keys/root_maxkeys": 1_000_000,
    "kernel/keys/root_maxbytes": 25_000_000,
}


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def _cover_with_text(target: str, text: str, state: Path) -> None:
    source = state / target.strip("/").replace("/", "-")
    source.write_text(text)
    _run("mount", "--bind", source, target)


def _mount_cgroups() -> None:
    v2, hierarchies = cgroups.is_v2(), cgroups.v1_hierarchies()
    # Read-only, since /sys/module has settings that are global to the machine.
    _run("mount", "-t", "sysfs", "-o", "ro", "sysfs", "/sys")
    if v2:
        _run("mount", "-t", "cgroup2", "cgroup2", cgroups.ROOT)
        (cgroups.ROOT / cgroups.V2_PROCESSES / "cgroup.procs").write_text("0")
        controllers = (cgroups.ROOT / "cgroup.controllers").read_text().split()
        (cgroups.ROOT / "cgroup.subtree_control").write_text(" ".join(f"+{name}" for name in controllers))
        return
    _run("mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", cgroups.ROOT)
    for option in hierarchies:
        directory = cgroups.mount_point(option)
        directory.mkdir()
        _run("mount", "-t", "cgroup", "-o", f"none,{option}" if "name=" in option else option, "cgroup", directory)
        for controller in option.split(",") if "," in option else ():
            (cgroups.ROOT / controller).symlink_to(directory)


def _protect_sysctls(state: Path) -> None:
    """Only /proc/sys/net stays writable, since the node has its own copy of it."""
    for directory in Path("/proc/sys").iterdir():
        if directory.name != "net":
            _run("mount", "--bind", "-o", "ro", directory, directory)
    for name, value in _KUBELET_SYSCTLS.items():
        _cover_with_text(f"/proc/sys/{name}", f"{value}\n", state)


def _mount_private_directories(state: Path) -> None:
    for target in PRIVATE_DIRECTORIES:
        source = state / Path(target).name
        source.mkdir()
        _run("mount", "--bind", source, target)


def _set_up_network(state: Path) -> None:
    """There is no default route, and no interface but the bridge that pods are on."""
    socket.sethostname(HOST_NAME)
    _cover_with_text("/etc/hosts", f"127.0.0.1 localhost {HOST_NAME}\n", state)
    if Path("/etc/resolv.conf").exists():
        _cover_with_text("/etc/resolv.conf", f"nameserver {NODE_ADDRESS}\n", state)
    _run("ip", "link", "set", "lo", "up")
    # Without a fixed MAC address a bridge takes one from its ports, and changes it as pods come and go.
    _run("ip", "link", "add", BRIDGE, "address", "02:00:0a:58:00:01", "type", "bridge")
    _run("ip", "address", "add", f"{NODE_ADDRESS}/24", "dev", BRIDGE)
    _run("ip", "link", "set", BRIDGE, "up")
    # A connection from the node to a Service needs some route before kube-proxy's rules can redirect it.
    _run("ip", "route", "add", SERVICE_RANGE, "dev", BRIDGE)
    Path("/proc/sys/net/ipv4/ip_forward").write_text("1")


def main(directory: str) -> None:
    if os.getpid() != 1:
        sys.exit("this program changes mounts and interfaces, so it runs only as process 1 of a sandbox's node")
    state = Path(directory)
    _set_up_network(state)
    _mount_cgroups()
    _protect_sysctls(state)
    _mount_private_directories(state)
    # The kubelet needs shared mounts. unshare has made them private first, so none is shared with the host.
    _run("mount", "--make-rshared", "/")
    # Orphans become children of process 1. With this, the kernel reaps them.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    print("ready", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main(*sys.argv[1:])
