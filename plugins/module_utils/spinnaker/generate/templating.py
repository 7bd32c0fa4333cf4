"""Renders the role's templates with plain Jinja2. Ansible's templating would evaluate and retype users' text."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
import yaml

from ...kube.errors import Terminal
from ...kube.formats.folders import folder_digest
from ...kube.objects import Obj, dig

REASON = "TemplateError"
OWN_TEMPLATES = Path(__file__).parents[4] / "roles/spinnaker_service/templates"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# YAML reads JSON, except for these characters when raw, and for a surrogate pair when escaped.
_UNSAFE_IN_YAML = re.compile("[\x7f-\uffff]")


def _as_yaml(value: Any) -> str:
    if isinstance(value, jinja2.Undefined):
        return str(value)  # Raises the error that names the variable.
    return _UNSAFE_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


# Every {{ value }} goes through the quoting of its file's language, so no template can forget to.
_QUOTING: dict[str, Callable[[Any], str]] = {"yaml": _as_yaml, "js": json.dumps, "sh": lambda v: shlex.quote(str(v))}


@lru_cache(maxsize=8)
def _environment(directory: str, _content: str | None, language: str) -> jinja2.Environment:
    """One for each content of the folder, since Jinja2 would not notice a new file that hides one of the role's."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([directory, OWN_TEMPLATES]),
        undefined=jinja2.StrictUndefined,
        finalize=_QUOTING[language],
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


class Templates:
    """A template that `directory` lacks is the role's own."""

    def __init__(self, directory: str | None) -> None:
        if directory and not Path(directory).is_dir():
            raise Terminal(REASON, f"the template folder {directory} does not exist")
        self._directory = directory or str(OWN_TEMPLATES)
        self._content = folder_digest(Path(self._directory))

    def text(self, name: str, /, **values: Any) -> str:
        try:
            environment = _environment(self._directory, self._content, name.rpartition(".")[2])
            return environment.get_template(f"{name}.j2").render(values)
        except (jinja2.TemplateError, TypeError) as error:
            raise Terminal(REASON, f"the template {name}.j2 in {self._directory} failed: {error}") from None

    def manifest(self, name: str, /, **values: Any) -> Obj:
        try:
            manifest = yaml.load(self.text(f"{name}.yaml", **values), _LOADER)
        except yaml.YAMLError:
            manifest = None  # The parser's message could quote a secret.
        if not (isinstance(manifest, dict) and dig(manifest, "metadata", "name")):
            raise Terminal(REASON, f"the template {name}.yaml.j2 in {self._directory} does not give a YAML manifest")
        return manifest
