"""Finds the sandbox's programs, and downloads them into the cache on first use."""

import asyncio
import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from watchbill.errors import UserError

# The name has no WATCHBILL_ prefix, since the demo and the tests drop those variables.
KUBERNETES_VERSION = os.environ.get("SANDBOX_KUBERNETES_VERSION") or "1.34.3"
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


def cached(group: str, key: str, fill: Callable[[Path], None]) -> Path:
    """A directory in the cache, which `fill` fills on first use. An attempt that did not finish is started again."""
    directory = cache_directory() / group / hashlib.sha256(key.encode()).hexdigest()[:12]
    directory.parent.mkdir(parents=True, exist_ok=True)
    done = directory / "installed"
    with directory.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir()
            fill(directory)
            done.touch()
    return directory


def install(packages: tuple[str, ...]) -> Path:
    """Installs conda-forge packages into the cache, and returns the directory that holds their programs."""

    def fill(prefix: Path) -> None:
        print(f"Installing {', '.join(packages)} from conda-forge into {prefix}", file=sys.stderr, flush=True)
        install_into(prefix, packages)

    return cached("programs", " ".join(packages), fill) / "bin"


def install_into(prefix: Path, packages: tuple[str, ...], runs_at: Path | None = None) -> None:
    """`runs_at` is where the files will be when they are used, if that is not the prefix."""
    try:
        asyncio.run(_solve_and_install(packages, prefix, runs_at))
    except Exception as error:
        raise UserError(f"cannot install {', '.join(packages)} from conda-forge ({error})") from error


def unpack_debian_packages(packages: tuple[str, ...]) -> Path:
    """A directory with the files of these packages, and of the dependencies that this machine lacks."""

    def fill(root: Path) -> None:
        print(f"Downloading {', '.join(packages)} with apt-get into {root}", file=sys.stderr, flush=True)
        with tempfile.TemporaryDirectory() as downloads:
            options = ("--download-only", "--reinstall", "--no-install-recommends", "--yes", "-oDebug::NoLocking=1")
            command = ["apt-get", "install", *options, f"-oDir::Cache::archives={downloads}", *packages]
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            if done.returncode:
                raise UserError(f"cannot download {', '.join(packages)}: try `apt-get update`. {done.stderr.strip()}")
            for package in Path(downloads).glob("*.deb"):
                subprocess.run(["dpkg-deb", "--extract", package, root], check=True)

    return cached("programs", f"debian {' '.join(packages)}", fill)


async def _solve_and_install(packages: tuple[str, ...], prefix: Path, runs_at: Path | None) -> None:
    import rattler  # Installed on Linux only.

    downloads = cache_directory() / "downloads"
    gateway = rattler.Gateway(downloads / "index", show_progress=True)
    records = await rattler.solve(["conda-forge"], packages, gateway, virtual_packages=rattler.VirtualPackage.detect())
    print(f"Downloading {sum(record.size or 0 for record in records) // 10**6} MB", file=sys.stderr, flush=True)
    await rattler.install(
        records, prefix, cache_dir=downloads / "packages", execute_link_scripts=False, alternative_target_prefix=runs_at
    )
