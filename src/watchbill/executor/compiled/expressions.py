"""A role's templates and variables."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

import jinja2.defaults
from ansible.release import __version__
from jinja2 import nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from watchbill.executor.compiled import NeedsEngine

OURS, PLUGINS = "watchbill.operator.", "ansible_collections.watchbill.operator.plugins"
# Ansible takes these from Jinja2 as they are.
_FILTERS = ("default", "d", "string", "int", "list", "length", "join", "lower", "upper", "trim", "replace")
_TESTS = ("defined", "undefined", "none")
_FUNCTIONS = ("omit", "range", "lookup", "query", "q")
# What Ansible defines, even over an extra variable, and a compiled role does not.
_ANSIBLES_OWN = re.compile(
    r"ansible_(?!(operator_meta|check_mode)$).*|inventory_(hostname|hostname_short|dir|file)|role_(name|names|uuid)"
    r"|play_hosts|playbook_dir|groups|group_names|hostvars|vars|environment"
)
_ANSIBLES_FUNCTIONS = ("now", "undef", *jinja2.defaults.DEFAULT_NAMESPACE)
# That release makes text of most results, and then reads some text back as Python.
_RETYPES = __version__.startswith("2.18.")
_UNSAFE = "__ansible_unsafe"

Layer = Mapping[str, Any]


class _Omit:
    def __repr__(self) -> str:
        raise NeedsEngine("it makes text of omit")


OMIT = _Omit()


class Results(dict[str, Any]):
    """Variables whose text is never a template."""


class _Undefined(jinja2.ChainableUndefined, jinja2.StrictUndefined):
    """As in Ansible, `a.b.c | default(1)` works when `a` has no `b`."""


class Variables(Mapping[str, Any]):
    """What one task sees, from layers in the order of their precedence."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._layers = layers

    def __getitem__(self, name: str) -> Any:
        for layer in self._layers:
            if name in layer:
                return layer[name] if isinstance(layer, Results) else self.evaluate(layer[name])
        raise KeyError(name)

    def __contains__(self, name: Any) -> bool:
        is_here = any(name in layer for layer in self._layers)
        if _ANSIBLES_OWN.fullmatch(name) or (is_here and name in _FUNCTIONS):
            raise NeedsEngine(f"it uses {name}, which Ansible defines")
        return is_here

    def __iter__(self) -> Iterator[str]:
        return iter({name: None for layer in self._layers for name in layer})

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def evaluate(self, value: Any) -> Any:
        if isinstance(value, str):
            return _template(value)(self) if _is_template(value) else value
        if isinstance(value, list):
            if OMIT in (items := list(map(self.evaluate, value))):
                raise NeedsEngine("a list has an item that is omitted")
            return items
        if not isinstance(value, dict):
            return _plain(value)
        if value.keys() == {_UNSAFE}:
            return value[_UNSAFE]
        if any(str(key).startswith("__ansible_") for key in value):
            raise NeedsEngine("a variable has a key that means something to Ansible")
        return {key: item for key, given in value.items() if (item := self.evaluate(given)) is not OMIT}

    def is_text(self, name: str) -> bool:
        """As it is written, and so even if it is a template that gives something else."""
        return isinstance(next((layer[name] for layer in self._layers if name in layer), None), str)

    def holds(self, condition: str | bool) -> bool:
        if not isinstance(value := self.evaluate(as_template(condition)), bool):
            raise NeedsEngine("a condition is neither true nor false")
        return value

    def resolve(self, name: str) -> Any:
        if name in self:
            return self[name]
        if name in _FUNCTIONS:
            return {"omit": OMIT, "range": range, "lookup": self._lookup}.get(name, self._query)
        if name in _ANSIBLES_FUNCTIONS:
            raise NeedsEngine(f"it uses {name}, which Ansible defines")
        return _Undefined(name=name)

    def _query(self, name: str, *terms: str) -> list[Any]:
        return _LOOKUPS[name.removeprefix("ansible.builtin.")](self, terms)

    def _lookup(self, name: str, *terms: str) -> Any:
        if len(found := self._query(name, *terms)) != 1:
            raise NeedsEngine("a lookup did not give one value")
        return found[0]


_LOOKUPS: dict[str, Callable[[Variables, Sequence[str]], list[Any]]] = {
    "env": lambda _, terms: [os.environ.get(term, "") for term in terms],
    f"{OURS}attempted": lambda variables, terms: [variables[term] for term in terms],
    "varnames": lambda variables, terms: [
        name for term in terms for name in filter(re.compile(term).search, variables)
    ],
}


