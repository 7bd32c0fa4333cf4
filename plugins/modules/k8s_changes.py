from __future__ import annotations

DOCUMENTATION = r"""
module: k8s_changes
short_description: Find out which manifests would change the cluster
version_added: 0.1.0
description:
  - Decides by server-side dry run what applying each manifest would do, so that defaults and admission count, and
    a rejection is known before anything is written. Reports a change when any object would change.
  - Returns the manifests that differ for M(kubernetes.core.k8s), each guarded so that it applies only to the very
    object that was checked.
  - With O(run), an object whose manifest and version are as last recorded is skipped. The stage also stores the
    inventory, moves a replaced controller's field ownership, and deletes what is to be created again.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.namespace
  - watchbill.operator.stage.run
  - watchbill.operator.stage.batch
"""

EXAMPLES = r"""
- name: Find what differs
  watchbill.operator.k8s_changes:
    definitions: "{{ manifests }}"
  register: changes

- name: Apply only that
  kubernetes.core.k8s:
    definition: "{{ changes.definitions }}"
    apply: true
    server_side_apply:
      field_manager: watchbill
      force_conflicts: true
  when: changes.definitions is defined
"""

RETURN = r"""
objects:
  description: Each object, with its C(action), one of V(none), V(create) and V(update).
  returned: without O(run)
  type: list
  elements: dict
  sample: [{apiVersion: v1, kind: ConfigMap, namespace: shop, name: settings, action: update}]
definitions:
  description:
    - What to apply. Secrets hold their data.
    - It leaves out what M(kubernetes.core.k8s) cannot send, such as an emoji. M(watchbill.operator.k8s_apply) can.
    - With O(run), a batch of more than 100 changes is left to M(watchbill.operator.k8s_apply) too, which is faster.
      So is each level of a Bundle that has more than 100 objects.
  returned: when something differs, and not in check mode
  type: list
  elements: dict
connection:
  description:
    - The C(kubeconfig), C(context), C(impersonate_user), C(impersonate_groups), C(proxy) and C(no_proxy) with
      which to apply them, and the task's C(environment), where set. It can hold a token.
  returned: with O(run) and RV(definitions)
  type: dict
"""

from ..module_utils.kube.access import cluster_of
from ..module_utils.kube.client import kubernetes_core
from ..module_utils.kube.commit import applying, batches, changes
from ..module_utils.kube.objects import Obj
from ..module_utils.kube.stage import Module, Stage

# kubernetes.core reads each object again before it writes. More objects are left to k8s_apply, which only writes.
_MOST_FOR_K8S_TASK = 100


def execute(stage: Stage) -> Obj:
    run = stage.run
    batches.check_given(stage)
    due = changes.detect(stage)
    if stage.in_pipeline and not stage.check_mode:
        applying.prepare(due, stage)
    entries = sum(bool(group.expected) for group in run.plan.groups.values())
    # A ClusterBundle has few objects, but CRDs among them that take the server long.
    in_bulk = stage.in_pipeline and (max(len(due), entries) > _MOST_FOR_K8S_TASK or (entries and not run.namespace))
    definitions = [] if stage.check_mode or in_bulk else applying.for_k8s_task(run)
    result: Obj = {"definitions": definitions} if definitions else {}
    if not stage.in_pipeline:
        stage.changed = bool(due)
        return result | {"objects": [batches.describe(output) for output in run.outputs]}
    connection = kubernetes_core.task_options(cluster_of(run)) if definitions else None
    return {} if connection is None else result | {"connection": connection}


MODULE = Module(execute, batches.OPTIONS, alone_needs=["definitions"], shares_run=True)

if __name__ == "__main__":
    MODULE.main()
