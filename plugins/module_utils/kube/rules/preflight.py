"""Checks manifests before anything is written: shape, scope and tenancy."""

from __future__ import annotations

import base64
import binascii
import copy
import json
from dataclasses import replace
from typing import Any

from ..errors import NotServed, ReconcileError, Terminal, Waiting
from ..ledger import origin
from ..names import (
    CLUSTER_KINDS,
    DELETION_POLICY,
    KINDS_WITH_ACCOUNT,
    MOVED_GROUPS,
    ORIGIN,
    PARENT_ACCOUNT,
    RECREATE,
    ROTATIONS,
    WRITTEN_VALUES,
)
from ..objects import CONTROLLER, Obj, Ref, annotation, dig, group_of, is_secret, owner_reference, owners_of, uid_of
from ..plan import Action, Output
from ..reader import OutOfScope, Reader
from ..readiness.lookups import is_custom_group
from ..run import Run
from . import control_plane_fields, keeping, removed_apis, repeated_keys, shared_fields

REASON = "PreflightFailed"
_RBAC = "rbac.authorization.k8s.io"
SET_BY_SERVER = (
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
)
# What others need to exist comes first.
_FIRST = (
    "CustomResourceDefinition",
    "Namespace",
    "ServiceAccount",
    "ClusterRole",
    "Role",
    "Secret",
    "ConfigMap",
)


def flatten(manifest: Any) -> list[Any]:
    """The items of a List, at any depth. A kind such as AllowList is no list: it has a name."""
    is_list = (
        isinstance(manifest, dict)
        and str(manifest.get("kind")).endswith("List")
        and (manifest["kind"] == "List" or ("items" in manifest and not dig(manifest, "metadata", "name")))
        and isinstance(manifest.get("items") or [], list)
    )
    return [leaf for item in manifest.get("items") or [] for leaf in flatten(item)] if is_list else [manifest]


def check_batch(run: Run, reader: Reader) -> None:
    """Gives each output of the batch its final manifest and its `ref`, or a problem."""
    plan = run.plan
    plan.may_be_empty |= any(flatten(output.manifest) == [] for output in plan.current_batch())
    batch = [replace(output, manifest=item) for output in plan.current_batch() for item in flatten(output.manifest)]
    plan.outputs = [output for output in plan.outputs if output.batch != plan.batch] + batch
    taken = {output.ref.identity for output in run.outputs if output.ref}
    for position, output in enumerate(batch, 1):
        if output.problem or output.ref:
            continue
        try:
            manifest = _checked(output, run, reader, batch)
            output.warnings = repeated_keys.resolve(manifest) + shared_fields.warnings(manifest)
            ref = Ref.of(manifest)
            if ref.identity in taken:
                raise Terminal(REASON, "it is defined more than once")
        except ReconcileError as error:
            message = f"{describe(output.manifest, position)}: {error.problem.message}"
            reason = REASON if isinstance(error, Terminal) else error.problem.reason
            output.problem = replace(error.problem, reason=reason, message=message)
        else:
            taken.add(ref.identity)
            output.manifest, output.ref = manifest, ref
    detached = [output for output in batch if output.ref and not output.applied and run.resource]
    if detached := [output for output in detached if keeping.must_detach(output.manifest, run)]:
        added = keeping.added_owners(run)
        for output in detached:
            output.manifest = keeping.detached(output.manifest, run.resource, added)


def _kind_defined_by(manifest: Any) -> tuple[str, str] | None:
    if dig(manifest, "kind") != "CustomResourceDefinition":
        return None
    return str(dig(manifest, "spec", "group")), str(dig(manifest, "spec", "names", "kind"))


def apply_order(output: Output) -> int:
    kind = output.manifest["kind"]
    return _FIRST.index(kind) if kind in _FIRST else len(_FIRST)


def describe(manifest: Any, position: int) -> str:
    kind, name = dig(manifest, "kind"), dig(manifest, "metadata", "name")
    return f"{kind} {name}" if isinstance(kind, str) and isinstance(name, str) else f"manifest {position}"


