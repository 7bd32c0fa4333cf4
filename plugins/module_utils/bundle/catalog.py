"""Service Catalog's ServiceInstance and ServiceBinding."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from ..kube.errors import Missing, Terminal
from ..kube.names import FIELD_MANAGER
from ..kube.objects import Obj, annotation, dig
from . import schemas
from .checksums import Read, Source, checksum
from .entries import Target
from .names import DISABLED, PARAMETERS_CHECKSUM, SMITH_MANAGER
from .shapes import annotate, maps_at, put, text_at

# Lists one of Service Catalog's cluster-scoped kinds.
Offers: TypeAlias = Callable[[str], list[Obj]]

_FILLED_IN_INSTANCE = (
    "clusterServiceClassRef",
    "clusterServicePlanRef",
    "serviceClassRef",
    "servicePlanRef",
    "updateRequests",
    "externalID",
)
_FILLED_IN_BINDING = ("instanceRef", "externalID")
_CHOSEN_BY = {
    "Name": ("metadata", "name"),
    "ExternalID": ("spec", "externalID"),
    "ExternalName": ("spec", "externalName"),
}


def adapt_instance(manifest: Obj, live: Obj | None, read: Read) -> None:
    _keep_filled_fields(manifest, live, _FILLED_IN_INSTANCE)
    if annotation(manifest, PARAMETERS_CHECKSUM) == DISABLED:
        return
    current = checksum(_parameter_sources(manifest), read)
    annotate(manifest, PARAMETERS_CHECKSUM, current)
    requests = dig(live, "spec", "updateRequests", default=0)
    given = dig(manifest, "spec", "updateRequests")
    if live and annotation(live, PARAMETERS_CHECKSUM) != current:
        put(manifest, requests + 1, "spec", "updateRequests")
    elif isinstance(given, int) and given < requests:
        # Service Catalog refuses to lower the count.
        put(manifest, requests, "spec", "updateRequests")


def adapt_binding(manifest: Obj, live: Obj | None, read: Read) -> None:
    _keep_filled_fields(manifest, live, _FILLED_IN_BINDING)
    for source in _parameter_sources(manifest):
        read(Target("v1", source.kind, source.name))


def secret_of(binding: Obj, read: Read) -> Obj:
    name = text_at(binding, "spec", "secretName") or binding["metadata"]["name"]
    return _part_of(binding, Target("v1", "Secret", name), read)


def instance_of(binding: Obj, read: Read) -> Obj:
    name = text_at(binding, "spec", "instanceRef", "name")
    return _part_of(binding, Target(binding["apiVersion"], "ServiceInstance", name), read)


def check_parameters(instance: Obj, offers: Offers) -> None:
    """Validates an instance's parameters against its cluster-wide plan's schema, if the manifest has them all."""
    spec = instance.get("spec")
    if not isinstance(spec, dict) or spec.get("parametersFrom") or any(spec.get(f"servicePlan{w}") for w in _CHOSEN_BY):
        return
    plans = offers("ClusterServicePlan")
    if spec.get("clusterServicePlanExternalName"):
        service = _chosen(spec, "Class", offers("ClusterServiceClass"))["metadata"]["name"]
        plans = [plan for plan in plans if dig(plan, "spec", "clusterServiceClassRef", "name") == service]
    plan = _chosen(spec, "Plan", plans)
    if schema := dig(plan, "spec", "instanceCreateParameterSchema"):
        schemas.validate(dig(spec, "parameters", default={}), schema, "spec.parameters", str(Target.of(plan)))


def _chosen(spec: Obj, noun: str, candidates: list[Obj]) -> Obj:
    ways = {f"clusterService{noun}{way}": path for way, path in _CHOSEN_BY.items()}
    used = [field for field in ways if spec.get(field)]
    if len(used) != 1:
        raise Terminal("InvalidSpec", f"set exactly one of {', '.join(f'spec.{field}' for field in ways)}")
    [field] = used
    matches = [candidate for candidate in candidates if dig(candidate, *ways[field]) == spec[field]]
    if len(matches) != 1:
        found = f"{len(matches)} match" if matches else "none matches"
        missing = None if matches else Missing(f"ClusterService{noun}", str(spec[field]))
        message = f'spec.{field} must name one ClusterService{noun}, and {found} "{spec[field]}"'
        raise Terminal("InvalidSpec", message, field=f"spec.object.spec.{field}", missing=missing)
    return matches[0]


def _part_of(binding: Obj, target: Target, read: Read) -> Obj:
    found = read(target._replace(namespace=Target.of(binding).namespace)) if target.name else None
    if found is None:
        message = f"{Target.of(binding)} is ready, but its {target} does not exist"
        raise Terminal("SourceMissing", message, missing=Missing(target.kind, target.name))
    return found


def _parameter_sources(manifest: Obj) -> list[Source]:
    selectors = (item.get("secretKeyRef") for item in maps_at(manifest, "spec", "parametersFrom"))
    return [Source("Secret", name, (text_at(each, "key"),)) for each in selectors if (name := text_at(each, "name"))]


def _keep_filled_fields(manifest: Obj, live: Obj | None, fields: tuple[str, ...]) -> None:
    """A field that an apply leaves out is removed only if our field manager owned it."""
    spec = manifest.get("spec")
    if not live or not isinstance(spec, dict):
        return
    spec.pop("userInfo", None)
    ours = {
        key
        for entry in maps_at(live, "metadata", "managedFields")
        if entry.get("manager") in (FIELD_MANAGER, SMITH_MANAGER)
        for key in dig(entry, "fieldsV1", "f:spec", default={})
    }
    for field in ("userInfo", *fields):
        if not spec.get(field):
            spec.pop(field, None)
            if f"f:{field}" in ours and dig(live, "spec", field) is not None:
                spec[field] = live["spec"][field]
