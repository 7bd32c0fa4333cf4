from __future__ import annotations

DOCUMENTATION = r"""
module: dynamic_watch
short_description: Record the versions of objects that were read, or wait until one changes
version_added: 0.1.0
description:
  - A read set lists objects and selections with their versions. An operator's dynamic cache watches each kind that
    the read set in a resource's C(status.observed) names, and requeues the resource when a version changes.
  - A playbook can build a read set and later wait on it. A change between the two is not lost.
  - It changes nothing in the cluster. With O(run), M(watchbill.operator.reconcile_report) stores the read set.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.namespace
  - watchbill.operator.stage.run
options:
  state:
    description:
      - V(recorded) builds the read set of O(objects), or of all that O(run) read.
      - V(stale) waits until something in O(record) has changed.
    type: str
    choices: [recorded, stale]
    default: recorded
  objects:
    description:
      - What to record, as maps of C(apiVersion), C(kind), C(namespace), and either C(name) or a label C(selector).
      - With O(run), they are added to what it read.
    type: list
    elements: dict
    default: []
  record:
    description: The read set to wait on.
    type: list
    elements: dict
    default: []
  timeout:
    description: The most seconds to wait. Running out is not a failure.
    type: float
    default: 60
"""

EXAMPLES = r"""
- name: Note the certificate's version
  watchbill.operator.dynamic_watch:
    objects:
      - apiVersion: v1
        kind: Secret
        namespace: shop
        name: certificate
  register: before

- name: Wait until it has been renewed
  watchbill.operator.dynamic_watch:
    state: stale
    record: "{{ before.record }}"
    timeout: 300
  register: waited
  failed_when: not waited.stale
"""

RETURN = r"""
record:
  description: The read set.
  returned: without O(run), unless O(state=stale)
  type: list
  elements: dict
  sample: [{apiVersion: v1, kind: Secret, namespace: shop, name: certificate, version: absent}]
stale:
  description: Whether something changed in time.
  returned: when O(state=stale)
  type: bool
"""

import time

from ..module_utils.kube.access import cluster_of, operator_of
from ..module_utils.kube.cache.waiting import until_stale
from ..module_utils.kube.errors import Outcome, Terminal
from ..module_utils.kube.objects import Obj
from ..module_utils.kube.report import read_set_builder
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import NAMESPACE_OPTION, Module, Stage

_SETTLED_SECONDS, _UNSETTLED_SECONDS = 120.0, 10.0


def execute(stage: Stage) -> Obj:
    run, state = stage.run, stage.params["state"]
    # A preview decodes the run that this stage returns.
    run.stays_in_memory = False
    stage.require("objects", "apiVersion", "kind")
    stage.require("record", "apiVersion", "kind", "version")
    if state == "stale":
        return {"stale": until_stale(cluster_of(run), stage.params["record"], time.time() + stage.params["timeout"])}
    for wanted in stage.params["objects"]:
        _read(wanted, stage)
    run.read_set = read_set_builder.build(run, operator_of(run))
    if run.policy.hosted and run.mode != Mode.SUSPENDED:
        run.unwatchable = read_set_builder.missing_rules(run.read_set, operator_of(run))
    # The operator may not even poll what only a ClusterBundle's account can read, so the account looks in its place.
    if run.unwatchable and run.account and not run.namespace:
        period = _SETTLED_SECONDS if run.outcome == Outcome.OK else _UNSETTLED_SECONDS
        run.recheck_every = min(run.recheck_every or period, period)
    return {} if stage.in_pipeline else {"record": run.read_set}


def _read(wanted: Obj, stage: Stage) -> None:
    if stage.reader.resource(wanted["apiVersion"], wanted["kind"]) is None:
        return
    scope = stage.reader.locate(wanted["apiVersion"], wanted["kind"], wanted.get("namespace"))
    try:
        if "name" in wanted:
            stage.reader.get(scope.named(wanted["name"]))
        else:
            stage.reader.select(scope, wanted.get("selector"))
    except ValueError as error:
        raise Terminal("InvalidOption", str(error)) from error


MODULE = Module(
    execute,
    NAMESPACE_OPTION,
    documentation=DOCUMENTATION,
    modes=(Mode.RECONCILE, Mode.SUSPENDED, Mode.FINALIZE),
    after_problems=True,
    shares_run=True,
)

if __name__ == "__main__":
    MODULE.main()
