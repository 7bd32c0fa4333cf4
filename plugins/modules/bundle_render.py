from __future__ import annotations

DOCUMENTATION = r"""
module: bundle_render
short_description: Make the manifests of one level of a Bundle
version_added: 0.1.0
description:
  - First judges the level before as M(watchbill.operator.bundle_readiness) does, unless that module has.
  - For each entry whose dependencies are ready, resolves its references, runs its plugin, and adds owner references
    and the checksums that roll workloads. The manifests become the batch of the next C(sync).
  - An entry that fails or is blocked holds back only those that depend on it.
  - It changes nothing in the cluster. Plugins are filters, so they need a local connection.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
options:
  level:
    description: Which of the levels that M(watchbill.operator.bundle_order) found, from 0. Take them in order.
    type: int
    required: true
  in_memory:
    description:
      - Where tasks share a process, as in a warm worker, let RV(run) be only a name for the run in memory. That saves
        encoding it. It lasts through C(sync) and M(watchbill.operator.bundle_readiness).
      - Such a name can be used once, and only by a module of this collection.
    type: bool
    default: false
    version_added: 0.2.0
"""

EXAMPLES = r"""
- name: Render the entries that depend on nothing
  watchbill.operator.bundle_render:
    run: "{{ bundle.run }}"
    level: 0
  register: bundle
  no_log: true
"""

RETURN = r"""
run:
  description: The run, for the next stage.
  returned: always
  type: str
"""

from ..module_utils.bundle.levels import judge_last_level
from ..module_utils.bundle.rendering import Renderer
from ..module_utils.kube.stage import Module, Stage


def execute(stage: Stage) -> None:
    stage.run.stays_in_memory = stage.params["in_memory"]
    if stage.params["level"]:
        judge_last_level(stage)
    Renderer(stage).start_level(stage.params["level"])


MODULE = Module(
    execute,
    {"level": {"type": "int", "required": True}, "in_memory": {"type": "bool", "default": False}},
    alone_needs=None,
    shares_run=True,
)

if __name__ == "__main__":
    MODULE.main()
