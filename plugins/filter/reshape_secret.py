from __future__ import annotations

DOCUMENTATION = r"""
name: reshape_secret
short_description: Make one Secret from the keys of Secrets and ConfigMaps
version_added: 0.1.0
author:
  - The Watchbill maintainers
description:
  - Copies and renames keys. It is the filter behind the Bundle plugin C(reshape-secret).
options:
  _input:
    description:
      - A map of C(spec) and C(dependencies). Each dependency has its live object as C(actual).
      - C(spec.sources) lists the dependencies to copy from, each as C(resource) with an optional C(keys) (new name
        to old; by default all), C(prefix) and C(optional). C(spec) may also have C(type), C(labels) and
        C(annotations).
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Rename a key
  ansible.builtin.set_fact:
    manifest: "{{ request | watchbill.operator.reshape_secret }}"
  vars:
    request:
      spec:
        sources:
          - resource: database
            keys:
              PGPASSWORD: password
      dependencies:
        database:
          actual: "{{ found.resources[0] }}"
  no_log: true
"""

RETURN = r"""
_value:
  description: The manifest of a Secret, without a name.
  type: dict
"""

from collections.abc import Callable

from ..module_utils.bundle.reshape_secret import reshape
from ..module_utils.kube.objects import Obj


class FilterModule:
    def filters(self) -> dict[str, Callable[[Obj], Obj]]:
        return {"reshape_secret": reshape}
