"""Layers from Debian and conda-forge, of which images are made that stand in for published ones."""

import shutil
import tarfile
from pathlib import Path

from tools.images import programs
from watchbill.sandbox import binaries
from watchbill.sandbox.real_node.image_archive import add_directory

_DEBIAN = (
    "--variant=minbase",
    "--dpkgopt=path-exclude=/usr/share/doc/*",
    "--dpkgopt=path-exclude=/usr/share/locale/*",
    "--dpkgopt=path-exclude=/usr/share/man/*",
    # Java's package cannot be installed without this directory.
    "--dpkgopt=path-include=/usr/share/man/man1",
    "bookworm",
)
_NOT_NEEDED = ("conda-meta", "include", "man", "share/doc", "share/man", "x86_64-conda-linux-gnu")


def debian(*packages: str) -> Path:
    """A minimal Debian with apt, and these packages."""
    arguments = (f"--include={','.join(['netbase', *packages])}", *_DEBIAN)

    def fill(directory: Path) -> None:
        programs.run("mmdebstrap", "--mode=root", *arguments, directory / "layer.tar")

    return binaries.cached("images", " ".join(arguments), fill) / "layer.tar"


def conda(*packages: str) -> Path:
    """Packages of conda-forge, in /usr/local."""

    def fill(directory: Path) -> None:
        prefix = directory / "prefix"
        binaries.install_into(prefix, packages, runs_at=Path("/usr/local"))
        with tarfile.open(directory / "layer.tar", "w") as layer:
            add_directory(layer, "usr")
            layer.add(prefix, "usr/local", filter=_needed)
        shutil.rmtree(prefix)

    return binaries.cached("images", " ".join(packages), fill) / "layer.tar"


def _needed(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    return None if entry.name.removeprefix("usr/local/") in _NOT_NEEDED else entry
