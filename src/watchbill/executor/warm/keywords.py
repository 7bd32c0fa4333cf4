"""A task has some fifty keywords and sets a handful. This makes Ansible skip those that are not set."""

from collections.abc import Callable, Iterator
from copy import copy as shallow_copy
from functools import cache
from typing import Any

from ansible.playbook.attribute import FieldAttribute, NonInheritableFieldAttribute
from ansible.playbook.base import FieldAttributeBase
from ansible.playbook.role_include import IncludeRole
from ansible.utils.sentinel import Sentinel

_IDENTITY = ("_loader", "_variable_manager", "_origin", "_validated", "_finalized", "_uuid", "_ds")


def copy(_: Any) -> Callable[[Any], Any]:
    return _copy


def squash(_: Any) -> Callable[[Any], None]:
    return _squash


def post_validate(_: Any) -> Callable[[Any, Any], None]:
    return _post_validate


def filter_tagged(filter_tasks: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Ansible copies each block in order to filter it, even when no tag could leave anything out."""

    def filter_if_tagged(block: Any, variables: Any) -> Any:
        # An import is not among a block's tasks. It is only the parent of the blocks that it brought.
        related = {id(item): item for each in (block, *_below(block)) for item in lineage(each)}
        tags = (tag for item in related.values() for tag in _as_list(vars(item).get("_tags")))
        is_whole = block._play.only_tags == {"all"} and not block._play.skip_tags and all(t == "always" for t in tags)
        return block if is_whole else filter_tasks(block, variables)

    return filter_if_tagged


def _below(block: Any) -> Iterator[Any]:
    for name in ("_block", "_rescue", "_always"):
        for item in _as_list(vars(block).get(name)):
            yield item
            yield from _below(item)


def _as_list(value: Any) -> Any:
    return () if value is None or value is Sentinel else value


def post_validate_the_rest(validate: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    """ansible-core 2.18 cannot validate one keyword, so it is shown only those that need it."""

    def post_validate(item: Any, templar: Any) -> None:
        whole = type(item).__name__ in ("Task", "Handler", "PlayContext")
        vars(item)["fattributes"] = {
            name: field
            for name, field, is_final in _checks(item.__class__, whole)
            if field.required or not ((value := getattr(item, name)) is None or (is_final and is_final(value)))
        }
        try:
            validate(item, templar)
        finally:
            del vars(item)["fattributes"]

    return post_validate


@cache
def _slots(kind: Any) -> frozenset[str]:
    """Where an instance keeps its keywords."""
    return frozenset(f"_{name}" for name in kind.fattributes)


def _copy(original: Any) -> Any:
    slots, duplicate = _slots(original.__class__), type(original)()
    state = vars(duplicate)
    for name in slots & state.keys():
        state[name] = Sentinel
    for name, value in vars(original).items():
        if name in slots:
            state[name] = shallow_copy(value) if isinstance(value, list | dict | set | FieldAttributeBase) else value
        elif name in _IDENTITY:
            state[name] = value
    return duplicate


def _squash(task: Any) -> None:
    """Only a keyword that is set somewhere is looked for in the blocks, roles and play above the task."""
    if task._squashed:
        return
    given = {name for source in lineage(task) for name, value in vars(source).items() if value is not Sentinel}
    defaults = {} if task._finalized else _fixed_defaults(task.__class__)
    for name in task.fattributes:
        if name in defaults and f"_{name}" not in given:
            vars(task)[f"_{name}"] = defaults[name]
        else:
            setattr(task, name, getattr(task, name))
    task._squashed = True


def lineage(item: Any) -> Iterator[Any]:
    while item is not None:
        state = vars(item)
        yield from filter(None, (item, state.get("_role"), state.get("_play"), *(state.get("_dep_chain") or ())))
        item = state.get("_parent")


@cache
def _fixed_defaults(kind: Any) -> dict[str, Any]:
    """The keywords whose value, when nothing sets them, takes no code to work out."""
    return {
        name: field.default
        for name, field in kind.fattributes.items()
        if type(field) in (FieldAttribute, NonInheritableFieldAttribute)
        and not (field.alias or callable(field.default) or getattr(field, "extend", False))
        and not hasattr(kind, f"_get_attr_{name}")
    }


def _post_validate(item: Any, templar: Any) -> None:
    whole = item._post_validate_object and not (isinstance(item, IncludeRole) and item.statically_loaded)
    for name, field, is_final in _checks(item.__class__, whole):
        value = getattr(item, name)
        if value is None and not field.required:
            continue
        if not (is_final and is_final(value)):
            value = item.post_validate_attribute(name, templar=templar)
        elif field.static:
            continue
        if value is not Sentinel:
            setattr(item, name, value)
    item._finalized = True


def _is_literal(value: Any) -> bool:
    return isinstance(value, str) and "{" not in value and not value.startswith("#jinja2")


# For each type of keyword, the values that templating and conversion would leave as they are.
_FINAL: dict[str, Callable[[Any], bool]] = {
    "bool": lambda value: type(value) is bool,
    "int": lambda value: type(value) is int,
    "string": _is_literal,
    "list": lambda value: isinstance(value, list) and all(map(_is_literal, value)),
}


@cache
def _checks(kind: Any, whole: bool) -> list[tuple[str, Any, Callable[[Any], bool] | None]]:
    """The keywords that Ansible validates. One with rules of its own is never skipped."""
    return [
        (name, field, None if field.required or hasattr(kind, f"_post_validate_{name}") else _FINAL.get(field.isa))
        for name, field in kind.fattributes.items()
        if whole or field.always_post_validate or field.required
    ]
