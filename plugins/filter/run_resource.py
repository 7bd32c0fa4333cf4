from __future__ import annotations

DOCUMENTATION = r"""
name: run_resource
short_description: Get the resource that a controller's run is about
version_added: 0.2.0
author:
  - The Watchbill maintainers
description:
  - Returns the resource as M(watchbill.operator.reconcile_begin) read it from the API server. Ansible evaluates
    none of its keys or values.
  - The P(watchbill.operator.reconcile#role) role offers the result as C(reconcile_resource).
options:
  _input:
    description: The C(run) that a stage returned.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Show the resource's generation
  ansible.builtin.debug:
    msg: "{{ (begun.run | watchbill.operator.run_resource).metadata.generation }}"
"""

RETURN = r"""
_value:
  description: The resource. It is empty if the resource no longer exists.
  type: dict
"""

from collections.abc import Callable

from ..module_utils.kube.objects import Obj
from ..module_utils.kube.run import Run


def run_resource(run: str) -> Obj:
    return Run.decode(str(run)).resource


class FilterModule:
    def filters(self) -> dict[str, Callable[[str], Obj]]:
        return {"run_resource": run_resource}
