"""What a Bundle adds to Deployments, StatefulSets and DaemonSets: checksums that roll them, and replica counts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..kube.objects import Obj, annotation, dig
from .checksums import Read, Source, checksum
from .entries import Target
from .names import (
    DEPLOYMENT,
    DISABLED,
    ENV_BASELINE,
    ENV_HASH,
    LAST_APPLIED_REPLICAS,
    MOUNT_BASELINE,
    MOUNT_HASH,
    WORKLOADS,
)
from .shapes import annotate, kind_of, maps_at, put, text_at


def sources_of(manifest: Obj) -> list[Source]:
    """Every ConfigMap and Secret that a workload names. Other kinds have none."""
    pod = dig(manifest, "spec", "template", "spec")
    return [*_env_sources(pod), *_mounted_sources(pod)] if Target.of(manifest).identity[:2] in WORKLOADS else []


def adapt(manifest: Obj, live: Obj | None, read: Read) -> None:
    if kind_of(manifest) == DEPLOYMENT:
        _choose_replicas(manifest, live)
    template = dig(manifest, "spec", "template")
    if not isinstance(dig(template, "spec"), dict):
        return
    pod = template["spec"]
    # The server copies each to the other. If we owned only one, the other would bring a dropped account back.
    if account := pod.get("serviceAccountName") or pod.get("serviceAccount"):
        pod["serviceAccountName"] = pod["serviceAccount"] = account
    if annotation(template, ENV_HASH) == DISABLED:
        return
    _follow(manifest, live, checksum(_env_sources(pod), read), ENV_HASH, ENV_BASELINE)
    if annotation(template, MOUNT_HASH) != DISABLED and (mounted := list(_mounted_sources(pod))):
        _follow(manifest, live, checksum(mounted, read), MOUNT_HASH, MOUNT_BASELINE)


def _follow(manifest: Obj, live: Obj | None, current: str, on_pods: str, on_workload: str) -> None:
    """Pods that already run without the checksum get it only once it changes, so that a takeover restarts nothing."""
    undisturbed = live and annotation(dig(live, "spec", "template"), on_pods) is None
    if undisturbed and annotation(live, on_workload) in (None, current):
        annotate(manifest, on_workload, current)
    else:
        annotate(manifest["spec"]["template"], on_pods, current)


def _choose_replicas(manifest: Obj, live: Obj | None) -> None:
    """The manifest's count is applied when it changes. In between, the count that an autoscaler set is kept."""
    wanted = dig(manifest, "spec", "replicas", default=1)
    if annotation(manifest, LAST_APPLIED_REPLICAS) == DISABLED or type(wanted) is not int:
        return
    recorded = annotation(live, LAST_APPLIED_REPLICAS) or ""
    unchanged = re.fullmatch(r"[-+]?[0-9]{1,10}", recorded) and int(recorded) == wanted
    # An adopted Deployment has no record yet. If the manifest has no count either, someone else decides it.
    unchanged = unchanged or (not recorded and dig(manifest, "spec", "replicas") is None)
    put(manifest, dig(live, "spec", "replicas", default=wanted) if unchanged else wanted, "spec", "replicas")
    annotate(manifest, LAST_APPLIED_REPLICAS, str(wanted))


def _env_sources(pod: Obj | None) -> Iterator[Source]:
    for container in [*maps_at(pod, "containers"), *maps_at(pod, "initContainers")]:
        for item in maps_at(container, "envFrom"):
            for field, kind in (("secretRef", "Secret"), ("configMapRef", "ConfigMap")):
                if name := text_at(item, field, "name"):
                    yield Source(kind, name, None, item[field].get("optional") is True)
        for variable in maps_at(container, "env"):
            for field, kind in (("secretKeyRef", "Secret"), ("configMapKeyRef", "ConfigMap")):
                selector = dig(variable, "valueFrom", field)
                if name := text_at(selector, "name"):
                    yield Source(kind, name, (text_at(selector, "key"),), selector.get("optional") is True)


def _mounted_sources(pod: Obj | None) -> Iterator[Source]:
    """All are optional: Smith applied a workload whose volume was yet to come, and the kubelet waits for it."""
    for volume in maps_at(pod, "volumes"):
        for holder in [volume, *maps_at(volume, "projected", "sources")]:
            for field, kind in (("secret", "Secret"), ("configMap", "ConfigMap")):
                if name := text_at(holder, field, "secretName") or text_at(holder, field, "name"):
                    keys = tuple(text_at(item, "key") for item in maps_at(holder, field, "items"))
                    yield Source(kind, name, keys or None, optional=True)
