import importlib
import os
import pkgutil
import platform
import sys
from importlib.metadata import version

import benchmarks
from benchmarks.harness import Bench
from watchbill.sandbox import binaries, control


def main(wanted: list[str]) -> int:
    names = (found.name for found in pkgutil.iter_modules(benchmarks.__path__) if not found.name.startswith("_"))
    modules = {name: importlib.import_module(f"benchmarks.{name}") for name in names}
    suites = {name: module for name, module in modules.items() if hasattr(module, "measure")}
    if unknown := set(wanted) - suites.keys():
        sys.exit(f"There is no suite {min(unknown)}. There are: {', '.join(suites)}")
    print(
        f"{os.cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}, "
        f"ansible-core {version('ansible-core')}, Kubernetes {binaries.KUBERNETES_VERSION} on loopback. "
        "The node is simulated.",
        flush=True,
    )
    missed = []
    for name in wanted or suites:
        print(f"\n## {name}\n", flush=True)
        # A control plane for each suite, so that none is slowed by what another left behind.
        with control.temporary() as sandbox:
            bench = Bench(sandbox)
            suites[name].measure(bench)
            missed += bench.missed
    print(f"\nTargets missed: {'; '.join(missed)}" if missed else "\nEvery target was met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
