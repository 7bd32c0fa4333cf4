"""Searches for objects that a Bundle controls and no inventory lists, as Smith leaves them.

A search lists several kinds, so it is made once for each generation, on request and on deletion. What it finds
goes into the inventory, which is all that other runs read.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..kube import inventory
from ..kube.cluster import NotServed
from ..kube.errors import ApiError
from ..kube.names import ACKNOWLEDGEMENTS, RECONCILE_AT
from ..kube.objects import Obj, Ref, Scope, annotation, is_controlled_by
from ..kube.reader import Source
from ..kube.run import Mode, Run
from ..kube.stage import Stage
from .entries import Target
from .lookups import DEFINITIONS, Lookups
from .names import BINDING, CATALOG_VERSION, INSTANCE, SUPPORT_ENABLED
from .shapes import maps_at

_SMITH_KINDS = (
    ("v1", "ConfigMap"),
    ("v1", "Secret"),
    ("v1", "Service"),
    ("v1", "ServiceAccount"),
    ("apps/v1", "Deployment"),
    ("autoscaling/v2", "HorizontalPodAutoscaler"),
    ("networking.k8s.io/v1", "Ingress"),
    ("policy/v1", "PodDisruptionBudget"),
    (CATALOG_VERSION, INSTANCE[1]),
    (CATALOG_VERSION, BINDING[1]),
)


def sweep(stage: Stage, targets: list[Target]) -> None:
    """Adds to `run.sweep` each kind in which the Bundle controls an object that it does not know of."""
    run, source = stage.run, stage.reader.source
    generation, swept = run.resource["metadata"]["generation"], run.last_status.get("sweptGeneration")
    thorough = run.mode == Mode.FINALIZE or _is_forced(run)
    if swept == generation and not thorough:
        return
    listed = inventory.including(inventory.stored(run.last_status), (o.ref for o in run.outputs if o.ref))
    kinds = {*_SMITH_KINDS, *(target[:2] for target in targets), *(scope[:2] for scope in listed)}
    for gone in maps_at(run.last_status, "objectsToDelete"):
        kinds.add(("/".join(filter(None, (gone["group"], gone["version"]))), gone["kind"]))
    # A Bundle that nobody has edited or reported on cannot have dropped an object of some other kind.
    if thorough or (swept is None and (generation > 1 or "conditions" in run.last_status)):
        kinds.update(_opted_in(Lookups(stage).cluster_reader.source))
    for api_version, kind in sorted(kinds):
        scope = Scope(api_version, kind, run.namespace)
        resource, names = source.resource(api_version, kind), listed.get(scope, set())
        if resource and resource.namespaced and "list" in resource.verbs and names is not None:
            found = (Ref.of(obj).name for obj in _visible(source, scope) if is_controlled_by(obj, run.resource))
            run.sweep += [] if names.issuperset(found) else [scope]


def _is_forced(run: Run) -> bool:
    return annotation(run.resource, RECONCILE_AT) not in (None, "", run.last_status.get(ACKNOWLEDGEMENTS[RECONCILE_AT]))


def _opted_in(source: Source) -> Iterator[tuple[str, str]]:
    """The custom kinds that Smith could manage."""
    for summary in _visible(source, DEFINITIONS):
        if annotation(summary, SUPPORT_ENABLED) == "true" and (definition := source.get(Ref.of(summary))):
            spec = definition["spec"]
            for version in [version["name"] for version in spec["versions"] if version["served"]][:1]:
                yield f"{spec['group']}/{version}", spec["names"]["kind"]


def _visible(source: Source, scope: Scope) -> list[Obj]:
    """An account need not be allowed to list kinds that its Bundle does not use."""
    try:
        return source.list(scope, metadata_only=True)
    except NotServed:
        return []
    except ApiError as error:
        if error.code != 403:
            raise
        return []
