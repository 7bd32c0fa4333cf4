"""Makes images of Spinnaker's services from folders that are laid out as /opt/<service> is in the published ones."""

import tarfile
from collections.abc import Sequence
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec import releases
from tools.images import servers
from watchbill.errors import UserError
from watchbill.sandbox.real_node.image_archive import Image, add_directory

SERVICES = ("clouddriver", "echo", "fiat", "front50", "gate", "orca", "rosco")
_USER = 10111


def _name(service: str, version: str) -> str:
    return f"{releases.of(version).registry}/{service}:{version}"


def how_to_copy(version: str, directory: Path | str, services: Sequence[str] = SERVICES) -> str:
    return (
        "To copy the folders out of the published images:\n"
        f"  mkdir -p '{directory}'\n"
        f"  for service in {' '.join(services)}; do\n"
        f"    container=$(docker create {_name('$service', version)})\n"
        f"    docker cp $container:/opt/$service '{directory}' && docker rm $container\n"
        "  done"
    )


def check(directory: Path, version: str) -> None:
    needed = {service: (f"bin/{service}", "lib", f"config/{service}.yml") for service in SERVICES}
    missing = {
        service: absent
        for service, paths in needed.items()
        if (absent := [f"{service}/{path}" for path in paths if not (directory / service / path).exists()])
    }
    if missing:
        listed = ", ".join(path for paths in missing.values() for path in paths)
        raise UserError(f"{directory} lacks {listed}.\n{how_to_copy(version, directory, list(missing))}")


def images(directory: Path, version: str, kubectl: Path, scratch: Path) -> list[Image]:
    """They have the published images' names, so the node finds them without a registry."""
    made = []
    for service in SERVICES:
        path = scratch / f"{service}.tar"
        with tarfile.open(path, "w", dereference=True) as layer:
            add_directory(layer, "opt")
            add_directory(layer, f"opt/{service}")
            add_directory(layer, f"opt/{service}/plugins", 0o777)
            for part in ("bin", "config", "lib"):
                layer.add(directory / service / part, f"opt/{service}/{part}", filter=_for_everyone)
            if service == "clouddriver":
                layer.add(kubectl, "usr/local/bin/kubectl", filter=_for_everyone)
        start, env = [f"/opt/{service}/bin/{service}"], {"HOME": "/tmp"}
        made.append(Image(_name(service, version), [servers.base(), path], command=start, env=env, user=str(_USER)))
    return made


def _for_everyone(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(mode=0o755, uid=0, gid=0, deep=False)
