from __future__ import annotations

DOCUMENTATION = r"""
module: pingdom_maintenance
short_description: Create, change or remove a Pingdom maintenance window
version_added: 0.2.0
description:
  - Manages one maintenance window through API 3.1, during which its checks send no alerts.
  - The window is found by O(description), among those that are not over. If several match, nothing is changed. A
    window that belongs to a C(Checks) resource is never changed.
  - Pingdom takes no time in the past. A window that has started is created from now, and one that is over is not
    created. A recurring window is created from its next occurrence, with a second window for the rest of an
    occurrence that is in progress.
  - If Pingdom would not repeat a monthly window on its date, the next 24 occurrences each get a window of their own.
    Run the task again within that time.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.run
  - watchbill.operator.pingdom
  - watchbill.operator.pingdom.also_in_role
options:
  state:
    description: With V(absent), a window that has not started is deleted, and one that has is ended now.
    type: str
    choices: [present, absent]
    default: present
  description:
    description: The window's description, which identifies it. Required unless O(id) is given.
    type: str
    aliases: [name]
  id:
    description: The id of a window to remove. Only with O(state=absent).
    type: int
  from:
    description: When the window, or its first occurrence, starts, as an RFC 3339 time. By default now.
    type: str
  to:
    description: When the window, or its first occurrence, ends. Required with O(state=present).
    type: str
  recurrence:
    description: How the window repeats. It needs O(from).
    type: dict
    suboptions:
      type:
        description: The unit of O(recurrence.every).
        type: str
        choices: [day, week, month]
        required: true
      every:
        description: The days, weeks or months from one occurrence to the next.
        type: int
        default: 1
      until:
        description: The time by which the last occurrence has ended.
        type: str
        required: true
  check_ids:
    description: All the uptime checks that the window covers. This or O(transaction_ids) is required.
    type: list
    elements: int
    default: []
  transaction_ids:
    description: All the transaction checks that the window covers.
    type: list
    elements: int
    default: []
"""

EXAMPLES = r"""
- name: Silence the storefront during its weekly backup
  watchbill.operator.pingdom_maintenance:
    description: Storefront backup
    from: "2030-01-06T02:00:00Z"
    to: "2030-01-06T03:00:00Z"
    recurrence: {type: week, until: "2031-01-01T00:00:00Z"}
    check_ids: [7000001]

- name: End a window early
  watchbill.operator.pingdom_maintenance:
    description: Database migration
    state: absent
"""

RETURN = r"""
windows:
  description: The matching windows that are not over, as Pingdom has them after the task.
  returned: without O(run)
  type: list
  elements: dict
  sample:
    - id: 9000001
      description: Database migration
      from: "2030-01-06T02:00:00Z"
      to: "2030-01-06T03:00:00Z"
      check_ids: [7000001]
      transaction_ids: []
"""

from ..module_utils.kube.objects import Obj
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Stage
from ..module_utils.pingdom.controller import windows
from ..module_utils.pingdom.controller.state import CheckState
from ..module_utils.pingdom.maintenance import standalone
from ..module_utils.pingdom.module_base import API_OPTIONS, PingdomModule, client_from_options


def execute(stage: Stage) -> Obj:
    if not stage.in_pipeline:
        return standalone.ensure(stage, client_from_options(stage))
    act = windows.finalize if stage.run.mode == Mode.FINALIZE else windows.converge
    act(stage, stage.run.state(CheckState))
    return {}


MODULE = PingdomModule(
    execute,
    API_OPTIONS,
    documentation=DOCUMENTATION,
    modes=(Mode.RECONCILE, Mode.FINALIZE),
    after_problems=True,
    needs_network=True,
)

if __name__ == "__main__":
    MODULE.main()
