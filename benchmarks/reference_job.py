"""An ObjectTemplate with one ConfigMap source and one ConfigMap output, done several ways side by side."""

import json
import statistics
import time
from collections.abc import Sequence
from typing import NamedTuple

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from benchmarks import peers
from benchmarks.harness import Arrivals, Bench, seconds_of
from tests.support.kube import Kube, config_map
from tests.support.playbooks import run_playbook
from tests.support.templates import object_template, source

# A shared machine's speed drifts, so the hosts take turns.
ROUNDS = 3
EDITS, RESOURCES = 20, 200
# The conventional role takes seconds for each run, so it gets fewer. Rates are compared, not totals.
SLOW_EDITS, SLOW_RESOURCES = 3, 8
PLAYBOOK_RUNS = 7


class Figures(NamedTuple):
    median: float
    tail: float
    rate: float

    def __str__(self) -> str:
        times = f"median {self.median * 1000:.0f} ms, 95th percentile {self.tail * 1000:.0f} ms"
        return f"edit to Ready: {times}; {self.rate:.2f} new resources/s"


def job(name: str, edit: int = 0) -> Obj:
    output = config_map(name, {"value": f"{{{{ .config.value }}}}-{edit}"})
    return object_template(name, output, [source(f"{name}-input")])


def add_sources(kube: Kube, names: list[str]) -> list[str]:
    for name in names:
        kube.apply(config_map(f"{name}-input", {"value": name}))
    return names


def create_all(kube: Kube, arrivals: Arrivals, names: list[str]) -> float:
    """Seconds from the first create to the last Ready."""
    add_sources(kube, names)
    return seconds_of(lambda: arrivals.wait([kube.apply(job(name)) for name in names]))


def measure(bench: Bench) -> None:
    floor = _floor(bench.namespace())
    hosts = (
        (Bench.operator, EDITS, RESOURCES),
        (peers.conventional_on_our_packages, SLOW_EDITS, SLOW_RESOURCES),
        (peers.kopf, EDITS, RESOURCES),
        (peers.ours_on_stock_packages, EDITS, RESOURCES),
        (peers.conventional, SLOW_EDITS, SLOW_RESOURCES),
    )
    ours, slow, kopf, older, older_slow = measured = in_turns(bench, hosts)
    host = "ansible-operator" if peers.STOCK else "ansible-runner"
    bench.report("Three raw API calls", f"{floor * 1000:.0f} ms")
    pair = ("Watchbill", f"Conventional role, {host}")
    names = (*pair, "kopf", *(f"{name}, on the stock image's packages" for name in pair))
    for name, figures in zip(names, measured, strict=True):
        bench.report(name, str(figures))
    faster, behind, busier = slow.median / ours.median, ours.median / kopf.median, ours.rate / slow.rate
    bench.report("Edit to Ready against the conventional role", f"{faster:.1f}x faster", "30x", faster >= 30)
    bench.report("Edit to Ready against kopf", f"{behind:.1f}x its time", "at most 1.7x", behind <= 1.7)
    share = ours.rate / kopf.rate
    bench.report("New resources against kopf", f"{share:.2f} of its rate", "at least 0.37", share >= 0.37)
    requests, events = _requests_for_an_edit(bench)
    bench.report("Requests for an edit", f"{requests} until Ready, and then {events} for Events", "5", requests <= 5)
    bench.report(
        f"{RESOURCES} new resources against the conventional role", f"{busier:.1f}x its rate", "45x", busier >= 45
    )
    result = f"{older_slow.median / older.median:.1f}x faster, and {older.rate / older_slow.rate:.1f}x its rate"
    bench.report("Against the conventional role, both on the stock image's packages", result)
    _in_a_new_playbook(bench)


