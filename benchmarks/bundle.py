"""Bundles of 50 and 500 ConfigMaps, flat and in chains, from creation to Ready."""

import json
import statistics

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from benchmarks.harness import Arrivals, Bench, seconds_of
from tests.bundle.support import bundle, map_entry, value
from tests.support.kube import Kube, config_map

SMALL, LARGE, DEPTH = 50, 500, 10
ROUNDS = 3


def of_config_maps(size: int, depth: int) -> Obj:
    """In chains of `depth`, where each link copies a value from the one before."""
    return bundle(
        *(
            map_entry(f"map-{index}", value("text", f"map-{index - 1}", "data.text"), data={"text": "!{text}"})
            if index % depth
            else map_entry(f"map-{index}", data={"text": "ahoy"})
            for index in range(size)
        )
    )


def measure(bench: Bench) -> None:
    kube = bench.namespace()
    with bench.operator(kube):
        _converge(kube, of_config_maps(DEPTH, DEPTH))
        # A shared machine's speed drifts, so the shapes take turns.
        shapes = [(depth, size) for size in (SMALL, LARGE) for depth in (1, DEPTH)]
        rounds = [{key: _converge(kube, of_config_maps(key[1], key[0])) for key in shapes} for _ in range(ROUNDS)]
    seconds = {key: statistics.median(times[key] for times in rounds) for key in shapes}
    for depth, shape in ((1, "flat"), (DEPTH, f"in chains of {DEPTH}")):
        small, large = seconds[depth, SMALL], seconds[depth, LARGE]
        result = f"{SMALL} in {small:.2f} s, {LARGE} in {large:.2f} s: {large / small:.1f}x"
        bench.report(f"Bundles of ConfigMaps, {shape}", result, "at most 12x", large <= 12 * small)
    ratio = seconds[DEPTH, LARGE] / seconds[1, LARGE]
    bench.report(f"{LARGE} in chains of {DEPTH} against flat", f"{ratio:.2f}x", "at most 1.5x", ratio <= 1.5)
    kubectl = statistics.median(_with_kubectl(bench.namespace()) for _ in range(ROUNDS))
    ratio = seconds[1, LARGE] / kubectl
    result = f"{ratio:.1f}x its {kubectl:.2f} s"
    bench.report(f"{LARGE} flat against kubectl apply --server-side", result, "at most 5x", ratio <= 5)


def _converge(kube: Kube, wanted: Obj) -> float:
    with Arrivals(kube, "Bundle") as arrivals:
        seconds = seconds_of(lambda: arrivals.wait([kube.apply(wanted)]))
    assert len(kube.names("ConfigMap")) == len(wanted["spec"]["resources"])
    kube.delete(wanted)
    kube.wait_gone(wanted, timeout=600)
    return seconds


def _with_kubectl(kube: Kube) -> float:
    items = [config_map(f"map-{index}", {"text": "ahoy"}) for index in range(LARGE)]
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    return seconds_of(lambda: kube.kubectl("apply", "--server-side", "-f", "-", stdin=listed))
