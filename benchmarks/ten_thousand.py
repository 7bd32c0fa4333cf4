"""The reference job with 1,000 resources in the operator, and with 10,000."""

import statistics
import time

from benchmarks.harness import Arrivals, Bench, memory_of, seconds_of
from benchmarks.reference_job import create_all, job
from tests.support.kube import Kube

STEP, STEPS, EDITS = 1000, 10, 60


def measure(bench: Bench) -> None:
    kube, each, edit = bench.namespace(), [], []
    with bench.operator(kube) as operator, Arrivals(kube, "ObjectTemplate") as arrivals:
        create_all(kube, arrivals, ["warming-0", "warming-1"])
        for step in range(STEPS):
            each.append(create_all(kube, arrivals, [f"job-{step}-{number}" for number in range(STEP)]) / STEP)
            if step in (0, STEPS - 1):
                operator.settle()
                edit.append(statistics.median(_edit(kube, arrivals, f"job-{step}-{n}") for n in range(EDITS)))
        memory = memory_of(operator.process.pid)
    for name, (few, many) in (("Each new resource", (each[0], each[-1])), ("One edit", edit)):
        result = f"{few * 1000:.0f} ms, then {many * 1000:.0f} ms: {many / few - 1:+.0%}"
        bench.report(f"{name}, from {STEP} resources to {STEP * STEPS}", result, "under +25%", many / few < 1.25)
    bench.report("Memory of all processes (PSS)", f"{memory:.0f} MiB", "under 500 MiB", memory < 500)

    started = time.perf_counter()
    with bench.operator(kube) as operator:
        seconds = time.perf_counter() - started
        operator.settle()
        runs, memory = len(operator.runs(kube.namespace)), memory_of(operator.process.pid)
    result = f"ready in {seconds:.0f} s with {runs} runs, using {memory:.0f} MiB"
    bench.report("Restart", result, "no run, under 500 MiB", not runs and memory < 500)


def _edit(kube: Kube, arrivals: Arrivals, name: str) -> float:
    time.sleep(0.05)
    return seconds_of(lambda: arrivals.wait([kube.apply(job(name, 1))]))
