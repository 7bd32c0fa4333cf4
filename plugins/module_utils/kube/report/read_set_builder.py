"""Builds the read set that a run stores for the dynamic cache."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import filterfalse

from ..cache import read_set, settled
from ..cache.permitted import permitted
from ..cache.read_set import ReadEntry
from ..client.cluster import Cluster
from ..errors import ReconcileError
from ..objects import Ref, Scope, uid_of
from ..reader import read_in_bulk
from ..run import Action, Run
from ..settings import watched_namespaces
from .masking import without_secret_names


def build(run: Run, operator: Cluster) -> list[ReadEntry]:
    """A run that stopped early adds to the last read set, since it has not seen all that the resource uses."""
    cluster = operator.acting_as(run.user)
    # A dry run holds its outputs as it would have left them, and may have read them in that state.
    pretended = {each.ref.key for each in run.outputs if run.observe_only and each.ref and each.action != Action.NONE}
    for key in pretended:
        run.objects.pop(key, None)

    def has_real_version(entry: ReadEntry) -> bool:
        if "name" in entry:
            return "output" in entry or _ref_of(entry).key not in pretended
        return entry["version"] != read_set.UNFINISHED and not (run.observe_only and "output" in entry)

    entries = list(filter(has_real_version, run.reads.values()))
    entries += _as_of_now(list(filterfalse(has_real_version, run.reads.values())), run, cluster)
    if not (run.complete or run.read_all):
        stored = settled.stored_read_set(run.resource)
        entries += _as_of_now([entry for entry in stored if read_set.key_of(entry) not in run.reads], run, cluster)
    entries = read_set.in_order(permitted(without_secret_names(entries, run), run.namespace))
    if len(entries) > read_set.MAX_ENTRIES:
        entries = read_set.in_order(read_set.collapse(entries, uid_of(run.resource), operator, home=run.namespace))
    return entries


def _ref_of(entry: ReadEntry) -> Ref:
    return Scope.from_fields(entry).named(entry.get("name", ""))


def _as_of_now(entries: list[ReadEntry], run: Run, cluster: Cluster) -> Iterator[ReadEntry]:
    """The entries with their current versions. Those that are malformed, or that the account may not read, go."""
    unread = [ref for ref in map(_ref_of, entries) if ref.name and ref.key not in run.objects]
    listable = {scope for scope in {ref.scope for ref in unread} if _is_listable(scope, cluster)}
    in_bulk = read_in_bulk(cluster, (ref for ref in unread if ref.scope in listable))
    versions = {ref: read_set.version_of(obj) for ref, obj in in_bulk}
    for entry in entries:
        ref = _ref_of(entry)
        try:
            version = read_set.version_of(run.objects[ref.key]) if ref.key in run.objects else versions.get(ref)
            if current := read_set.refreshed(entry, version or read_set.current_version(entry, cluster)):
                yield current
        except ReconcileError as error:
            # If the server failed, the old version is the best there is.
            if error.problem.reason not in ("Forbidden", "InvalidName"):
                yield entry
        except ValueError:
            continue


def _is_listable(scope: Scope, cluster: Cluster) -> bool:
    """False for a cluster-scoped kind with a namespace, whose list would show objects outside that namespace."""
    with suppress(ReconcileError):
        resource = cluster.resource(scope.api_version, scope.kind)
        return resource is not None and resource.namespaced == bool(scope.namespace)
    return False


def missing_rules(entries: list[ReadEntry], operator: Cluster) -> list[str]:
    """For each kind that the operator may not watch, the rule to add."""
    confined, missing = bool(watched_namespaces()), []
    served = {Scope.from_fields(entry) for entry in entries if entry["version"] != read_set.NOT_SERVED}
    for scope in sorted({read_set.watch_scope(scope, confined) for scope in served}):
        resource = operator.resource(scope.api_version, scope.kind)
        if resource and not all(operator.may(verb, scope) for verb in ("list", "watch")):
            rule = f'{{apiGroups: ["{scope.group}"], resources: ["{resource.plural}"], verbs: [get, list, watch]}}'
            missing.append(f"{scope} are polled, not watched: give the operator the rule {rule}")
    return missing
