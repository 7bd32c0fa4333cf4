from __future__ import annotations

DOCUMENTATION = r"""
module: bundle_leftovers
short_description: Decide which of a Bundle's objects may be deleted now
version_added: 0.1.0
description:
  - Finds the objects that a Bundle controls and no longer names, including those that Smith made, and tells
    M(watchbill.operator.k8s_prune) which to spare. Nothing is pruned until every entry is ready.
  - Starts the countdown of an object with a deletion delay, and cancels it when the entry has come back.
  - When the Bundle is being deleted, it spares each object until those that depend on it have gone.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
"""

EXAMPLES = r"""
- name: Choose what to delete
  watchbill.operator.bundle_leftovers:
    run: "{{ bundle.run }}"
  register: bundle
  no_log: true
"""

from ..module_utils.bundle import leftovers
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Module

MODULE = Module(leftovers.set_rules, modes=(Mode.RECONCILE, Mode.FINALIZE), alone_needs=None, shares_run=True)

if __name__ == "__main__":
    MODULE.main()
