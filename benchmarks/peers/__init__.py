"""Other ways to do the reference job, each as a context in which it serves one namespace."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from benchmarks.harness import WORKERS, Bench
from tests.support.kube import Kube
from tests.support.operator import BIN, Operator, sandbox_environment
from tests.support.stock import OtherOperator, StockPod, programs

ROLE = Path(__file__).parent / "conventional"
STOCK = shutil.which("ansible-operator")
_WORKERS_FLAG = f"--max-concurrent-reconciles={WORKERS}"


@contextmanager
def _started(kind, bench: Bench, kube: Kube, **options) -> Iterator[None]:
    host = kind(bench.sandbox, bench.directory(), env=_settings(bench, kube), **options)
    try:
        host.start()
        yield
    finally:
        host.stop()


def _settings(bench: Bench, kube: Kube) -> dict[str, str]:
    return {"KUBECONFIG": str(bench.sandbox.kubeconfig), "WATCH_NAMESPACE": kube.namespace}


@contextmanager
def _process(bench: Bench, kube: Kube, *command: str | Path) -> Iterator[tuple[subprocess.Popen, Path]]:
    environment = sandbox_environment(bench.sandbox, **_settings(bench, kube))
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


def conventional(bench: Bench, kube: Kube, warm: bool = False, ansible: Path | None = None):
    """Under ansible-operator, or without it under `--executor runner`. By default on the stock image's packages."""
    ansible = ansible or programs()
    entry = {"group": "package-operator.run", "version": "v1alpha1", "kind": "ObjectTemplate", "role": str(ROLE)}
    entry |= dict.fromkeys(("manageStatus", "snakeCaseParameters", "watchDependentResources"), False)
    watches = bench.directory() / "watches.yaml"
    watches.write_text(yaml.dump([entry | {"markUnsafe": True}]))
    if not STOCK:
        arguments = [_WORKERS_FLAG, "--executor=runner", f"--watches-file={watches}"]
        return _started(Operator, bench, kube, arguments=arguments, program=ansible / "watchbill")
    options = {"home": watches.parent, "warm": warm, "arguments": [_WORKERS_FLAG], "ansible": ansible}
    return _started(OtherOperator, bench, kube, **options)


def conventional_on_our_packages(bench: Bench, kube: Kube):
    return conventional(bench, kube, ansible=BIN)


def ours_on_stock_packages(bench: Bench, kube: Kube):
    """`watchbill run` as it is in the stock image, on that image's ansible-core."""
    return _started(Operator, bench, kube, arguments=[_WORKERS_FLAG], program=programs() / "watchbill")


def ours_under_stock(bench: Bench, kube: Kube, warm: bool):
    """The shipped pod's two processes."""
    return _started(StockPod, bench, kube, arguments=[_WORKERS_FLAG, f"--executor={'warm' if warm else 'runner'}"])
