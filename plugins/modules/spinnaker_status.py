from __future__ import annotations

DOCUMENTATION = r"""
module: spinnaker_status
short_description: Work out the rollout status of a Spinnaker install
version_added: 0.1.0
description:
  - Works out the resource's status and Events from its Deployments and their Pods, for
    M(watchbill.operator.reconcile_report) to write. It also runs after a problem, to report it.
  - Until every rollout is complete, it spares superseded Secrets and disabled services from pruning.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
"""

EXAMPLES = r"""
- name: Work out the status of the rollout
  watchbill.operator.spinnaker_status:
    run: "{{ install.run }}"
  register: install
  no_log: true
"""

import time

from ..module_utils.kube.stage import Module, Stage
from ..module_utils.spinnaker.rollout import batches, reporting


def execute(stage: Stage) -> None:
    reporting.report(stage, time.time())
    if stage.run.complete:
        batches.spare_leftovers(stage)


MODULE = Module(execute, after_problems=True, alone_needs=None)

if __name__ == "__main__":
    MODULE.main()
