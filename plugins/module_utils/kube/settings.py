"""Settings that the hosts read for themselves. Roles get theirs through their defaults."""

from __future__ import annotations

import os
from typing import Any

from .errors import Terminal
from .names import OBSERVE_ONLY, TEMPLATE_GROUPS
from .objects import Obj, annotation, dig

# With no cluster, the connection's `host` is this and the path of a JSON list of objects. No HTTP client would take it.
FILES_SCHEME = "files:"


def environment_without_cluster() -> dict[str, str]:
    """This process's environment, less all that tells a module where a cluster is."""
    redirecting = ("K8S_AUTH_", "KUBECONFIG", "WATCHBILL_KUBECONFIG")
    return {name: value for name, value in os.environ.items() if not name.startswith(redirecting)}


def watched_namespaces() -> list[str]:
    """The namespaces that the host is confined to. Empty for all."""
    return _listed("WATCH_NAMESPACE")


def is_observed_only(resource: Obj) -> bool:
    # Ansible's words for true, since the roles read the same variable.
    everywhere = os.environ.get("WATCHBILL_OBSERVE_ONLY", "").strip().lower() in ("true", "t", "yes", "y", "on", "1")
    return everywhere or (annotation(resource, OBSERVE_ONLY) or "").lower() == "true"


def template_group() -> str:
    group = os.environ.get("WATCHBILL_TEMPLATE_GROUP") or TEMPLATE_GROUPS[0]
    if group not in TEMPLATE_GROUPS:
        raise Terminal("InvalidSetting", f"WATCHBILL_TEMPLATE_GROUP must be {' or '.join(TEMPLATE_GROUPS)}")
    return group


def entries_in_force(entries: list[Any]) -> list[Any]:
    """The entries of watches.yaml that are not turned off, each in the group that it is served under."""
    disabled, group = _listed("WATCHBILL_DISABLED_KINDS"), template_group()
    kinds = [str(dig(entry, "kind")) for entry in entries]
    if unknown := [kind for kind in disabled if kind not in kinds]:
        raise Terminal("InvalidSetting", f"WATCHBILL_DISABLED_KINDS names {unknown[0]}, not one of {', '.join(kinds)}")
    return [
        entry | {"group": group} if dig(entry, "group") == TEMPLATE_GROUPS[0] else entry
        for entry, kind in zip(entries, kinds, strict=True)
        if kind not in disabled
    ]


def _listed(variable: str) -> list[str]:
    return sorted({name.strip() for name in os.environ.get(variable, "").split(",")} - {""})
