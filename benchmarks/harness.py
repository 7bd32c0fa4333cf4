"""What the suites share: namespaces, operators, a watch to time against, and the report."""

import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch import ListWatch, State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import find
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Scope, dig
from tests.support.kube import OUR_KINDS, Kube, eventually
from tests.support.operator import Operator
from watchbill.sandbox.control import Sandbox

WORKERS = 2


class Bench:
    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.missed: list[str] = []

    def namespace(self) -> Kube:
        return Kube(self.sandbox, f"bench-{uuid.uuid4().hex[:8]}")

    def directory(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.sandbox.directory))

    @contextmanager
    def operator(
        self, kube: Kube | None, *arguments: str, until: str = "ready", audited: bool = False
    ) -> Iterator[Operator]:
        """`watchbill run` for one namespace, or with None for all. Its peers are never audited."""
        kubeconfig = self.sandbox.operator_kubeconfig if audited else self.sandbox.kubeconfig
        environment = {"WATCH_NAMESPACE": kube.namespace if kube else "", "KUBECONFIG": str(kubeconfig)}
        flags = [f"--max-concurrent-reconciles={WORKERS}", *arguments]
        operator = Operator(self.sandbox, self.directory(), flags, environment)
        try:
            yield operator.start(until)
        finally:
            operator.stop()

    def report(self, measure: str, result: str, target: str = "", met: bool = True) -> None:
        verdict = f" (target: {target}; {'met' if met else 'MISSED'})" if target else ""
        print(f"- {measure}: {result}{verdict}", flush=True)
        if not met:
            self.missed.append(measure)


def is_ready(obj: Obj) -> bool:
    current = dig(obj, "status", "observedGeneration") == obj["metadata"]["generation"]
    return current and dig(find(obj, "Ready"), "status") == "True"


class Arrivals:
    """Watches one kind in a namespace, so that a wait ends when the event comes and costs the server nothing."""

    def __init__(self, kube: Kube, kind: str, holds: Callable[[Obj], bool] = is_ready) -> None:
        self._holds = holds
        self._reached: dict[str, int] = {}
        self._lock = threading.Condition()
        self._watch = ListWatch(kube.cluster, Scope(OUR_KINDS[kind], kind, kube.namespace), self, metadata_only=False)

    def __enter__(self) -> "Arrivals":
        self._watch.start()
        eventually(lambda: self._watch.state == State.WATCHING)
        return self

    def __exit__(self, *_: object) -> None:
        self._watch.stop()

    def wait(self, applied: Iterable[Obj], timeout: float = 1800) -> None:
        """Returns once `holds` is true of each object, at the generation that its apply returned."""
        deadline = time.monotonic() + timeout
        with self._lock:
            for meta in (obj["metadata"] for obj in applied):
                while self._reached.get(meta["uid"], 0) < meta["generation"]:
                    if not self._lock.wait(deadline - time.monotonic()):
                        raise TimeoutError(f"{meta['name']} did not reach the wanted state in {timeout:g} s")

    def listed(self, objects: Iterator[Obj]) -> None:
        for obj in objects:
            self.changed(obj, deleted=False)

    def changed(self, obj: Obj, *, deleted: bool) -> None:
        if self._holds(obj):
            with self._lock:
                self._reached[obj["metadata"]["uid"]] = obj["metadata"]["generation"]
                self._lock.notify_all()

    def unavailable(self, state: State) -> None:
        raise RuntimeError(f"cannot watch: {state}")


def seconds_of(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def memory_of(pid: int) -> float:
    """The proportional set size of a process and all its descendants, in MiB."""
    root = psutil.Process(pid)
    return sum(process.memory_full_info().pss for process in [root, *root.children(recursive=True)]) / 2**20


def processor_seconds_of(pid: int) -> float:
    """The processor time that a process and its living descendants have used so far."""
    root = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:2]) for process in [root, *root.children(recursive=True)])