def check_extra_variables(extra: Layer) -> None:
    for name in extra:
        if name in _FUNCTIONS or (name.startswith("ansible_") and name != "ansible_operator_meta"):
            raise NeedsEngine("an extra variable has a name that means something to Ansible")


def check(value: Any) -> None:
    """Compiles each template in the value, so that most of what needs the engine is known before any run."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            check(item)
    elif isinstance(value, str) and _is_template(value):
        _template(value)


def as_template(condition: Any) -> Any:
    return f"{{{{ {condition} }}}}" if isinstance(condition, str) else condition


def our_filter(name: str) -> Callable[..., Any]:
    if not name.startswith(OURS):
        raise NeedsEngine(f"it uses the filter {name}")
    leaf = name.removeprefix(OURS)
    try:
        found: Callable[..., Any] = import_module(f"{PLUGINS}.filter.{leaf}").FilterModule().filters()[leaf]
    except ImportError:
        raise NeedsEngine(f"it uses the filter {name}") from None
    return found


def _is_template(text: str) -> bool:
    return "{{" in text or "{%" in text or "{#" in text or text.startswith("#jinja2:")


_JINJA = ImmutableSandboxedEnvironment(undefined=_Undefined, optimized=False)
# A filter, since the sandbox makes a call several times slower.
_JINJA.filters["resolve"] = Variables.resolve


class _Subset(NodeTransformer):
    """Refuses what is outside it, and has each variable evaluated only where it is reached."""

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        return nodes.Filter(nodes.Name("variables", "load"), "resolve", [nodes.Const(node.name)], [], None, None)

    def visit_Filter(self, node: nodes.Filter) -> nodes.Node:
        if node.name not in _FILTERS:
            _JINJA.filters[node.name] = our_filter(node.name)
        return self.generic_visit(node)

    def visit_Test(self, node: nodes.Test) -> nodes.Node:
        if node.name not in _TESTS:
            raise NeedsEngine(f"it uses the test {node.name}")
        return self.generic_visit(node)

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        if isinstance(node.node, nodes.Name) and node.node.name in ("lookup", "query", "q"):
            name = str(getattr(next(iter(node.args), None), "value", "that a variable names"))
            if name.removeprefix("ansible.builtin.") not in _LOOKUPS or node.kwargs or node.dyn_kwargs:
                raise NeedsEngine(f"it uses the lookup {name}")
        return self.generic_visit(node)


@lru_cache(2000)
def _template(text: str) -> Callable[[Variables], Any]:
    # Ansible has rules of its own for backslashes and for a last newline, and they differ from release to release.
    if "{%" in text or "{#" in text or "\\" in text or text.endswith("\n") or text.startswith("#jinja2:"):
        raise NeedsEngine("a template has a statement, a comment, a backslash or a last newline")
    [output] = _JINJA.parse(text).body
    given = list(output.iter_child_nodes())
    name = given[0].name if isinstance(given[0], nodes.Name) else ""
    parts = [
        nodes.Const(each.data) if isinstance(each, nodes.TemplateData) else _Subset().visit(each) for each in given
    ]
    tree = nodes.Template([nodes.Assign(nodes.Name("parts", "store"), nodes.List(parts))]).set_lineno(1)
    template = _JINJA.from_string(tree.set_environment(_JINJA))  # type: ignore[arg-type]

    def evaluate(variables: Variables) -> Any:
        if name and len(parts) == 1:
            values = [variables.resolve(name)]
        else:
            list(template.root_render_func(context := template.new_context({"variables": variables}, shared=True)))
            values = context.vars["parts"]
        if len(values) == 1:
            value = values[0] if values[0] is OMIT else _plain(values[0])
        elif all(type(each) in (str, int) for each in values):
            value = "".join(map(str, values))
        else:
            raise NeedsEngine("a template prints what is neither text nor a whole number")
        if _RETYPES and _would_be_retyped(value, bool(name) and not variables.is_text(name)):
            raise NeedsEngine("ansible-core 2.18 would give a value another type")
        return value

    return evaluate


def _would_be_retyped(value: Any, is_only_copied: bool) -> bool:
    if isinstance(value, str):
        return value.startswith(("[", "{")) or value in ("True", "False")
    return (value is None or type(value) in (int, float)) and not is_only_copied


def _plain(value: Any) -> Any:
    """A copy, which has only JSON's types."""
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if value is None or isinstance(value, str | int | float):
        return value
    raise NeedsEngine("a value is undefined, or has a type that JSON lacks")
