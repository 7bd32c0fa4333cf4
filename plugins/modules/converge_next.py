from __future__ import annotations

DOCUMENTATION = r"""
module: converge_next
short_description: Wait until a resource needs a run, and name it and its role
version_added: 0.1.0
description:
  - Does for a playbook what an operator's queue does. Each resource is named once, and again whenever it is edited,
    something that it read changes, or a time that it asked for comes. Resources that they make are added.
  - It returns RV(converged) once all are Ready, suspended or finalized, once only failures that need a person are
    left, or at O(timeout). It changes nothing in the cluster.
  - In check mode it names each resource once and waits for nothing. It then returns manifests, so set C(no_log).
  - The P(watchbill.operator.converge#role) role calls this module.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.internal
  - watchbill.operator.converge
options:
  resources:
    description: The resources to start with, as maps of C(apiVersion), C(kind), C(namespace) and C(name).
    type: list
    elements: dict
    default: []
  progress:
    description: The RV(progress) of the call before. Left out, the work starts.
    type: str
  result:
    description: The C(reconcile_result) of the run that the call before named.
    type: dict
    default: {}
"""

EXAMPLES = r"""
- name: Choose the first run
  watchbill.operator.converge_next:
    resources: "{{ applied.resources }}"
  register: step

- name: Make it
  ansible.builtin.include_role:
    name: "{{ step.next.role }}"
  vars:
    ansible_operator_meta: "{{ step.next.meta }}"
  when: step.next is defined
"""

RETURN = r"""
progress:
  description: For the next call. Treat it as opaque.
  returned: success
  type: str
next:
  description:
    - The resource to run, with its C(title), its C(role), and its name and namespace as C(meta).
    - In check mode, C(definition) is its manifest from the files, and C(assumed) holds the objects that they change.
    - If the role takes variables from the resource's spec or from C(vars) in the watches file, C(task_file) is a file
      for M(ansible.builtin.include_tasks) that runs the role with them.
  returned: until RV(converged) is returned
  type: dict
step:
  description: The number of this call.
  returned: success
  type: int
more_steps:
  description: How many more calls to schedule. It is 0 while enough are scheduled.
  returned: success
  type: int
converged:
  description: Whether every resource is Ready, suspended or finalized.
  returned: when nothing is left to run
  type: bool
summary:
  description: A line for each resource that did not converge, and the totals.
  returned: with RV(converged)
  type: list
  elements: str
resources:
  description:
    - Each resource, with the C(message) of its last run.
    - Its C(standing) is V(ready), V(suspended), V(finalized), V(previewed), V(pending) or V(failed).
  returned: with RV(converged)
  type: list
  elements: dict
"""

import json
import time

from ..module_utils.converge import applying, scheduling, tracking
from ..module_utils.converge.kinds import Kinds
from ..module_utils.converge.progress import Progress
from ..module_utils.kube import watches
from ..module_utils.kube.access import cluster_of
from ..module_utils.kube.objects import Obj, Ref, Scope
from ..module_utils.kube.plan import Action
from ..module_utils.kube.stage import Module, Stage


def execute(stage: Stage) -> Obj:
    params, kinds = stage.params, Kinds(stage.params["watches"])
    progress = Progress.decode(params["progress"]) if params["progress"] else _start(stage, kinds)
    progress.note(params["result"], time.time())
    if not stage.check_mode:
        scheduling.advance(progress, cluster_of(stage.run), kinds, params["timeout"])
    elif not progress.queue:
        scheduling.preview(progress)
    result = progress.verdict or {}
    if progress.queue:
        progress.running = progress.queue.pop(0)
        result = {"next": _describe(progress.resources[progress.running].ref, progress.assumed, stage, kinds)}
    more_steps = progress.more_steps()
    return result | {"step": progress.steps, "more_steps": more_steps, "progress": progress.encode()}


def _start(stage: Stage, kinds: Kinds) -> Progress:
    progress = Progress(advanced_at=time.time())
    refs = (Scope.from_fields(fields).named(fields["name"]) for fields in stage.params["resources"])
    tracking.track(progress, (ref._replace(api_version=kinds[ref].scope.api_version) for ref in refs if ref in kinds))
    if stage.check_mode:
        tracking.refresh(progress, cluster_of(stage.run), kinds)
        changes = applying.plan(stage, kinds) if stage.params["manifests"] else []
        progress.assumed = [change.result for change in changes if change.action != Action.NONE]
        served = cluster_of(stage.run).resource
        # A kind whose CRD is only in the files cannot be previewed.
        progress.queue = [key for key, tracked in progress.resources.items() if served(*tracked.ref[:2])]
    return progress


def _describe(ref: Ref, assumed: list[Obj], stage: Stage, kinds: Kinds) -> Obj:
    changed = {Ref.of(obj).identity: obj for obj in assumed}
    definition = changed.pop(ref.identity, {})
    resource = definition or scheduling.read(ref, cluster_of(stage.run), time.time() + stage.params["timeout"])
    variables = watches.variables_for_local_run(kinds[ref], resource)
    return {
        "title": str(ref),
        "role": watches.role_reference(kinds[ref].handler_for(resource).role or ""),
        "meta": {"name": ref.name, "namespace": ref.namespace},
        "definition": definition,
        "assumed": list(changed.values()),
        # For the action plugin, as JSON text that Ansible leaves alone.
        "variables": json.dumps(variables, default=str) if variables else None,
    }


MODULE = Module(execute, applying.OPTIONS, documentation=DOCUMENTATION, takes_run=False)

if __name__ == "__main__":
    MODULE.main()
