"""The entries of watches.yaml as `watchbill run` and `watchbill watch` use them.

An option that ansible-operator honours and these hosts do not is refused, never ignored.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube import watches
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.durations import (
    format_duration,
    parse_duration,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.selectors import Selector, parse_selector
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Scope, dig
from watchbill.errors import UserError

# Options that must be false, each with its default under ansible-operator and the reason.
_MUST_BE_OFF = {
    "manageStatus": (True, "roles write their own status"),
    "snakeCaseParameters": (True, "keys are passed as they are"),
    "watchDependentResources": (True, "roles record what to watch with watchbill.operator.dynamic_watch"),
    "watchClusterScopedResources": (False, "roles record what to watch with watchbill.operator.dynamic_watch"),
}
_OPTIONS = (
    watches.COMMON_OPTIONS
    | {"reconcilePeriod": str}
    | dict.fromkeys(("markUnsafe", "watchAnnotationsChanges", *_MUST_BE_OFF), bool)
)


@dataclass(frozen=True)
class Target:
    """A playbook, or a role's directory."""

    path: Path
    is_role: bool

    def names_reconcile_role(self) -> bool:
        """By its text, since a role that fails may not even parse."""
        files = self.path.glob("tasks/**/*") if self.is_role else [self.path]
        return any(b"watchbill.operator.reconcile" in path.read_bytes() for path in files if path.is_file())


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

    def serves(self, resource: Obj) -> bool:
        return self._selector.matches(dig(resource, "metadata", "labels"))

    @cached_property
    def _selector(self) -> Selector:
        return Selector(parse_selector(self.selector))

    @property
    def name(self) -> str:
        """As controller-runtime's metrics label it."""
        return f"{self.scope.kind}-{self.scope.api_version.rpartition('/')[2]}-controller".lower()


def read_entries(path: Path, label_selector: str = "") -> list[Obj]:
    """The enabled entries, for passing on to ansible-operator."""
    return [entry.options for entry in _read(path, label_selector)]


def api_version_of(entry: Obj) -> str:
    return "/".join(filter(None, (entry.get("group"), entry.get("version"))))


def load(path: Path, label_selector: str = "") -> list[Watch]:
    loaded = []
    for entry in _read(path, label_selector):
        try:
            loaded.append(_watch(entry))
        except ValueError as error:
            raise UserError(f"{entry.location}: {error}") from error
    return loaded


def _read(path: Path, label_selector: str) -> list[watches.Entry]:
    try:
        return [_covering_drift(_with_selector(entry)) for entry in watches.read(path, label_selector)]
    except watches.InvalidWatches as error:
        raise UserError(str(error)) from error


def _with_selector(entry: watches.Entry) -> watches.Entry:
    """Tells the role which resources the operator serves. The host reports a selector that is malformed."""
    with suppress(ValueError):
        if selector := str(Selector(entry.options.get("selector"))):
            handler = replace(entry.handler, variables=entry.handler.variables | {"reconcile_selector": selector})
            return replace(entry, handler=handler, options=entry.options | {"vars": handler.variables})
    return entry


def _covering_drift(entry: watches.Entry) -> watches.Entry:
    """ansible-operator then starts the periodic runs of Checks by itself, where a wake would cost two writes."""
    with suppress(ValueError):
        drift = parse_duration(os.environ.get("WATCHBILL_PINGDOM_DRIFT_PERIOD") or "5m")
        period = parse_duration(str(entry.options.get("reconcilePeriod", "0")))
        if entry.handler.role == "watchbill.operator.pingdom_check" and 1 <= drift < period:
            return replace(entry, options=entry.options | {"reconcilePeriod": format_duration(drift)})
    return entry


def _watch(entry: watches.Entry) -> Watch:
    options, finalizer = entry.options, entry.options.get("finalizer", {})
    _refuse_unknown(options, _OPTIONS, "")
    _refuse_unknown(finalizer, watches.FINALIZER_OPTIONS, "finalizer.")
    watches.check_types(options, _OPTIONS)
    for option, (default, why) in _MUST_BE_OFF.items():
        if options.get(option, default):
            raise ValueError(f"{option} is not supported ({why}): set it to false")
    if finalizer and not any(finalizer.get(option) for option in ("role", "playbook", "vars")):
        raise ValueError("finalizer needs a role, a playbook or vars")
    return Watch(
        scope=entry.scope,
        target=_target(entry.handler),
        variables=entry.handler.variables,
        finalizer=entry.finalizer,
        finalizer_target=_target(entry.finalizer_handler),
        finalizer_variables=entry.finalizer_handler.variables,
        period=parse_duration(options.get("reconcilePeriod", "0")),
        mark_unsafe=options.get("markUnsafe", False),
        watch_annotations=options.get("watchAnnotationsChanges", False),
        selector=str(Selector(options.get("selector"))),
    )


def _refuse_unknown(options: Obj, known: Mapping[str, type], prefix: str) -> None:
    for name, value in options.items():
        if name not in known and value is not None:
            raise ValueError(f"the option {prefix}{name} is not supported")


def _target(handler: watches.Handler) -> Target:
    if handler.playbook:
        if not Path(handler.playbook).is_file():
            raise ValueError(f"the playbook {handler.playbook} does not exist")
        return Target(Path(handler.playbook).absolute(), is_role=False)
    if (found := watches.find_role(handler.role or "")) is None:
        raise ValueError(f"the role {handler.role} was not found")
    return Target(found, is_role=True)
