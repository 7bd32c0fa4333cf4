"""The stock image's Python environment, and operator-sdk's runtime as a process."""

import os
import shutil
import sys
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import shipped
from tests.support.kube import eventually
from tests.support.operator import Operator
from watchbill.sandbox.supervisor import free_ports

_BIN = Path(__file__).parents[2] / ".venv-stock/bin"
RUN_DIRECTORIES = Path("/tmp/ansible-operator/runner")


def programs():
    if sys.version_info >= (3, 14):
        pytest.skip("ansible-core 2.18 needs Python 3.11 to 3.13")
    assert (_BIN / "ansible-playbook").exists(), "build the second environment: make .venv-stock/installed"
    return _BIN


def _arguments(sandbox, container):
    """The shipped Deployment's, with a Lease that no earlier process holds."""
    [pod] = (obj["spec"]["template"]["spec"] for obj in shipped.manifests(sandbox) if obj["kind"] == "Deployment")
    [given] = (each["args"] for each in pod["containers"] if each["name"] == container)
    return [*given, "--leader-election-namespace=watchbill-system", f"--leader-election-id={uuid.uuid4().hex}"]


class Sidecar(Operator):
    def __init__(self, sandbox, directory, env, elects=True):
        arguments = [each for each in _arguments(sandbox, "watch") if elects or each != "--leader-elect"]
        super().__init__(sandbox, directory, arguments, env, command="watch")
        self._command[0] = programs() / "watchbill"


class StockRuntime(Operator):
    """Its proxy has a fixed port, so only one can run on a machine."""

    def __init__(self, sandbox, directory, env, arguments=(), ansible=None):
        path = f"{ansible or programs()}{os.pathsep}{os.environ['PATH']}"
        super().__init__(sandbox, directory, env=env | {"PATH": path})
        self._address = f"127.0.0.1:{free_ports('metrics')['metrics']}"
        self._namespace = env.get("WATCH_NAMESPACE")
        listeners = [f"--metrics-bind-address={self._address}", "--health-probe-bind-address=0"]
        self._command = [*self._program(sandbox), *listeners, *arguments]

    def _program(self, sandbox):
        return [programs() / "watchbill", "stock", *_arguments(sandbox, "manager")]

    def start(self):
        super().start(until="Starting workers")
        eventually(lambda: self.metric("controller_runtime_reconcile_total") is not None)
        return self

    def url(self, listener):
        return f"http://{self._address}"

    def runs(self, kind):
        """How many runs of a kind have finished."""
        finished = (s for s in self.samples() if s.name == "controller_runtime_reconcile_total")
        return sum(s.value for s in finished if s.labels["controller"].startswith(f"{kind.lower()}-"))

    def run_directories(self):
        return list(RUN_DIRECTORIES.glob(f"*/*/*/{self._namespace}"))

    def stop(self):
        status = super().stop()
        for directory in self.run_directories():
            with suppress(OSError):
                shutil.rmtree(directory)
        return status


class OtherOperator(StockRuntime):
    """Someone else's operator, whose watches.yaml and roles are in `home`, started as its image's entrypoint does."""

    def __init__(self, sandbox, directory, env, home, warm, arguments=(), ansible=None):
        self._entrypoint = ["ansible-operator", "run", f"--watches-file={home / 'watches.yaml'}"]
        self._entrypoint[:0] = [programs() / "watchbill-warm"] if warm else []
        settings = {"ANSIBLE_ROLES_PATH": str(home / "roles"), "ANSIBLE_GATHERING": "explicit"}
        super().__init__(sandbox, directory, settings | env, arguments, ansible)

    def _program(self, _):
        return self._entrypoint


class StockPod:
    """The runtime and its sidecar, as one host. It elects no leader, so that a restart need not wait for a Lease."""

    def __init__(self, sandbox, directory, env, arguments=()):
        (directory / "sidecar").mkdir()
        self.runtime = StockRuntime(sandbox, directory, env, ["--leader-elect=false", *arguments])
        self.sidecar = Sidecar(sandbox, directory / "sidecar", env, elects=False)

    def start(self):
        self.runtime.start()
        self.sidecar.start()
        return self

    def settle(self):
        self.sidecar.settle()
        self.runtime.settle()

    def kill(self):
        self.runtime.kill()
        self.sidecar.kill()

    def stop(self):
        self.sidecar.stop()
        self.runtime.stop()
