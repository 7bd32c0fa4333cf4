"""How long resources go unserved when the leader is killed, with the Lease's default timings."""

from benchmarks.harness import Arrivals, Bench, seconds_of
from benchmarks.reference_job import create_all, job

ROUNDS = 3


def measure(bench: Bench) -> None:
    longest = max(_failover(bench) for _ in range(ROUNDS))
    result = f"{longest:.1f} s, the longest of {ROUNDS}"
    bench.report("From kill -9 of the leader to an edit that is Ready", result, "within 20 s", longest <= 20)


def _failover(bench: Bench) -> float:
    kube = bench.namespace()
    election = ("--leader-elect", f"--leader-election-namespace={kube.namespace}")
    with (
        bench.operator(kube, *election) as leader,
        bench.operator(kube, *election, until="waiting for the lease"),
        Arrivals(kube, "ObjectTemplate") as arrivals,
    ):
        create_all(kube, arrivals, ["edited"])
        leader.process.kill()
        return seconds_of(lambda: arrivals.wait([kube.apply(job("edited", 1))]))
