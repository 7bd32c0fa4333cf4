"""Finds the sandbox's programs, installing them from conda-forge on first use."""

import asyncio
import fcntl
import hashlib
import os
import platform
import shutil
import sys
from pathlib import Path

from watchbill.errors import UserError

KUBERNETES_VERSION = "1.34.3"
CONTROL_PLANE = (
    f"kubernetes-server=={KUBERNETES_VERSION}",
    f"kubernetes-client=={KUBERNETES_VERSION}",
    "etcd==3.4.16",
)
PROGRAMS = ("etcd", "kube-apiserver", "kube-controller-manager", "kubectl")
_INSTEAD = (
    f"Put {', '.join(PROGRAMS)} on PATH, or use a cluster of your own (kind, Docker Desktop) "
    "with `make demo CONTEXT=name` or `watchbill run --context name`."
)


def cache_directory() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "watchbill"


def control_plane() -> dict[str, Path]:
    """The path of each program."""
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        return _on_path(f"the sandbox's programs can be installed only on Linux x86-64, not {platform.platform()}")
    try:
        directory = install(CONTROL_PLANE)
    except UserError as error:
        return _on_path(str(error))
    return {name: directory / name for name in PROGRAMS}


def _on_path(why: str) -> dict[str, Path]:
    found = {name: Path(path) for name in PROGRAMS if (path := shutil.which(name))}
    if len(found) < len(PROGRAMS):
        raise UserError(f"{why}. {_INSTEAD}")
    return found


def install(packages: tuple[str, ...]) -> Path:
    """The directory that holds the packages' programs."""
    prefix = cache_directory() / "programs" / hashlib.sha256(" ".join(packages).encode()).hexdigest()[:12]
    prefix.parent.mkdir(parents=True, exist_ok=True)
    done = prefix / "installed"
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            print(
                f"Installing {', '.join(packages)} from conda-forge into {prefix}",
                file=sys.stderr,
                flush=True,
            )
            try:
                asyncio.run(_solve_and_install(packages, prefix))
            except Exception as error:
                raise UserError(f"cannot install {', '.join(packages)} from conda-forge ({error})") from error
            done.touch()
    return prefix / "bin"


async def _solve_and_install(packages: tuple[str, ...], prefix: Path) -> None:
    import rattler  # Installed on Linux only.

    downloads = cache_directory() / "downloads"
    gateway = rattler.Gateway(downloads / "index", show_progress=True)
    records = await rattler.solve(["conda-forge"], packages, gateway, virtual_packages=rattler.VirtualPackage.detect())
    print(f"Downloading {sum(record.size or 0 for record in records) // 10**6} MB", file=sys.stderr, flush=True)
    await rattler.install(records, prefix, cache_dir=downloads / "packages", execute_link_scripts=False)
