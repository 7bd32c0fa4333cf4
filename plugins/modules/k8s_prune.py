from __future__ import annotations

DOCUMENTATION = r"""
module: k8s_prune
short_description: Delete the objects that an owner controls and no longer wants
version_added: 0.1.0
description:
  - Finds objects by their controller's UID, and deletes each on the condition that it is still that very object.
  - With O(run), it prunes only when all that the resource wants was rendered and applied, and only once in a run.
  - An object with the annotation C(watchbill.dev/deletion-policy=Orphan) or C(helm.sh/resource-policy=keep) is
    released and not deleted.
  - For a resource that is being deleted with its outputs orphaned, it removes the owner references instead.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.run
options:
  owner:
    description: The live object whose leftovers are to go. Required without O(run).
    type: dict
  kinds:
    description: Where to look, as maps of C(apiVersion), C(kind) and C(namespace). Required without O(run).
    type: list
    elements: dict
  keep:
    description: Without O(run), the manifests of the objects that stay.
    type: list
    elements: dict
    default: []
  propagation:
    description: What happens to the dependents of a deleted object.
    type: str
    choices: [Background, Foreground]
    default: Background
  on_deletion:
    description:
      - With O(run), what to do with the outputs of a resource that is being deleted.
      - V(collect) leaves them to the garbage collector. V(delete) deletes them, and waits until they have gone.
    type: str
    choices: [collect, delete]
    default: collect
"""

EXAMPLES = r"""
- name: Remove the ConfigMaps that the release no longer has
  watchbill.operator.k8s_prune:
    owner: "{{ release.result }}"
    kinds:
      - apiVersion: v1
        kind: ConfigMap
    keep: "{{ manifests }}"
"""

RETURN = r"""
deleted:
  description: The objects that were deleted.
  returned: when pruning took place
  type: list
  elements: str
  sample: [ConfigMap shop/old-settings]
released:
  description: The objects that were kept, and that the owner no longer controls.
  returned: when an object was kept, or the outputs of a deleted resource are orphaned
  type: list
  elements: str
"""

from ..module_utils.kube.errors import ApiError, Waiting
from ..module_utils.kube.objects import Obj, Scope
from ..module_utils.kube.run import Mode, Output
from ..module_utils.kube.stage import Module, Stage
from ..module_utils.kube.sync import batches, jobs, lifecycle, preflight, pruning


def execute(stage: Stage) -> Obj:
    run = stage.run
    if not stage.in_pipeline:
        _take_options(stage)
    elif run.mode == Mode.RECONCILE and not run.complete:
        pruning.detach_kept(stage)
        return {}
    elif run.mode == Mode.RECONCILE:
        jobs.forget_unwanted(run)
    if run.pruned or run.all_problems:
        return {}
    run.pruned = True
    if run.mode == Mode.FINALIZE:
        return _finalize(stage)
    return _delete(stage)


def _delete(stage: Stage) -> Obj:
    deleted = pruning.delete_leftovers(stage, stage.params["propagation"])
    stage.changed |= bool(deleted)
    return {"deleted": [str(ref) for ref in deleted]} | (_released(stage) if stage.run.released else {})


def _released(stage: Stage) -> Obj:
    return {"released": [str(ref) for ref in stage.run.released]}


def _finalize(stage: Stage) -> Obj:
    run = stage.run
    if lifecycle.orphans_outputs(run.resource):
        pruning.release(stage)
        return _released(stage)
    if stage.params["on_deletion"] == "collect":
        try:
            pruning.leave_to_garbage_collector(stage)
        except ApiError as error:
            # The garbage collector needs none of the account's rights, and finds no reference on a kept object.
            if error.code != 403:
                raise
        return _released(stage) if run.released else {}
    result = _delete(stage)
    if run.remaining and not run.problems:
        run.problems.append(Waiting("Deleting", pruning.describe_wait(run.remaining, run)).problem)
    return result


def _take_options(stage: Stage) -> None:
    run, params = stage.run, stage.params
    stage.require("owner", *batches.LIVE_OBJECT)
    stage.require("kinds", "apiVersion", "kind")
    # The owner's status is not ours, so nothing in it is taken for an inventory.
    run.resource = params["owner"] | {"status": {}}
    run.policy.allow_rbac = True
    run.sweep = [stage.reader.locate(*Scope.from_fields(kind)) for kind in params["kinds"]]
    run.start_batch([Output(manifest) for manifest in params["keep"]])
    preflight.check_batch(run, stage.reader)


MODULE = Module(
    execute,
    {
        "owner": {"type": "dict"},
        "kinds": {"type": "list", "elements": "dict"},
        "keep": {"type": "list", "elements": "dict", "default": []},
        "propagation": {"type": "str", "choices": ["Background", "Foreground"], "default": "Background"},
        "on_deletion": {"type": "str", "choices": ["collect", "delete"], "default": "collect"},
    },
    modes=(Mode.RECONCILE, Mode.FINALIZE),
    after_problems=True,
    alone_needs=["owner", "kinds"],
)

if __name__ == "__main__":
    MODULE.main()