def _requests_for_an_edit(bench: Bench) -> tuple[int, int]:
    """From the audit log, which has only the operator's own identity."""
    kube, counts = bench.namespace(), []
    with bench.operator(kube, audited=True) as operator, Arrivals(kube, "ObjectTemplate") as arrivals:
        create_all(kube, arrivals, ["edited"])
        for edit in range(1, 6):
            operator.settle()
            before = len(kube.requests())
            arrivals.wait([kube.apply(job("edited", edit))])
            operator.settle()
            made = [each["objectRef"]["resource"] for each in kube.requests()[before:]]
            until_ready = len(made) - made[::-1].index("objecttemplates")
            counts.append((until_ready, len(made) - until_ready))
    return statistics.median_low(counts)


def _floor(kube: Kube) -> float:
    """Read the source, apply the output and write status, on an open connection."""
    [name] = add_sources(kube, ["floor"])
    resource = kube.apply(job(name))

    def by_hand(edit: int) -> None:
        value = kube.get(f"ConfigMap/{name}-input")["data"]["value"]
        kube.apply(config_map(name, {"value": f"{value}-{edit}"}))
        kube.set_status(resource, {"observedGeneration": edit})

    return statistics.median(seconds_of(lambda edit=edit: by_hand(edit)) for edit in range(EDITS))


def in_turns(bench: Bench, hosts: Sequence[tuple]) -> list[Figures]:
    """Each host comes with its numbers of edits and of new resources."""
    rounds = [[_latencies_and_rate(bench, *host) for host in hosts] for _ in range(ROUNDS)]
    return list(map(_summary, zip(*rounds, strict=True)))


def _summary(rounds: tuple[tuple[list[float], float], ...]) -> Figures:
    times = [seconds for latencies, _ in rounds for seconds in latencies]
    tail = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return Figures(statistics.median(times), tail, statistics.median(rate for _, rate in rounds))


def _latencies_and_rate(bench: Bench, host, edits: int, resources: int) -> tuple[list[float], float]:
    kube = bench.namespace()
    with host(bench, kube), Arrivals(kube, "ObjectTemplate") as arrivals:
        create_all(kube, arrivals, ["edited", "warming"])
        times = []
        for edit in range(1, edits + 1):
            # A run goes on for a moment after it has written status, and a person's next edit would not wait on that.
            time.sleep(times[-1] / 2 if times else 2)
            times.append(seconds_of(lambda edit=edit: arrivals.wait([kube.apply(job("edited", edit))])))
        time.sleep(times[-1] / 2)
        rate = resources / create_all(kube, arrivals, [f"new-{number}" for number in range(resources)])
        if kube.get("ConfigMap/new-0")["data"]["value"] not in ("new-0-0", "new-0-1"):
            raise RuntimeError("the job was not done")
    return times, rate


def _in_a_new_playbook(bench: Bench) -> None:
    kube, directory = bench.namespace(), bench.directory()
    roles = {"ours": "watchbill.operator.object_template", "conventional": str(peers.ROLE)}
    times: dict[tuple[str, str], list[float]] = {}
    for edit in range(PLAYBOOK_RUNS):
        for name in add_sources(kube, list(roles)):
            resource = kube.apply(job(name, edit))
            variables = {"ansible_operator_meta": {"name": name, "namespace": kube.namespace}}
            variables |= {
                "sources": resource["spec"]["sources"],
                "_package_operator_run_objecttemplate": {"metadata": resource["metadata"]},
            }
            play = {"hosts": "localhost", "gather_facts": False, "vars": variables, "roles": [roles[name]]}
            (directory / "play.yml").write_text(json.dumps([play]))
            for case in ("change", "none"):
                seconds = seconds_of(lambda: run_playbook(bench.sandbox, directory / "play.yml").check_returncode())
                times.setdefault((name, case), []).append(seconds)
    for case, label, most in (("change", "with a change", 1.0), ("none", "with no change", 0.5)):
        ours, theirs = (statistics.median(times[name, case]) for name in roles)
        result = f"{ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f}x"
        bench.report(f"A new ansible-playbook, {label}", result, f"at most {most:g}x", ours / theirs <= most)
