"""`make soak`: many resources, changed without pause through a faulty proxy, in a sandbox of its own.

It ends by itself, and fails if anything has grown or any resource is not Ready.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope, dig, is_deleting
from tests.reliability.kinds import BUNDLE, CHECKS, SPINNAKER, TEMPLATE
from tests.reliability.lanes import Lane
from tests.reliability.proxy import Proxy
from tests.reliability.weather import Weather
from tests.support.kube import OUR_KINDS, condition
from tests.support.operator import Operator
from watchbill.sandbox import control

# One namespace's resources.
MIX = [SPINNAKER] + [BUNDLE] * 15 + [CHECKS] * 14 + [TEMPLATE] * 70
SAMPLE_SECONDS = 10
# How long to go on waiting once no more resources are becoming Ready. It outlasts the longest backoff.
LONGEST_WAIT = 360
# How far the last third's median may lie above the first third's: a share of it, and a constant.
SLACK = {
    "operator MiB": (0.1, 5),
    "workers MiB": (0.15, 10),
    "threads": (0, 4),
    "descriptors": (0, 12),
    "watches": (0, 1),
    "temporary files": (0, 6),
}


class Soak:
    def __init__(self, sandbox, proxy, operator, scratch, count):
        self.proxy, self.operator, self.scratch = proxy, operator, scratch
        self.random, self.done = random.Random(0), Counter()
        self.lanes = [Lane(sandbox) for _ in range(-(-count // len(MIX)))]
        self.members = [(lane, kind, f"r{n}") for lane in self.lanes for n, kind in enumerate(MIX)][:count]
        self.deleted = set()

    def apply(self, member, **fields):
        lane, kind, name = member
        return lane.apply(kind.build(name=name, **fields))

    def churn(self):
        index = self.random.randrange(len(self.members))
        lane, kind, name = self.members[index]
        action = self.random.choices(["edit", "delete", "drift", "source"], [80, 10, 9.8, 0.2])[0]
        self.done[action] += 1
        if action == "edit" and index not in self.deleted:
            field = self.random.choice([field for field in kind.fields if field != "policy"])
            self.apply(self.members[index], **{field: self.random.choice(kind.fields[field])})
        elif action == "delete":
            lane.delete(kind.build(name=name))
            self.deleted.add(index)
        elif action == "drift":
            lane.delete(f"ConfigMap/{name}-out")
        elif action == "source":
            lane.patch("ConfigMap/input", {"data": {"value": str(self.done.total())}})

    def bring_back(self):
        for index in list(self.deleted):
            lane, kind, name = self.members[index]
            if lane.get(kind.build(name=name)) is None:
                self.apply(self.members[index])
                self.deleted.remove(index)

    def ready(self):
        cluster = self.lanes[0].client
        resources = [obj for kind in {kind.name for kind in MIX} for obj in cluster.list(Scope(OUR_KINDS[kind], kind))]
        return sum(
            condition(obj).get("status") == "True"
            and dig(obj, "status", "observedGeneration") == obj["metadata"]["generation"]
            and not is_deleting(obj)
            for obj in resources
        )

    def becomes_ready(self):
        most, deadline = 0, time.monotonic() + LONGEST_WAIT
        while (ready := self.ready()) < len(self.members) and time.monotonic() < deadline:
            if ready > most:
                most, deadline = ready, time.monotonic() + LONGEST_WAIT
            self.bring_back()
            time.sleep(5)
        print(f"{ready} of {len(self.members)} resources are Ready", flush=True)
        return ready == len(self.members)

    def sample(self):
        own = psutil.Process(self.operator.process.pid)
        family = [own, *own.children(recursive=True)]
        return {
            "operator MiB": own.memory_info().rss >> 20,
            "workers MiB": sum(process.memory_info().rss for process in family[1:]) >> 20,
            "threads": sum(process.num_threads() for process in family),
            "descriptors": sum(process.num_fds() for process in family),
            "watches": len(self.proxy.watches),
            "temporary files": sum(1 for _ in self.scratch.rglob("*")),
        }

    def storm(self, seconds):
        """The samples that were taken. Workers are left alive, since a new one would hide an old one's growth."""
        self.proxy.rules.append(weather := Weather(0.01, seed=0))
        samples, deadline = [], time.monotonic() + seconds
        while time.monotonic() < deadline:
            next_sample = time.monotonic() + SAMPLE_SECONDS
            self.random.choice([self.proxy.drop_watches, self.proxy.expire_token, self.bring_back])()
            while time.monotonic() < next_sample:
                # As fast as the operator can take it, on any machine.
                for _ in range(10 if self.operator.metric("workqueue_depth") < 20 else 0):
                    with suppress(ApiError):
                        self.churn()
                time.sleep(0.5)
            with suppress(psutil.NoSuchProcess, FileNotFoundError):
                samples.append(self.sample())
                print(samples[-1], flush=True)
        self.proxy.rules.clear()
        print(f"changes: {dict(self.done)}\nfaults: {weather.counts.total()} {dict(weather.counts)}", flush=True)
        return samples


def stayed_flat(samples):
    third, flat = max(1, len(samples) // 3), True
    for name, (share, constant) in SLACK.items():
        first, last = (statistics.median(each[name] for each in part) for part in (samples[:third], samples[-third:]))
        grew = last > first * (1 + share) + constant
        print(f"{name}: {first:g} -> {last:g}{', which is too much' * grew}", flush=True)
        flat &= not grew
    return flat


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resources", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=600)
    arguments = parser.parse_args()
    with (
        control.temporary() as sandbox,
        tempfile.TemporaryDirectory(prefix="watchbill-soak-") as directory,
        Proxy(sandbox, Path(directory)) as proxy,
    ):
        (scratch := Path(directory) / "scratch").mkdir()
        environment = proxy.environment() | {"TMPDIR": str(scratch), "ANSIBLE_LOCAL_TEMP": str(scratch / "ansible")}
        operator = Operator(sandbox, Path(directory), ["--max-concurrent-reconciles=2"], environment)
        try:
            soak = Soak(sandbox, proxy, operator.start(), scratch, arguments.resources)
            for member in soak.members:
                soak.apply(member)
            passed = soak.becomes_ready() and stayed_flat(soak.storm(arguments.seconds)) & soak.becomes_ready()
            faults = operator.records("run finished", reason="InternalError")
            print(f"runs: {len(operator.records('run finished'))}, of which {len(faults)} met a fault of Watchbill's")
            for message in {record["message"] for record in faults}:
                print(message)
        finally:
            operator.stop()
    return 0 if passed and not faults else 1


if __name__ == "__main__":
    sys.exit(main())
