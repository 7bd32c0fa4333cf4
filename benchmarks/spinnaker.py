"""The production example's first deploy, beside kubectl applying the manifests that it comes to."""

import json
import statistics

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from benchmarks.harness import Arrivals, Bench, seconds_of
from tests.spinnaker.support import example
from tests.support.kube import Kube, eventually
from tests.support.playbooks import call_module

ROUNDS = 5


def is_applied(resource: Obj) -> bool:
    """Status names the version only after the last object has been written."""
    return bool(dig(resource, "status", "version"))


def measure(bench: Bench) -> None:
    kube = bench.namespace()
    *inputs, resource = example("production")
    resource["metadata"]["namespace"] = kube.namespace
    for obj in inputs:
        kube.apply(obj)
    manifests = call_module("spinnaker_generate", kubeconfig=str(bench.sandbox.kubeconfig), definition=resource)
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": manifests["definitions"]})

    ours, theirs, unchanged = [], [], []
    with bench.operator(kube) as operator, Arrivals(kube, "SpinnakerService", is_applied) as arrivals:
        # The first round fills kubectl's discovery cache and warms a worker.
        for _ in range(ROUNDS + 1):
            theirs.append(seconds_of(lambda: kube.kubectl("apply", "--server-side", "--filename=-", stdin=listed)))
            for manifest in manifests["definitions"]:
                kube.delete(manifest)
            _wait_until_empty(kube)

            ours.append(seconds_of(lambda: arrivals.wait([kube.apply(resource)])))
            kube.wait_ready(resource)
            operator.settle()
            unchanged.append(seconds_of(lambda: kube.reconcile(resource)))
            kube.delete(resource)
            _wait_until_empty(kube)
            operator.settle()

    deploy, kubectl, idle = (statistics.median(times[1:]) for times in (ours, theirs, unchanged))
    result = f"{deploy:.2f} s against {kubectl:.2f} s for kubectl apply --server-side, {deploy / kubectl:.1f}x"
    measured = f"First deploy of the production example ({len(manifests['definitions'])} objects)"
    bench.report(measured, result, "within 5x", deploy / kubectl <= 5)
    bench.report("A run that finds no change", f"{idle:.2f} s")


def _wait_until_empty(kube: Kube) -> None:
    kinds = ("Pod", "ReplicaSet", "Deployment", "Service", "Secret")
    eventually(lambda: not any(kube.list(kind, "app=spin") for kind in kinds) and not kube.list("SpinnakerService"))
