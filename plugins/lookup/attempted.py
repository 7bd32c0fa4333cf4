from __future__ import annotations

DOCUMENTATION = r"""
name: attempted
short_description: Evaluate a list of manifests, and hand a failure to the run
version_added: 0.3.0
author:
  - The Watchbill maintainers
description:
  - Internal. A stage's task has C(no_log), which would hide why one of its arguments failed. So a failure becomes a
    list that M(watchbill.operator.k8s_preflight) reports as the run's problem, with secrets masked.
options:
  _terms:
    description: The names of variables.
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Preflight the manifests
  watchbill.operator.k8s_preflight:
    run: "{{ widget.run }}"
    definitions: "{{ query('watchbill.operator.attempted', 'reconcile_manifests')[0] }}"
"""

RETURN = r"""
_list:
  description: The value of each variable.
  type: list
  elements: raw
"""

from collections.abc import Mapping
from typing import Any

from ansible.plugins.lookup import LookupBase

from ..module_utils.template.own_role import variables as role_variables
from ..plugin_utils import ansible_task


class LookupModule(LookupBase):  # type: ignore[misc]
    def run(self, terms: list[str], variables: Mapping[str, Any], **_: Any) -> list[Any]:
        task = ansible_task.described(self._templar, variables, variables.get("ansible_search_path", []))
        return [role_variables.attempted(task, name) for name in terms]
