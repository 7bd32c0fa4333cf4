from __future__ import annotations

DOCUMENTATION = r"""
module: reconcile_render
short_description: Render a role's manifests or its status from Jinja2 files
version_added: 0.3.0
description:
  - Reads the objects of the variable C(reconcile_sources), and renders the files of C(reconcile_templates) or
    C(reconcile_status_template) with the task's variables.
  - It evaluates those variables itself, so that a mistake in one is reported in status and is not hidden by C(no_log).
  - The entry points C(render) and C(status) of the P(watchbill.operator.reconcile#role) role call this module.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
options:
  part:
    description: What to render. The manifests become the run's next batch.
    type: str
    choices: [manifests, status]
    required: true
"""

EXAMPLES = r"""
- name: Render the manifests
  watchbill.operator.reconcile_render:
    run: "{{ widget.run }}"
    part: manifests
  vars:
    reconcile_templates: [deployment.yaml.j2]
  register: widget
  no_log: true
"""


from ..module_utils.kube.stage import Module, Stage
from ..module_utils.template.own_role import pipeline


def execute(stage: Stage) -> None:
    (pipeline.render_manifests if stage.params["part"] == "manifests" else pipeline.render_status)(stage)


MODULE = Module(execute, documentation=DOCUMENTATION, alone_needs=None)

if __name__ == "__main__":
    MODULE.main()
