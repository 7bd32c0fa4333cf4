"""Turns a resource into a job, with the variables that the stock runtime would give its role."""

import json
import re
from pathlib import Path
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig, digest, is_deleting
from watchbill.executor.base import Job
from watchbill.runtime.watches import Target, Watch


def variables_for(watch: Watch, resource: Obj) -> Obj:
    whole = _unsafe(resource) if watch.mark_unsafe else resource
    spec = whole["spec"] if isinstance(whole.get("spec"), dict) else {}
    name = re.sub(r"[.-]", "_", f"_{watch.scope.group}_{watch.scope.kind.lower()}")
    meta = {"name": resource["metadata"]["name"], "namespace": dig(resource, "metadata", "namespace", default="")}
    own = {"ansible_operator_meta": meta, name: whole, f"{name}_spec": spec}
    return spec | own | watch.variables | (watch.finalizer_variables if is_deleting(resource) else {})


def _unsafe(value: Any) -> Any:
    """Marks each string, so that Ansible never takes it for a template."""
    if isinstance(value, str):
        return {"__ansible_unsafe": value}
    if isinstance(value, list):
        return [_unsafe(item) for item in value]
    if isinstance(value, dict):
        return {key: _unsafe(item) for key, item in value.items()}
    return value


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
