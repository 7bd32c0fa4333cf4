"""Finds the objects that other resources are waiting to adopt."""

from __future__ import annotations

from ..ledger import storage
from ..ledger.model import key_of
from ..objects import Ref, Scope, dig, uid_of
from ..reader import list_if_allowed
from ..settings import template_group
from ..stage import Stage


def awaited_by_others(refs: list[Ref], stage: Stage) -> set[Ref]:
    """Those that a Bundle or template with `spec.adopt` wants, and can reach."""
    templates, namespace = f"{template_group()}/v1alpha1", stage.run.namespace
    scopes = (
        Scope("smith.atlassian.com/v1", "Bundle", namespace),
        Scope("watchbill.dev/v1alpha1", "ClusterBundle"),
        Scope(templates, "ObjectTemplate", namespace),
        Scope(templates, "ClusterObjectTemplate"),
    )
    # The kind may be turned off, and an operator that is confined to namespaces may not list cluster-wide.
    source = stage.reader.acting_as(None).unwatched("only a request that has been made by now counts")
    by_key = {key_of(ref): ref for ref in refs}
    return {
        by_key[key]
        for scope in scopes
        for other in list_if_allowed(source, scope)
        if dig(other, "spec", "adopt") is True and uid_of(other) != uid_of(stage.run.resource)
        for key, entry in storage.load(other).entries.items()
        if entry.awaits_adoption and key in by_key and Ref.of(other).namespace in ("", by_key[key].namespace)
    }
