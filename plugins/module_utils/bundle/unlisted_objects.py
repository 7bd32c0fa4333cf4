"""Searches for objects that a Bundle controls and no inventory lists, as Smith leaves them.

A search lists several kinds, so it is made on request and once for each generation, which a deletion also
raises. What it finds goes into the inventory, which is all that other runs read.
"""

from __future__ import annotations

import time
from collections.abc import Iterator

from ..kube.client.cluster import NotServed
from ..kube.errors import ApiError
from ..kube.names import ACKNOWLEDGEMENTS, RECONCILE_AT
from ..kube.objects import Obj, Ref, Scope, annotation, is_controlled_by
from ..kube.reader import Source
from ..kube.run import Mode, Run
from ..kube.stage import Stage
from ..kube.sync import inventory, lifecycle
from ..kube.sync.readiness_rules.lookups import DEFINITIONS
from .entries import Target
from .lookups import Lookups
from .names import BINDING, CATALOG_VERSION, INSTANCE, SUPPORT_ENABLED
from .shapes import maps_at

_SEARCH_AGAIN = 600.0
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


def sweep(stage: Stage, targets: list[Target]) -> bool:
    """Adds to `run.sweep` each kind in which the Bundle controls an unknown object. False if a search failed."""
    run = stage.run
    generation = run.resource["metadata"]["generation"]
    if run.last_status.get("sweptGeneration") == generation and not _is_forced(run):
        return True
    listed = inventory.including(inventory.stored(run.last_status), (o.ref for o in run.outputs if o.ref))
    complete = True
    for api_version, kind in sorted({*_suspected_kinds(stage), *(each[:2] for each in [*targets, *listed])}):
        scope = Scope(api_version, kind, run.namespace)
        try:
            run.sweep += [scope] if _has_unlisted(scope, listed.get(scope, set()), stage) else []
        except ApiError:
            # A broken aggregated API must not fail every Bundle. Only an orphaning deletion has to wait for it,
            # since the garbage collector would delete the objects that were not released.
            if run.mode == Mode.FINALIZE and lifecycle.orphans_outputs(run.resource):
                raise
            complete = False
            run.recheck_by(time.time() + _SEARCH_AGAIN)
    return complete


def _suspected_kinds(stage: Stage) -> Iterator[tuple[str, str]]:
    run, status = stage.run, stage.run.last_status
    yield from _SMITH_KINDS
    for gone in maps_at(status, "objectsToDelete"):
        yield "/".join(filter(None, (gone["group"], gone["version"]))), gone["kind"]
    # A Bundle that nobody has edited or reported on cannot have dropped an object of some other kind.
    has_a_past = run.resource["metadata"]["generation"] > 1 or "conditions" in status
    if run.mode == Mode.FINALIZE or _is_forced(run) or (has_a_past and "sweptGeneration" not in status):
        yield from _opted_in(Lookups(stage).cluster_reader.source)


def _has_unlisted(scope: Scope, names: set[str] | None, stage: Stage) -> bool:
    source = stage.reader.source
    resource = source.resource(scope.api_version, scope.kind)
    if names is None or not (resource and resource.namespaced and "list" in resource.verbs):
        return False
    controlled = (obj for obj in _visible(source, scope) if is_controlled_by(obj, stage.run.resource))
    return any(obj["metadata"]["name"] not in names for obj in controlled)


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
