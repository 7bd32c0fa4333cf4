"""What each of a warm worker's replacements gains: a run in a worker without that part, against one with every part."""

import itertools
import json
import statistics
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from benchmarks.harness import Bench, seconds_of
from benchmarks.reference_job import add_sources, job
from tests.stock.test_another_operator import HOME
from tests.support.kube import config_map
from tests.support.operator import sandbox_environment
from watchbill import collection
from watchbill.executor.base import Job, Role
from watchbill.executor.executor import Executor
from watchbill.executor.replacements import PARTS

PAIRS = 20
# Without these a run takes up to seconds, and the difference is plain.
FEWER_PAIRS = {"modules": 1, "tasks": 3}


def measure(bench: Bench) -> None:
    kube, edits = bench.namespace(), itertools.count()
    add_sources(kube, ["ours"])
    kube.apply(config_map("theme", {"colour": "navy"}))

    def edit_template() -> Obj:
        kube.apply(job("ours", next(edits)))
        return {"ansible_operator_meta": {"name": "ours", "namespace": kube.namespace}}

    def edit_site() -> Obj:
        meta = {"name": "site", "namespace": kube.namespace}
        return {"ansible_operator_meta": meta, "page_titles": ["home", f"page{next(edits)}"]}

    roles = {
        "our role on the engine": partial(_run, collection.root() / "roles/object_template", edit_template),
        "a conventional one": partial(_run, HOME / "roles/site", edit_site),
    }
    with closing(_worker(bench, "")) as whole:
        # With nothing left out, it shows how far two equal workers differ.
        for part in ("", *PARTS):
            with closing(_worker(bench, part)) as reduced:
                pairs = FEWER_PAIRS.get(part, PAIRS)
                ratios = {name: _ratio(run, reduced, whole, pairs) for name, run in roles.items()}
            bench.report(f"Without {part or 'nothing'}", "; ".join(f"{name} {x:.2f}x" for name, x in ratios.items()))


def _ratio(run: Callable[[Executor], float], reduced: Executor, whole: Executor, pairs: int) -> float:
    """The two take turns at going first. The first pair loads the role."""
    orders = itertools.islice(itertools.cycle([(reduced, whole), (whole, reduced)]), pairs + 1)
    times = [{worker: run(worker) for worker in order} for order in orders]
    return statistics.median(pair[reduced] / pair[whole] for pair in times[1:])


def _worker(bench: Bench, without: str) -> Executor:
    settings = {"KUBECONFIG": str(bench.sandbox.kubeconfig), "WATCHBILL_WARM_WITHOUT": without}
    environment = sandbox_environment(bench.sandbox, **settings)
    return Executor("engine", bench.directory(), environment, memory=2**30)


def _run(role: Path, edit: Callable[[], Obj], worker: Executor) -> float:
    run, results = Job(Role(str(role)), json.dumps(edit()), 120), []
    seconds = seconds_of(lambda: results.append(worker.run(run)))
    if results[0].failures:
        raise RuntimeError(results[0].failures[0])
    return seconds
