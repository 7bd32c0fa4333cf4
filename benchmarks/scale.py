"""The reference job a thousand times over: growth, restart, requeues and memory."""

import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from benchmarks import peers
from benchmarks.harness import WORKERS, Arrivals, Bench, memory_of, seconds_of
from benchmarks.reference_job import add_sources, create_all, job
from tests.support.kube import Kube, config_map, eventually
from tests.support.operator import Operator

FEW, MANY, RUNS = 100, 1000, 5000
# "Flat" allows for the allocator's slack.
FLAT_MIB = 10


def measure(bench: Bench) -> None:
    kube, names = bench.namespace(), [f"job-{number}" for number in range(MANY)]
    few = _seconds_each(bench, FEW)
    with bench.operator(None) as operator, Arrivals(kube, "ObjectTemplate") as arrivals:
        use_every_worker(bench, operator)
        many = create_all(kube, arrivals, names) / MANY
        result = f"{few * 1000:.0f} ms each, then {many * 1000:.0f} ms: {many / few - 1:+.0%}"
        bench.report(f"From {FEW} to {MANY} resources", result, "under +25%", many / few < 1.25)
        _one_source(bench, kube, operator, names[MANY // 2])

        memory = [memory_of(operator.process.pid)]
        for edit in range(1, RUNS // MANY):
            arrivals.wait([kube.apply(job(name, edit)) for name in names])
            memory.append(memory_of(operator.process.pid))
        replaced = len(operator.records("replacing a worker"))
        result = f"{', '.join(f'{each:.0f}' for each in memory)} MiB at every {MANY} runs; {replaced} workers replaced"
        flat = memory[-1] - memory[0] < FLAT_MIB and not replaced
        bench.report("Memory of all processes (PSS)", result, "under 400 MiB, and flat", max(memory) < 400 and flat)
        operator.settle()
    kopf = _restart(bench, kube, names)
    result = f"{memory[0]:.0f} MiB against {kopf:.0f} MiB, {memory[0] / kopf:.2f}x"
    bench.report(
        f"Memory with {MANY} resources and the spare worker, against kopf", result, "1.6x", memory[0] <= 1.6 * kopf
    )


def use_every_worker(bench: Bench, operator: Operator) -> None:
    """A worker is started when it is needed, and the spare one only for a namespace that has no run."""
    root = psutil.Process(operator.process.pid)
    while max(len(parent.children()) for parent in root.children()) <= WORKERS:
        tenants = [bench.namespace() for _ in range(2 * WORKERS)]
        for each in tenants:
            add_sources(each, [f"warming-{number}" for number in range(5)])
        with ThreadPoolExecutor(len(tenants)) as pool:
            list(pool.map(lambda each: [each.apply(job(f"warming-{number}")) for number in range(5)], tenants))
        operator.settle()
        for each in tenants:
            each.clean_up()


def _seconds_each(bench: Bench, count: int) -> float:
    kube = bench.namespace()
    with bench.operator(kube), Arrivals(kube, "ObjectTemplate") as arrivals:
        create_all(kube, arrivals, ["warming-0", "warming-1"])
        seconds = create_all(kube, arrivals, [f"job-{number}" for number in range(count)]) / count
        # The next operator serves every namespace.
        kube.clean_up()
    return seconds


def _one_source(bench: Bench, kube: Kube, operator: Operator, name: str) -> None:
    operator.settle()
    before = len(operator.runs(kube.namespace))
    kube.apply(config_map(f"{name}-input", {"value": "changed"}))
    kube.wait(f"ConfigMap/{name}", lambda output: output["data"]["value"].startswith("changed"))
    operator.settle()
    runs = len(operator.runs(kube.namespace)) - before
    bench.report(f"One source changed among {MANY}", f"{runs} run", "exactly 1", runs == 1)


def _versions(kube: Kube) -> set[str]:
    return {
        obj["metadata"]["resourceVersion"]
        for kind in ("ObjectTemplate", "ConfigMap", "Event")
        for obj in kube.list(kind)
    }


def _restart(bench: Bench, kube: Kube, names: list[str]) -> float:
    """Returns kopf's memory."""
    before, started = _versions(kube), time.perf_counter()
    with bench.operator(None) as operator:
        ours = time.perf_counter() - started
        operator.settle()
        runs, writes = len(operator.runs(kube.namespace)), len(_versions(kube) - before)

    theirs = bench.namespace()
    with peers.kopf(bench, theirs), Arrivals(theirs, "ObjectTemplate") as arrivals:
        create_all(theirs, arrivals, names)
    with peers.kopf(bench, theirs) as (process, log):
        kopf = seconds_of(lambda: eventually(lambda: log.read_text().count("handled") >= MANY, timeout=600))
        kopf_memory = memory_of(process.pid)
    result = f"ready in {ours:.1f} s with {runs} runs and {writes} writes; "
    result += f"kopf resumes in {kopf:.1f} s, using {kopf_memory:.0f} MiB"
    bench.report(
        f"Restart with {MANY} settled", result, "no run, no write, before kopf", not runs and not writes and ours < kopf
    )
    return kopf_memory
