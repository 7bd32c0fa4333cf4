from __future__ import annotations

DOCUMENTATION = r"""
module: bundle_render
short_description: Make the manifests of one level of a Bundle
version_added: 0.1.0
description:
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
"""

EXAMPLES = r"""
- name: Render the entries that depend on nothing
  watchbill.operator.bundle_render:
    run: "{{ bundle.run }}"
    level: 0
  register: bundle
  no_log: true
"""

from ..module_utils.bundle.rendering import Renderer
from ..module_utils.kube.stage import Module, Stage


def execute(stage: Stage) -> None:
    stage.run.stays_in_memory = True
    Renderer(stage).start_level(stage.params["level"])


MODULE = Module(execute, documentation=DOCUMENTATION, alone_needs=None, shares_run=True)

if __name__ == "__main__":
    MODULE.main()
