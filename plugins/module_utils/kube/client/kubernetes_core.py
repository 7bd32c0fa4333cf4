"""Makes kubernetes.core's modules connect as kubectl would, and as Watchbill's own modules do.

Left to read the kubeconfig, they ignore `as`, run a credential plugin many times, refuse an empty file and follow other
rules for proxies.
"""

from __future__ import annotations

import os

from ..objects import Obj, compact
from . import kubeconfig
from .connection import NEVER_EXEMPT, proxy_for
from .transport import Transport

_USER, _GROUP = "Impersonate-User", "Impersonate-Group"


def task_options(transport: Transport) -> Obj | None:
    """The connection options for a task. None if they cannot express the transport's identity or proxy."""
    connection, headers = transport.connection, transport.impersonation()
    credential, route = connection.credential, connection.route
    if any(name not in (_USER, _GROUP) for name, _ in headers) or (credential and credential.key) or "@" in route.proxy:
        return None
    return compact(
        {
            "kubeconfig": connection.context.as_kubeconfig(),
            "context": connection.context.name,
            "impersonate_user": dict(headers).get(_USER),
            # Even when empty, so that K8S_AUTH_IMPERSONATE_GROUPS cannot add groups to a resource's account.
            "impersonate_groups": [value for name, value in headers if name == _GROUP],
            "proxy": route.proxy or None,
            "no_proxy": NEVER_EXEMPT if route.proxy else "*",
        }
    )


def environment_for(paths: str, context_name: str) -> dict[str, str]:
    """K8S_AUTH_* variables, for the tasks of a role from outside, which pass no connection options."""
    context = kubeconfig.load(paths, context_name)
    headers, proxy = context.impersonation(), proxy_for(context, {})
    variables = {
        "KUBECONFIG": os.pathsep.join(kubeconfig.files_with_content(paths)),
        "CONTEXT": context_name,
        "IMPERSONATE_USER": dict(headers).get(_USER),
        "IMPERSONATE_GROUPS": ",".join(value for name, value in headers if name == _GROUP),
        "PROXY": proxy,
        "NO_PROXY": NEVER_EXEMPT if proxy else "*",
    }
    return {f"K8S_AUTH_{name}": value for name, value in variables.items() if value}
