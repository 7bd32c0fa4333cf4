from __future__ import annotations

DOCUMENTATION = r"""
name: generate_secret
short_description: Make a Secret of random values, and keep those that it already has
version_added: 0.2.0
author:
  - The Watchbill maintainers
description:
  - Makes each missing value with the operating system's secure random generator. It is the filter behind the Bundle
    plugin C(generate-secret).
options:
  _input:
    description:
      - A map of C(spec) and C(actual), which is the live Secret, or null if there is none.
      - C(spec.keys) maps each key's name to its C(length), and optionally C(alphabet) and C(rotate). A value is
        replaced only when its C(rotate) changes. C(spec) may also have C(type), C(labels) and C(annotations).
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Make a password, unless the Secret has one
  ansible.builtin.set_fact:
    manifest: "{{ request | watchbill.operator.generate_secret }}"
  vars:
    request:
      spec:
        keys:
          password:
            length: 32
      actual: "{{ found.resources[0] | default(none) }}"
  no_log: true
"""

RETURN = r"""
_value:
  description: The manifest of a Secret, without a name.
  type: dict
"""

from collections.abc import Callable

from ..module_utils.bundle.generate_secret import generate
from ..module_utils.kube.objects import Obj


class FilterModule:
    def filters(self) -> dict[str, Callable[[Obj], Obj]]:
        return {"generate_secret": generate}
