"""Decides how to update an existing object, from the server's reply to a dry run of the apply.

Server-side apply merges a manifest into the live object, and the mix can be invalid although the manifest is not:
`strategy.type: Recreate` meets the `rollingUpdate` that the server once defaulted. Two more dry runs tell the cases
apart, whatever the error's wording. If a replace passes, stale fields are in the way, and they are made ours so that
the apply removes them. If only a create passes, a field is immutable.
"""

from __future__ import annotations

import re

from ..access import cluster_of
from ..client.cluster import Cluster
from ..conditions import listed
from ..errors import ApiError, ReconcileError, Terminal
from ..ledger.model import Entry
from ..objects import CONTROLLER, Obj, Ref, annotation, dig, is_controlled_by
from ..plan import Action, Output
from ..report.diffs import LAST_APPLIED, comparable
from ..rules import field_sets, gate, keeping, ownership, recreating, shared_fields, takeover
from ..rules.field_sets import Path, is_ours, owned_by
from ..stage import Stage

_NOT_CONTENT = ("apiVersion", "kind", "metadata", "status")
_MAPS = ("labels", "annotations")
_MOST_NAMED = 10
_FIELD_AT_FAULT = re.compile(
    r"([\w.\[\]<>-]+): (?:Forbidden|Invalid value|Required value|Duplicate value|Not found|Unsupported value|Too many)"
)
# The object that is to be replaced still holds its name, its addresses and its share of a quota.
_HELD_BY_OLD_OBJECT = re.compile("already exists|already allocated|exceeded quota")
_REPLICAS = ("f:spec", "f:replicas")


# The action, and the object as it will be.
Update = tuple[Action, Obj]


def plan_update(output: Output, body: Obj, live: Obj, reply: Obj | ReconcileError, stage: Stage) -> Update:
    """Sets the output's `metadata_patch`. Raises the reason why the object cannot be brought to its manifest."""
    if isinstance(reply, ReconcileError):
        return _plan_after_refusal(output, body, live, reply, stage)
    if problem := recreating.ignored_change(output.manifest, live):
        return _recreation(output, live, ReconcileError(problem), stage)

    cluster, taken = cluster_of(stage.run, output), _from_tools(live, stage)
    dropped = takeover.dropped_by_apply(live, reply, taken) if taken else set()
    try:
        # The apply's dry run cannot show what the takeover removes. This one does, and the server validates it.
        result = _dry_run_replace(field_sets.without(reply, dropped), live, cluster) if dropped else reply
    except ApiError as error:
        if error.is_invalid and _is_adopting(live, stage):
            raise _cannot_adopt(live, dropped, error) from error
        return _plan_after_refusal(output, body, live, error, stage)
    # A backup tool owns all that it has restored, so a field that is dropped from the manifest would stay.
    resource = stage.run.resource
    is_restored = resource and not is_controlled_by(live, resource) and ownership.is_own(live, stage.run)
    regained = owned_by(reply, is_ours) if is_restored else set()
    metadata = _metadata_patch(body, live, stage, taken if dropped or _is_adopting(live, stage) else set(), regained)
    if comparable(result) == comparable(live) and not _must_claim(output, live, reply, metadata, stage):
        return Action.NONE, live
    output.metadata_patch = metadata
    return Action.UPDATE, result


def _plan_after_refusal(output: Output, body: Obj, live: Obj, error: ReconcileError, stage: Stage) -> Update:
    if not isinstance(error, ApiError) or not error.is_invalid:
        raise error
    cluster = cluster_of(stage.run, output)
    merged = {key: dig(live, "metadata", key, default={}) | dig(body, "metadata", key, default={}) for key in _MAPS}
    try:
        replaced = _dry_run_replace(body | {"metadata": body["metadata"] | merged}, live, cluster)
    except ApiError as refusal:
        if refusal.problem.is_conflict or refusal.code == 0 or refusal.code >= 500:
            raise
    else:
        stale = _stale_fields(live, replaced, error)
        metadata = _metadata_patch(body, live, stage, _from_tools(live, stage), stale)
        if "managedFields" not in metadata:
            raise error
        # Unlike a replace, the apply leaves the fields that others own.
        staying = owned_by(live | {"metadata": metadata}, lambda entry: not is_ours(entry))
        output.metadata_patch = metadata
        return Action.UPDATE, field_sets.with_fields_of(live, staying, replaced)
    _check_creation(output.manifest, error, cluster)
    if shared_fields.is_unchanged_job(output, live, stage.run.ledger.get(Ref.of(live)) or Entry()):
        return Action.NONE, live
    return _recreation(output, live, error, stage)


def _cannot_adopt(live: Obj, dropped: set[Path], error: ApiError) -> Terminal:
    """Recreating is no answer here: the object is not ours yet, and the manifest has most likely left a field out."""
    fields = listed(sorted({".".join(_field_names(path)) for path in dropped}), _MOST_NAMED)
    return Terminal(
        "Rejected",
        f"cannot adopt {Ref.of(live)}, since that would remove what another tool set and the manifest lacks "
        f"({fields}): add the fields that cannot change to the manifest: {error.detail}",
    )


