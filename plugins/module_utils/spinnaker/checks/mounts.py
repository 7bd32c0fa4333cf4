"""Every absolute path in a file field has to be provided by a volume."""

from __future__ import annotations

import posixpath

from ...kube.objects import Obj
from ..spec import files
from ..spec.catalog import MONITOR, MONITOR_DIRECTORY, SERVICES
from ..spec.documents import texts
from ..spec.findings import Findings
from ..spec.model import Install, Workload


def check(workloads: list[Workload], install: Install, findings: Findings) -> None:
    """A section can reach services that never open its files, so one service with the volume is enough."""
    for field, path in files.absolute_paths(install.config).items():
        lacking: dict[str, list[str]] = {}
        for workload in workloads:
            if container := _container_configured_with(path, workload):
                names = lacking.setdefault(SERVICES[workload.name].base, [])
                names += [] if _is_mounted(path, container) else [workload.name]
        if lacking and all(lacking.values()):
            findings.fault(
                field,
                f"is {path}, which no volume of {', '.join(next(iter(lacking.values())))} provides: mount one there "
                "with service-settings, or name an entry of files, or use an encryptedFile reference",
            )


def _container_configured_with(path: str, workload: Workload) -> Obj | None:
    def mentions(value: object) -> bool:
        return any(holder[key].removeprefix("file:") == path for _, holder, key in texts(value))

    for folder in workload.folders:
        if mentions(folder["files"]):
            return workload.container(MONITOR) if folder["directory"].startswith(MONITOR_DIRECTORY) else workload.main
    return workload.main if mentions(workload.main.get("env")) else None


def _is_mounted(path: str, container: Obj) -> bool:
    directories = (posixpath.normpath(mount.get("mountPath", ".")) for mount in container.get("volumeMounts", []))
    return any(f"{posixpath.normpath(path)}/".startswith(f"{directory.rstrip('/')}/") for directory in directories)
