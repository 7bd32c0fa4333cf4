from __future__ import annotations

DOCUMENTATION = r"""
module: bundle_readiness
short_description: Decide which entries of a Bundle's level release their dependents
version_added: 0.1.0
description:
  - Judges each object that was just applied by its entry's C(failedWhen) and C(readyWhen), or else as
    M(watchbill.operator.k8s_readiness) does. The expressions run in a child process with limits on time and memory.
  - It changes nothing in the cluster.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
"""

EXAMPLES = r"""
- name: Judge the level that was just applied
  watchbill.operator.bundle_readiness:
    run: "{{ bundle.run }}"
  register: bundle
  no_log: true
"""

RETURN = r"""
run:
  description: The run, for the next stage.
  returned: always
  type: str
"""

from ..module_utils.bundle import readiness
from ..module_utils.bundle.lookups import Lookups
from ..module_utils.bundle.state import Entries, EntryResult
from ..module_utils.kube.errors import ReconcileError
from ..module_utils.kube.run import Action
from ..module_utils.kube.stage import Module, Stage
from ..module_utils.kube.sync import causes


def execute(stage: Stage) -> None:
    run, entries, lookups = stage.run, Entries(stage.run), Lookups(stage)
    for output in run.current_batch():
        # A preview takes what it would write as ready, so that what depends on it is previewed too.
        previewed = stage.check_mode and output.action != Action.NONE
        if output.applied and not previewed and (live := run.live(output)):
            try:
                output.readiness = readiness.judge(live, entries.by_name[output.label], lookups)
                causes.add_cause(output, stage)
            except ReconcileError as error:
                output.readiness, output.problem = None, error.problem
        if output.problem:
            entries.state.results[output.label] = EntryResult.of_problem(output.problem)
        elif output.readiness:
            entries.state.results[output.label] = EntryResult.of_readiness(output.readiness)


MODULE = Module(execute, alone_needs=None, shares_run=True)

if __name__ == "__main__":
    MODULE.main()
