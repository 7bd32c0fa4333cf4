"""Turns a resource into a job, with the variables that the stock runtime would give its role."""

import json
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, digest, is_deleting
from ansible_collections.watchbill.operator.plugins.module_utils.kube.watches import resource_variables
from watchbill.executor.base import Job
from watchbill.runtime.watches import Target, Watch


def variables_for(watch: Watch, resource: Obj) -> Obj:
    derived = resource_variables(watch.scope, resource, mark_unsafe=watch.mark_unsafe)
    return derived | watch.variables | (watch.finalizer_variables if is_deleting(resource) else {})


class Jobs:
    def __init__(self, watches: list[Watch], directory: Path, deadline_seconds: float) -> None:
        self._deadline_seconds = deadline_seconds
        targets = (target for watch in watches for target in (watch.target, watch.finalizer_target) if target)
        self._playbooks = {target: _playbook(target, directory) for target in targets}

    @property
    def playbooks(self) -> list[Path]:
        return list(self._playbooks.values())

    def job_for(self, watch: Watch, resource: Obj, fingerprint: str) -> Job:
        target = (is_deleting(resource) and watch.finalizer_target) or watch.target
        variables = variables_for(watch, resource) | {"reconcile_fingerprint": fingerprint}
        return Job(self._playbooks[target], json.dumps(variables, default=str), self._deadline_seconds)


def _playbook(target: Target, directory: Path) -> Path:
    if not target.is_role:
        return target.path
    path = directory / "plays" / f"{target.path.name}-{digest(str(target.path))}.yml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps([{"hosts": "localhost", "roles": [{"role": str(target.path)}]}]))
    return path
