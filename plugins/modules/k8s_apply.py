from __future__ import annotations

DOCUMENTATION = r"""
module: k8s_apply
short_description: Apply the manifests that kubernetes.core.k8s cannot
version_added: 0.1.0
description:
  - Applies manifests by forced server-side apply as the field manager C(watchbill), after the checks of
    M(watchbill.operator.k8s_preflight) and M(watchbill.operator.k8s_changes). If one is rejected, none is written.
  - Unlike M(kubernetes.core.k8s), it can send an emoji or a key such as C(__ansible_vault).
  - With O(run) it follows the M(kubernetes.core.k8s) task, takes that task's replies, and applies only the rest.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.namespace
  - watchbill.operator.stage.run
  - watchbill.operator.stage.batch
options:
  applied:
    description: With O(run), the registered result of the M(kubernetes.core.k8s) task.
    type: dict
"""

EXAMPLES = r"""
- name: Apply a greeting
  watchbill.operator.k8s_apply:
    definitions:
      - apiVersion: v1
        kind: ConfigMap
        metadata:
          namespace: default
          name: greeting
        data:
          text: "ahoy \U0001F44B"
"""

RETURN = r"""
objects:
  description: Each object, with its C(action), one of V(none), V(create) and V(update).
  returned: without O(run)
  type: list
  elements: dict
  sample: [{apiVersion: v1, kind: ConfigMap, namespace: default, name: greeting, action: create}]
"""

import time

from ..module_utils.kube.access import cluster_of
from ..module_utils.kube.cache.waiting import until_stale
from ..module_utils.kube.commit import applying, batches, changes
from ..module_utils.kube.errors import Outcome, Terminal
from ..module_utils.kube.objects import Obj
from ..module_utils.kube.rules import preflight
from ..module_utils.kube.stage import Module, Stage

_PATIENCE = 60


def execute(stage: Stage) -> Obj:
    if stage.params["definitions"] is not None:
        batches.check_given(stage)
        _prepare(stage)
    stage.changed |= bool(applying.complete(stage, stage.params["applied"]))
    if stage.in_pipeline:
        return {}
    _apply_the_rest(stage)
    return {"objects": [batches.describe(output) for output in stage.run.outputs]}


def _prepare(stage: Stage) -> None:
    due = changes.detect(stage)
    if not stage.check_mode:
        applying.prepare(due, stage)


def _apply_the_rest(stage: Stage) -> None:
    """Alone there is no next run for what had to wait, such as the objects of a new Namespace or CRD."""
    run, deadline, advanced = stage.run, time.time() + _PATIENCE, stage.changed
    while not stage.check_mode and {problem.outcome for problem in run.all_problems} == {Outcome.WAITING}:
        if not advanced and not until_stale(cluster_of(run), list(run.snapshot.reads.values()), deadline):
            raise Terminal("Timeout", f"after {_PATIENCE} s, {run.all_problems[0].message}")
        run.snapshot.forget()
        for output in run.outputs:
            output.problem = None
        preflight.check_batch(run, stage.reader)
        _prepare(stage)
        advanced = bool(applying.complete(stage, None))
        stage.changed |= advanced


MODULE = Module(execute, batches.OPTIONS, documentation=DOCUMENTATION, alone_needs=["definitions"], shares_run=True)

if __name__ == "__main__":
    MODULE.main()
