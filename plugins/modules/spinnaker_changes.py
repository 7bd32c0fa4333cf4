from __future__ import annotations

DOCUMENTATION = r"""
module: spinnaker_changes
short_description: Find out why a Spinnaker install has to be deployed again
version_added: 0.1.0
description:
  - Compares the configuration, patches, images, referenced Secrets and accounts with C(status.lastDeployed), and the
    exposed Services and Ingresses with what C(spec.expose) asks for. Each detector says why it fired.
  - If the inputs, the code, the templates and the live objects are as the last run left them, it hands those objects
    to the next C(sync), and there is nothing to generate.
  - It follows M(watchbill.operator.spinnaker_inputs). Drift is found later, by M(watchbill.operator.k8s_changes).
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
options:
  templates:
    description: The directory that M(watchbill.operator.spinnaker_generate) is given.
    type: path
"""

EXAMPLES = r"""
- name: Detect changes
  watchbill.operator.spinnaker_changes:
    run: "{{ install.run }}"
  register: install
  no_log: true
"""

RETURN = r"""
changes:
  description: Why each detector that found a change fired.
  returned: when the stage ran
  type: dict
  sample: {secrets: Secret chat has changed}
up_to_date:
  description: Whether there is nothing to generate or apply. It is never true in check mode.
  returned: when the stage ran
  type: bool
"""

from ..module_utils.kube.objects import Obj
from ..module_utils.kube.stage import Module, Stage
from ..module_utils.spinnaker import pipeline


def execute(stage: Stage) -> Obj:
    changes = pipeline.detect_changes(stage.run)
    return {"changes": changes, "up_to_date": pipeline.skip_if_up_to_date(stage, stage.params["templates"])}


MODULE = Module(execute, documentation=DOCUMENTATION, alone_needs=None)

if __name__ == "__main__":
    MODULE.main()
