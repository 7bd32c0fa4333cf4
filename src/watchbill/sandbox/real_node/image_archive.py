"""Writes container images in the format of `docker save`, from layers that are plain tar files."""

import hashlib
import io
import json
import platform
import tarfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

_USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


@dataclass(frozen=True)
class Image:
    name: str
    # Uncompressed tar files, lowest first.
    layers: Sequence[Path]
    entrypoint: Sequence[str] = ()
    command: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    user: str = ""
    workdir: str = ""


def write_archive(path: Path, images: Sequence[Image]) -> Path:
    """A layer that several of the images have is stored once."""
    digests = {layer: _digest(layer) for layer in {layer for image in images for layer in image.layers}}
    manifest = []
    with tarfile.open(path, "w", dereference=True) as archive:
        for layer, digest in digests.items():
            archive.add(layer, f"{digest}.tar")
        for image in images:
            layers = [digests[layer] for layer in image.layers]
            config = _config(image, layers)
            name = f"{hashlib.sha256(config).hexdigest()}.json"
            add_file(archive, name, config)
            manifest.append({"Config": name, "RepoTags": [image.name], "Layers": [f"{each}.tar" for each in layers]})
        add_file(archive, "manifest.json", json.dumps(manifest).encode())
    return path


def add_file(archive: tarfile.TarFile, name: str, content: bytes, mode: int = 0o644) -> None:
    entry = tarfile.TarInfo(name)
    entry.size, entry.mode = len(content), mode
    archive.addfile(entry, io.BytesIO(content))


def add_directory(archive: tarfile.TarFile, name: str, mode: int = 0o755) -> None:
    entry = tarfile.TarInfo(name)
    entry.type, entry.mode = tarfile.DIRTYPE, mode
    archive.addfile(entry)


def add_link(archive: tarfile.TarFile, name: str, target: str) -> None:
    entry = tarfile.TarInfo(name)
    entry.type, entry.linkname = tarfile.SYMTYPE, target
    archive.addfile(entry)


def _digest(layer: Path) -> str:
    with layer.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _config(image: Image, layer_digests: list[str]) -> bytes:
    process = {
        "Entrypoint": list(image.entrypoint),
        "Cmd": list(image.command),
        "Env": [f"{name}={value}" for name, value in {"PATH": _USUAL_PATH, **image.env}.items()],
        "User": image.user,
        "WorkingDir": image.workdir,
    }
    config = {
        "architecture": {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine()),
        "os": "linux",
        "config": process,
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{digest}" for digest in layer_digests]},
        # buildah cannot build on an image that has no entry here for each layer.
        "history": [{"created": "1970-01-01T00:00:00Z"} for _ in layer_digests],
    }
    return json.dumps(config).encode()
