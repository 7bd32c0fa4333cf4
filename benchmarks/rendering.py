"""Rendering against release 0.2.0, which printed values straight into the YAML."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.harness import Bench

ROOT = Path(__file__).parents[1]
RELEASE = "de256ac"
VALUES, ROUNDS, BATCH = 100, 40, 3
TARGET = 1.1

LOOPS = {
    "go": "{{- range $k, $v := .config.m }}\n  LINE\n{{- end }}\n",
    "jinja2": "{%- for k, v in config.m.items() %}\n  LINE\n{%- endfor %}\n",
}
SPELLINGS = {
    "go": {"KEY": "{{ $k }}", "VALUE": "{{ $v }}", "QUOTED": "{{ $v | quote }}"},
    "jinja2": {"KEY": "{{ k }}", "VALUE": "{{ v }}", "QUOTED": "{{ v | to_json }}"},
}
# The header of the field, its line, and the value for a number.
CASES: dict[str, tuple[str, str, Callable[[int], Any]]] = {
    "names": ("", "KEY: VALUE", "value{}".format),
    "phrases": ("", "KEY: VALUE", "the value of {}".format),
    "quantities": ("", "KEY: VALUE", "{}Mi".format),
    "numbers": ("", "KEY: VALUE", lambda number: number % 1000),
    "quoted by a function": ("", "KEY: QUOTED", "a: {}".format),
    "in quotation marks": ("", 'KEY: "VALUE"', "{}Mi".format),
    "joined to text": ("", "KEY: app-VALUE", "value{}".format),
    "items": ("", "- VALUE", "value{}".format),
    "lines of a block": (" |", "KEY=VALUE", "value{}".format),
}

# Gives a request that differs for each number.
Requests = Callable[[int], str]


def measure(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as release, ExitStack() as stack:
        archive = subprocess.run(["git", "archive", RELEASE, "plugins"], cwd=ROOT, capture_output=True, check=True)
        subprocess.run(["tar", "x"], cwd=release, input=archive.stdout, check=True)
        command = [sys.executable, "-P", str(Path(__file__).with_name("rendering_timer.py"))]
        # A process each, because the Go engine changes gotpl for its whole process.
        timers = [
            stack.enter_context(
                subprocess.Popen(command, cwd=tree, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            )
            for tree in (release, ROOT)
        ]
        for engine in LOOPS:
            for name, requests in _cases(engine):
                before, now = _median(timers, requests)
                result = f"{now * 1e6:.0f} µs, {now / before:.2f} times as long"
                bench.report(f"{engine}, {name}", result, f"at most {TARGET} times", now <= before * TARGET)


def _cases(engine: str) -> Iterator[tuple[str, Requests]]:
    def request(case: str, number: int, comment: str = "", extra: int = 0) -> str:
        header, line, value = CASES[case]
        for word, action in SPELLINGS[engine].items():
            line = line.replace(word, action)
        template = f"#{comment}\nkind: Example\nspec:{header}\n{LOOPS[engine].replace('LINE', line)}"
        values = {f"key{each}": value(each) for each in range(number, number + VALUES + extra)}
        return _request(engine, template, {"config": {"m": values}})

    for case in CASES:
        yield case, lambda number, case=case: request(case, number)  # type: ignore[misc]
    yield (
        "names, in a loop of a new length",
        lambda number: request("names", number, extra=number - ROUNDS * BATCH // 2),
    )
    yield "names, with compiling", lambda number: request("names", number, comment=str(number))
    action = "{{ .config.k%d | default `a` }}" if engine == "go" else "{{ config.k%d | default('a') }}"
    lines = "".join(f"k{each}: {action % each}\n" for each in range(VALUES))
    yield "only compiling", lambda number: _request(engine, f"#{number}\n{lines}", None)


def _request(engine: str, template: str, context: dict[str, Any] | None) -> str:
    return json.dumps({"engine": engine, "template": template, "context": context, "may_be_empty": False, "field": ""})


def _median(timers: list[subprocess.Popen[str]], requests: Requests) -> list[float]:
    """Processor seconds for one render, in the median round. The timers take turns, so load weighs on both alike."""
    ratios = []
    for start in range(0, ROUNDS * BATCH, BATCH):
        batch = json.dumps([requests(number) for number in range(start, start + BATCH)])
        (before, expected), (now, results) = (_ask(timer, batch) for timer in timers)
        if results != expected or "error" in json.loads(results[0]):
            raise RuntimeError(f"the release gives {expected[0]:.200}, and this tree gives {results[0]:.200}")
        ratios.append((now / before, [before / BATCH, now / BATCH]))
    return sorted(ratios)[ROUNDS // 2][1]


def _ask(timer: subprocess.Popen[str], line: str) -> Any:
    assert timer.stdin
    assert timer.stdout
    print(line, file=timer.stdin, flush=True)
    return json.loads(timer.stdout.readline())
