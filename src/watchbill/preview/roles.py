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

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster import SCHEME, as_stored
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Outcome, Problem
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from watchbill import kinds
from watchbill.executor.base import HANDOVER, Executor, Job
from watchbill.executor.choice import make_executor
from watchbill.target import role_environment

_DEADLINE_SECONDS = 300
_WORKER_MEMORY = 2**30


@dataclass
class Roles:
    executor: Executor
    directory: Path

    def play(self, resource: Obj, assumed: Sequence[Obj], *, is_stored: bool) -> Run:
        """The run as its last stage left it."""
        ref, kind = Ref.of(resource), kinds.of(resource)
        assert kind is not None
        variables = {
            "ansible_operator_meta": {"name": _text(ref.name), "namespace": _text(ref.namespace)},
            "object_template_group": kind.group,
            # As JSON text, which the module parses, no key or value can mean anything to Ansible.
            "reconcile_definition": {} if is_stored else _text(json.dumps(resource)),
            "reconcile_assumed": [_text(json.dumps(obj)) for obj in assumed],
            "reconcile_fail_on_retry": False,
            # Observing is a preview that writes status. This one writes nothing, and shows what would follow it.
            "reconcile_observe_only": False,
        }
        result = self.executor.run(Job(self._playbook(kind.role), json.dumps(variables), _DEADLINE_SECONDS))
        if result.handed:
            return Run.decode(result.handed)
        return Run(resource, {}, problems=[Problem(Outcome.RETRY, "RoleFailed", "; ".join(result.failures))])

    def _playbook(self, role: str) -> Path:
        path = self.directory / f"{role}.yml"
        handover = {"ansible.builtin.set_fact": {HANDOVER: "{{ __reconcile.run }}"}}
        play = {"hosts": "localhost", "check_mode": True, "diff": True, "roles": [role], "tasks": [handover]}
        path.write_text(json.dumps([play]))
        return path


def _text(value: str) -> Obj:
    return {"__ansible_unsafe": value}


@contextmanager
def against_cluster(cluster: Cluster, settings: Mapping[str, str]) -> Iterator[Roles]:
    """The user's own environment overrides the settings."""
    with _scratch() as directory, _roles(directory, dict(settings) | role_environment(cluster)) as roles:
        yield roles


@contextmanager
def against_files(objects: Sequence[Obj]) -> Iterator[Roles]:
    with _scratch() as directory:
        store = directory / "objects.json"
        store.write_text(json.dumps([as_stored(obj) for obj in objects]))
        with _roles(directory, role_environment(Cluster({})) | {"K8S_AUTH_HOST": f"{SCHEME}{store}"}) as roles:
            yield roles


@contextmanager
def _scratch() -> Iterator[Path]:
    """It can hold the files' Secrets, so it is in memory where that is possible, and goes on SIGTERM too."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with TemporaryDirectory(
            prefix="watchbill-", dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        ) as path:
            yield Path(path)
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _roles(directory: Path, environment: dict[str, str]) -> Iterator[Roles]:
    environment.pop("WATCHBILL_OBSERVE_ONLY", None)
    # The ansible.cfg of whatever folder is being checked must not choose what code runs.
    (configuration := directory / "ansible.cfg").touch()
    environment = {"ANSIBLE_CONFIG": str(configuration)} | environment
    executor = make_executor("warm", directory, environment, workers=1, playbooks=[], memory=_WORKER_MEMORY)
    with closing(executor):
        yield Roles(executor, directory)
