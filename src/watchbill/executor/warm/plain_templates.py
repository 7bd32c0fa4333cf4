"""Remembers what Ansible made of a plain template, for as long as the template's inputs are the same.

A template is plain if it only chooses between small variables and environment variables, as a role's settings do.
"""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import jinja2
from ansible import template
from ansible.plugins.loader import filter_loader
from ansible.release import __version__
from jinja2 import nodes
from jinja2.utils import LRUCache

_LONGEST_TEXT, _MOST_ITEMS, _DEEPEST = 1000, 20, 10
_CHOICES = (nodes.Output, nodes.And, nodes.Or, nodes.Not, nodes.CondExpr, nodes.Compare, nodes.Operand)
_FILTERS = ("default", "string")
_ENV, _VARNAMES = "ansible.builtin.env", "ansible.builtin.varnames"
# On ansible-core 2.18 it is a placeholder, with another value in each run.
_OMIT_IS_VARIABLE = __version__.startswith("2.18.")
_BUILT_IN = ("lookup", "query") if _OMIT_IS_VARIABLE else ("lookup", "query", "omit")
_RESULTS = LRUCache(500)

# A variable with the attributes taken of it, or one of the two lookups with its term.
Input = tuple[str, ...]


class NotPlain(Exception):
    """Ansible has to evaluate it, as part of a task."""


def evaluate(given: dict[str, Any], variables: dict[str, Any], loader: Any) -> dict[str, Any]:
    """The templated values, less those that are omitted. Raises NotPlain, or AnsibleError."""
    # A role may bring a filter with the name of a built-in one, and a resource's spec a variable.
    if filter_loader._extra_dirs or not variables.keys().isdisjoint(_BUILT_IN):
        raise NotPlain
    keys = {name: (str(name), _key(value, variables, _DEEPEST)) for name, value in given.items()}
    values: dict[str, Any] = {}
    for name, key in keys.items():
        if (found := _RESULTS.get(key)) is None:
            found = template.Templar(loader, variables).template({name: given[name]})
            found = _RESULTS[key] = {} if _OMIT_IS_VARIABLE and found.get(name) == variables["omit"] else found
        values |= found
    return values


def _key(value: Any, variables: dict[str, Any] | None, depth: int) -> object:
    """Equal only for values that Ansible would template alike. Without `variables`, it may hold no template."""
    if value is None or isinstance(value, int):
        return type(value), value
    if depth and isinstance(value, list | dict) and len(value) <= _MOST_ITEMS:
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return type(value), *(_key(item, None, depth - 1) for item in items)
    if not (depth and isinstance(value, str) and len(value) <= _LONGEST_TEXT) or value.startswith("#jinja2"):
        raise NotPlain
    text = str.__str__(value)
    if "{" not in text:
        return type(value), text
    if variables is None or not _is_trusted(value):
        raise NotPlain
    return text, *(_key_of_input(each, variables, depth - 1) for each in _inputs(text))


def _key_of_input(wanted: Input, variables: dict[str, Any], depth: int) -> object:
    if wanted[0] == _ENV:
        return os.environ.get(wanted[1])
    if wanted[0] == _VARNAMES:
        return tuple(variables)
    # Ansible adds the connection's variables only as it runs a task.
    if wanted[0].startswith("ansible_") and wanted[0] not in variables:
        raise NotPlain
    # ansible-core 2.18 templates all of a map, whichever part of it is wanted.
    if isinstance(whole := variables.get(wanted[0]), dict) and _holds_template(whole):
        raise NotPlain
    value: Any = variables
    for reached, name in enumerate(wanted):
        if not isinstance(value, dict):
            return reached, _key(value, variables, depth)
        if name not in value:
            return reached
        value = value[name]
    return len(wanted), _key(value, variables, depth)


def _holds_template(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(_holds_template, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and _is_trusted(value) and "{" in value


def _is_trusted(text: str) -> bool:
    is_trusted = getattr(template, "is_trusted_as_template", None)  # From ansible-core 2.19.
    return bool(is_trusted(text)) if is_trusted else not hasattr(text, "__UNSAFE__")


@lru_cache(500)
def _inputs(text: str) -> tuple[Input, ...]:
    try:
        tree = jinja2.Environment().parse(text)
    except jinja2.TemplateSyntaxError as error:
        raise NotPlain from error
    return tuple(each for each in _inputs_below(tree) if each != ("omit",))


def _inputs_below(parent: nodes.Node) -> Iterator[Input]:
    for node in parent.iter_child_nodes():
        match node:
            case nodes.Name() | nodes.Getattr():
                yield _path(node)
            case nodes.Call(
                node=nodes.Name(name="lookup" | "query"),
                args=[nodes.Const(value=plugin), nodes.Const(value=str(term))],
                kwargs=[],
                dyn_args=None,
                dyn_kwargs=None,
            ) if plugin in (_ENV, _VARNAMES) and re.fullmatch(r"[\w^$]+", term):
                yield plugin, term
            case nodes.Const() | nodes.TemplateData():
                pass
            case _ if isinstance(node, _CHOICES) or (isinstance(node, nodes.Filter) and node.name in _FILTERS):
                yield from _inputs_below(node)
            case _:
                raise NotPlain


def _path(node: nodes.Node) -> Input:
    if isinstance(node, nodes.Name):
        return (node.name,)
    # Jinja takes `.items` for the method and not the key.
    if isinstance(node, nodes.Getattr) and not hasattr(dict, node.attr):
        return *_path(node.node), node.attr
    raise NotPlain
