"""One Secret copied into 100 and then 1,000 namespaces by a template with `forEach`."""

import json
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Scope, dig
from benchmarks.harness import WORKERS, Bench, memory_of, processor_seconds_of, seconds_of
from tests.object_template.templates import source, template
from tests.support.kube import Kube, eventually, secret
from tests.support.operator import Operator

SMALL, LARGE = 100, 1000
ROTATIONS, CHANGES = 3, 9
TEXT = """
apiVersion: v1
kind: Secret
metadata:
  name: pull
  labels: {tier: {{ .item.metadata.labels.tier | quote }} }
data: {{ toJson .config.data }}
"""


def measure(bench: Bench) -> None:
    kube = bench.namespace()
    for_each = {"apiVersion": "v1", "kind": "Namespace", "selector": {"matchLabels": {"fleet": "bench"}}}
    origin = source("origin", "Secret", namespace=kube.namespace)
    spread = template(TEXT, origin, kind="ClusterObjectTemplate", forEach=for_each)
    kube.apply(_origin(0))
    environment = {"KUBECONFIG": str(bench.sandbox.kubeconfig)}
    operator = Operator(bench.sandbox, bench.directory(), [f"--max-concurrent-reconciles={WORKERS}"], environment)
    try:
        operator.start()
        with _peak_memory(operator) as peaks:
            changes = {}
            for size in (SMALL, LARGE):
                kube.apply(spread | {"spec": spread["spec"] | {"suspend": True}})
                _make_namespaces(kube, size)
                kube.apply(spread)
                kube.wait(spread, lambda obj, size=size: dig(obj, "status", "members", "ready") == size, timeout=600)
                changes[size] = [_change_one(kube, operator, number) for number in range(CHANGES)]
            rotations = [(_rotate(kube, operator, n), _with_kubectl(kube, n)) for n in range(1, ROTATIONS + 1)]
    finally:
        operator.stop()

    ours, kubectl = (statistics.median(seconds) for seconds in zip(*rotations, strict=True))
    result = f"{ours:.2f} s, {ours / kubectl:.1f}x the {kubectl:.2f} s of kubectl apply --server-side"
    bench.report(f"One Secret rotated into {LARGE:,} namespaces", result, "at most 3x", ours <= 3 * kubectl)
    small, large = (statistics.median(seconds for seconds, _, _ in changes[size]) for size in (SMALL, LARGE))
    result = f"among {SMALL} in {small:.2f} s, among {LARGE:,} in {large:.2f} s: {large / small:.1f}x"
    bench.report("One member changed, until the run has ended", result, "at most 2x", large <= 2 * small)
    small, large = (statistics.median(cpu for _, cpu, _ in changes[size]) for size in (SMALL, LARGE))
    bench.report("The operator's processor time for that", f"{small:.2f} s and {large:.2f} s")
    written = max(count for _, _, count in changes[LARGE])
    bench.report("Outputs written for that", str(written), "only the member's own", written == 1)
    bench.report(f"Peak memory with {LARGE:,} members", f"{max(peaks):.0f} MiB", "under 500 MiB", max(peaks) < 500)


def _origin(number: int) -> Obj:
    return secret(
        "origin", {".dockerconfigjson": json.dumps({"auths": {"registry.example": {"auth": f"{number:040}"}}})}
    )


def _namespace(index: int, tier: str = "first") -> Obj:
    metadata = {"name": f"team-{index}", "labels": {"fleet": "bench", "tier": tier}}
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}


def _make_namespaces(kube: Kube, size: int) -> None:
    """Returns once the controller manager has filled them, so that its work is not timed."""
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(kube.cluster.apply, map(_namespace, range(size))))
    for kind in ("ConfigMap", "ServiceAccount"):
        ref = Scope("v1", kind, f"team-{size - 1}")
        eventually(lambda ref=ref: kube.cluster.list(ref), timeout=600)
    seen: list[int] = []
    while len(seen) < 2 or seen[-1] != seen[-2]:
        time.sleep(1)
        seen.append(sum(len(kube.cluster.list(Scope("v1", kind))) for kind in ("ConfigMap", "ServiceAccount")))


def _copies(kube: Kube) -> list[Obj]:
    return kube.cluster.list(Scope("v1", "Secret"), selector="watchbill.dev/template")


def _until_a_run_ends(operator: Operator, action: Callable[[], object]) -> float:
    operator.settle()
    runs, started = len(operator.records("run finished")), time.perf_counter()
    action()
    while len(operator.records("run finished")) == runs:
        time.sleep(0.005)
    return time.perf_counter() - started


def _change_one(kube: Kube, operator: Operator, number: int) -> tuple[float, float, int]:
    """The seconds that it took, the operator's processor time, and how many outputs were written."""
    before = {obj["metadata"]["resourceVersion"] for obj in _copies(kube)}
    operator.settle()
    cpu, tier = processor_seconds_of(operator.process.pid), f"changed-{len(before)}"
    seconds = _until_a_run_ends(operator, lambda: kube.cluster.apply(_namespace(number, tier)))
    cpu = processor_seconds_of(operator.process.pid) - cpu
    written = [obj for obj in _copies(kube) if obj["metadata"]["resourceVersion"] not in before]
    assert tier in [obj["metadata"]["labels"]["tier"] for obj in written]
    return seconds, cpu, len(written)


def _rotate(kube: Kube, operator: Operator, number: int) -> float:
    seconds = _until_a_run_ends(operator, lambda: kube.apply(_origin(number)))
    assert [obj["data"] for obj in _copies(kube)] == [_origin(number)["data"]] * LARGE
    return seconds


def _with_kubectl(kube: Kube, number: int) -> float:
    """Updates as many Secrets of the same content in the same namespaces. The first call creates them, untimed."""

    def apply(version: int) -> None:
        metadata = {"name": "by-kubectl", "labels": {"tier": "first"}}
        items = [_origin(version) | {"metadata": metadata | {"namespace": f"team-{i}"}} for i in range(LARGE)]
        listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
        kube.kubectl("apply", "--server-side", "--namespace=", "-f", "-", stdin=listed)

    if number == 1:
        apply(0)
    return seconds_of(lambda: apply(number))


@contextmanager
def _peak_memory(operator: Operator) -> Iterator[list[float]]:
    samples, stop = [], threading.Event()

    def sample() -> None:
        while not stop.wait(0.5):
            with suppress(psutil.NoSuchProcess):
                samples.append(memory_of(operator.process.pid))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        stop.set()
        thread.join()
