from __future__ import annotations

DOCUMENTATION = r"""
module: bundle_leftovers
short_description: Decide which of a Bundle's objects may be deleted now
version_added: 0.1.0
description:
  - Finds the objects that Smith made for a Bundle, and gives M(watchbill.operator.k8s_prune) its rules. Objects go once
    every entry is ready, after their deletion delays, and dependents first.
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
