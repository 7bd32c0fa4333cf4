"""Checks that this machine can run a real node, and finds the node's programs."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from watchbill.errors import UserError
from watchbill.sandbox import binaries
from watchbill.sandbox.real_node.init import PRIVATE_DIRECTORIES

_DNS = ("coredns==1.8.4",)
# conda-forge has no containerd.
_DEBIAN = ("busybox-static", "containerd", "containernetworking-plugins", "iproute2", "nftables", "runc")
_PROGRAM_DIRECTORIES = ("usr/bin", "usr/sbin", "bin", "sbin", "usr/lib/cni", "usr/libexec/cni", "opt/cni/bin")
_LIBRARY_DIRECTORIES = ("usr/lib/x86_64-linux-gnu", "lib/x86_64-linux-gnu")
_NEEDED = (
    *("busybox", "containerd", "coredns", "ctr", "host-local", "ip", "kube-proxy", "kube-scheduler", "kubelet"),
    *("mount", "nft", "nsenter", "runc", "unshare"),
)
_INSTEAD = "The simulated node, which is the default, needs neither Linux nor root."


@dataclass(frozen=True)
class NodePrograms:
    search_path: str
    library_path: str

    @property
    def environment(self) -> dict[str, str]:
        return {"PATH": self.search_path, "LD_LIBRARY_PATH": self.library_path}

    def path(self, name: str) -> Path:
        if found := shutil.which(name, path=self.search_path):
            return Path(found)
        raise UserError(
            f"a real node needs the program {name}, which is not on PATH. On Debian and Ubuntu it is downloaded. "
            "Elsewhere, install containerd, runc, the CNI plugins, nftables, iproute2, util-linux and a static busybox"
        )


def check_machine(sandbox: Path) -> None:
    if sys.platform != "linux":
        raise UserError(f"a real node needs root on Linux, and this is {sys.platform}. {_INSTEAD}")
    if os.geteuid() != 0:
        raise UserError(f"a real node needs root on Linux, to create its namespaces: use sudo. {_INSTEAD}")
    for path in (sandbox, binaries.cache_directory()):
        for hidden in PRIVATE_DIRECTORIES:
            if path.resolve().is_relative_to(hidden):
                raise UserError(
                    f"a real node has its own {hidden}, so it could not see {path}: "
                    "use --dir and XDG_CACHE_HOME to keep the sandbox and its programs somewhere else"
                )


def find() -> NodePrograms:
    """Downloads the programs on first use. Nothing is installed on the machine, so no system service starts."""
    roots = [binaries.unpack_debian_packages(_DEBIAN)] if shutil.which("apt-get") else []
    directories = [
        binaries.control_plane()["kube-apiserver"].parent,
        binaries.install(_DNS),
        *(root / name for root in (*roots, Path("/")) for name in _PROGRAM_DIRECTORIES),
        *os.get_exec_path(),
    ]
    libraries = (root / name for root in roots for name in _LIBRARY_DIRECTORIES)
    programs = NodePrograms(os.pathsep.join(map(str, directories)), os.pathsep.join(map(str, libraries)))
    for name in _NEEDED:
        programs.path(name)
    return programs
