"""Reads watches.yaml, which maps each kind to the role or playbook that reconciles it.

The format is operator-sdk's. Options that only some hosts know stay in `Entry.options`, for those hosts to check.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from .errors import Terminal
from .formats.selectors import parse_selector
from .objects import Obj, Scope, compact, dig, is_deleting
from .settings import entries_in_force

PACKAGED = Path(__file__).parents[3] / "watches.yaml"

_HANDLER_OPTIONS: dict[str, type] = {"role": str, "playbook": str, "vars": dict}
FINALIZER_OPTIONS = _HANDLER_OPTIONS | {"name": str}
COMMON_OPTIONS = _HANDLER_OPTIONS | {"group": str, "version": str, "kind": str, "finalizer": dict, "selector": dict}
_NOUNS = {str: "text", bool: "true or false", dict: "a map"}
_ENVIRONMENT_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
# Variables with these prefixes configure Ansible or Watchbill's roles.
_RESERVED_PREFIXES = ("ansible_", "converge_", "reconcile_", "_")


class InvalidWatches(Terminal):
    def __init__(self, message: str) -> None:
        super().__init__("InvalidWatches", message)


@dataclass(frozen=True)
class Handler:
    """What is run for a resource. If both are set, the playbook is run."""

    role: str | None
    playbook: str | None
    variables: Obj


@dataclass(frozen=True)
class Entry:
    scope: Scope
    handler: Handler
    finalizer: str | None
    # For a resource that is being deleted.
    finalizer_handler: Handler
    # The entry as it is written, without the options that are null.
    options: Obj
    # The file and the position in it, for error messages.
    location: str

    def handler_for(self, resource: Obj) -> Handler:
        return self.finalizer_handler if is_deleting(resource) else self.handler


def read(path: Path | str | None = None, label_selector: str = "") -> list[Entry]:
    """The entries that the settings leave enabled, narrowed to a shard's selector. Raises Terminal."""
    source = Path(path or PACKAGED)
    try:
        shard = parse_selector(label_selector)["matchExpressions"]
    except ValueError as error:
        raise InvalidWatches(f"the label selector is not valid: {error}") from error
    enabled = [_narrowed(options, shard) for options in entries_in_force(_parse(source))]
    if not enabled:
        raise InvalidWatches("WATCHBILL_DISABLED_KINDS turns every kind off")
    return _entries(enabled, source)


def read_all(path: Path | str | None = None) -> list[Entry]:
    """Every entry as it is written, whatever the settings say."""
    source = Path(path or PACKAGED)
    return _entries(_parse(source), source)


def check_types(options: Obj, types: Mapping[str, type], prefix: str = "") -> None:
    """Raises ValueError."""
    for name, wanted in types.items():
        if options.get(name) is not None and not isinstance(options[name], wanted):
            raise ValueError(f"{prefix}{name} must be {_NOUNS[wanted]}")


def find_role(role: str) -> Path | None:
    """Looks where ansible-operator does, and also among installed Python packages, as Ansible does."""
    candidates = []
    if is_collection_role(role):
        namespace, collection, name = role.split(".")
        roots = _paths("ANSIBLE_COLLECTIONS_PATH") or ["/usr/share/ansible/collections", "~/.ansible/collections"]
        within = Path("ansible_collections", namespace, collection, "roles", name)
        candidates += [Path(root).expanduser() / within for root in (*roots, *sys.path)]
    for root in _paths("ANSIBLE_ROLES_PATH"):
        candidates += [Path(root, role), Path(root, "roles", role)]
    return next((path.absolute() for path in (*candidates, Path("roles", role), Path(role)) if path.is_dir()), None)


def is_collection_role(role: str) -> bool:
    return role.count(".") == 2 and "/" not in role


def role_reference(role: str) -> str:
    """The name for Ansible's `include_role`, which does not look in all the folders that ansible-operator does."""
    return role if is_collection_role(role) else str(find_role(role) or role)


def resource_variables(scope: Scope, resource: Obj, *, mark_unsafe: bool) -> Obj:
    """The variables that ansible-operator derives from a resource, as the JSON that Ansible reads them from."""
    whole = as_unsafe(resource) if mark_unsafe else resource
    spec = whole["spec"] if isinstance(whole.get("spec"), dict) else {}
    name = re.sub(r"[.-]", "_", f"_{scope.group}_{scope.kind.lower()}")
    meta = {"name": resource["metadata"]["name"], "namespace": dig(resource, "metadata", "namespace", default="")}
    return spec | {"ansible_operator_meta": meta, name: whole, f"{name}_spec": spec}