def _field_names(path: Path) -> tuple[str, ...]:
    return tuple(step[2:] for step in path if step.startswith("f:"))


def _recreation(output: Output, live: Obj, cause: ReconcileError, stage: Stage) -> Update:
    if problem := recreating.refusal(output, live, cause.problem, gate.why_not_recreate(output.manifest, live, stage)):
        raise ReconcileError(problem)
    output.warnings += recreating.warnings(output.manifest, live)
    return Action.RECREATE, output.manifest


def _check_creation(manifest: Obj, update_error: ApiError, cluster: Cluster) -> None:
    """Nothing may be deleted for a manifest that could not be created again."""
    try:
        cluster.create(manifest, dry_run=True)
    except ApiError as error:
        if not all(map(_HELD_BY_OLD_OBJECT.search, error.causes or [error.detail])):
            # The manifest's own faults say more than those of its mix with the live object.
            raise ApiError(error.code, error.detail, f"apply {Ref.of(manifest)}", error.causes) from update_error


def _dry_run_replace(wanted: Obj, live: Obj, cluster: Cluster) -> Obj:
    """What `kubectl replace` would store. It is sent as a patch, since that is the verb that applying needs."""
    guard = {"op": "add", "path": "/metadata/resourceVersion", "value": live["metadata"]["resourceVersion"]}
    metadata = {key: wanted["metadata"].get(key) for key in (*_MAPS, "ownerReferences")}
    metadata["annotations"] = {k: v for k, v in (metadata["annotations"] or {}).items() if k != LAST_APPLIED}
    patch = [guard, *({"op": "add", "path": f"/metadata/{key}", "value": value} for key, value in metadata.items())]
    for key in sorted((wanted.keys() | live.keys()) - set(_NOT_CONTENT)):
        path = "/" + key.replace("~", "~0").replace("/", "~1")
        patch.append(
            {"op": "add", "path": path, "value": wanted[key]} if key in wanted else {"op": "remove", "path": path}
        )
    return cluster.patch(Ref.of(live), patch, dry_run=True)


def _stale_fields(live: Obj, replaced: Obj, error: ApiError) -> set[Path]:
    """The fields that a replace would remove or reset, as far as they lie beside one that the server complains of."""
    faults = [tuple(re.sub(r"\[[^\]]*\]", "", named).split(".")) for named in _FIELD_AT_FAULT.findall(error.detail)]
    content = {key: value for key, value in live.items() if key not in _NOT_CONTENT}
    keyed = field_sets.as_fields(owned_by(live, lambda entry: True))
    of_others = field_sets.with_ancestors(owned_by(live, lambda entry: not is_ours(entry)))
    stale = set()
    for path in field_sets.differing(content, replaced, keyed):
        # All of `spec` is too wide a neighbourhood in which to remove what someone else has set.
        near = (fault if path in of_others and len(fault) <= 2 else fault[:-1] for fault in faults)
        if field_sets.is_within(_field_names(path), near):
            stale.add(path)
    return stale


def _is_adopting(live: Obj, stage: Stage) -> bool:
    return bool(stage.run.resource) and not ownership.is_own(live, stage.run)


def _from_tools(live: Obj, stage: Stage) -> set[Path]:
    return takeover.from_tools(live, adopting=_is_adopting(live, stage)) if stage.run.resource else set()


def _metadata_patch(body: Obj, live: Obj, stage: Stage, of_tools: set[Path], stale: set[Path] | None = None) -> Obj:
    run = stage.run
    patch = takeover.takeover_patch(live, run.policy.legacy_managers, of_tools, stale or ())
    if not run.resource:
        return patch
    # An apply cannot remove a reference or an annotation that another field manager shares.
    if annotation(body, CONTROLLER) is None:
        control = keeping.attach_patch(live, run.resource)
    else:
        control = keeping.detach_patch(live, run.resource, keeping.added_owners(run))
    annotations = patch.get("annotations", {}) | control.get("annotations", {})
    return patch | control | ({"annotations": annotations} if annotations else {})


def _must_claim(output: Output, live: Obj, reply: Obj, metadata: Obj, stage: Stage) -> bool:
    """Whether an apply that changes no value is still needed, so that a field that is dropped later will go."""
    # Observe-only mode has detached the object by a patch, which is nothing to report.
    if not stage.run.resource or (stage.run.observe_only and annotation(live, CONTROLLER)):
        return False
    # Replicas that are left to others are sent, but are nothing to claim.
    before, after = (owned_by(obj, is_ours) - {_REPLICAS, ("f:spec",)} for obj in (live, reply))
    # Nor are others' values in fields that are shared with them.
    has_more = before != after and not output.before_yielding
    return has_more or bool(metadata.keys() & {"managedFields", "ownerReferences"})
