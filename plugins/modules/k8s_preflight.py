from __future__ import annotations

DOCUMENTATION = r"""
module: k8s_preflight
short_description: Check manifests before anything is written
version_added: 0.1.0
description:
  - Checks each manifest's shape, that the cluster serves its kind, and that it stays within the owner's reach.
    Scope is judged by what the server says of the kind, not by the manifest's text. All faults are reported together.
  - Flattens lists, fills in the namespace and the owner reference, and folds a Secret's C(stringData) into C(data).
  - It changes nothing in the cluster.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.namespace
  - watchbill.operator.stage.run
  - watchbill.operator.stage.batch
"""

EXAMPLES = r"""
- name: Check a release's manifests
  watchbill.operator.k8s_preflight:
    definitions: "{{ lookup('ansible.builtin.file', 'release.yaml') | from_yaml_all }}"
  register: checked
"""

RETURN = r"""
definitions:
  description: The manifests that passed, exactly as they would be applied. Secrets hold their data.
  returned: without O(run)
  type: list
  elements: dict
"""

from ..module_utils.kube.commit import batches
from ..module_utils.kube.objects import Obj
from ..module_utils.kube.rules import preflight
from ..module_utils.kube.stage import Module, Stage


def execute(stage: Stage) -> Obj:
    if stage.params["definitions"] is None:
        preflight.check_batch(stage.run, stage.reader)
    else:
        batches.check_given(stage)
    return {} if stage.in_pipeline else {"definitions": [output.manifest for output in stage.run.outputs if output.ref]}


MODULE = Module(execute, batches.OPTIONS, alone_needs=["definitions"], shares_run=True)

if __name__ == "__main__":
    MODULE.main()