def _checked(output: Output, run: Run, reader: Reader, batch: list[Output]) -> Obj:
    check_shape(output.manifest)
    manifest = copy.deepcopy(output.manifest)
    api_version, kind, meta = manifest["apiVersion"], manifest["kind"], manifest["metadata"]
    try:
        scope = reader.locate(api_version, kind, meta.pop("namespace", None))
    except NotServed as error:
        raise _explain_unserved(error, manifest, run, reader, batch) from error
    if scope.namespace:
        meta["namespace"] = scope.namespace
    for key in SET_BY_SERVER:
        meta.pop(key, None)
    # A template that copies a kept object's annotations must not copy its controller, or our records.
    for key in (
        CONTROLLER,
        PARENT_ACCOUNT,
        WRITTEN_VALUES,
        *(() if output.is_generated or not run.resource else (ROTATIONS,)),
    ):
        (meta.get("annotations") or {}).pop(key, None)
    _check_annotations(manifest)
    control_plane_fields.leave_out(manifest)
    if is_secret(manifest):
        fold_secret(manifest)
    if run.resource:
        _check_tenancy(manifest, output, run, reader)
        _add_controller(manifest, run.resource)
        if run.policy.shard_labels and (resource := reader.resource(api_version, kind)) and resource.is_watchbill:
            meta["labels"] = run.policy.shard_labels | dig(meta, "labels", default={})
        section = origin.section_of(manifest)
        meta[section] = dig(meta, section, default={}) | {ORIGIN: origin.mark(run.resource, Ref.of(manifest))}
    return manifest


def _check_annotations(manifest: Obj) -> None:
    """A misspelt value must not pass for a wish to delete."""
    for key, values in ((DELETION_POLICY, ("Orphan", "Delete")), (RECREATE, ("true", "false"))):
        if (value := annotation(manifest, key)) not in (None, *values):
            raise Terminal(
                REASON, f'the annotation {key} must be "{values[0]}" or "{values[1]}", not {json.dumps(value)}'
            )


def check_shape(manifest: Any) -> None:
    if not isinstance(manifest, dict):
        raise Terminal(REASON, "it must be a map with apiVersion, kind and metadata")
    for path in (("apiVersion",), ("kind",), ("metadata", "name")):
        value = dig(manifest, *path)
        if not value or not isinstance(value, str):
            cure = "is missing" if value in (None, "") else "must be text: put it in quotes"
            raise Terminal(REASON, f"{'.'.join(path)} {cure}")
    for key, kind, noun in (
        ("namespace", str, "text"),
        ("labels", dict, "a map"),
        ("annotations", dict, "a map"),
    ):
        if not isinstance(dig(manifest, "metadata", key, default=kind()), kind):
            raise Terminal(REASON, f"metadata.{key} must be {noun}")
    owners = dig(manifest, "metadata", "ownerReferences", default=[])
    if not isinstance(owners, list) or not all(isinstance(owner, dict) for owner in owners):
        raise Terminal(REASON, "metadata.ownerReferences must be a list of maps")
    try:
        json.dumps(manifest, ensure_ascii=False, allow_nan=False).encode()
    except UnicodeEncodeError:
        raise Terminal(REASON, "it holds bytes that are not UTF-8: encode them as base64") from None
    except ValueError:
        raise Terminal(REASON, "it holds NaN or infinity, which JSON cannot express") from None


def _explain_unserved(error: NotServed, manifest: Obj, run: Run, reader: Reader, batch: list[Output]) -> ReconcileError:
    group, kind = group_of(manifest["apiVersion"]), manifest["kind"]
    just_written = (other for other in run.outputs if other.action in (Action.CREATE, Action.UPDATE))
    if any(_kind_defined_by(other.manifest) == (group, kind) for other in (*batch, *just_written)):
        return Waiting("Progressing", "waiting for its CustomResourceDefinition")
    return Terminal(REASON, with_cure(error, reader))


