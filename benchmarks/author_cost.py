"""What one author's input can make the operator use: memory for large Secrets, and threads for unknown kinds."""

import os
import re
from pathlib import Path

import psutil

from benchmarks.harness import Bench
from tests.support.kube import Kube, condition, config_map, secret
from tests.support.operator import Operator
from tests.support.templates import making, source

SECRETS, SECRET_BYTES, OUTPUTS, KINDS = 100, 750_000, 20, 700
MOST_MIB, MOST_EXTRA_MIB, MOST_EXTRA_THREADS = 400, 20, 5


def measure(bench: Bench) -> None:
    kube = bench.namespace()
    for number in range(SECRETS):
        data = {"bulk": os.urandom(SECRET_BYTES), "small": f"value-{number}"}
        kube.apply(secret(f"large-{number}", data, labels={"size": "large"}))
    with bench.operator(kube, "--max-concurrent-reconciles=1") as operator:
        kube.wait_ready(kube.apply(making("one", secret("one", {}))))
        idle = _peak_mib(operator)
        kube.wait_ready(kube.apply(making("outputs", *(secret(f"small-{n}", {}) for n in range(OUTPUTS)))))
        peak = _peak_mib(operator)
        result = f"the largest process peaks at {peak:.0f} MiB, against {idle:.0f} MiB for one output"
        measured = f"{OUTPUTS} small Secrets as outputs, beside {SECRETS} of {SECRET_BYTES // 1000} kB"
        bench.report(measured, result, f"under {MOST_EXTRA_MIB} MiB more", peak < idle + MOST_EXTRA_MIB)
        _large_sources(bench, kube, operator)
        _unknown_kinds(bench, kube, operator)


def _large_sources(bench: Bench, kube: Kube, operator: Operator) -> None:
    named = [source(f"large-{n}", ".data.small", f".k{n}", kind="Secret") for n in range(SECRETS)]
    selected = {key: value for key, value in named[0].items() if key != "name"}
    selected["selector"] = {"matchLabels": {"size": "large"}}
    for name, sources in (("name", named), ("selector", [selected])):
        kube.wait_ready(kube.apply(making(name, config_map(name), sources=sources)), timeout=300)
        operator.settle()
        peak = _peak_mib(operator)
        measured = f"A few bytes from each of those, as sources by {name}"
        bench.report(measured, f"the largest process peaks at {peak:.0f} MiB", f"under {MOST_MIB} MiB", peak < MOST_MIB)


def _unknown_kinds(bench: Bench, kube: Kube, operator: Operator) -> None:
    process = psutil.Process(operator.process.pid)
    before = process.num_threads()
    outputs = ({"apiVersion": f"g{n}.example.com/v1", "kind": "K", "metadata": {"name": "a"}} for n in range(KINDS))
    refused = kube.wait(kube.apply(making("kinds", *outputs)), condition)
    operator.settle()
    extra = process.num_threads() - before
    result = f"{extra} more threads, and {len(refused['status']['observed'])} entries in status.observed"
    bench.report(f"{KINDS} unknown kinds", result, f"at most {MOST_EXTRA_THREADS}", extra <= MOST_EXTRA_THREADS)


def _peak_mib(operator: Operator) -> float:
    """The highest resident size that any of its processes has had. A replaced worker would hide its own."""
    assert not operator.records("replacing a worker")
    root = psutil.Process(operator.process.pid)
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in [root, *root.children(recursive=True)])
    return max(int(found[1]) for status in statuses if (found := re.search(r"VmHWM:\s+(\d+)", status))) / 1024
