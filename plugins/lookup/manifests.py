from __future__ import annotations

DOCUMENTATION = r"""
name: manifests
short_description: Render Jinja2 files into Kubernetes manifests, with every printed value kept as data
version_added: 0.3.0
author:
  - The Watchbill maintainers
description:
  - Takes the place of P(ansible.builtin.template#lookup) followed by P(ansible.builtin.from_yaml#filter). The file's
    own text is read as YAML first, and the values that it prints are put in afterwards. So a value arrives exactly,
    with or without quotes around it, and adds no key, item or document.
  - A value makes a map or a list only if it is one, or through C(to_json), C(to_yaml) or C(from_yaml).
  - The files see the task's variables, can include one another, and can use any filter or test. Where the Jinja2
    engine of ObjectTemplate has a filter of the same name, that one is used. They cannot call a lookup, so do that in
    a variable.
options:
  _terms:
    description: The files, which are looked for as P(ansible.builtin.template#lookup) looks for them.
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Render the manifests
  ansible.builtin.set_fact:
    manifests: "{{ query('watchbill.operator.manifests', 'deployment.yaml.j2', 'service.yaml.j2') }}"
"""

RETURN = r"""
_list:
  description: A manifest for each YAML document that is not empty.
  type: list
  elements: dict
"""

from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleLookupError
from ansible.plugins.lookup import LookupBase

from ..module_utils.kube.errors import ReconcileError
from ..module_utils.template.own_role.files import TemplateFile
from ..plugin_utils import ansible_task


class LookupModule(LookupBase):  # type: ignore[misc]
    def run(self, terms: list[str], variables: Mapping[str, Any], **_: Any) -> list[Any]:
        search_path = variables.get("ansible_search_path") or [self.get_basedir(variables)]
        try:
            with ansible_task.described(self._templar, variables, search_path).as_current():
                return [manifest for term in terms for manifest in TemplateFile(term).render({})]
        except ReconcileError as error:
            raise AnsibleLookupError(str(error)) from error
