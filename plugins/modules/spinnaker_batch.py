from __future__ import annotations

DOCUMENTATION = r"""
module: spinnaker_batch
short_description: Hand part of a Spinnaker install to the next sync
version_added: 0.1.0
description:
  - Starts a batch of the manifests that M(watchbill.operator.spinnaker_transform) finished.
  - It starts none while an earlier batch is not fully applied, so no Deployment names a Secret that is not there.
  - Deployments that Halyard or another operator made are taken over one at a time, each once the last is ready.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
options:
  objects:
    description: The Secrets, or the Deployments and Services.
    type: str
    choices: [secrets, workloads]
    required: true
"""

EXAMPLES = r"""
- name: Start the batch of Secrets
  watchbill.operator.spinnaker_batch:
    run: "{{ install.run }}"
    objects: secrets
  register: install
  no_log: true
"""

from ..module_utils.kube.stage import Module, Stage
from ..module_utils.spinnaker.rollout import batches


def execute(stage: Stage) -> None:
    batches.start_batch(stage, secrets=stage.params["objects"] == "secrets")


MODULE = Module(execute, documentation=DOCUMENTATION, alone_needs=None)

if __name__ == "__main__":
    MODULE.main()
