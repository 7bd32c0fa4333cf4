"""Places a member's manifests, and refuses those that reach further than the member's author may."""

from __future__ import annotations

from ...kube.errors import NotServed, Terminal
from ...kube.names import MEMBER, UNWANTED_SINCE
from ...kube.objects import Obj, Ref, dig
from ...kube.reader import Reader
from ...kube.rules import preflight
from ...kube.run import Output, Run
from ..outputs import outputs_of
from ..selection import NAMESPACES
from . import marks


def member_outputs(documents: list[Obj], member: Ref, run: Run, reader: Reader) -> list[Output]:
    """Each manifest has its final namespace. Raises Terminal for the first one that is malformed or not allowed."""
    outputs, key = outputs_of(documents, run), member.full_name
    account = _account_for(member, run) if outputs else ""
    for position, output in enumerate(outputs, 1):
        if output.problem:
            raise Terminal(output.problem.reason, output.problem.message)
        try:
            preflight.check_shape(output.manifest)
            _check_kind(output.manifest, run.spec["forEach"].get("outputKinds"))
            _place(output.manifest, member, reader)
        except Terminal as error:
            message = f"{preflight.describe(output.manifest, position)}: {error}"
            raise Terminal(preflight.REASON, message, field=error.problem.field) from None
        metadata = output.manifest["metadata"]
        metadata["labels"] |= marks.output_labels(run.resource)
        metadata["annotations"] = dig(metadata, "annotations", default={}) | {MEMBER: key}
        # A copy of a member's annotations must not bring the start of a prune delay with it.
        metadata["annotations"].pop(UNWANTED_SINCE, None)
        output.label, output.account = key, account
    return outputs


def _account_for(member: Ref, run: Run) -> str:
    """The account that a resource in the member's namespace would have, unless the template has one of its own."""
    if run.namespace or run.account or not member.namespace:
        return ""
    if member.namespace == run.policy.guarded_namespace and not run.policy.default_account:
        raise Terminal(
            "AccountRequired",
            f"{member.namespace} is the operator's own namespace: move the member, or have the administrator set "
            "WATCHBILL_DEFAULT_SERVICE_ACCOUNT or WATCHBILL_ALLOW_OPERATOR_NAMESPACE=true",
        )
    return run.policy.default_account


def _check_kind(manifest: Obj, allowed: list[Obj] | None) -> None:
    ref = Ref.of(manifest)
    if allowed is not None and not any((each.get("group", ""), each["kind"]) == ref.identity[:2] for each in allowed):
        group = f"the group {ref.group}" if ref.group else "the core group"
        field = "spec.forEach.outputKinds"
        raise Terminal(preflight.REASON, f"{field} does not allow {ref.kind} of {group}", field=field)


def _place(manifest: Obj, member: Ref, reader: Reader) -> None:
    metadata, resource = manifest["metadata"], reader.resource(manifest["apiVersion"], manifest["kind"])
    # Only a cluster-scoped member can render a CRD along with its objects. Preflight knows how to wait for that.
    if resource is None and member.namespace:
        raise Terminal(preflight.REASON, preflight.with_cure(NotServed(Ref.of(manifest).scope), reader))
    if resource and not resource.namespaced:
        if member.namespace:
            raise Terminal(
                preflight.REASON, "it is cluster-scoped, and a namespaced member may only use namespaced kinds"
            )
        metadata.pop("namespace", None)
        return
    namespace = metadata.get("namespace") or (member.name if member.scope == NAMESPACES else member.namespace)
    if member.namespace and namespace != member.namespace:
        raise Terminal(
            preflight.REASON, f"it is in the namespace {namespace}, and this member may only use {member.namespace}"
        )
    if namespace:
        metadata["namespace"] = namespace
