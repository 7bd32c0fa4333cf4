"""The layers of a base image that stands in for python:3.12-slim-bookworm."""

import shutil
import tarfile
from pathlib import Path

from tools.images import programs
from watchbill.sandbox import binaries
from watchbill.sandbox.real_node.image_archive import add_directory

_DEBIAN = (
    "--variant=minbase",
    "--include=netbase",
    "--dpkgopt=path-exclude=/usr/share/doc/*",
    "--dpkgopt=path-exclude=/usr/share/locale/*",
    "--dpkgopt=path-exclude=/usr/share/man/*",
    "bookworm",
)
_PYTHON = ("python=3.12", "pip")
_NOT_NEEDED = ("conda-meta", "include", "man", "share", "x86_64-conda-linux-gnu")


def debian() -> Path:
    """A minimal Debian with apt."""

    def fill(directory: Path) -> None:
        programs.run("mmdebstrap", "--mode=root", *_DEBIAN, directory / "layer.tar")

    return binaries.cached("images", " ".join(_DEBIAN), fill) / "layer.tar"


def python() -> Path:
    """conda-forge's CPython and pip, in /usr/local."""

    def fill(directory: Path) -> None:
        prefix = directory / "prefix"
        binaries.install_into(prefix, _PYTHON, runs_at=Path("/usr/local"))
        with tarfile.open(directory / "layer.tar", "w") as layer:
            add_directory(layer, "usr")
            layer.add(prefix, "usr/local", filter=_needed)
        shutil.rmtree(prefix)

    return binaries.cached("images", " ".join(_PYTHON), fill) / "layer.tar"


def _needed(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    return None if entry.name.removeprefix("usr/local/") in _NOT_NEEDED else entry
