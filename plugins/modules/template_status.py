from __future__ import annotations

DOCUMENTATION = r"""
module: template_status
short_description: Describe an ObjectTemplate's run
version_added: 0.1.0
description:
  - Decides the C(package-operator.run/Invalid) condition, the conditions copied from the output, C(status.phase) and
    C(status.controllerOf). M(watchbill.operator.reconcile_report) writes them.
  - With C(spec.forEach), it counts the members, and writes their status if C(reportStatus) is set.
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

from ..module_utils.kube.objects import dig
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Module, Stage
from ..module_utils.template import status
from ..module_utils.template.fleet import reporting
from ..module_utils.template.state import TemplateState


def execute(stage: Stage) -> None:
    run = stage.run
    state = run.state(TemplateState)
    if run.mode == Mode.FINALIZE:
        if dig(run.spec, "forEach", "reportStatus") and not stage.check_mode:
            reporting.withdraw_all(stage)
    elif state.fleet and run.leftovers is not None:
        status.describe_fleet(run, reporting.report(stage, state.fleet, state.variables()))
    else:
        status.describe(run)
    state.fleet = None
    state.forget_variables()


MODULE = Module(execute, modes=(Mode.RECONCILE, Mode.FINALIZE), after_problems=True, alone_needs=None, shares_run=True)

if __name__ == "__main__":
    MODULE.main()
