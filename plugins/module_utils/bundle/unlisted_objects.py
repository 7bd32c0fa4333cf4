"""Searches for objects that a Bundle controls and no ledger lists, as Smith leaves them.

A search lists several kinds, so it is made on request and once for each generation, which a deletion also
raises. What it finds goes into the ledger, which is all that other runs read.
"""

from __future__ import annotations

import time
from collections.abc import Iterator

from ..kube import survey
from ..kube.errors import ApiError
from ..kube.names import asks_for_run
from ..kube.objects import Ref, Scope, annotation
from ..kube.reader import Source, list_if_allowed
from ..kube.readiness.lookups import DEFINITIONS
from ..kube.rules.keeping import orphans_outputs
from ..kube.run import Mode
from ..kube.stage import Stage
from .entries import Target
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
    """False if a search failed."""
    run = stage.run
    generation = run.resource["metadata"]["generation"]
    if run.last_status.get("sweptGeneration") == generation and not asks_for_run(run.resource):
        return True
    source, complete = stage.reader.unwatched("the objects that are found are watched from then on"), True
    in_use = (each[:2] for each in [*targets, *run.ledger.names.values(), *run.ledger.unnamed])
    for api_version, kind in sorted({*_suspected_kinds(stage), *in_use}):
        try:
            resource = source.resource(api_version, kind)
            if resource and resource.namespaced and "list" in resource.verbs:
                for obj in list_if_allowed(source, Scope(api_version, kind, run.namespace), metadata_only=True):
                    survey.enrol(obj, run)
        except ApiError:
            # A broken aggregated API must not fail every Bundle. Only an orphaning deletion has to wait for it,
            # since the garbage collector would delete the objects that were not released.
            if run.mode == Mode.FINALIZE and orphans_outputs(run.resource):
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
    if run.mode == Mode.FINALIZE or asks_for_run(run.resource) or (has_a_past and "sweptGeneration" not in status):
        yield from _opted_in(stage.reader.acting_as(None).unwatched("a search is made once"))


def _opted_in(source: Source) -> Iterator[tuple[str, str]]:
    """The custom kinds that Smith could manage."""
    for summary in list_if_allowed(source, DEFINITIONS, metadata_only=True):
        if annotation(summary, SUPPORT_ENABLED) == "true" and (definition := source.get(Ref.of(summary))):
            spec = definition["spec"]
            for version in [version["name"] for version in spec["versions"] if version["served"]][:1]:
                yield f"{spec['group']}/{version}", spec["names"]["kind"]
