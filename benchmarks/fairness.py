"""How long one tenant's small change waits while another tenant loads the operator."""

import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from benchmarks.harness import Bench
from tests.kube.client.webhooks import SELECTED, silent_webhook
from tests.pingdom.support import Pingdom, checks
from tests.support.kube import OUR_KINDS, Kube, config_map, eventually
from tests.support.operator import Operator
from tests.support.templates import copier, making, source

FAN_OUT, HUNG_CHECKS, OBJECTS_BEHIND_WEBHOOK = 300, 8, 16
MOST_RUNS, MOST_EXTRA_SECONDS = 5, 2.0
ROUNDS = 3


@dataclass
class Wait:
    seconds: float
    # Runs of other namespaces that finished before the bystander's did.
    runs: int


class Bystander:
    """A tenant with one small template."""

    def __init__(self, kube: Kube, operator: Operator) -> None:
        self._kube, self._operator, self._changes = kube, operator, itertools.count()
        kube.apply(config_map("input", {"value": "first"}))
        self.edit()

    def edit(self) -> Wait:
        output = config_map("small", {"value": "{{ .config.value }}", "edit": f"e{next(self._changes)}"})
        return self._timed(making("small", output, sources=[source("input")]))

    def change_source(self) -> Wait:
        return self._timed(config_map("input", {"value": f"v{next(self._changes)}"}))

    def _timed(self, changed: Obj) -> Wait:
        """From the apply until the operator logs the end of the run."""
        before, started = len(self._finished()), time.perf_counter()
        self._kube.apply(changed)
        while self._kube.namespace not in (since := self._finished()[before:]):
            if time.perf_counter() - started > 300:
                raise TimeoutError("the bystander was not served in 300 s")
            time.sleep(0.01)
        return Wait(time.perf_counter() - started, since.index(self._kube.namespace))

    def _finished(self) -> list[str]:
        return [run["namespace"] for run in self._operator.records("run finished")]


def measure(bench: Bench) -> None:
    loads: dict[str, Callable[[Bench, Kube, Operator], AbstractContextManager[None]]] = {
        f"A fan-out to {FAN_OUT} templates": _fan_out,
        f"{HUNG_CHECKS} Checks whose Pingdom hangs": _hung_pingdom,
        "Two Bundles behind a silent webhook": _silent_webhook,
    }
    for name, load in loads.items():
        other = bench.namespace()
        with bench.operator(None) as operator:
            bystander = Bystander(own := bench.namespace(), operator)
            idle = statistics.median(wait.seconds for wait in _waits(bystander))
            with load(bench, other, operator):
                waits = _waits(bystander)
        other.clean_up()
        own.clean_up()
        seconds, runs = max(wait.seconds for wait in waits), max(wait.runs for wait in waits)
        result = f"at worst {runs} runs and {seconds:.2f} s, against {idle:.2f} s when idle"
        target = f"{MOST_RUNS} runs and {MOST_EXTRA_SECONDS:g} s more"
        bench.report(name, result, target, runs <= MOST_RUNS and seconds <= idle + MOST_EXTRA_SECONDS)


def _waits(bystander: Bystander) -> list[Wait]:
    return [change() for _ in range(ROUNDS) for change in (bystander.edit, bystander.change_source)]


def _until_workers_are_busy(operator: Operator) -> None:
    eventually(lambda: (operator.metric("controller_runtime_active_workers") or 0) >= 2)


@contextmanager
def _fan_out(bench: Bench, kube: Kube, operator: Operator) -> Iterator[None]:
    kube.apply(config_map("input", {"value": "a"}))
    for number in range(FAN_OUT):
        kube.apply(copier(f"copy-{number}", source("input")))
    _until_workers_are_busy(operator)
    yield
    assert operator.metric("workqueue_depth"), "the fan-out ended before the measurement did"


@contextmanager
def _hung_pingdom(bench: Bench, kube: Kube, operator: Operator) -> Iterator[None]:
    account = Pingdom(bench.sandbox.environment()["PINGDOM_BASE_URL"])
    account.disturb({"times": None, "delay": 20})
    kube.apply(account.token_secret())
    for number in range(HUNG_CHECKS):
        kube.apply(checks(f"check-{number}"))
    _until_workers_are_busy(operator)
    yield


@contextmanager
def _silent_webhook(bench: Bench, kube: Kube, operator: Operator) -> Iterator[None]:
    with silent_webhook(kube, timeout=10):
        for name in "ab":
            objects = (config_map(f"{name}{n}", labels=SELECTED) for n in range(OBJECTS_BEHIND_WEBHOOK))
            spec = {"resources": [{"name": obj["metadata"]["name"], "spec": {"object": obj}} for obj in objects]}
            kube.apply({"apiVersion": OUR_KINDS["Bundle"], "kind": "Bundle", "metadata": {"name": name}, "spec": spec})
        _until_workers_are_busy(operator)
        yield
