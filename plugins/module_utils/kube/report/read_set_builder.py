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
from ..ledger.model import key_of
from ..objects import Ref, Scope, digest, uid_of
from ..reader import read_in_bulk
from ..run import Mode, Run
from ..settings import watched_namespaces
from .masking import without_secret_names

_MOST_NAMED_OUTPUTS = 50


def build(run: Run, operator: Cluster) -> list[ReadEntry]:
    """A run that stopped early adds to the last run's inputs, since it has not read all that the resource uses."""
    reads, cluster = run.snapshot.reads, operator.acting_as(run.user)
    entries = [entry for entry in reads.values() if entry["version"] != read_set.UNFINISHED]
    entries += _as_of_now([entry for entry in reads.values() if entry["version"] == read_set.UNFINISHED], run, cluster)
    if run.leftovers is None:
        stored = filterfalse(read_set.is_about_outputs, settled.stored_read_set(run.resource))
        # The namespaces that a selection spans change, and each set of them would add an entry.
        superseded = {Scope.from_fields(entry) for entry in reads.values() if "namespaces" in entry}
        earlier = [
            read_set.widened(entry)
            for entry in stored
            if read_set.key_of(entry) not in reads
            and not ("namespaces" in entry and Scope.from_fields(entry) in superseded)
        ]
        # Those of a suspended resource are not watched.
        entries += earlier if run.mode == Mode.SUSPENDED else _as_of_now(earlier, run, cluster)
    entries = read_set.in_order(permitted(without_secret_names(_with_labelled(entries, run), run), run.namespace))
    if len(entries) > read_set.MAX_ENTRIES:
        entries = read_set.in_order(read_set.collapse(entries, uid_of(run.resource), operator, home=run.namespace))
    for entry in entries:
        if "name" in entry:
            entry.pop("controller", None)
    # A new version alone is not worth a write, where the fields that were used are the same.
    same = {_without_version(entry): entry for entry in settled.stored_read_set(run.resource) if "digest" in entry}
    return [same.get(_without_version(entry), entry) if "digest" in entry else entry for entry in entries]


def _without_version(entry: ReadEntry) -> str:
    return digest(entry | {"version": ""})


def _with_labelled(entries: list[ReadEntry], run: Run) -> list[ReadEntry]:
    """Adds the objects of the groups that were skipped: by name if they are few, and else one entry for each kind."""
    names, listed = run.ledger.names, {scope._replace(namespace="") for scope in run.snapshot.labelled_kinds}
    labelled = {key: versions for key, versions in run.snapshot.labelled.items() if versions.kind in listed}
    if len(labelled) <= _MOST_NAMED_OUTPUTS:
        read = {key_of(Ref.from_fields(entry)) for entry in entries if entry.get("output")}
        unread = (key for key in labelled.keys() - read if key in run.ledger.entries and key in names)
        return [*entries, *(read_set.output_entry(names[k], None) | {"version": labelled[k].watched} for k in unread)]
    by_kind: dict[Scope, list[str]] = {}
    for versions in labelled.values():
        by_kind.setdefault(versions.kind._replace(namespace=run.namespace), []).append(versions.watched)
    selector = {"matchLabels": run.plan.labels}
    groups = [read_set.group_entry(kind, selector, versions) | {"output": True} for kind, versions in by_kind.items()]
    return [
        *groups,
        *(entry for entry in entries if not (entry.get("output") and key_of(Ref.from_fields(entry)) in labelled)),
    ]


def _as_of_now(entries: list[ReadEntry], run: Run, cluster: Cluster) -> Iterator[ReadEntry]:
    """The entries with their current versions. Those that are malformed, or that the account may not read, go."""
    snapshot = run.snapshot
    unread = [ref for ref in map(Ref.from_fields, entries) if ref.name and ref.key not in snapshot.objects]
    listable = {scope for scope in {ref.scope for ref in unread} if _is_listable(scope, cluster)}
    found = dict(read_in_bulk(cluster, (ref for ref in unread if ref.scope in listable)))
    for entry in entries:
        ref = Ref.from_fields(entry)
        try:
            is_known = ref in found or ref.key in snapshot.objects
            obj = found.get(ref) or snapshot.objects.get(ref.key)
            version = read_set.version_of(obj) if is_known else read_set.current_version(entry, cluster)
            # The old version would requeue a failing resource for ever.
            if version == entry["version"] or entry["version"] != read_set.NOT_SERVED:
                yield entry | {"version": version}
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
