"""What a Bundle adds to Deployments, StatefulSets and DaemonSets: checksums that roll them, and replica counts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..kube.ledger import origin
from ..kube.objects import Obj, annotation, dig, owners_of
from ..kube.rules.field_sets import entries_of, paths_of, without
from ..kube.rules.shared_fields import shared_paths
from . import names
from .checksums import Read, Source, checksum, content_of
from .entries import Target
from .shapes import annotate, kind_of, maps_at, put, text_at

# Any other field manager may be an autoscaler. A browser is named for its user agent, and kubectl-create is a restore.
_PEOPLES_TOOLS = re.compile(r"kubectl(-(?!create).+)?|oc|k9s|dashboard|headlamp.*|Mozilla")
_REPLICAS = ("f:spec", "f:replicas")


class _Use(NamedTuple):
    """One way in which pods use ConfigMaps and Secrets, and its annotations."""

    sources: Callable[[Obj | None], Iterator[Source]]
    # Whether pods are going to get this source with no restart, once its object is more than it is now.
    waits_for: Callable[[Source, Obj | None], bool]
    on_pods: str
    baseline: str
    awaited: str


def sources_of(manifest: Obj) -> list[Source]:
    """Every ConfigMap and Secret that a workload names. Other kinds have none."""
    is_workload = Target.of(manifest).identity[:2] in names.WORKLOADS
    return sources_of_pod(dig(manifest, "spec", "template", "spec")) if is_workload else []


def sources_of_pod(pod: Obj | None) -> list[Source]:
    return [*_env_sources(pod), *_mounted_sources(pod)]


def adapt(manifest: Obj, live: Obj | None, read: Read) -> None:
    if kind_of(manifest) == names.DEPLOYMENT:
        _choose_replicas(manifest, live)
    template = dig(manifest, "spec", "template")
    if not isinstance(dig(template, "spec"), dict):
        return
    pod = template["spec"]
    # The server copies each to the other. If we owned only one, the other would bring a dropped account back.
    if account := pod.get("serviceAccountName") or pod.get("serviceAccount"):
        pod["serviceAccountName"] = pod["serviceAccount"] = account
    if annotation(template, names.ENV_HASH) == names.DISABLED:
        return
    _follow(manifest, live, _ENV, read)
    if annotation(template, names.MOUNT_HASH) != names.DISABLED and any(_mounted_sources(pod)):
        _follow(manifest, live, _MOUNTS, read)


def _follow(manifest: Obj, live: Obj | None, use: _Use, read: Read) -> None:
    """Only a change to what the pods have rolls them. A takeover does not, nor does a source that they have waited for.

    In those cases the pod template keeps its checksum, or lack of one, and the workload has the current one.
    """
    sources, used = (list(use.sources(dig(each, "spec", "template", "spec"))) for each in (manifest, live))
    on_pods = annotation(dig(live, "spec", "template"), use.on_pods)
    known = annotation(live, use.baseline) or on_pods
    listed = (annotation(live, use.awaited) or "").split()
    to_come = [each for each in sources if each.label in listed or not (known and each in used)]
    awaited = [each for each in to_come if use.waits_for(each, read(Target("v1", each.kind, each.name)))]
    present = [each for each in sources if each not in awaited]
    current = checksum(present, read)
    if not live or known not in (None, current, checksum((s for s in present if s.label not in listed), read)):
        on_pods = current
    if on_pods:
        annotate(manifest["spec"]["template"], use.on_pods, on_pods)
    if on_pods != current:
        annotate(manifest, use.baseline, current)
    if awaited:
        annotate(manifest, use.awaited, " ".join(sorted({each.label for each in awaited})))


def _choose_replicas(manifest: Obj, live: Obj | None) -> None:
    """The manifest's count is applied when it changes. In between, the count that an autoscaler set is kept."""
    wanted = dig(manifest, "spec", "replicas", default=1)
    if annotation(manifest, names.LAST_APPLIED_REPLICAS) == names.DISABLED or type(wanted) is not int:
        return
    recorded = annotation(live, names.LAST_APPLIED_REPLICAS) or ""
    unchanged = re.fullmatch(r"[-+]?[0-9]{1,10}", recorded) and int(recorded) == wanted
    # An adopted Deployment has no record yet. If the manifest has no count either, someone else decides it.
    unchanged = unchanged or (not recorded and dig(manifest, "spec", "replicas") is None)
    put(manifest, dig(live, "spec", "replicas", default=wanted) if unchanged else wanted, "spec", "replicas")
    annotate(manifest, names.LAST_APPLIED_REPLICAS, str(wanted))


def without_count_by_hand(manifest: Obj, live: Obj, autoscalers_of: Callable[[Obj], list[Obj]]) -> Obj:
    """A count that a person has set is drift, so `adapt` gets the Deployment without it."""
    if kind_of(manifest) != names.DEPLOYMENT or dig(manifest, "spec", "replicas") in (
        None,
        dig(live, "spec", "replicas"),
    ):
        return live
    # The API server records no manager for a scaling to 0, or for those that follow it.
    managers = [str(each.get("manager")) for each in entries_of(live) if _REPLICAS in paths_of(each)]
    # The write that first marks an object keeps its count, and makes us one of that field's managers.
    is_by_hand = origin.mark_on(live) and all(map(_PEOPLES_TOOLS.fullmatch, managers))
    if not is_by_hand or _REPLICAS in shared_paths(manifest):
        return live
    # An autoscaler corrects any count but 0, and the manifest's could be far too low for the load.
    is_zero = dig(live, "spec", "replicas") == 0
    stands = any(not is_zero or _scales_to_zero(autoscaler) for autoscaler in autoscalers_of(live))
    return live if stands else without(live, [_REPLICAS])


def _scales_to_zero(autoscaler: Obj) -> bool:
    is_kedas = any(owner.get("kind") == "ScaledObject" for owner in owners_of(autoscaler))
    return is_kedas or dig(autoscaler, "spec", "minReplicas") == 0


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


def _blocks_start(source: Source, obj: Obj | None) -> bool:
    """A container starts without an optional variable, and then needs a restart to get it."""
    return not source.optional and (obj is None or not content_of(obj).keys() >= set(source.keys or ()))


def _has_no_files(source: Source, obj: Obj | None) -> bool:
    content = content_of(obj) if obj else {}
    return not any(map(content.get, source.keys or content))


_ENV = _Use(_env_sources, _blocks_start, names.ENV_HASH, names.ENV_BASELINE, names.ENV_AWAITED)
_MOUNTS = _Use(_mounted_sources, _has_no_files, names.MOUNT_HASH, names.MOUNT_BASELINE, names.MOUNT_AWAITED)
