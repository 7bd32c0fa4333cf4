"""Other ways to do the reference job, each as a context in which it serves one namespace."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from benchmarks.harness import WORKERS, Bench
from tests.support.kube import Kube
from tests.support.operator import BIN, sandbox_environment

ROLE = Path(__file__).parent / "conventional"
STOCK = shutil.which("ansible-operator")


@contextmanager
def _process(bench: Bench, kube: Kube, *command: str | Path) -> Iterator[tuple[subprocess.Popen, Path]]:
    settings = {"KUBECONFIG": str(bench.sandbox.kubeconfig), "WATCH_NAMESPACE": kube.namespace}
    environment = sandbox_environment(bench.sandbox, ANSIBLE_GATHERING="explicit", **settings)
    log = bench.directory() / "log"
    with log.open("wb") as output, subprocess.Popen(command, env=environment, stdout=output, stderr=output) as process:
        try:
            yield process, log
        finally:
            process.kill()


def kopf(bench: Bench, kube: Kube):
    script = Path(__file__).with_name("kopf_operator.py")
    return _process(
        bench, kube, BIN / "kopf", "run", "--standalone", "--quiet", f"--namespace={kube.namespace}", script
    )


def conventional(bench: Bench, kube: Kube):
    """A new process for each run: under ansible-operator if it is on PATH, else under our `runner` executor."""
    entry = {"group": "package-operator.run", "version": "v1alpha1", "kind": "ObjectTemplate", "role": str(ROLE)}
    entry |= dict.fromkeys(("manageStatus", "snakeCaseParameters", "watchDependentResources"), False)
    watches = bench.directory() / "watches.yaml"
    watches.write_text(yaml.dump([entry | {"markUnsafe": True}]))
    if not STOCK:
        return bench.operator(kube, "--executor=runner", f"--watches-file={watches}")
    flags = ["--metrics-bind-address=0", "--health-probe-bind-address=0", f"--max-concurrent-reconciles={WORKERS}"]
    return _process(bench, kube, STOCK, "run", f"--watches-file={watches}", *flags)
