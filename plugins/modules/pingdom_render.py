from __future__ import annotations

DOCUMENTATION = r"""
module: pingdom_render
short_description: Work out the check that a Checks resource asks for
version_added: 0.1.0
description:
  - Validates the spec, fills in defaults, and reads the Secrets and the Ingress that the check refers to.
  - It needs no token, and sends nothing to Pingdom.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.required_run
"""

EXAMPLES = r"""
- name: Render the check
  watchbill.operator.pingdom_render:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true
"""

from ..module_utils.kube.errors import Terminal, Waiting
from ..module_utils.kube.stage import Stage
from ..module_utils.pingdom import fields, spec
from ..module_utils.pingdom.controller.state import CheckState
from ..module_utils.pingdom.module_base import PingdomModule


def execute(stage: Stage) -> None:
    run = stage.run
    run.keep_secret(*spec.written_secrets(run.spec))
    state = run.state(CheckState)
    try:
        state.wanted = spec.render(run.spec, run.namespace, run.last_status.get("optionalFields", []), stage.reader)
    except (Terminal, Waiting):
        state.render_failed = True
        raise
    run.keep_secret(*fields.secrets_in(state.wanted.settings))


MODULE = PingdomModule(execute, alone_needs=None)

if __name__ == "__main__":
    MODULE.main()
