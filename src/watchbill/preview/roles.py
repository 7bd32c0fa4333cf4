"""Runs one resource's role in check mode, on the operator's own executor."""

import json
import os
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ansible_collections.watchbill.operator.plugins.module_utils.kube import watches
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster import SCHEME, as_stored
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Outcome, Problem
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, digest
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from watchbill.errors import UserError
from watchbill.executor.base import HANDOVER, Executor, Job
from watchbill.executor.choice import make_executor
from watchbill.kinds import Kind
from watchbill.target import role_environment

_DEADLINE_SECONDS = 300
_WORKER_MEMORY = 2**30
_NO_BEGIN = "its role does not run the begin step of watchbill.operator.reconcile, so it cannot be previewed"


@dataclass
class RoleRunner:
    executor: Executor
    directory: Path

    def run(self, kind: Kind, resource: Obj, assumed: Sequence[Obj], *, is_stored: bool) -> Run:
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
        playbook = self._playbook(kind.entry, resource)
        result = self.executor.run(Job(playbook, json.dumps(variables, default=str), _DEADLINE_SECONDS))
        if result.handed:
            return Run.decode(result.handed)
        message = "; ".join(result.failures) or _NO_BEGIN
        return Run(resource, {}, problems=[Problem(Outcome.RETRY, "RoleFailed", message)])

    def _playbook(self, entry: watches.Entry, resource: Obj) -> Path:
        handler = entry.handler_for(resource)
        if handler.playbook or not handler.role:
            raise UserError(f"{entry.location} names a playbook, and only a role can be previewed")
        path = self.directory / f"{digest(handler.role)}.yml"
        handover = {"ansible.builtin.set_fact": {HANDOVER: "{{ __reconcile.run | default('') }}"}}
        roles = [watches.role_reference(handler.role)]
        play = {"hosts": "localhost", "check_mode": True, "diff": True, "roles": roles, "tasks": [handover]}
        path.write_text(json.dumps([play]))
        return path


@contextmanager
def against_cluster(cluster: Cluster, settings: Mapping[str, str]) -> Iterator[RoleRunner]:
    """The user's own environment overrides the settings."""
    with _scratch() as directory, _runner(directory, dict(settings) | role_environment(cluster)) as runner:
        yield runner


@contextmanager
def against_files(objects: Sequence[Obj]) -> Iterator[RoleRunner]:
    with _scratch() as directory:
        store = directory / "objects.json"
        store.write_text(json.dumps([as_stored(obj) for obj in objects]))
        with _runner(directory, role_environment(Cluster({})) | {"K8S_AUTH_HOST": f"{SCHEME}{store}"}) as runner:
            yield runner


@contextmanager
def _scratch() -> Iterator[Path]:
    """The folder can hold Secrets from the files, so it is in memory if possible, and is removed on SIGTERM too."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with TemporaryDirectory(
            prefix="watchbill-", dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        ) as path:
            yield Path(path)
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _runner(directory: Path, environment: dict[str, str]) -> Iterator[RoleRunner]:
    environment.pop("WATCHBILL_OBSERVE_ONLY", None)
    # The ansible.cfg of whatever folder is being checked must not choose what code runs.
    (configuration := directory / "ansible.cfg").touch()
    environment = {"ANSIBLE_CONFIG": str(configuration)} | environment
    executor = make_executor("warm", directory, environment, workers=1, playbooks=[], memory=_WORKER_MEMORY)
    with closing(executor):
        yield RoleRunner(executor, directory)
