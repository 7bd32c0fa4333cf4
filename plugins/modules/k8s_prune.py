from __future__ import annotations

DOCUMENTATION = r"""
module: k8s_prune
short_description: Delete the objects that an owner controls and no longer wants
version_added: 0.1.0
description:
  - Finds the objects that were made for the owner, and deletes each on the condition that it is still that very object.
  - An object with the annotation C(watchbill.dev/deletion-policy=Orphan) or C(helm.sh/resource-policy=keep) is
    released and not deleted.
  - Data, such as a volume claim, is held unless it has the annotation C(watchbill.dev/deletion-policy=Delete). So is a
    Namespace or a CRD that holds anything else.
  - With O(run), it prunes each group that has succeeded, and the outputs of a resource that is being deleted.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.namespace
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
    description: Without O(run), what happens to the dependents of a deleted object.
    type: str
    choices: [Background, Foreground]
    default: Background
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
  returned: when an object was kept
  type: list
  elements: str
held:
  description: The objects that are not wanted, and that stay because they are data or hold other objects.
  returned: when an object is held
  type: list
  elements: str
"""

from ..module_utils.kube.commit import batches, protection, pruning
from ..module_utils.kube.objects import Obj, Scope
from ..module_utils.kube.plan import Fate, Output
from ..module_utils.kube.rules import preflight
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import NAMESPACE_OPTION, Module, Stage


def execute(stage: Stage) -> Obj:
    run = stage.run
    if not stage.in_pipeline:
        _take_options(stage)
    try:
        if not (run.problems if stage.in_pipeline else run.all_problems):
            pruning.prune(stage)
    finally:
        if stage.in_pipeline and run.mode == Mode.RECONCILE:
            protection.protect(stage)
    if stage.in_pipeline:
        return {}
    names = {fate: [str(each.ref) for each in run.leftovers or () if each.fate == fate and each.cause] for fate in Fate}
    others = {"released": names[Fate.RELEASE], "held": names[Fate.HOLD]}
    return {"deleted": names[Fate.DELETE]} | {key: found for key, found in others.items() if found}


def _take_options(stage: Stage) -> None:
    run, params = stage.run, stage.params
    stage.require("owner", *batches.LIVE_OBJECT)
    stage.require("kinds", "apiVersion", "kind")
    # The owner's status is not ours, so nothing in it is taken for a ledger.
    run.resource = params["owner"] | {"status": {}}
    run.policy.allow_rbac = run.plan.may_be_empty = True
    run.plan.pruning.propagation = params["propagation"]
    run.ledger.search([stage.reader.locate(*Scope.from_fields(kind)) for kind in params["kinds"]])
    run.start_batch([Output(manifest, applied=True) for manifest in params["keep"]])
    preflight.check_batch(run, stage.reader)


MODULE = Module(
    execute,
    NAMESPACE_OPTION,
    documentation=DOCUMENTATION,
    modes=(Mode.RECONCILE, Mode.FINALIZE),
    after_problems=True,
    alone_needs=["owner", "kinds"],
    shares_run=True,
)

if __name__ == "__main__":
    MODULE.main()
