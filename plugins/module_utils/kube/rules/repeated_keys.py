"""Lists with a repeated key. `kubectl create` accepts these, and server-side apply does not.

Each list is rewritten to one that server-side apply takes, and that means the same to Kubernetes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..objects import Obj, dig, kind_of

_IN_TEMPLATE = ("spec", "template", "spec")
POD_SPECS = {
    ("", "Pod"): ("spec",),
    ("", "PodTemplate"): ("template", "spec"),
    ("", "ReplicationController"): _IN_TEMPLATE,
    **{("apps", kind): _IN_TEMPLATE for kind in ("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet")},
    ("batch", "Job"): _IN_TEMPLATE,
    ("batch", "CronJob"): ("spec", "jobTemplate", *_IN_TEMPLATE),
}
# Server-side apply takes these for different keys, and the server then defaults each to TCP.
_OTHER_SPELLINGS_OF_TCP = ("", None)
# As the kubelet expands a value: `$$` is a dollar sign, and `$(NAME)` is a variable that was defined earlier.
_REFERENCE = re.compile(r"\$\$|\$\(([^)]*)\)")


def resolve(manifest: Obj) -> list[str]:
    """Changes the manifest in place, and returns a warning for each repeat."""
    kind = kind_of(manifest)
    warnings = list(_keep_first(manifest["metadata"], "finalizers"))
    if kind == ("", "ServiceAccount"):
        warnings += _keep_first(manifest, "secrets")
    if kind in POD_SPECS and isinstance(pod := dig(manifest, *POD_SPECS[kind]), dict):
        warnings += [*_keep_first(pod, "imagePullSecrets"), *_merge_host_aliases(pod)]
        for container in [*_maps(pod, "initContainers"), *_maps(pod, "containers")]:
            found = [*_resolve_env(container), *_resolve_ports(container)]
            warnings += (f"the container {container.get('name')} {warning}" for warning in found)
    return warnings


def _maps(holder: Obj, field: str) -> list[Obj]:
    """A malformed list counts as empty, and is left for the server to refuse."""
    items = holder.get(field)
    return items if isinstance(items, list) and all(isinstance(item, dict) for item in items) else []


def _keep_first(holder: Obj, field: str) -> Iterator[str]:
    items = holder.get(field)
    if isinstance(items, list) and len(distinct := {repr(item): item for item in items}) < len(items):
        holder[field] = list(distinct.values())
        yield f"{field} repeats an item"


def _merge_host_aliases(pod: Obj) -> Iterator[str]:
    by_address: dict[str, Obj] = {}
    for alias in _maps(pod, "hostAliases"):
        first = by_address.setdefault(str(alias.get("ip")), alias)
        old, new = first.get("hostnames") or [], alias.get("hostnames") or []
        if first is not alias and isinstance(old, list) and isinstance(new, list):
            first["hostnames"] = old + new
            pod["hostAliases"] = [each for each in pod["hostAliases"] if each is not alias]
            yield f"hostAliases repeats the address {alias.get('ip')}: its names are merged"


def _resolve_env(container: Obj) -> Iterator[str]:
    """The last definition wins, but a `$(NAME)` before that one, or in it, sees the earlier value."""
    variables = _maps(container, "env")
    last = {str(variable.get("name")): position for position, variable in enumerate(variables)}
    if len(last) == len(variables):
        return
    overridden: dict[str, str] = {}
    aliases: dict[str, Obj] = {}
    resolved = []
    for position, given in enumerate(variables):
        name, variable = str(given.get("name")), dict(given)
        if isinstance(variable.get("value"), str):
            variable["value"] = _REFERENCE.sub(lambda found: overridden.get(found[1], found[0]), variable["value"])
        if position == last[name]:
            resolved.append(variable)
            if overridden.pop(name, None) is not None:
                yield f"sets the variable {name} more than once: the last value wins"
        elif variable.get("valueFrom") or "$(" in str(variable.get("value")):
            # Only the kubelet knows this value, so it gets a name of its own in case a later variable refers to it.
            alias = f"WATCHBILL_OVERRIDDEN_{position}"
            overridden[name], aliases[alias] = f"$({alias})", variable | {"name": alias}
            resolved.append(aliases[alias])
        else:
            overridden[name] = str(dig(variable, "value", default=""))
    used: set[str] = set()
    container["env"] = []
    for variable in reversed(resolved):
        if variable.get("name") not in list(aliases) or variable["name"] in used:
            used.update(_REFERENCE.findall(str(variable.get("value"))))
            container["env"].insert(0, variable)


def _resolve_ports(container: Obj) -> Iterator[str]:
    """Each name of a port can be the target of a Service or a probe, so all names are kept where that is possible."""
    seen: dict[str, list[Obj]] = {}
    resolved = []
    for port in _maps(container, "ports"):
        number, protocol = port.get("containerPort"), port.get("protocol") or "TCP"
        earlier = seen.setdefault(f"{number}/{protocol}", [])
        adds_nothing = any(
            port.items() - {("protocol", protocol)} <= other.items() for other in earlier if _flat(port, other)
        )
        if not earlier:
            resolved.append(port)
        elif adds_nothing:
            yield f"lists the port {number}/{protocol} more than once"
            continue
        elif protocol == "TCP" and len(earlier) <= len(_OTHER_SPELLINGS_OF_TCP):
            resolved.append(port | {"protocol": _OTHER_SPELLINGS_OF_TCP[len(earlier) - 1]})
            yield f"lists the port {number}/TCP more than once: each entry is kept"
        else:
            _replace_port_name(container, port.get("name"), number)
            yield (
                f"lists the port {number}/{protocol} more often than server-side apply can hold: the entry "
                f"{port.get('name') or 'without a name'} is left out, so Services must use the number or another name"
            )
        earlier.append(port)
    if resolved:
        container["ports"] = resolved


def _flat(*ports: Obj) -> bool:
    return not any(isinstance(value, dict | list) for port in ports for value in port.values())


def _replace_port_name(holder: Obj, name: Any, number: Any) -> None:
    """In probes and lifecycle hooks."""
    for key, value in holder.items():
        if isinstance(value, dict):
            _replace_port_name(value, name, number)
        elif key == "port" and value == name:
            holder[key] = number
