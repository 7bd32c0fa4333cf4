"""Finds the objects that other resources are waiting to adopt."""

from __future__ import annotations

from ..client.cluster import NotServed
from ..errors import ApiError
from ..objects import Obj, Ref, Scope, dig, uid_of
from ..settings import template_group
from ..stage import Stage


def awaited_by_others(stage: Stage) -> set[tuple[str, str, str, str]]:
    """The identity of each output of a Bundle or template that has `spec.adopt`, and that could reach ours."""
    templates, namespace = f"{template_group()}/v1alpha1", stage.run.namespace
    scopes = (
        Scope("smith.atlassian.com/v1", "Bundle", namespace),
        Scope(templates, "ObjectTemplate", namespace),
        Scope(templates, "ClusterObjectTemplate"),
    )
    return {
        ref.identity
        for scope in scopes
        for other in _resources(scope, stage)
        if dig(other, "spec", "adopt") is True and uid_of(other) != uid_of(stage.run.resource)
        for entry in dig(other, "status", "observed", default=[])
        if entry.get("output") and "name" in entry
        if Ref.of(other).namespace in ("", (ref := Scope.from_fields(entry).named(entry["name"])).namespace)
    }


def _resources(scope: Scope, stage: Stage) -> list[Obj]:
    """The kind may be turned off, and an operator that is confined to namespaces may not list cluster-wide."""
    try:
        return stage.operator.list(scope)
    except NotServed:
        return []
    except ApiError as error:
        if error.code != 403:
            raise
        return []