def variables_for_local_run(entry: Entry, resource: Obj) -> Obj:
    """The variables for a role that `converge` or a preview runs on the user's machine.

    The resource may come from a file that no API server has checked. So its text is never evaluated, and a key of its
    spec cannot set a variable such as `ansible_python_interpreter`.
    """
    handler = entry.handler_for(resource)
    if (handler.role or "").startswith("watchbill.operator."):
        return handler.variables  # These roles read the resource themselves.
    spec = resource["spec"] if isinstance(resource.get("spec"), dict) else {}
    derived = resource_variables(entry.scope, resource, mark_unsafe=True)
    reserved = {"ansible_operator_meta", *(key for key in spec if key.startswith(_RESERVED_PREFIXES))}
    return {name: value for name, value in derived.items() if name not in reserved} | handler.variables


def as_unsafe(value: Any) -> Any:
    """Marks each string, so that Ansible never takes it for a template."""
    if isinstance(value, str):
        return {"__ansible_unsafe": value}
    if isinstance(value, list):
        return [as_unsafe(item) for item in value]
    if isinstance(value, dict):
        return {key: as_unsafe(item) for key, item in value.items()}
    return value


def _parse(source: Path) -> list[Any]:
    try:
        text = _ENVIRONMENT_VARIABLE.sub(_substitute, source.read_text(encoding="utf-8-sig"))
        entries = yaml.safe_load(text)
    except (OSError, UnicodeDecodeError, yaml.YAMLError) as error:
        raise InvalidWatches(f"cannot read {source}: {error}") from error
    if not isinstance(entries, list) or not entries:
        raise InvalidWatches(f"{source} must hold a list with an entry for each kind")
    return entries


def _substitute(match: re.Match[str]) -> str:
    name = match[1] or match[2]
    return os.environ.get(name, f"${{{name}}}")


def _narrowed(options: Any, expressions: list[Obj]) -> Any:
    selector = dig(options, "selector", default={})
    if not (expressions and isinstance(options, dict) and isinstance(selector, dict)):
        return options
    own = selector.get("matchExpressions") or []
    return options | {"selector": selector | {"matchExpressions": [*own, *expressions]}}


def _entries(written: list[Any], source: Path) -> list[Entry]:
    entries: list[Entry] = []
    for position, options in enumerate(written, 1):
        kind = dig(options, "kind")
        location = f"{source}, entry {position}" + (f" ({kind})" if kind else "")
        try:
            entry = _entry(options, location, source.parent)
        except ValueError as error:
            raise InvalidWatches(f"{location}: {error}") from error
        if any(other.scope == entry.scope for other in entries):
            raise InvalidWatches(f"{location}: this kind and version have an entry already")
        entries.append(entry)
    return entries


def _entry(written: Any, location: str, folder: Path) -> Entry:
    if not isinstance(written, dict):
        raise ValueError("it must be a map")
    options = compact(written)
    check_types(options, COMMON_OPTIONS)
    for name in ("version", "kind"):
        if not options.get(name):
            raise ValueError(f"{name} is missing")
    handler = Handler(_role(options, folder), options.get("playbook"), options.get("vars", {}))
    if not (handler.role or handler.playbook):
        raise ValueError("it needs a role or a playbook")
    finalizer = options.get("finalizer", {})
    check_types(finalizer, FINALIZER_OPTIONS, "finalizer.")
    if "finalizer" in options and not finalizer.get("name"):
        raise ValueError("finalizer.name is missing")
    chosen = finalizer if finalizer.get("role") or finalizer.get("playbook") else options
    finalizing = Handler(
        _role(chosen, folder), chosen.get("playbook"), handler.variables | (finalizer.get("vars") or {})
    )
    scope = Scope("/".join(filter(None, (options.get("group"), options["version"]))), options["kind"])
    return Entry(scope, handler, finalizer.get("name"), finalizing, options, location)


def _role(options: Obj, folder: Path) -> str | None:
    """A role that ansible-operator would not find from this working directory may be beside the watches file."""
    role: str | None = options.get("role")
    is_beside = role and (folder / "roles" / role).is_dir() and not find_role(role)
    return str((folder / "roles" / str(role)).absolute()) if is_beside else role


def _paths(variable: str) -> list[str]:
    return [path for path in os.environ.get(variable, "").split(os.pathsep) if path]
