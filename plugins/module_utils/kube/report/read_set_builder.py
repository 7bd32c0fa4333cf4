"""Builds the record that a run leaves for the dynamic cache."""

from __future__ import annotations

from ..cache import read_set
from ..cache.read_set import ReadEntry
from ..client.cluster import Cluster
from ..errors import ReconcileError
from ..objects import Scope, uid_of
from ..reader import Reader
from ..run import Action, Run
from ..settings import watched_namespaces


def build(run: Run, operator: Cluster) -> list[ReadEntry]:
    """A run that stopped early adds to the last record, since it has not seen all that the resource uses."""
    cluster = operator.acting_as(run.user)
    entries = dict(run.reads)
    if run.observe_only:
        # A preview holds its outputs as it would have left them, and may have read them so.
        for output in run.outputs:
            if output.ref and output.action != Action.NONE:
                run.objects.pop(output.ref.key, None)
        entries = {key: real for key, entry in entries.items() if (real := _carried(entry, run, cluster))}
    if not run.complete:
        older = [entry for entry in run.last_status.get("observed", []) if read_set.key_of(entry) not in entries]
        Reader(run, cluster).prefetch(
            Scope.from_fields(entry).named(entry["name"]) for entry in older if "name" in entry
        )
        for entry in older:
            if carried := _carried(entry, run, cluster):
                entries[read_set.key_of(entry)] = carried
    record = read_set.in_order(entries.values())
    if len(record) > read_set.MAX_ENTRIES:
        record = read_set.in_order(read_set.collapse(record, uid_of(run.resource), operator))
    return record


def _carried(entry: ReadEntry, run: Run, cluster: Cluster) -> ReadEntry | None:
    key = Scope.from_fields(entry).named(entry.get("name", "")).key
    if key in run.objects:
        return read_set.refreshed(entry, read_set.version_of(run.objects[key]))
    try:
        return read_set.refreshed(entry, read_set.look_again(entry, cluster))
    except ReconcileError as error:
        # What the account may no longer read is none of its business. Otherwise the old version has to do.
        return None if error.problem.reason == "Forbidden" else entry
    except ValueError:
        return None  # Someone has spoilt its selector.


def missing_rules(record: list[ReadEntry], operator: Cluster) -> list[str]:
    """For each kind that the operator may not watch, the rule to add."""
    confined, missing = bool(watched_namespaces()), []
    served = {Scope.from_fields(entry) for entry in record if entry["version"] != read_set.NOT_SERVED}
    for scope in sorted({read_set.watch_scope(scope, confined) for scope in served}):
        resource = operator.resource(scope.api_version, scope.kind)
        if resource and not all(operator.may(verb, scope) for verb in ("list", "watch")):
            rule = f'{{apiGroups: ["{scope.group}"], resources: ["{resource.plural}"], verbs: [get, list, watch]}}'
            missing.append(f"{scope} are polled, not watched: give the operator the rule {rule}")
    return missing
