from __future__ import annotations

DOCUMENTATION = r"""
module: spinnaker_generate
short_description: Generate Spinnaker's manifests, with no Halyard
version_added: 0.1.0
description:
  - Makes a Deployment, a Service and the configuration Secrets of each service. It needs no network but the cluster,
    and changes nothing.
  - Templates are rendered by plain Jinja2 with every value quoted, so users' text is never evaluated or retyped.
  - Without O(run) it also validates the resource and runs the transformers, and returns the finished manifests.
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
  templates:
    description:
      - A directory of templates. Those that it lacks come from the P(watchbill.operator.spinnaker_service#role) role,
        whose own directory is found only when the connection is local.
    type: path
"""

EXAMPLES = r"""
- name: Generate an install's manifests
  watchbill.operator.spinnaker_generate:
    definition: "{{ lookup('ansible.builtin.file', 'spinnaker.yaml') | from_yaml }}"
  register: spinnaker
  no_log: true

- name: Apply them, with no operator
  watchbill.operator.k8s_apply:
    definitions: "{{ spinnaker.definitions }}"
  no_log: true
"""

RETURN = r"""
definitions:
  description: The manifests. Secrets hold their data.
  returned: without O(run)
  type: list
  elements: dict
config_warnings:
  description: What is accepted but looks wrong, such as an unknown key.
  returned: without O(run)
  type: list
  elements: str
  sample: ["spec.spinnakerConfig.config.timezon is not known: did you mean timezone?"]
"""

from ..module_utils.kube.objects import Obj
from ..module_utils.kube.stage import NAMESPACE_OPTION, Module, Stage
from ..module_utils.spinnaker import pipeline


def execute(stage: Stage) -> Obj:
    if stage.in_pipeline:
        pipeline.generate(stage.run, stage.params["templates"])
        return {}
    pipeline.take_definition(stage)
    manifests = pipeline.render(stage, stage.params["templates"])
    return {"definitions": manifests, "config_warnings": pipeline.warnings_of(stage.run)}


MODULE = Module(execute, NAMESPACE_OPTION, documentation=DOCUMENTATION, alone_needs=["definition"])

if __name__ == "__main__":
    MODULE.main()
