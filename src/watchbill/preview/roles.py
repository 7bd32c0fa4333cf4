"""Runs one resource's role in check mode, on the operator's own executor."""

import json
from collections.abc import Sequence

from ansible_collections.watchbill.operator.plugins.module_utils.kube import watches
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Outcome, Problem
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from watchbill.errors import UserError
from watchbill.executor.base import Job, Role
from watchbill.kinds import Kind
from watchbill.preview.workers import Worker

_DEADLINE_SECONDS = 300
_NO_BEGIN = "its role does not run the begin step of watchbill.operator.reconcile, so it cannot be previewed"


def run(worker: Worker, kind: Kind, resource: Obj, assumed: Sequence[Obj], *, is_stored: bool) -> Run:
    """The run as its last stage left it."""
    ref = Ref.of(resource)
    variables: Obj = watches.variables_for_local_run(kind.entry, resource) | {
        "ansible_operator_meta": watches.as_unsafe({"name": ref.name, "namespace": ref.namespace}),
        "object_template_group": kind.group,
        # As JSON text, which the module parses, no key or value can mean anything to Ansible.
        "reconcile_definition": {} if is_stored else watches.as_unsafe(json.dumps(resource)),
        "reconcile_assumed": [watches.as_unsafe(json.dumps(obj)) for obj in assumed],
        "reconcile_fail_on_retry": False,
        # Observe-only mode writes status. A preview writes nothing, and shows what a normal run would do.
        "reconcile_observe_only": False,
    }
    handler = kind.entry.handler_for(resource)
    if handler.playbook or not handler.role:
        raise UserError(f"{kind.entry.location} names a playbook, and only a role can be previewed")
    role = Role(watches.role_reference(handler.role), is_preview=True)
    result = worker.executor.run(Job(role, json.dumps(variables, default=str), _DEADLINE_SECONDS))
    if result.handed:
        return Run.decode(result.handed)
    message = "; ".join(result.failures) or _NO_BEGIN
    return Run(resource, {}, problems=[Problem(Outcome.RETRY, "RoleFailed", message)])
