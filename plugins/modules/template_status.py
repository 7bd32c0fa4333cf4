from __future__ import annotations

DOCUMENTATION = r"""
module: template_status
short_description: Describe an ObjectTemplate's run in package-operator's terms
version_added: 0.1.0
description:
  - Decides the C(package-operator.run/Invalid) condition, the conditions copied from the output, C(status.phase) and
    C(status.controllerOf). M(watchbill.operator.reconcile_report) writes them.
  - For a template that package-operator last reconciled, it also tells pruning where to look for earlier outputs.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
"""

EXAMPLES = r"""
- name: Describe the result
  watchbill.operator.template_status:
    run: "{{ template.run }}"
  register: template
  no_log: true
"""

RETURN = r"""
run:
  description: The run, for the next stage.
  returned: always
  type: str
"""

from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Module, Stage
from ..module_utils.template import inheritance, status


def execute(stage: Stage) -> None:
    run = stage.run
    if run.mode == Mode.RECONCILE:
        status.describe(run)
    if inheritance.is_inherited(run.resource):
        inheritance.search_for_leftovers(run, stage.reader)


MODULE = Module(execute, modes=(Mode.RECONCILE, Mode.FINALIZE), after_problems=True, alone_needs=None)

if __name__ == "__main__":
    MODULE.main()