def with_cure(error: NotServed, reader: Reader) -> str:
    """Names the version to use, if the kind is served in another."""
    group, kind = error.scope.group, error.scope.kind
    served = reader.served_version(MOVED_GROUPS.get((group, kind), group), kind)
    cure = f"use apiVersion {served}" if served else "check apiVersion and kind, or install its CRD"
    changes = removed_apis.CHANGED_FIELDS.get((error.scope.api_version, kind)) if served else None
    return f"{error}: {cure}" + (f", in which {changes}" if changes else "")


def fold_secret(secret: Obj) -> None:
    """Moves stringData into data. Types are checked here because the server's complaint would quote the value."""
    data: Obj = {}
    for section in ("data", "stringData"):
        content = secret.pop(section, None) or {}
        if not isinstance(content, dict):
            raise Terminal(REASON, f"{section} must be a map")
        for key, given in content.items():
            value = "" if given is None else given
            if not isinstance(value, str):
                raise Terminal(REASON, f"{section}.{key} must be text: put it in quotes")
            try:
                raw = value.encode() if section == "stringData" else _from_base64(value)
            except (binascii.Error, ValueError):
                raise Terminal(REASON, f"data.{key} is not base64: encode it, or use stringData") from None
            data[key] = base64.b64encode(raw).decode()
    if data:
        secret["data"] = data


def _from_base64(value: str) -> bytes:
    return base64.b64decode(value.replace("\r", "").replace("\n", ""), validate=True)


def _check_tenancy(manifest: Obj, output: Output, run: Run, reader: Reader) -> None:
    ref, account = Ref.of(manifest), output.account or run.account
    if ref.identity == run.ref.identity:
        raise Terminal(REASON, "a resource cannot be its own output")
    if ref.group == _RBAC and not account and not run.policy.allow_rbac:
        raise OutOfScope(rbac_advice(run))
    resource = reader.resource(ref.api_version, ref.kind)
    is_resource = (ref.group, ref.kind) in KINDS_WITH_ACCOUNT or (resource and resource.is_watchbill)
    # One in another namespace cannot have the account. The admission policy judges it as that account's write.
    shares_account = account and (output.account or ref.namespace == run.account_namespace)
    if account and (ref.group, ref.kind) in CLUSTER_KINDS:
        _inherit(manifest, "serviceAccount", run.spec.get("serviceAccount"), account)
    elif shares_account and is_resource:
        _inherit(manifest, "serviceAccountName", account, account)
    elif shares_account and is_custom_group(ref.group):
        # Its CRD may only lack the category. If the reconcile role does run for it, that refuses any other identity.
        meta = manifest["metadata"]
        meta["annotations"] = dig(meta, "annotations", default={}) | {PARENT_ACCOUNT: account}


def rbac_advice(run: Run) -> str:
    field = "serviceAccountName" if run.namespace else "serviceAccount"
    cure = f"set spec.{field}, or have the administrator set WATCHBILL_ALLOW_RBAC=true"
    return f"{cure}: RBAC objects could hand on the operator's own rights"


def _inherit(manifest: Obj, field: str, value: Any, account: str) -> None:
    spec = manifest["spec"] = dig(manifest, "spec", default={})
    if not isinstance(spec, dict) or spec.get(field) not in (None, "", value):
        raise OutOfScope(f"it runs as its parent's account, {account}: remove its spec.{field}")
    spec[field] = value


def _add_controller(manifest: Obj, owner: Obj) -> None:
    """Appends the controller reference, unless the controller has already put it where it wants it."""
    owners = owners_of(manifest)
    if any(other.get("controller") and other.get("uid") != uid_of(owner) for other in owners):
        raise Terminal(REASON, "metadata.ownerReferences names another controller: remove controller: true")
    ours = owner_reference(owner, controller=True)
    if ours not in owners:
        manifest["metadata"]["ownerReferences"] = [
            *(o for o in owners if o.get("uid") != uid_of(owner)),
            ours,
        ]
