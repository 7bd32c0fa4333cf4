"""The last step before the apply: names each Secret after its final content, so that a change of it is a rollout."""

from __future__ import annotations

import json
import posixpath

from ..kube.objects import Obj, compact, dig, digest
from . import files
from .catalog import MONITOR, MONITOR_DIRECTORY, SERVICES, VERSION_LABEL
from .documents import as_spring_yaml, encoded, merged, texts
from .findings import Findings
from .model import Install, Workload

SECRETS_DIGEST = "watchbill.dev/secrets-digest"
REDIS_POD = "watchbill.dev/redis-pod"
_RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"
_ROLLING_DEFAULTS = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}}


def seal(workloads: list[Workload], install: Install, findings: Findings) -> list[Obj]:
    _check_absolute_paths(workloads, install, findings)
    manifests = []
    for workload in workloads:
        secrets = [_secret(folder, workload) for folder in workload.folders]
        _tie_to_user_secrets(workload, install)
        _tidy(workload)
        if workload.name == "redis":
            _spare_redis(workload.deployment, install.live_redis)
        manifests += [*secrets, workload.deployment, *workload.services]
    return manifests


def _secret(folder: Obj, workload: Workload) -> Obj:
    data = {
        name: encoded(as_spring_yaml(content)) if isinstance(content, dict) else content
        for name, content in folder["files"].items()
    }
    stand_in = folder["manifest"]["metadata"]["name"]
    name = f"{stand_in.rpartition('-')[0]}-{digest([stand_in, data])[:10]}"
    pod = workload.pod
    mounts = [m for each in pod["containers"] + pod.get("initContainers", []) for m in each.get("volumeMounts", [])]
    for _, holder, key in texts([pod.get("volumes"), mounts]):
        if holder[key] == stand_in:
            holder[key] = name
    return merged(folder["manifest"], {"metadata": {"name": name}, "data": data})


def secret_digest(install: Install, name: str, keys: list[str]) -> str:
    """Salted with the Secret's UID, which the pods' readers do not see, so that a short value cannot be guessed."""
    secret = install.secrets.get(name)
    return digest([dig(secret, "uid"), {key: dig(secret, "data", key) for key in keys}])


def _tie_to_user_secrets(workload: Workload, install: Install) -> None:
    """A JVM reads its secrets once, so a new value has to be a new pod."""
    if workload.consumed:
        digests = sorted(secret_digest(install, name, [key]) for name, key in workload.consumed)
        workload.deployment["spec"]["template"]["metadata"].setdefault("annotations", {})[SECRETS_DIGEST] = digest(
            digests
        )


def _tidy(workload: Workload) -> None:
    """Drops the empty maps that were there for JSON patches to add to."""
    spec = workload.deployment["spec"]
    holders = [*workload.pod["containers"], spec["template"]["metadata"], *(s["metadata"] for s in workload.services)]
    for holder in holders:
        for key in ("annotations", "lifecycle", "resources"):
            if holder.get(key) == {}:
                del holder[key]
    # Left to the server's defaults, these would not be ours to remove, and a change to Recreate would be refused.
    if dig(spec, "strategy", "type") != "Recreate":
        spec["strategy"] = merged(_ROLLING_DEFAULTS, spec.get("strategy", {}))


def _spare_redis(deployment: Obj, live: Obj | None) -> None:
    """Redis has no volume, so only a change to its own settings may give it a new pod.

    A pod template that another operator wrote is kept whole, in an annotation, until those settings change.
    """
    template = deployment["spec"]["template"]
    labels = template["metadata"]["labels"]
    version = labels.pop(VERSION_LABEL, None)
    record: Obj = {"settings": digest(template)}
    labels |= compact({VERSION_LABEL: dig(live, "template", "metadata", "labels", VERSION_LABEL) if live else version})
    if live:
        stored = _stored_record(live)
        if stored is None:
            inherited = merged(live["template"])
            inherited["metadata"].pop("creationTimestamp", None)
            inherited["metadata"].get("annotations", {}).pop(_RESTARTED_AT, None)
            record["inherited"] = inherited
        elif stored.get("settings") == record["settings"]:
            record = stored
    deployment["spec"]["template"] = record.get("inherited", template)
    deployment["metadata"].setdefault("annotations", {})[REDIS_POD] = json.dumps(record, sort_keys=True)


def _stored_record(live: Obj) -> Obj | None:
    try:
        record = json.loads(live["annotations"].get(REDIS_POD, ""))
    except ValueError:
        return None
    return record if isinstance(record, dict) else None


def _check_absolute_paths(workloads: list[Workload], install: Install, findings: Findings) -> None:
    """A section can reach services that never open its files, so one service with the volume is enough."""
    for field, path in files.absolute_paths(install.config).items():
        lacking: dict[str, list[str]] = {}
        for workload in workloads:
            if container := _container_told_of(path, workload):
                names = lacking.setdefault(SERVICES[workload.name].base, [])
                names += [] if _is_mounted(path, container) else [workload.name]
        if lacking and all(lacking.values()):
            findings.fault(
                field,
                f"is {path}, which no volume of {', '.join(next(iter(lacking.values())))} provides: mount one there "
                "with service-settings, or name an entry of files, or use an encryptedFile reference",
            )


def _container_told_of(path: str, workload: Workload) -> Obj | None:
    def mentions(value: object) -> bool:
        return any(holder[key].removeprefix("file:") == path for _, holder, key in texts(value))

    for folder in workload.folders:
        if mentions(folder["files"]):
            return workload.container(MONITOR) if folder["directory"].startswith(MONITOR_DIRECTORY) else workload.main
    return workload.main if mentions(workload.main.get("env")) else None


def _is_mounted(path: str, container: Obj) -> bool:
    directories = (posixpath.normpath(mount.get("mountPath", ".")) for mount in container.get("volumeMounts", []))
    return any(f"{posixpath.normpath(path)}/".startswith(f"{directory.rstrip('/')}/") for directory in directories)
