from __future__ import annotations

DOCUMENTATION = r"""
module: pingdom_token
short_description: Keep a Checks resource's token until its check has been deleted
version_added: 0.3.0
description:
  - Puts a finalizer on the Secret of C(spec.tokenSecretRef), and removes it once no Checks needs the token.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.required_run
"""

EXAMPLES = r"""
- name: Keep or release the token's Secret
  watchbill.operator.pingdom_token:
    run: "{{ check.run }}"
  register: check
  no_log: true
"""

from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Stage
from ..module_utils.pingdom.controller import token_guard
from ..module_utils.pingdom.module_base import PingdomModule


def execute(stage: Stage) -> None:
    if not stage.play_checks:
        token_guard.keep_or_release(stage)


MODULE = PingdomModule(
    execute, modes=(Mode.RECONCILE, Mode.SUSPENDED, Mode.FINALIZE), after_problems=True, alone_needs=None
)

if __name__ == "__main__":
    MODULE.main()
