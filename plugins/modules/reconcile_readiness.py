from __future__ import annotations

DOCUMENTATION = r"""
module: reconcile_readiness
short_description: Judge the readiness of the outputs that were just applied
version_added: 0.3.0
description:
  - Judges each output of the current batch once, by its own expressions or else by the built-in rules.
  - To judge objects in a playbook, use M(watchbill.operator.k8s_readiness).
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
"""

EXAMPLES = r"""
- name: Judge readiness
  watchbill.operator.reconcile_readiness:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true
"""

from ..module_utils.kube.readiness.batches import judge_batch
from ..module_utils.kube.stage import Module

MODULE = Module(judge_batch, alone_needs=None, shares_run=True)

if __name__ == "__main__":
    MODULE.main()
