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

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jinja2
from ansible.errors import AnsibleLookupError, AnsibleUndefinedVariable
from ansible.plugins.loader import filter_loader, test_loader
from ansible.plugins.lookup import LookupBase
from jinja2.runtime import Context
from jinja2.utils import missing

from ..module_utils.kube.formats import provenance
from ..module_utils.template import documents, jinja_engine
from ..module_utils.template.errors import RenderError
from ..module_utils.template.jinja_tracing import traced_filter


class _Undefined(jinja2.ChainableUndefined, jinja2.StrictUndefined):
    """As in Ansible, `a.b.c | default(1)` works when `a` has no `b`."""


class _OrFromAnsible(dict[str, Any]):
    """Filters or tests. One that is not here is loaded from Ansible."""

    def __init__(self, known: Mapping[str, Any], loader: Any, adapt: Callable[[str, Any], Any]) -> None:
        super().__init__(known)
        self._loader, self._adapt = loader, adapt

    def get(self, name: str, default: Any = None) -> Any:
        short = name.removeprefix("ansible.builtin.")
        if name not in self and short in self:
            self[name] = self[short]
        elif name not in self and (plugin := self._loader.get(name)):
            self[name] = self._adapt(name, plugin.j2_function)
        return super().get(name, default)


class LookupModule(LookupBase):  # type: ignore[misc]
    def run(self, terms: list[str], variables: Mapping[str, Any], **_: Any) -> list[Any]:
        paths = [self._find(term, variables) for term in terms]
        folders = [Path(each, "templates") for each in variables.get("ansible_search_path", [])]
        environment = self._environment([*folders, *(path.parent for path in paths)], variables)
        return [manifest for path in paths for manifest in _manifests(environment, path)]

    def _find(self, term: str, variables: Mapping[str, Any]) -> Path:
        if not (found := self.find_file_in_search_path(variables, "templates", term, ignore_missing=True)):
            raise AnsibleLookupError(f"there is no template {term}: put it in the role's folder templates")
        return Path(found)

    def _environment(self, folders: list[Path], variables: Mapping[str, Any]) -> jinja2.Environment:
        templar, values = self._templar, {}

        class WithVariables(Context):
            def resolve_or_missing(self, key: str) -> Any:
                if (value := super().resolve_or_missing(key)) is not missing or key not in variables:
                    return value
                try:
                    if key not in values:
                        values[key] = _plain(templar.template(variables[key]))
                except AnsibleUndefinedVariable:
                    return missing
                return values[key]

        loader = jinja2.FileSystemLoader(folders, "utf-8-sig")
        environment = jinja_engine.environment(loader=loader, undefined=_Undefined, trim_blocks=True)
        # A variable of the role's may have one of these names.
        environment.globals = {name: each for name, each in environment.globals.items() if name not in variables}
        environment.context_class = WithVariables
        environment.filters = _OrFromAnsible(environment.filters, filter_loader, traced_filter)
        environment.tests = _OrFromAnsible(environment.tests, test_loader, lambda _, test: test)
        return environment


def _manifests(environment: jinja2.Environment, path: Path) -> list[Any]:
    try:
        with provenance.without_sources():
            text = jinja_engine.run(lambda: environment.from_string(path.read_text("utf-8-sig")), {}, path.name)
            return list(_plain(documents.manifests(text, field=path.name)))
    except RenderError as error:
        raise AnsibleLookupError(str(error) if error.field else f"{path.name}: {error}") from None


def _plain(value: Any) -> Any:
    """Without Ansible's subclasses, or the renderer's."""
    return json.loads(
        json.dumps(value, default=lambda other: dict(other) if isinstance(other, Mapping) else str(other))
    )
