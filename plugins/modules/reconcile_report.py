from __future__ import annotations

DOCUMENTATION = r"""
module: reconcile_report
short_description: End a controller's run by writing its status and Events
version_added: 0.1.0
description:
  - Writes the resource's status if it differs, records Events, and removes the finalizer of a resource whose
    deletion is done. Every message is scrubbed of the secret values that the run read.
  - It fails its task when the run is to be retried or a deletion is unfinished, which is how an operator knows.
  - Its result holds no secret, so its task needs no C(no_log). It shows the diffs of all the run's stages.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
options:
  fail_on_retry:
    description: Whether to fail the task for a retry or an unfinished deletion.
    type: bool
    default: true
"""

EXAMPLES = r"""
- name: Report
  watchbill.operator.reconcile_report:
    run: "{{ widget.run }}"
"""

RETURN = r"""
outcome:
  description: V(ok), V(waiting), V(retry) or V(terminal).
  returned: always
  type: str
reason:
  description: The reason of the Ready condition.
  returned: always
  type: str
  sample: Reconciled
msg:
  description: The resource, and the message of its Ready condition.
  returned: always
  type: str
resource_version:
  description: The resource's C(metadata.resourceVersion) after its status was written.
  returned: when status was written, unless the resource is suspended
  type: str
  version_added: 0.2.0
changes:
  description: What the Events say of the outputs that were updated or repaired.
  returned: when there were any
  type: list
  elements: str
  version_added: 0.3.0
watchbill_counters:
  description: Prometheus counters for C(watchbill run) to raise.
  returned: when the controller counted something
  type: list
  elements: dict
"""

import time

from ..module_utils.kube.access import operator_of
from ..module_utils.kube.commit import events, lifecycle, records
from ..module_utils.kube.commit.status_store import write_status
from ..module_utils.kube.errors import Outcome
from ..module_utils.kube.objects import Obj
from ..module_utils.kube.readiness import causes
from ..module_utils.kube.report import observe_only, status
from ..module_utils.kube.report.masking import scrubber_for
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Module, Stage


def execute(stage: Stage) -> Obj:
    run = stage.run
    if run.mode == Mode.GONE and not run.problems:
        return {"reason": "Gone", "msg": "the resource has gone"}
    finalizing = run.mode == Mode.FINALIZE and not run.observe_only
    if finalizing and run.outcome == Outcome.OK:
        return _remove_finalizer(stage)
    if finalizing and lifecycle.may_end_without_rights(stage):
        lifecycle.hand_to_garbage_collector(stage)
        return _remove_finalizer(stage)
    written = {} if run.mode == Mode.GONE else _report(stage)
    if run.mode == Mode.SUSPENDED:
        return {"reason": "Suspended", "msg": f"{run.ref} is suspended"}
    ready = observe_only.findings(run) if run.observe_only and run.resource else status.ready_condition(run)
    subject = f"{run.ref}: " if run.resource else ""
    unfinished = run.outcome == Outcome.RETRY or run.mode in (Mode.FINALIZE, Mode.GONE)
    result = written | {
        "reason": ready["reason"],
        "msg": subject + status.clean(ready["message"], scrubber_for(run)),
        "failed": unfinished and stage.params["fail_on_retry"],
    }
    if changes := events.changes_told(run):
        result["changes"] = changes
    return result | ({"watchbill_counters": run.counters} if run.counters and not stage.check_mode else {})


def _report(stage: Stage) -> Obj:
    run = stage.run
    version = None
    if not stage.check_mode:
        causes.look_again_while_stuck(run)
        events.announce_changes(run)
        version = records.close(run) if run.mode == Mode.RECONCILE else None
    if status.only_lost_a_race(run):
        # The next run follows at once, and reports. What this one has done must not be forgotten or go untold.
        if not stage.check_mode:
            records.store_ledger(run)
            events.emit(run)
        return {}
    before, after = run.last_status, status.compose(run, time.time())
    # What a preview would store says little, so it shows only the stages' own changes.
    stage.changed = bool(run.diffs) if stage.play_checks else after != before
    if stage.play_checks:
        return {}
    version = write_status(run, operator_of(run), after) if after != before else version
    if run.observe_only:
        events.announce_findings(run, before, after)
    elif run.announce:
        events.announce_ready(run, before, after)
    events.emit(run)
    return {"resource_version": version} if version else {}


def _remove_finalizer(stage: Stage) -> Obj:
    run = stage.run
    stage.changed = True
    if not stage.check_mode:
        events.emit(run)
        lifecycle.set_finalizer(operator_of(run), run.resource, run.policy.finalizer, present=False)
    # A namespace that is being deleted takes no Events, so warnings go to the log as well.
    warnings = [status.clean(event["message"], scrubber_for(run)) for event in run.events if event["type"] == "Warning"]
    message = "; ".join([f"{run.ref} is finalized", *warnings])
    return {"outcome": Outcome.OK.value, "reason": "Finalized", "msg": message}


MODULE = Module(
    execute,
    documentation=DOCUMENTATION,
    modes=tuple(Mode),
    after_problems=True,
    alone_needs=None,
    ends_run=True,
    shares_run=True,
)

if __name__ == "__main__":
    MODULE.main()
