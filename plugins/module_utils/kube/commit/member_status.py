"""`forEach.reportStatus`: writes Ready, and the fields of `forEach.statusTemplate`, to a member's status.

Each template applies as a field manager of its own. So other controllers' fields stay, a field that the template no
longer renders goes, and a second template can see that the first reports there already.
"""

from __future__ import annotations

import time
from contextlib import suppress

from ..access import cluster_of, operator_of
from ..cache import read_set
from ..conditions import Condition, condition, conditions_of, find, stamped
from ..errors import ApiError, ReconcileError, Retry
from ..formats.selectors import Selector
from ..objects import Obj, Ref, Scope, compact, dig, is_deleting
from ..run import Run
from ..stage import Stage

REASON = "StatusNotWritten"
_WITHDRAWAL_ATTEMPTS = 3
_MANAGER_PREFIX = "watchbill-status/"
_LONGEST_MANAGER = 128
RESERVED = ("conditions", "observedGeneration")


def write(member: Obj, ready: Condition, fields: Obj | None, stage: Stage) -> Obj | None:
    """The member after the write. None if nothing was written. `fields` None keeps those that were written last."""
    current, generation = dig(member, "status", default={}), member["metadata"].get("generation")
    owned = _owned_fields(member, _manager(stage.run))
    if fields is None:
        fields = {key: current[key] for key in owned if key in current and key not in RESERVED}
    if generation is not None:
        ready = ready | Condition(observedGeneration=generation)
    previous = conditions_of(member)
    (ready,) = stamped([ready], previous, time.time())
    is_current = ready in previous and all(current.get(key) == value for key, value in fields.items())
    if is_current and "conditions" in owned and owned <= {*fields, *RESERVED}:
        return None
    _refuse_second_reporter(member, stage)
    # In most schemas the list is atomic, so applying only Ready would remove the other conditions.
    conditions = [ready, *(each for each in previous if each.get("type") != "Ready")]
    return _apply(member, compact(fields | {"conditions": conditions, "observedGeneration": generation}), stage)


def withdraw(member: Obj, message: str, stage: Stage) -> None:
    """For an object that is no longer a member, so that its Ready does not stay True. A failure is not reported."""
    ref, current = Ref.of(member), member
    # No later run would try again, and a former member must not be able to keep its outputs by refusing the write.
    for _ in range(_WITHDRAWAL_ATTEMPTS):
        is_told = dig(find(current, "Ready"), "message") == message
        if is_told or is_deleting(current) or "conditions" not in _owned_fields(current, _manager(stage.run)):
            return
        with suppress(ReconcileError):
            if write(current, condition("Ready", False, "NotSelected", message), {}, stage):
                return
        with suppress(ReconcileError):
            current = cluster_of(stage.run).get(ref) or {}


def note_writes(members: read_set.ReadEntry, versions: list[str], run: Run) -> None:
    """Puts the versions that the writes left in the read set, so that they start no run."""
    run.snapshot.reads[read_set.key_of(members)] = members | {"version": read_set.group_version(versions)}


def _apply(member: Obj, status: Obj, stage: Stage) -> Obj | None:
    ref = Ref.of(member)
    guard = {key: member["metadata"].get(key) for key in ("name", "namespace", "uid", "resourceVersion")}
    body = {"apiVersion": ref.api_version, "kind": ref.kind, "metadata": compact(guard), "status": status}
    try:
        written = cluster_of(stage.run).apply(body, manager=_manager(stage.run), subresource="status")
    except ApiError as error:
        if ".status.observedGeneration: field not declared" in error.detail:
            return _apply(member, {key: value for key, value in status.items() if key != "observedGeneration"}, stage)
        if error.code == 404 and cluster_of(stage.run).get(ref):
            raise Retry(REASON, f"{ref.kind} has no status subresource: add one to its CRD", slow=True) from None
        if error.code == 404 or error.problem.is_conflict:
            return None  # The member has changed or gone, which starts another run.
        cure = ": declare it in the CRD's schema" if "field not declared" in error.detail else ""
        # A corrected CRD or role starts no run, so this is retried.
        raise Retry(REASON, f"{error.problem.message}{cure}", slow=True) from None
    stage.changed = True
    return written


def _manager(run: Run) -> str:
    """Names the template. An ObjectTemplate is in its member's namespace."""
    return f"{_MANAGER_PREFIX}{run.ref.kind}/{run.ref.name}"[:_LONGEST_MANAGER]


def _owned_fields(member: Obj, manager: str) -> set[str]:
    entries = (each for each in dig(member, "metadata", "managedFields", default=[]) if each.get("manager") == manager)
    return {key[2:] for each in entries for key in dig(each, "fieldsV1", "f:status", default={}) if key != "."}


def _refuse_second_reporter(member: Obj, stage: Stage) -> None:
    """Two templates that both wrote Ready would overwrite each other without end."""
    run, home = stage.run, Ref.of(member).namespace
    managers = {each.get("manager", "") for each in dig(member, "metadata", "managedFields", default=[])}
    for manager in sorted(managers - {_manager(run)}):
        kind, _, name = manager.removeprefix(_MANAGER_PREFIX).partition("/")
        is_template = manager.startswith(_MANAGER_PREFIX) and kind in ("ObjectTemplate", "ClusterObjectTemplate")
        if is_template and "conditions" in _owned_fields(member, manager):
            ref = Scope(run.ref.api_version, kind, home if kind == "ObjectTemplate" else "").named(name)
            if _reports_on(operator_of(stage.run).get(ref), member, stage):
                message = f"{ref} already reports in its status: set reportStatus on only one template"
                raise Retry(REASON, message, slow=True)


def _reports_on(template: Obj | None, member: Obj, stage: Stage) -> bool:
    for_each, ref = dig(template, "spec", "forEach", default={}), Ref.of(member)
    if not for_each.get("reportStatus") or for_each["kind"] != ref.kind:
        return False
    namespace = (
        operator_of(stage.run).get(Ref("v1", "Namespace", "", ref.namespace))
        if for_each.get("namespaceSelector")
        else None
    )
    try:
        return (
            for_each.get("namespace", ref.namespace) == ref.namespace
            and Selector(for_each.get("selector")).matches(member["metadata"].get("labels"))
            and Selector(for_each.get("namespaceSelector")).matches(dig(namespace, "metadata", "labels"))
        )
    except ValueError:
        return False
