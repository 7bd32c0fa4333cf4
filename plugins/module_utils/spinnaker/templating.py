"""Renders the role's templates with plain Jinja2. Ansible's templating would evaluate and retype users' text."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import jinja2
import yaml

from ..kube.objects import Obj

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# YAML reads JSON, except for these characters when raw, and for a surrogate pair when escaped.
_UNSAFE_IN_YAML = re.compile("[\x7f-\uffff]")


def _as_yaml(value: Any) -> str:
    return _UNSAFE_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


# Every {{ value }} goes through the quoting of its file's language, so no template can forget to.
_QUOTING: dict[str, Callable[[Any], str]] = {"yaml": _as_yaml, "js": json.dumps, "sh": lambda v: shlex.quote(str(v))}


@lru_cache(maxsize=8)
def _environment(directory: str, language: str) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(directory),
        undefined=jinja2.StrictUndefined,
        finalize=_QUOTING[language],
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


class Templates:
    def __init__(self, directory: str) -> None:
        self._directory = directory

    def text(self, name: str, /, **values: Any) -> str:
        return _environment(self._directory, name.rpartition(".")[2]).get_template(f"{name}.j2").render(values)

    def manifest(self, name: str, /, **values: Any) -> Obj:
        manifest: Obj = yaml.load(self.text(f"{name}.yaml", **values), _LOADER)
        return manifest
