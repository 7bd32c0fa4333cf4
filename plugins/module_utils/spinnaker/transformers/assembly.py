"""Assembles the final manifests. Each Secret is named after its content, so that a new content causes a rollout."""

from __future__ import annotations

from ...kube.objects import Obj, dig, digest
from ..spec.documents import as_spring_yaml, encoded, merged, texts
from ..spec.findings import Findings
from ..spec.model import Install, Workload
from . import redis_pod

SECRETS_DIGEST = "watchbill.dev/secrets-digest"
_ROLLING_DEFAULTS = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}}


def assemble(workloads: list[Workload], install: Install, findings: Findings) -> list[Obj]:
    manifests = []
    for workload in workloads:
        secrets = [_secret(folder, workload) for folder in workload.folders]
        # A JVM reads its secrets only at start, so a new value must replace the pod.
        if digests := sorted(secret_digest(install, name, [key]) for name, key in workload.consumed):
            metadata = workload.deployment["spec"]["template"]["metadata"]
            metadata.setdefault("annotations", {})[SECRETS_DIGEST] = digest(digests)
        _tidy(workload)
        claims = redis_pod.keep(workload, install, findings) if workload.name == "redis" else []
        manifests += [*secrets, *claims, workload.deployment, *workload.services]
    return manifests


def _secret(folder: Obj, workload: Workload) -> Obj:
    data = {
        name: encoded(as_spring_yaml(content)) if isinstance(content, dict) else content
        for name, content in folder["files"].items()
    }
    temporary_name = folder["manifest"]["metadata"]["name"]
    name = f"{temporary_name.rpartition('-')[0]}-{digest([temporary_name, data])[:10]}"
    pod = workload.pod
    mounts = [m for each in pod["containers"] + pod.get("initContainers", []) for m in each.get("volumeMounts", [])]
    for _, holder, key in texts([pod.get("volumes"), mounts]):
        if holder[key] == temporary_name:
            holder[key] = name
    return merged(folder["manifest"], {"metadata": {"name": name}, "data": data})


def secret_digest(install: Install, name: str, keys: list[str]) -> str:
    """Salted with the Secret's UID, which the pods' readers do not see, so that a short value cannot be guessed."""
    secret = install.secrets.get(name)
    return digest([dig(secret, "uid"), {key: dig(secret, "data", key) for key in keys}])


def _tidy(workload: Workload) -> None:
    """Drops the empty maps that were there for JSON patches to add to."""
    spec = workload.deployment["spec"]
    holders = [*workload.pod["containers"], spec["template"]["metadata"], *(s["metadata"] for s in workload.services)]
    for holder in holders:
        for key in ("annotations", "lifecycle", "resources"):
            if holder.get(key) == {}:
                del holder[key]
    # We must own these fields: if the server defaulted them, it would later refuse a change to Recreate.
    if dig(spec, "strategy", "type") != "Recreate":
        spec["strategy"] = merged(_ROLLING_DEFAULTS, spec.get("strategy", {}))
