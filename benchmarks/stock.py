"""The reference job under the real ansible-operator, with and without warm workers."""

from functools import partial

from benchmarks import peers
from benchmarks.harness import Bench
from benchmarks.reference_job import EDITS, SLOW_EDITS, in_turns

WARM_RESOURCES, COLD_RESOURCES = 50, 4


def measure(bench: Bench) -> None:
    if not peers.STOCK:
        bench.report("Nothing was measured", "no ansible-operator is on PATH")
        return
    roles = (("Our role", peers.ours_under_stock, 40), ("The conventional role", peers.conventional, 20))
    for name, host, target in roles:
        hosts = [
            (partial(host, warm=False), SLOW_EDITS, COLD_RESOURCES),
            (partial(host, warm=True), EDITS, WARM_RESOURCES),
        ]
        cold, warm = in_turns(bench, hosts)
        bench.report(f"{name}, cold", str(cold))
        bench.report(f"{name}, warm", str(warm))
        faster = cold.median / warm.median
        bench.report(
            f"{name}, edit to Ready, warm against cold", f"{faster:.1f}x faster", f"{target}x", faster >= target
        )
