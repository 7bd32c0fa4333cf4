from __future__ import annotations

DOCUMENTATION = r"""
module: bundle_readiness
short_description: Decide which entries of a Bundle's level release their dependents
version_added: 0.1.0
description:
  - Judges each object that was just applied by its entry's C(failedWhen) and C(readyWhen), or else as
    M(watchbill.operator.k8s_readiness) does. The expressions run in a child process with limits on time and memory.
  - It changes nothing in the cluster.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.required_run
"""

EXAMPLES = r"""
- name: Judge the level that was just applied
  watchbill.operator.bundle_readiness:
    run: "{{ bundle.run }}"
  register: bundle
  no_log: true
"""

RETURN = r"""
run:
  description: The run, for the next stage.
  returned: always
  type: str
"""

from ..module_utils.bundle.levels import judge_last_level
from ..module_utils.kube.stage import Module

MODULE = Module(judge_last_level, alone_needs=None, shares_run=True)

if __name__ == "__main__":
    MODULE.main()
