from __future__ import annotations

DOCUMENTATION = r"""
module: k8s_readiness
short_description: Judge whether objects are ready
version_added: 0.1.0
description:
  - Applies the rules of kstatus. Workloads, Pods, claims, Services and CRDs have their own. Any other kind is
    judged by its C(Ready), C(Reconciling) and C(Stalled) conditions, and is ready if it has none. A status that
    describes an earlier generation never counts.
  - Unlike kstatus, it takes a Job as ready only once it has completed.
  - It reads and changes nothing in the cluster.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.run
options:
  objects:
    description: Live objects. Required without O(run). With O(run), the batch that was just applied is judged.
    type: list
    elements: dict
"""

EXAMPLES = r"""
- name: Read the Deployments
  kubernetes.core.k8s_info:
    kind: Deployment
    namespace: shop
  register: deployments

- name: Judge them
  watchbill.operator.k8s_readiness:
    objects: "{{ deployments.resources }}"
  register: readiness
"""

RETURN = r"""
ready:
  description: Whether every object is ready.
  returned: without O(run)
  type: bool
objects:
  description: Each object's C(name), its C(progress) (V(ready), V(in-progress) or V(failed)) and a C(message).
  returned: without O(run)
  type: list
  elements: dict
  sample: [{name: Deployment shop/web, progress: in-progress, message: 1 of 2 replicas are available}]
"""

from ..module_utils.kube.objects import Obj, Ref
from ..module_utils.kube.run import Action
from ..module_utils.kube.stage import Module, Stage
from ..module_utils.kube.sync.readiness import READY, judge


def execute(stage: Stage) -> Obj:
    if not stage.in_pipeline:
        stage.require("objects", "apiVersion", "kind", "metadata.name")
        judged = [(Ref.of(obj), judge(obj)) for obj in stage.params["objects"]]
        return {
            "ready": all(readiness == READY for _, readiness in judged),
            "objects": [{"name": str(ref), "progress": r.progress.value, "message": r.message} for ref, r in judged],
        }
    for output in stage.run.current_batch():
        if output.applied and (live := stage.run.live(output)):
            # A preview takes what it would write as ready, so that what depends on it is previewed too.
            output.readiness = READY if stage.check_mode and output.action != Action.NONE else judge(live)
    return {}


MODULE = Module(execute, {"objects": {"type": "list", "elements": "dict"}}, alone_needs=["objects"])

if __name__ == "__main__":
    MODULE.main()
