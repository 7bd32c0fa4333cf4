"""The production example's first deploy, beside kubectl applying the manifests that it comes to, and its idle runs."""

import json
import statistics
import uuid
from typing import NamedTuple

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import RECONCILE_AT
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from benchmarks.harness import Arrivals, Bench, processor_seconds_of, seconds_of
from tests.spinnaker.support import example
from tests.support.kube import Kube, eventually
from tests.support.operator import Operator
from tests.support.playbooks import call_module

ROUNDS, IDLE_PAIRS = 5, 3


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float


def is_applied(resource: Obj) -> bool:
    """Status names the version only after the last object has been written."""
    return bool(dig(resource, "status", "version"))


def measure(bench: Bench) -> None:
    kube = bench.namespace()
    resource = _with_inputs_applied(kube)
    manifests = call_module("spinnaker_generate", kubeconfig=str(bench.sandbox.kubeconfig), definition=resource)
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": manifests["definitions"]})

    ours, theirs, pairs = [], [], []
    with bench.operator(kube) as operator, Arrivals(kube, "SpinnakerService", is_applied) as arrivals:
        # The first round fills kubectl's discovery cache and warms a worker.
        for _ in range(ROUNDS + 1):
            theirs.append(seconds_of(lambda: kube.kubectl("apply", "--server-side", "--filename=-", stdin=listed)))
            for manifest in manifests["definitions"]:
                kube.delete(manifest)
            _wait_until_empty(kube)

            ours.append(seconds_of(lambda: arrivals.wait([kube.apply(resource)])))
            kube.wait_ready(resource)
            pairs += [_generating_and_idle(kube, operator, resource) for _ in range(IDLE_PAIRS)]
            kube.delete(resource)
            _wait_until_empty(kube)
            operator.settle()

    deploy, kubectl = (statistics.median(times[1:]) for times in (ours, theirs))
    result = f"{deploy:.2f} s against {kubectl:.2f} s for kubectl apply --server-side, {deploy / kubectl:.1f}x"
    measured = f"First deploy of the production example ({len(manifests['definitions'])} objects)"
    bench.report(measured, result, "within 5x", deploy / kubectl <= 5)
    both = list(zip(*pairs[IDLE_PAIRS:], strict=True))
    generating, idle = (statistics.median(run.seconds for run in runs) for runs in both)
    result = f"{idle:.2f} s, {idle / generating:.2f} of the {generating:.2f} s of one that generates but writes nothing"
    bench.report("A run in which no detector fires", result)
    # Means, since processor time is counted in ticks of 10 ms.
    generating, idle = (statistics.mean(run.processor_seconds for run in runs) for runs in both)
    bench.report(
        "The operator's processor time for those", f"{idle:.2f} s and {generating:.2f} s, {idle / generating:.2f}"
    )


def _with_inputs_applied(kube: Kube) -> Obj:
    *inputs, resource = example("production")
    resource["metadata"]["namespace"] = kube.namespace
    for obj in inputs:
        kube.apply(obj)
    return resource


def _generating_and_idle(kube: Kube, operator: Operator, resource: Obj) -> tuple[Cost, Cost]:
    """Two forced runs, as long as the operator logs them. The first has no digest that would let it skip."""
    operator.settle()
    kube.set_status(resource, {"warnings": ["edited"]})
    return _forced_run(kube, operator, resource), _forced_run(kube, operator, resource)


def _forced_run(kube: Kube, operator: Operator, resource: Obj) -> Cost:
    operator.settle()
    before, used = len(operator.runs(kube.namespace)), processor_seconds_of(operator.process.pid)
    # Not `kube.reconcile`, whose polling of the API server would compete with the run.
    kube.patch(resource, {"metadata": {"annotations": {RECONCILE_AT: uuid.uuid4().hex}}})
    run = eventually(lambda: operator.runs(kube.namespace)[before:])[0]
    return Cost(run["seconds"], processor_seconds_of(operator.process.pid) - used)


def _wait_until_empty(kube: Kube) -> None:
    kinds = ("Pod", "ReplicaSet", "Deployment", "Service", "Secret")
    eventually(lambda: not any(kube.list(kind, "app=spin") for kind in kinds) and not kube.list("SpinnakerService"))
