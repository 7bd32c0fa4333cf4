"""Turns a resource into a job, with the variables that the stock runtime would give its role."""

import json

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, is_deleting
from ansible_collections.watchbill.operator.plugins.module_utils.kube.watches import resource_variables
from watchbill.executor.base import Job, Role
from watchbill.runtime.watches import Watch


def variables_for(watch: Watch, resource: Obj) -> Obj:
    derived = resource_variables(watch.scope, resource, mark_unsafe=watch.mark_unsafe)
    return derived | watch.variables | (watch.finalizer_variables if is_deleting(resource) else {})


def job_for(watch: Watch, resource: Obj, fingerprint: str, deadline_seconds: float) -> Job:
    target = (is_deleting(resource) and watch.finalizer_target) or watch.target
    variables = json.dumps(variables_for(watch, resource) | {"reconcile_fingerprint": fingerprint}, default=str)
    return Job(Role(str(target.path)) if target.is_role else target.path, variables, deadline_seconds, resource)
