"""Reads watches.yaml. What the stock runtime would do and we cannot is refused, never ignored."""

import os
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.durations import parse_duration
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.selectors import Selector, parse_selector
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Scope, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.settings import entries_in_force
from watchbill.errors import UserError

_TARGET_TYPES = {"role": str, "playbook": str, "vars": dict}
_FINALIZER_TYPES = _TARGET_TYPES | {"name": str}
# Each must be false. Its default under the stock runtime is given, and why.
_MUST_BE_OFF = {
    "manageStatus": (True, "roles write their own status"),
    "snakeCaseParameters": (True, "keys are passed as they are"),
    "watchDependentResources": (True, "roles record what to watch with watchbill.operator.dynamic_watch"),
    "watchClusterScopedResources": (False, "roles record what to watch with watchbill.operator.dynamic_watch"),
}
_ENTRY_TYPES = (
    _TARGET_TYPES
    | dict.fromkeys(("group", "version", "kind", "reconcilePeriod"), str)
    | dict.fromkeys(("markUnsafe", "watchAnnotationsChanges", *_MUST_BE_OFF), bool)
    | dict.fromkeys(("finalizer", "selector"), dict)
)
_NOUNS = {str: "text", bool: "true or false", dict: "a map"}
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")


@dataclass(frozen=True)
class Target:
    """A playbook, or a role's directory."""

    path: Path
    is_role: bool


@dataclass(frozen=True, eq=False)
class Watch:
    scope: Scope
    target: Target
    variables: Obj = field(default_factory=dict)
    finalizer: str | None = None
    finalizer_target: Target | None = None
    finalizer_variables: Obj = field(default_factory=dict)
    period: float = 0.0
    mark_unsafe: bool = False
    watch_annotations: bool = False
    selector: str = ""

    @property
    def name(self) -> str:
        """As controller-runtime's metrics label it."""
        return f"{self.scope.kind}-{self.scope.api_version.rpartition('/')[2]}-controller".lower()


def read_entries(path: Path, label_selector: str = "") -> list[Any]:
    """The file's entries as the settings leave them."""
    try:
        entries = yaml.safe_load(_VARIABLE.sub(_substitute, path.read_text(encoding="utf-8-sig")))
    except (OSError, UnicodeDecodeError, yaml.YAMLError) as error:
        raise UserError(f"cannot read {path}: {error}") from error
    if not isinstance(entries, list) or not entries:
        raise UserError(f"{path} must hold a list with an entry for each kind")
    try:
        shard = parse_selector(label_selector)["matchExpressions"]
    except ValueError as error:
        raise UserError(f"the label selector is not valid: {error}") from error
    in_force = [_narrowed(entry, shard) if shard else entry for entry in entries_in_force(entries)]
    if not in_force:
        raise UserError("WATCHBILL_DISABLED_KINDS turns every kind off")
    return in_force


def _narrowed(entry: Any, expressions: list[Obj]) -> Any:
    selector = dig(entry, "selector", default={})
    if not isinstance(entry, dict) or not isinstance(selector, dict):
        return entry
    return entry | {
        "selector": selector | {"matchExpressions": [*(selector.get("matchExpressions") or []), *expressions]}
    }


def load(path: Path, label_selector: str = "") -> list[Watch]:
    watches: list[Watch] = []
    for position, entry in enumerate(read_entries(path, label_selector), 1):
        try:
            watch = _watch(entry)
            if any(other.name == watch.name for other in watches):
                raise ValueError("this kind and version have an entry already")
        except ValueError as error:
            kind = f" ({entry['kind']})" if isinstance(entry, dict) and "kind" in entry else ""
            raise UserError(f"{path}, entry {position}{kind}: {error}") from error
        watches.append(watch)
    return watches


def api_version_of(entry: Obj) -> str:
    return "/".join(filter(None, (entry.get("group"), entry.get("version"))))


def _substitute(match: re.Match[str]) -> str:
    name = match[1] or match[2]
    return os.environ.get(name, f"${{{name}}}")


def _watch(entry: Any) -> Watch:
    entry = _checked(entry, _ENTRY_TYPES, "", required=("version", "kind"))
    for option, (default, why) in _MUST_BE_OFF.items():
        if entry.get(option, default):
            raise ValueError(f"{option} is not supported ({why}): set it to false")
    target = _target(entry)
    if target is None:
        raise ValueError("it needs a role or a playbook")
    finalizer: Obj = {}
    if "finalizer" in entry:
        finalizer = _checked(entry["finalizer"], _FINALIZER_TYPES, "finalizer.", required=("name",))
        if not any(finalizer.get(key) for key in _TARGET_TYPES):
            raise ValueError("finalizer needs a role, a playbook or vars")
    return Watch(
        scope=Scope(api_version_of(entry), entry["kind"]),
        target=target,
        variables=entry.get("vars", {}),
        finalizer=finalizer.get("name"),
        finalizer_target=_target(finalizer),
        finalizer_variables=finalizer.get("vars", {}),
        period=parse_duration(entry.get("reconcilePeriod", "0")),
        mark_unsafe=entry.get("markUnsafe", False),
        watch_annotations=entry.get("watchAnnotationsChanges", False),
        selector=str(Selector(entry.get("selector"))),
    )


def _checked(given: Any, types: dict[str, Any], prefix: str, required: tuple[str, ...]) -> Obj:
    if not isinstance(given, dict):
        raise ValueError("it must be a map")
    options = {key: value for key, value in given.items() if value is not None}
    for key, value in options.items():
        if key not in types:
            raise ValueError(f"the option {prefix}{key} is not supported")
        if not isinstance(value, types[key]):
            raise ValueError(f"{prefix}{key} must be {_NOUNS[types[key]]}")
    for key in required:
        if not options.get(key):
            raise ValueError(f"{prefix}{key} is missing")
    return options


def _target(options: Obj) -> Target | None:
    if playbook := options.get("playbook"):
        if not Path(playbook).is_file():
            raise ValueError(f"the playbook {playbook} does not exist")
        return Target(Path(playbook).absolute(), is_role=False)
    if role := options.get("role"):
        found = next((path for path in _places_of(role) if path.is_dir()), None)
        if found is None:
            raise ValueError(f"the role {role} was not found")
        return Target(found.absolute(), is_role=True)
    return None


def _places_of(role: str) -> list[Path]:
    """Where the stock runtime looks for a role, and also among installed Python packages, as Ansible does."""
    places = []
    if len(parts := role.split(".")) == 3 and "/" not in role:
        roots = _paths("ANSIBLE_COLLECTIONS_PATH") or ["/usr/share/ansible/collections", "~/.ansible/collections"]
        within = Path("ansible_collections", parts[0], parts[1], "roles", parts[2])
        places += [Path(root).expanduser() / within for root in (*roots, *sys.path)]
    for root in _paths("ANSIBLE_ROLES_PATH"):
        places += [Path(root, role), Path(root, "roles", role)]
    return [*places, Path("roles", role), Path(role)]


def _paths(variable: str) -> list[str]:
    return [path for path in os.environ.get(variable, "").split(os.pathsep) if path]
