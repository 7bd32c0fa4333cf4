"""Builds Dockerfiles with buildah, in a store of its own that keeps each step's layer for the next build."""

import fcntl
import os
import ssl
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tools.images import programs
from watchbill.sandbox import binaries
from watchbill.sandbox.real_node.image_archive import Image, write_archive


class Buildah:
    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def add(self, repository: str, layers: Sequence[Path]) -> str:
        """Stores an image of these cached layers, and returns its name."""
        name = f"{repository}:{'-'.join(layer.parent.name for layer in layers)}"
        if name not in self._run("images", "--format={{.Name}}:{{.Tag}}").split():
            with tempfile.TemporaryDirectory() as scratch:
                archive = write_archive(Path(scratch, "image.tar"), [Image(name, layers, env={"LANG": "C.UTF-8"})])
                self._run("pull", f"docker-archive:{archive}")
        return name

    def build(self, name: str, dockerfile: Path, context: Path, *options: str) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            self._run(
                *("build", "--layers", "--pull-never", "--isolation=chroot", "--network=host", "--format=docker"),
                *_pip_settings_of_host(Path(scratch)),
                *(f"--tag={name}", f"--file={dockerfile}", *options, context),
            )
        return name

    def export(self, name: str) -> Path:
        """The image as an archive for `watchbill sandbox load`. Only its newest build is kept."""
        identity = self._run("inspect", "--type=image", "--format={{.FromImageID}}", name).strip()
        stem = name.rpartition("/")[2].replace(":", "-")
        archive = self._directory / f"{stem}.{identity[:12]}.tar"
        if not archive.exists():
            for older in self._directory.glob(f"{stem}.*"):
                older.unlink()
            draft = archive.with_suffix(".draft")
            self._run("push", name, f"docker-archive:{draft}:{name}")
            draft.rename(archive)
        return archive

    def prune(self) -> None:
        """Deletes the layers of earlier builds that no named image uses."""
        self._run("rmi", "--prune")

    def _run(self, *arguments: str | Path) -> str:
        store = (f"--root={self._directory / 'store'}", f"--runroot={self._directory / 'run'}")
        return programs.run("buildah", *store, "--storage-driver=overlay", *arguments)


@contextmanager
def store() -> Iterator[Buildah]:
    """Other checkouts on this machine share the store and its image names, so they wait for this block to end."""
    directory = binaries.cache_directory() / "images"
    directory.mkdir(parents=True, exist_ok=True)
    with (directory / "store.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        buildah = Buildah(directory)
        yield buildah
        buildah.prune()


def _pip_settings_of_host(scratch: Path) -> list[str]:
    """Mounts that let pip use this machine's certificate authorities and package index. No layer keeps them."""
    settings, mounts = ["[global]"], []
    if authorities := ssl.get_default_verify_paths().cafile:
        settings.append("cert = /run/host-authorities.crt")
        mounts.append(f"--volume={Path(authorities).resolve()}:/run/host-authorities.crt:ro")
    if index := os.environ.get("PIP_INDEX_URL"):
        settings.append(f"index-url = {index}")
    (scratch / "pip.conf").write_text("\n".join(settings))
    return [*mounts, f"--volume={scratch / 'pip.conf'}:/etc/pip.conf:ro"]
