from __future__ import annotations

DOCUMENTATION = r"""
module: bundle_order
short_description: Check a Bundle's graph and put its entries in order
version_added: 0.1.0
description:
  - Refuses duplicate names, references to unknown entries, cycles, two entries for one object, more than 1000
    entries, and chains of more than 100.
  - Groups the entries into levels. Those of one level can be applied together once the levels before are done.
  - It adds the entries of a Bundle's parts, and changes nothing in the cluster.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.internal
  - watchbill.operator.stage.run
options:
  resources:
    description: A Bundle's C(spec.resources). Required without O(run).
    type: list
    elements: dict
  plugins:
    description:
      - The plugins besides the built-in one, as a list, as JSON text, or as the path of a YAML file.
      - Each has a C(name), a C(filter), its output's C(apiVersion) and C(kind), and optionally a C(schema).
    type: raw
"""

EXAMPLES = r"""
- name: Order a Bundle's entries
  watchbill.operator.bundle_order:
    resources:
      - name: web
        references:
          - resource: settings
      - name: settings
  register: ordered
"""

RETURN = r"""
order:
  description: The entries' names in the order of the spec, each after those that it refers to.
  returned: without O(run)
  type: list
  elements: str
  sample: [settings, web]
levels:
  description: The names, level by level. A workload also follows the ConfigMaps and Secrets that it names.
  returned: without O(run)
  type: list
  elements: list
  sample: [[settings], [web]]
depth:
  description: The number of levels.
  returned: when the graph is valid, and the Bundle is not being deleted
  type: int
  sample: 2
"""

from ..module_utils.bundle import parts, planning, plugins, rendering
from ..module_utils.bundle.entries import entries_of
from ..module_utils.bundle.lookups import Lookups
from ..module_utils.bundle.state import Entries
from ..module_utils.kube.errors import Terminal
from ..module_utils.kube.objects import Obj
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Module, Stage


def execute(stage: Stage) -> Obj:
    if not stage.in_pipeline:
        given = entries_of(stage.params)
        plan = planning.plan(given, planning.targets_of(given, plugins.registered(stage.params["plugins"])))
        return {"order": plan.order, "levels": plan.levels, "depth": len(plan.levels)}
    parts.join(stage)
    entries, lookups = Entries(stage.run), Lookups(stage)
    used = _plugins_in_use(stage, entries)
    entries.state.plugins = used
    entries.state.targets = {
        name: lookups.scoped(each) for name, each in planning.targets_of(entries.all, used).items()
    }
    if stage.run.mode == Mode.FINALIZE:
        return {}
    limit = planning.MAX_ENTRIES_WITH_PARTS if stage.run.spec.get("parts") else planning.MAX_ENTRIES
    levels = planning.plan(entries.all, entries.state.targets, limit).levels
    entries.state.levels = levels
    rendering.plan_groups(stage)
    return {"depth": len(levels)}


def _plugins_in_use(stage: Stage, entries: Entries) -> dict[str, plugins.Plugin]:
    """A mistake in the setting harms only Bundles that use plugins, and never holds up a deletion."""
    names = {entry.plugin for entry in entries.all if entry.plugin}
    try:
        known = plugins.registered(stage.params["plugins"]) if names else {}
    except Terminal:
        if stage.run.mode == Mode.FINALIZE:
            return {}
        raise
    return {name: plugin for name, plugin in known.items() if name in names}


MODULE = Module(execute, documentation=DOCUMENTATION, modes=(Mode.RECONCILE, Mode.FINALIZE), alone_needs=["resources"])

if __name__ == "__main__":
    MODULE.main()
