from __future__ import annotations

DOCUMENTATION = r"""
module: pingdom_status
short_description: Describe a Checks resource's check in its status
version_added: 0.1.0
description:
  - Sets the check's state and the condition C(Up), reports duplicates, and asks for the next periodic run.
  - For a resource that is being deleted and cannot reach its check, it decides whether to go on waiting.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.required_run
options:
  drift_period:
    description: How often the check is compared with the spec, as a duration. V(0) is never.
    type: str
    default: 5m
  deletion_grace:
    description: How long a deletion waits for a token that has gone with its namespace, as a duration.
    type: str
    default: 5m
"""

EXAMPLES = r"""
- name: Describe the check
  watchbill.operator.pingdom_status:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true
"""

from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Stage
from ..module_utils.pingdom.controller import status
from ..module_utils.pingdom.controller.state import CheckState
from ..module_utils.pingdom.module_base import PingdomModule, seconds


def execute(stage: Stage) -> None:
    run, params = stage.run, stage.params
    state = run.state(CheckState)
    if run.mode == Mode.FINALIZE:
        status.judge_deletion(stage, state, seconds(params["deletion_grace"], "WATCHBILL_PINGDOM_DELETION_GRACE"))
    else:
        status.describe(run, state, seconds(params["drift_period"], "WATCHBILL_PINGDOM_DRIFT_PERIOD"))


MODULE = PingdomModule(
    execute, documentation=DOCUMENTATION, modes=(Mode.RECONCILE, Mode.FINALIZE), after_problems=True, alone_needs=None
)

if __name__ == "__main__":
    MODULE.main()
