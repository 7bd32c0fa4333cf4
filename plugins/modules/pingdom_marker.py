from __future__ import annotations

DOCUMENTATION = r"""
module: pingdom_marker
short_description: Notice whether a Checks resource is deleted with its check orphaned
version_added: 0.1.0
description:
  - Gives the resource one small ConfigMap. C(kubectl delete --cascade=orphan) strips that object's owner reference,
    which shows how the resource was deleted even if the operator was down at the time.
  - For a resource that is being deleted, it decides whether the check is to stay.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.required_run
"""

EXAMPLES = r"""
- name: Keep track of orphaning
  watchbill.operator.pingdom_marker:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true
"""

from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Stage
from ..module_utils.pingdom.controller import marker
from ..module_utils.pingdom.controller.state import CheckState
from ..module_utils.pingdom.module_base import PingdomModule


def execute(stage: Stage) -> None:
    if stage.run.mode == Mode.FINALIZE:
        state = stage.run.state(CheckState)
        state.orphaning = marker.orphans_check(stage)
    elif not stage.check_mode:
        marker.place(stage)


# Whatever has the finalizer needs the marker, even if it gets no further.
MODULE = PingdomModule(
    execute, modes=(Mode.RECONCILE, Mode.SUSPENDED, Mode.FINALIZE), after_problems=True, alone_needs=None
)

if __name__ == "__main__":
    MODULE.main()
