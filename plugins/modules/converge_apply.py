from __future__ import annotations

DOCUMENTATION = r"""
module: converge_apply
short_description: Apply the manifests in files and folders, and name the resources to converge
version_added: 0.1.0
description:
  - Reads YAML and JSON as people save it, tries every object by server-side dry run, and reports all errors
    together, each with its file and line. Only then does it apply, as the field manager C(watchbill-converge).
  - CRDs and Namespaces go first. A folder is read with its subfolders, and one with a kustomization is built.
  - If a watched resource in the files is being deleted, nothing is applied, so that it can be finalized first.
  - A diff shows neither a Secret's values nor those in a watched resource's spec.
  - The P(watchbill.operator.converge#role) role calls this module.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.converge
"""

EXAMPLES = r"""
- name: Apply a folder
  watchbill.operator.converge_apply:
    manifests:
      - deploy/
    namespace: shop
"""

RETURN = r"""
objects:
  description: Each object in the files, with its C(action), one of V(none), V(create) and V(update).
  returned: success
  type: list
  elements: dict
  sample: [{apiVersion: v1, kind: ConfigMap, namespace: shop, name: settings, action: create}]
resources:
  description: The objects of watched kinds among them. Without O(manifests), those in the cluster.
  returned: success
  type: list
  elements: dict
  sample: [{apiVersion: smith.atlassian.com/v1, kind: Bundle, namespace: shop, name: web}]
postponed:
  description: Whether nothing was applied because RV(resources) are being deleted.
  returned: success
  type: bool
"""

from ..module_utils.converge import applying, tracking
from ..module_utils.converge.kinds import Kinds
from ..module_utils.kube.access import cluster_of
from ..module_utils.kube.objects import Obj, Ref, finalizers_of, is_deleting
from ..module_utils.kube.stage import Module, Stage


def execute(stage: Stage) -> Obj:
    kinds = Kinds(stage.params["watches"])
    if not stage.params["manifests"]:
        return _result([], tracking.in_cluster(cluster_of(stage.run), kinds, stage.params["namespace"] or ""))
    changes = applying.plan(stage, kinds)
    watched = {change.ref: change.live or {} for change in changes if change.ref in kinds}
    held = [ref for ref, live in watched.items() if is_deleting(live) and kinds[ref].finalizer in finalizers_of(live)]
    if held and not stage.check_mode:
        return _result([], held) | {"postponed": True}
    applying.apply(changes, stage, kinds)
    return _result(changes, list(watched))


def _result(changes: list[applying.Change], resources: list[Ref]) -> Obj:
    return {
        "objects": [_fields(change.ref) | {"action": change.action.value} for change in changes],
        "resources": [_fields(ref) for ref in resources],
        "postponed": False,
    }


def _fields(ref: Ref) -> Obj:
    return ref.scope.fields() | {"name": ref.name}


MODULE = Module(execute, applying.OPTIONS, takes_run=False)

if __name__ == "__main__":
    MODULE.main()
