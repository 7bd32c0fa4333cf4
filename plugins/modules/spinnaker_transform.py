from __future__ import annotations

DOCUMENTATION = r"""
module: spinnaker_transform
short_description: Run the transformers of a Spinnaker install
version_added: 0.1.0
description:
  - The transformers bring in exposure, accounts, secret references, users' patches and global settings.
  - Their config steps run before M(watchbill.operator.spinnaker_generate), and their manifest steps after it.
    Each Secret is then named after its content.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
options:
  step:
    description: Which of their steps to run.
    type: str
    choices: [config, manifests]
    required: true
"""

EXAMPLES = r"""
- name: Transform the configuration
  watchbill.operator.spinnaker_transform:
    run: "{{ install.run }}"
    step: config
  register: install
  no_log: true
"""

from ..module_utils.kube.stage import Module, Stage
from ..module_utils.spinnaker import pipeline

_STEPS = {"config": pipeline.transform_config, "manifests": pipeline.transform_manifests}


def execute(stage: Stage) -> None:
    _STEPS[stage.params["step"]](stage.run)


MODULE = Module(execute, documentation=DOCUMENTATION, alone_needs=None)

if __name__ == "__main__":
    MODULE.main()
