"""The properties that a workload's JVM will start with."""

from __future__ import annotations

import posixpath

from ...kube.objects import Obj
from ..spec.catalog import CONFIG_DIRECTORY, SERVICES
from ..spec.documents import as_spring_yaml, decoded, encoded, merged, texts
from ..spec.model import Workload
from ..spec.properties import Properties

_IMPORTS = ("spring.config.import", "spring.config.location", "spring.config.additional-location")


def of(workload: Workload) -> Properties:
    return Properties(SERVICES[workload.name].base, _config_files(workload), workload.main)


def add(workload: Workload, added: Obj) -> None:
    """Adds properties to the service's own file, which the user may have replaced with a text."""
    files, name = workload.files_in(CONFIG_DIRECTORY), f"{SERVICES[workload.name].base}.yml"
    own = files[name]
    files[name] = (
        merged(own, added) if isinstance(own, dict) else encoded(f"{decoded(own)}\n---\n{as_spring_yaml(added)}")
    )


def has_unreadable_sources(workload: Workload, properties: Properties) -> bool:
    """Whether the service also gets properties from somewhere that the operator does not read."""
    own_mounts = (
        path
        for path, is_generated in _mounts(workload).items()
        if not is_generated and (path.startswith(CONFIG_DIRECTORY) or "/.spinnaker" in path)
    )
    return bool(
        workload.main.get("envFrom")
        or any(own_mounts)
        or any(properties.has(name) for name in _IMPORTS)
        or any(name.startswith("spinnakerconfig") for name in _config_files(workload))
    )


def _config_files(workload: Workload) -> Obj:
    """A patch may have taken the directory's mount away, or mounted something over one of its files."""
    mounts = _mounts(workload)
    files = workload.files_in(CONFIG_DIRECTORY) if mounts.get(CONFIG_DIRECTORY) else {}
    return {name: content for name, content in files.items() if f"{CONFIG_DIRECTORY}/{name}" not in mounts}


def _mounts(workload: Workload) -> dict[str, bool]:
    """Each mount path of the main container, and whether it shows a generated Secret."""
    secrets = {folder["manifest"]["metadata"]["name"] for folder in workload.folders}
    generated = {
        volume.get("name")
        for volume in workload.pod.get("volumes", [])
        if any(holder[key] in secrets for _, holder, key in texts(volume | {"name": ""}))
    }
    mounts = workload.main.get("volumeMounts", [])
    return {posixpath.normpath(mount.get("mountPath", ".")): mount.get("name") in generated for mount in mounts}
