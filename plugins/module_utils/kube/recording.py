"""Builds the record that a run leaves for the dynamic cache."""

from __future__ import annotations

from . import readset
from .errors import ReconcileError
from .objects import Obj, Scope, uid_of
from .run import Action
from .settings import watched_namespaces
from .stage import Stage


def watch_scope(scope: Scope, per_namespace: bool) -> Scope:
    """The watch that covers a scope: one for the whole cluster, unless the host is confined."""
    return scope if per_namespace else scope._replace(namespace="")


def build(stage: Stage) -> list[Obj]:
    """A run that stopped early adds to the last record, since it has not seen all that the resource uses."""
    run = stage.run
    entries = dict(run.observed)
    if run.observing:
        # A preview holds its outputs as it would have left them, and may have read them so.
        for output in run.outputs:
            if output.ref and output.action != Action.NONE:
                run.objects.pop(output.ref.key, None)
        entries = {key: real for key, entry in entries.items() if (real := _carried(entry, stage))}
    if not run.complete:
        older = [entry for entry in run.last_status.get("observed", []) if readset.key_of(entry) not in entries]
        stage.reader.prefetch(Scope.from_fields(entry).named(entry["name"]) for entry in older if "name" in entry)
        for entry in older:
            if carried := _carried(entry, stage):
                entries[readset.key_of(entry)] = carried
    record = readset.in_order(entries.values())
    if len(record) > readset.MAX_ENTRIES:
        record = readset.in_order(readset.collapse(record, uid_of(run.resource), stage.operator))
    return record


def _carried(entry: Obj, stage: Stage) -> Obj | None:
    key = Scope.from_fields(entry).named(entry.get("name", "")).key
    if key in stage.run.objects:
        return readset.refreshed(entry, readset.version_of(stage.run.objects[key]))
    try:
        return readset.refreshed(entry, readset.look_again(entry, stage.cluster))
    except ReconcileError as error:
        # What the account may no longer read is none of its business. Otherwise the old version has to do.
        return None if error.problem.reason == "Forbidden" else entry
    except ValueError:
        return None  # Someone has spoilt its selector.


def missing_rules(record: list[Obj], stage: Stage) -> list[str]:
    """For each kind that the operator may not watch, the rule to add."""
    confined, missing = bool(watched_namespaces()), []
    served = {Scope.from_fields(entry) for entry in record if entry["version"] != readset.NOT_SERVED}
    for scope in sorted({watch_scope(scope, confined) for scope in served}):
        resource = stage.operator.resource(scope.api_version, scope.kind)
        if resource and not all(stage.operator.may(verb, scope) for verb in ("list", "watch")):
            rule = f'{{apiGroups: ["{scope.group}"], resources: ["{resource.plural}"], verbs: [get, list, watch]}}'
            missing.append(f"{scope} are polled, not watched: give the operator the rule {rule}")
    return missing
