from __future__ import annotations

DOCUMENTATION = r"""
module: bundle_status
short_description: Work out a Bundle's status, Events and counters
version_added: 0.1.0
description:
  - Gives the run the Bundle's conditions, C(resourceStatuses), C(objectsToDelete) and C(pluginStatuses), with an
    Event and a count for each transition. M(watchbill.operator.reconcile_report) writes them.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
"""

EXAMPLES = r"""
- name: Describe the Bundle
  watchbill.operator.bundle_status:
    run: "{{ bundle.run }}"
  register: bundle
  no_log: true
"""

import time

from ..module_utils.bundle import leftovers, status, transitions
from ..module_utils.bundle.state import Entries
from ..module_utils.kube.report.status import only_lost_a_race
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Module, Stage


def execute(stage: Stage) -> None:
    run, entries = stage.run, Entries(stage.run)
    run.announce = False
    if run.mode == Mode.FINALIZE:
        leftovers.keep_delays_without_rights(run)
    if only_lost_a_race(run) or (run.mode == Mode.FINALIZE and not run.problems):
        return
    run.conditions, statuses = status.bundle_conditions(run, entries), []
    if run.mode == Mode.RECONCILE:
        statuses = status.resource_statuses(run, entries, time.time())
        run.status["resourceStatuses"] = statuses or None
        run.status["pluginStatuses"] = status.plugin_statuses(entries) or None
    # While an entry's object cannot be told, any of them may be it.
    if run.leftovers is not None and (run.mode == Mode.FINALIZE or len(entries.state.targets) == len(entries.all)):
        run.status["objectsToDelete"] = status.objects_to_delete(run) or None
    transitions.announce(run, run.conditions, statuses)


MODULE = Module(execute, modes=(Mode.RECONCILE, Mode.FINALIZE), after_problems=True, alone_needs=None, shares_run=True)

if __name__ == "__main__":
    MODULE.main()
