"""`pip install --no-deps` into the stock image must be enough."""

import sys

import grimp

from watchbill.executor.replacements import PARTS

IN_THE_STOCK_IMAGE = {"ansible", "ansible_runner", "jinja2", "yaml"}
REPLACING = [f"executor.{each.by.partition(':')[0]}" for part in PARTS.values() for each in part]
ENTRY_POINTS = ("warm_runner.command", "warm_runner.server", "executor.warm.__main__", *REPLACING)


def test_it_imports_only_what_the_stock_image_has():
    graph = grimp.build_graph("watchbill", include_external_packages=True, cache_dir=None)
    waiting, reached = [f"watchbill.{name}" for name in ENTRY_POINTS], set()
    while waiting:
        if (module := waiting.pop()) not in reached:
            reached.add(module)
            waiting += [*graph.find_modules_directly_imported_by(module), module.rpartition(".")[0] or module]
    packages = {module.partition(".")[0] for module in reached}
    assert packages - sys.stdlib_module_names == IN_THE_STOCK_IMAGE | {"watchbill"}
