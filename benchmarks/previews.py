"""The commands that need no cluster: `render` of a chain against a flat Bundle, and `validate`."""

import json
import resource
import statistics
import subprocess
from functools import partial
from pathlib import Path
from typing import NamedTuple

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from benchmarks.bundle import of_config_maps
from benchmarks.harness import Bench, seconds_of
from benchmarks.reference_job import job
from tests.support.kube import config_map
from tests.support.operator import BIN

ENTRIES, TOO_MANY = 100, 10_000
ROUNDS = 5


class Command(NamedTuple):
    name: str
    path: Path
    status: int = 0


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float


def measure(bench: Bench) -> None:
    _render(bench)
    _validate(bench)


def _render(bench: Bench) -> None:
    shapes = ((ENTRIES, 1), (ENTRIES, ENTRIES // 2), (ENTRIES, ENTRIES))
    costs = _in_turns([Command("render", _saved(bench, of_config_maps(*shape))) for shape in shapes])
    flat, half, whole = (cost.processor_seconds for cost in costs)
    result = f"{whole:.2f} s of processor time against {flat:.2f} s: {whole / flat:.1f}x"
    bench.report(f"render of a chain of {ENTRIES}, against {ENTRIES} flat", result, "within 3x", whole <= 3 * flat)
    short, long = (half - flat) / (ENTRIES // 2 - 1), (whole - flat) / (ENTRIES - 1)
    result = f"{short * 1000:.0f} ms in chains of {ENTRIES // 2}, {long * 1000:.0f} ms in one of {ENTRIES}"
    # Below a millisecond, the two differ by chance.
    bench.report("What each further level costs", result, "under 25% more, or 1 ms", long < max(1.25 * short, 0.001))


def _validate(bench: Bench) -> None:
    small = Command("validate", _saved(bench, job("small"), config_map("small-input", {"value": "ahoy"})))
    too_long = Command("validate", _saved(bench, of_config_maps(TOO_MANY, 1)), status=1)
    ours, refusal = _in_turns([small, too_long])
    bench.report("validate of one small file", _described(ours))
    is_quick = refusal.processor_seconds < 3 * ours.processor_seconds
    bench.report(f"validate refuses {TOO_MANY} entries", _described(refusal), "within 3x of the small file", is_quick)


def _described(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, and {cost.processor_seconds:.2f} s of processor time"


def _saved(bench: Bench, *objects: Obj) -> Path:
    path = bench.directory() / "manifests.yaml"
    # Through JSON, so that no value is written as an alias.
    path.write_text(yaml.dump_all(json.loads(json.dumps(objects)), Dumper=yaml.CSafeDumper, sort_keys=False))
    return path


def _in_turns(commands: list[Command]) -> list[Cost]:
    """The medians. A shared machine's speed drifts, so no command has all its runs in a row."""
    rounds = [[_cost(command) for command in commands] for _ in range(ROUNDS)]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def _cost(command: Command) -> Cost:
    before = _processor_seconds_of_children()
    seconds = seconds_of(partial(_run, command))
    return Cost(seconds, _processor_seconds_of_children() - before)


def _run(command: Command) -> None:
    done = subprocess.run([BIN / "watchbill", command.name, command.path], capture_output=True)
    if done.returncode != command.status:
        raise RuntimeError(f"{command.name} exited with {done.returncode}: {done.stdout[-500:]} {done.stderr[-500:]}")


def _processor_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
