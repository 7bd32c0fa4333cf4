"""What each of a warm worker's replacements gains: the time of one run of the reference job, with that part left out."""

import json
import random
import statistics
from contextlib import ExitStack, closing

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope
from ansible_collections.watchbill.operator.plugins.module_utils.kube.watches import resource_variables
from benchmarks import peers
from benchmarks.harness import Bench, seconds_of
from benchmarks.reference_job import add_sources, job
from tests.support.kube import Kube
from tests.support.operator import sandbox_environment
from watchbill import collection
from watchbill.executor.base import Executor, Job
from watchbill.executor.choice import make_executor
from watchbill.executor.warm.replacements import PARTS

ROUNDS = 30
# A run without this part takes seconds.
SLOW_ROUNDS = {"modules": 3}
# The second is the same as the first, and shows how far two equal workers differ.
WHOLE, CONTROL = "every part", "every part, again"


def measure(bench: Bench) -> None:
    kube = bench.namespace()
    add_sources(kube, ["ours", "conventional"])
    plays = {"ours": collection.root() / "roles/object_template", "conventional": peers.ROLE}
    for name, role in list(plays.items()):
        plays[name] = bench.directory() / "play.yml"
        plays[name].write_text(json.dumps([{"hosts": "localhost", "roles": [str(role)]}]))
    times: dict[tuple[str, str], list[float]] = {}
    with ExitStack() as stack:
        workers = {part: stack.enter_context(closing(_worker(bench, part))) for part in (WHOLE, CONTROL, *PARTS)}
        order = random.Random(0)
        for number in range(ROUNDS + 1):
            for part in order.sample(list(workers), len(workers)):
                for name, play in plays.items() if number <= SLOW_ROUNDS.get(part, ROUNDS) else ():
                    edit = sum(map(len, times.values()))
                    times.setdefault((part, name), []).append(_one_run(workers[part], kube, name, play, edit))
    # The first run of each loads the role.
    medians = {key: statistics.median(seconds[1:]) for key, seconds in times.items()}
    for part in workers:
        each = (
            f"{name} {medians[part, name] * 1000:.0f} ms, {medians[part, name] / medians[WHOLE, name]:.2f}x"
            for name in plays
        )
        bench.report(f"Without {part}" if part in PARTS else f"With {part}", "; ".join(each))


def _worker(bench: Bench, without: str) -> Executor:
    settings = {"KUBECONFIG": str(bench.sandbox.kubeconfig), "WATCHBILL_WARM_WITHOUT": without * (without in PARTS)}
    environment = sandbox_environment(bench.sandbox, **settings)
    return make_executor("warm", bench.directory(), environment, workers=1, playbooks=[], memory=2**30)


def _one_run(worker: Executor, kube: Kube, name: str, play, edit: int) -> float:
    resource = kube.apply(job(name, edit))
    variables = resource_variables(Scope(resource["apiVersion"], resource["kind"], ""), resource, mark_unsafe=True)
    results = []
    seconds = seconds_of(lambda: results.append(worker.run(Job(play, json.dumps(variables), 120))))
    if results[0].failures:
        raise RuntimeError(results[0].failures[0])
    return seconds
