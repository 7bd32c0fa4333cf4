"""Makes kubernetes.core's modules connect as kubectl would, and as Watchbill's own modules do.

Left to read the kubeconfig, they ignore `as`, run a credential plugin many times, refuse an empty file and follow other
rules for proxies.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

from ..objects import Obj, compact
from . import kubeconfig
from .cluster import Cluster
from .connection import NEVER_EXEMPT, Connection, proxy_for

_USER, _GROUP = "Impersonate-User", "Impersonate-Group"
_TRUST_FIELDS = ("certificate-authority", "certificate-authority-data", "insecure-skip-tls-verify")
_NAME = "given-by-watchbill"
_CLIENT_MODULE = "ansible_collections.kubernetes.core.plugins.module_utils.k8s.client"


def task_options(cluster: Cluster) -> Obj | None:
    """The connection options for a task. None if they cannot express how the cluster is reached, and as whom."""
    connection, headers = cluster.transport.connection, cluster.transport.impersonation()
    proxy, source = connection.route.proxy, _source(cluster.options, connection)
    # kubernetes.core sends no login that is part of a proxy's URL.
    if source is None or any(name not in (_USER, _GROUP) for name, _ in headers) or "@" in proxy:
        return None
    return source | compact(
        {
            "impersonate_user": dict(headers).get(_USER),
            # Even when empty, so that K8S_AUTH_IMPERSONATE_GROUPS cannot add groups to a resource's account.
            "impersonate_groups": [value for name, value in headers if name == _GROUP],
            "proxy": proxy or None,
            "no_proxy": NEVER_EXEMPT if proxy else "*",
            "environment": _environment_with_user_agent(),
        }
    )


def _environment_with_user_agent() -> dict[str, str] | None:
    """A warm worker has the module loaded, and sets the user agent itself. On a remote host the folder is absent."""
    folder = Path(__file__).parents[4] / "roles/reconcile/files"
    if _CLIENT_MODULE in sys.modules or not folder.is_dir():
        return None
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def _source(options: Obj, connection: Connection) -> Obj | None:
    """The kubeconfig's files where those will do, or else a kubeconfig that has only the credentials."""
    given, context = options.get("kubeconfig"), connection.context
    if not (isinstance(given, dict) or connection.credential):
        paths = given or os.environ.get("KUBECONFIG", "")
        files = os.pathsep.join(kubeconfig.files_with_content(paths)) if os.pathsep in paths else given
        return compact({"kubeconfig": files or None, "context": options.get("context")})
    # The option has no_log, so the module blanks each of its strings wherever that occurs in a reply. Words such as
    # "v1" and "Config" would spoil every reply, and so would the server's plain address in some. The client strips
    # the slashes that are added to it. The option `host` cannot be used: the client resets it when it reads the token.
    cluster = {name: value for name, value in context.cluster.items() if name in _TRUST_FIELDS}
    if "token" not in context.user or connection.route.key or connection.route.server_name:
        return None
    whole = kubeconfig.kubeconfig_for(
        _NAME, cluster | {"server": f"{connection.route.server}////"}, {"token": context.user["token"]}
    )
    inline = {name: value for name, value in whole.items() if name not in ("apiVersion", "kind")}
    return {"kubeconfig": inline, "context": _NAME}


def environment_for(paths: str, context_name: str) -> dict[str, str]:
    """K8S_AUTH_* variables, for the tasks of a role from outside, which pass no connection options."""
    from urllib.request import getproxies  # Slow to import.

    context = kubeconfig.load(paths, context_name)
    headers, proxy = context.impersonation(), proxy_for(context, {})
    variables = {
        "KUBECONFIG": os.pathsep.join(kubeconfig.files_with_content(paths)),
        "CONTEXT": context_name,
        "IMPERSONATE_USER": dict(headers).get(_USER),
        "IMPERSONATE_GROUPS": ",".join(value for name, value in headers if name == _GROUP),
    }
    # Set only where the module would go wrong, since a role may talk to other clusters too.
    if "proxy-url" in context.cluster:
        variables |= {"PROXY": proxy, "NO_PROXY": NEVER_EXEMPT}
    elif not proxy and (settings := getproxies()).keys() - {"no"}:
        exempt = [settings.get("no"), urlsplit(context.cluster["server"]).hostname]
        variables["NO_PROXY"] = ",".join(filter(None, exempt))
    return {f"K8S_AUTH_{name}": value for name, value in variables.items() if value}
