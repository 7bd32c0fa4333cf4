from __future__ import annotations

DOCUMENTATION = r"""
module: spinnaker_inputs
short_description: Validate a SpinnakerService, and read what it refers to
version_added: 0.1.0
description:
  - Checks the structure of the resource, and reads its Secrets, accounts, BOM, Services and Ingresses. All faults are
    reported together, each with its path.
  - Login, stores and patches are judged on the generated manifests. M(watchbill.operator.spinnaker_generate) does that.
  - It changes nothing, runs none of the commands and calls none of the URLs that the resource names.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.namespace
  - watchbill.operator.stage.run
options:
  definition:
    description: A SpinnakerService. Required without O(run).
    type: dict
  image_registry:
    description: The registry to take images from, unless the resource sets C(spec.imageRegistry).
    type: str
    default: ""
"""

EXAMPLES = r"""
- name: Check an install before applying it
  watchbill.operator.spinnaker_inputs:
    definition: "{{ lookup('ansible.builtin.file', 'spinnaker.yaml') | from_yaml }}"
"""

RETURN = r"""
config_warnings:
  description: What is accepted but looks wrong, such as an unknown key.
  returned: without O(run)
  type: list
  elements: str
  sample: ["spec.spinnakerConfig.config.timezon is not known: did you mean timezone?"]
images:
  description: The image of each service that would be deployed.
  returned: without O(run)
  type: dict
  sample: {gate: "ghcr.io/spinnaker/gate:2026.2.3"}
"""

from ..module_utils.kube.objects import Obj
from ..module_utils.kube.stage import NAMESPACE_OPTION, Module, Stage
from ..module_utils.spinnaker import pipeline


def execute(stage: Stage) -> Obj:
    if not stage.in_pipeline:
        pipeline.take_definition(stage)
    pipeline.read_inputs(stage)
    if stage.in_pipeline:
        return {}
    return {"config_warnings": pipeline.warnings_of(stage.run), "images": pipeline.install_of(stage.run).images}


MODULE = Module(execute, NAMESPACE_OPTION, documentation=DOCUMENTATION, alone_needs=["definition"])

if __name__ == "__main__":
    MODULE.main()
