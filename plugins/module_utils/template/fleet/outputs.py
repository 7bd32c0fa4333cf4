"""After `sync`: notes what was written, prunes, and keeps the inventory and the read set whole.

`sync` saw only the outputs of the members that changed. The others are known from the list that began the run.
"""

from __future__ import annotations

from ...kube.cache import read_set
from ...kube.errors import Retry
from ...kube.objects import Obj, Ref, Scope, is_deleting, uid_of
from ...kube.run import Action
from ...kube.stage import Stage
from ...kube.sync import inventory
from .. import leftovers
from . import marks
from .state import Fleet, object_key

# Outputs that were updated lately stay in the read set by name, which is how a rival writer is noticed.
_MOST_FOLLOWED = 20


def note_writes(stage: Stage, fleet: Fleet) -> None:
    run = stage.run
    leftovers.cancel_delays(stage)
    for output in run.outputs:
        if output.ref and output.action:
            scope = output.ref.scope._replace(namespace=run.namespace)
            others = [each for each in fleet.output_scopes if (each.group, each.kind) != (scope.group, scope.kind)]
            fleet.output_scopes = [*others, scope]
        if output.applied and output.ref and (live := run.objects.get(output.ref.key)):
            fleet.output_members[object_key(Ref.of(live))] = output.label
            _note_version(live, stage, fleet)


def prune(stage: Stage, fleet: Fleet, failed: set[str]) -> list[str]:
    """Deletes what is no longer wanted, except the last outputs of the `failed` members. Returns notes for Ready."""
    run = stage.run

    def may_go(obj: Obj) -> bool:
        key = marks.member_key(obj)
        if key in fleet.rendered:
            return key not in failed
        # A member that is yet to be rendered may want it. So may a failed one, if it is from before `forEach`.
        return not fleet.postponed and (bool(key) or not failed)

    candidates = [obj for obj in fleet.unwanted if may_go(obj) and not is_deleting(obj)]
    notes = leftovers.delay(candidates, stage)
    spared = set(run.spared)
    run.leftovers = [obj for obj in candidates if uid_of(obj) not in spared]
    leftovers.delete(stage)
    remaining = set(run.remaining)
    for obj in candidates:
        ref = Ref.of(obj)
        if uid_of(obj) in spared or ref in remaining:
            if current := run.objects.get(ref.key):
                _note_version(current, stage, fleet)
        else:
            fleet.output_versions.pop(object_key(ref), None)
            del fleet.output_members[object_key(ref)]
    run.problems += [Retry("ApiError", f"{cause}; none is pruned", slow=True).problem for _, cause in fleet.unlisted]
    return notes


def record(stage: Stage, fleet: Fleet, retried: set[str]) -> None:
    """Sets the inventory, and replaces most outputs in the read set by one entry for each kind."""
    run = stage.run
    scopes = {(scope.group, scope.kind): scope for scope in fleet.output_scopes}
    unlisted = {(scope.group, scope.kind) for scope, _ in fleet.unlisted}
    stored = inventory.stored(run.last_status)
    known = {scope: names for scope, names in stored.items() if (scope.group, scope.kind) in unlisted}
    for group, kind, namespace, name in (key.split("|", 3) for key in fleet.output_members):
        names = known.setdefault(Scope(scopes[group, kind].api_version, kind, namespace), set())
        if names is not None:
            names.add(name)
    # A write that failed may still have been made, if only its reply was lost.
    refs = [each.ref for each in run.outputs if each.ref and each.action and (each.applied or each.problem)]
    known = inventory.including(known, refs)
    run.status["inventory"] = inventory.as_status(known) or None

    _forget_settled_outputs(stage, fleet, retried)
    selector = marks.output_selector(run.resource)
    for group, kind in {(scope.group, scope.kind) for scope in known} - unlisted:
        prefix = f"{group}|{kind}|"
        versions = [version for key, version in fleet.output_versions.items() if key.startswith(prefix)]
        stage.reader.record(read_set.group_entry(scopes[group, kind], selector, versions) | {"output": True})
    run.read_all = True


def _forget_settled_outputs(stage: Stage, fleet: Fleet, retried: set[str]) -> None:
    run = stage.run
    settled = [output for output in run.outputs if output.ref and output.label not in retried]
    updated = [output for output in settled if output.action == Action.UPDATE]
    followed = updated if len(updated) <= _MOST_FOLLOWED else []
    for output in settled:
        if output.ref and not any(output is each for each in followed):
            run.reads.pop(read_set.key_of(read_set.output_entry(output.ref, None, None)), None)
    earlier = [
        entry
        for entry in run.last_status.get("observed", [])
        if "manifest" in entry
        and fleet.output_versions.get(object_key(Scope.from_fields(entry).named(entry["name"]))) == entry["version"]
        and read_set.key_of(entry) not in run.reads
    ]
    for entry in earlier[: _MOST_FOLLOWED - len(followed)]:
        stage.reader.record(entry)


def _note_version(live: Obj, stage: Stage, fleet: Fleet) -> None:
    if marks.has_label(live, stage.run.resource):
        fleet.output_versions[object_key(Ref.of(live))] = read_set.version_of(live)
