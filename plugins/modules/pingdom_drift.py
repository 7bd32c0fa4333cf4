from __future__ import annotations

DOCUMENTATION = r"""
module: pingdom_drift
short_description: Look for drift in a settled Checks resource without reading its check
version_added: 0.2.0
description:
  - In an operator's periodic run, it takes the check's state from the account's list, which all resources with that
    token share. The later stages then send no request for the check.
  - The check is read in full if the list differs from the spec, or if it is this check's turn.
  - It does nothing in a playbook, in check mode, after an edit or a failure, or in a run that was asked for.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.required_run
options:
  drift_period:
    description: How often the resource runs, as a duration. With V(0), every run reads the check in full.
    type: str
    default: 5m
  drift_share:
    description: The percentage of the account's rate limit that periodic full reads may use, above 0 and up to 100.
    type: str
    default: "10"
"""

EXAMPLES = r"""
- name: Look for the check in the account's list
  watchbill.operator.pingdom_drift:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true
"""

from ..module_utils.kube.stage import Stage
from ..module_utils.pingdom.controller import drift
from ..module_utils.pingdom.controller.state import CheckState
from ..module_utils.pingdom.module_base import PingdomModule, fraction, seconds


def execute(stage: Stage) -> None:
    period = seconds(stage.params["drift_period"], "WATCHBILL_PINGDOM_DRIFT_PERIOD")
    share = fraction(stage.params["drift_share"], "WATCHBILL_PINGDOM_DRIFT_SHARE")
    drift.look_in_list(stage, stage.run.state(CheckState), period, share)


MODULE = PingdomModule(execute, documentation=DOCUMENTATION, needs_network=True, alone_needs=None)

if __name__ == "__main__":
    MODULE.main()
