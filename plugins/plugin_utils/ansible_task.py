"""Describes a task of Ansible's engine to a stage."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import jinja2
from ansible.errors import AnsibleError, AnsibleUndefinedVariable
from ansible.plugins.loader import filter_loader, test_loader

from ..module_utils.kube.task import Task, plain


def described(templar: Any, variables: Mapping[str, Any], search_path: Sequence[str]) -> Task:
    @cache
    def evaluate(name: str) -> Any:
        try:
            return plain(templar.template(variables[name]))
        except AnsibleUndefinedVariable as error:
            # On ansible-core 2.18 the message starts with the variable's whole value.
            raise jinja2.UndefinedError(str(error).rpartition(": ")[2]) from None

    return Task(variables, evaluate, search_path, find_plugin)


def find_plugin(sort: str, name: str) -> Callable[..., Any] | None:
    try:
        plugin = (filter_loader if sort == "filter" else test_loader).get(name)
    except (AnsibleError, KeyError):
        return None
    return plugin.j2_function if plugin else None
