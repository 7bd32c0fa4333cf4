from __future__ import annotations

DOCUMENTATION = r"""
module: k8s_readiness
short_description: Judge whether objects are ready, or wait until they are
version_added: 0.1.0
description:
  - Applies the rules that all of Watchbill's controllers use, which are close to those of kstatus. Workloads, Pods,
    claims, autoscalers, Services and CRDs have their own. Any other kind is judged by its C(Ready), C(Available),
    C(Reconciling), C(Stalled) and C(Failed) conditions. A status that describes an earlier generation never counts.
  - It also reads a custom resource's CRD and a pending claim's StorageClass, if it is allowed to.
  - It changes nothing in the cluster.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.namespace
options:
  objects:
    description:
      - Whole objects as M(kubernetes.core.k8s_info) returns them, or the C(objects) that
        M(watchbill.operator.k8s_apply) returns. Those have only C(apiVersion), C(kind), C(namespace) and C(name), so
        they are read from the cluster.
    type: list
    required: true
    elements: dict
  wait:
    description:
      - Watch the objects until all are ready. The task fails when one has failed, or at the timeout.
      - In check mode it does not wait.
    type: bool
    default: false
    version_added: 0.2.0
  wait_timeout:
    description: The most seconds to wait.
    type: float
    default: 120
    version_added: 0.2.0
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

- name: Apply the application
  watchbill.operator.k8s_apply:
    definitions: "{{ manifests }}"
  register: applied

- name: Wait until it is ready
  watchbill.operator.k8s_readiness:
    objects: "{{ applied.objects }}"
    wait: true
    wait_timeout: 300
"""

RETURN = r"""
ready:
  description: Whether every object is ready.
  returned: success
  type: bool
objects:
  description: Each object's C(name), its C(progress) (V(ready), V(in-progress) or V(failed)) and a C(message).
  returned: success
  type: list
  elements: dict
  sample: [{name: Deployment shop/web, progress: in-progress, message: 1 of 2 replicas are available}]
"""


from ..module_utils.kube.conditions import listed
from ..module_utils.kube.errors import Outcome, Problem, Terminal
from ..module_utils.kube.objects import Obj, Ref, Scope, dig
from ..module_utils.kube.plan import Progress
from ..module_utils.kube.readiness import waiting
from ..module_utils.kube.readiness.judging import READY
from ..module_utils.kube.stage import NAMESPACE_OPTION, Module, Stage

_MOST_NAMED = 5


def execute(stage: Stage) -> Obj:
    stage.require("objects", "apiVersion", "kind")
    given, timeout = [_parse(_placed(entry, stage)) for entry in stage.params["objects"]], stage.params["wait_timeout"]
    if stage.params["wait"] and not stage.check_mode:
        judged = waiting.wait(stage, [e if isinstance(e, Ref) else Ref.of(e) for e in given], timeout)
        if problem := _why_waiting_ended(judged, timeout):
            stage.run.problems.append(problem)
    else:
        judged = waiting.judge_all(stage, given)
    return {
        "ready": all(result == READY for _, result in judged),
        "objects": [{"name": str(ref), "progress": r.progress.value, "message": r.message} for ref, r in judged],
    }


def _placed(entry: Obj, stage: Stage) -> Obj:
    namespace, metadata = stage.params["namespace"], entry.get("metadata")
    if not namespace or dig(entry if metadata is None else metadata, "namespace"):
        return entry
    if not ((served := stage.reader.resource(entry["apiVersion"], entry["kind"])) and served.namespaced):
        return entry
    placed = {"namespace": namespace}
    return entry | ({"metadata": metadata | placed} if isinstance(metadata, dict) else placed)


def _parse(entry: Obj) -> Obj | Ref:
    """A whole object, or only the name of one."""
    name = dig(entry, "metadata", "name") if "metadata" in entry else entry.get("name")
    if not isinstance(name, str) or not name:
        raise Terminal("InvalidOption", "each entry of objects needs metadata.name, or name as k8s_apply returns it")
    return entry if "metadata" in entry else Scope.from_fields(entry).named(name)


def _why_waiting_ended(judged: waiting.Judged, timeout: float) -> Problem | None:
    if failures := [f"{ref} has failed: {r.message}" for ref, r in judged if r.progress == Progress.FAILED]:
        return Problem(Outcome.TERMINAL, "OutputFailed", listed(failures, _MOST_NAMED))
    unready = [f"{ref} is not ready: {result.message}" for ref, result in judged if result != READY]
    return (
        Problem(Outcome.TERMINAL, "Timeout", f"after {timeout:g} s, {listed(unready, _MOST_NAMED)}")
        if unready
        else None
    )


MODULE = Module(execute, NAMESPACE_OPTION, documentation=DOCUMENTATION, takes_run=False)

if __name__ == "__main__":
    MODULE.main()
