"""Points the generated probes at the health endpoint of the final configuration."""

from __future__ import annotations

import re

from ...kube.objects import Obj, dig
from ..generate.pods import WGET
from ..spec import listeners
from ..spec.catalog import SERVICES
from ..spec.findings import Findings
from ..spec.listeners import Listener
from ..spec.model import Install, Workload
from . import final_properties
from .ports import generated_port

_LOCAL_URL = re.compile(r"(https?)://localhost:(\d+)(.*)")


def follow_health_endpoint(workload: Workload, install: Install, _findings: Findings) -> None:
    """A probe that the user wrote, or has patched to ask elsewhere, is left as it is."""
    if not SERVICES[workload.name].jvm:
        return
    settings, properties = install.settings.get(workload.name, {}), final_properties.of(workload)
    main = listeners.main(properties)
    main = main._replace(port=main.port or generated_port(workload, install))
    given = settings.get("healthEndpoint", "/health")
    below_context = given if given.startswith(f"{main.path}/") else main.path + given
    target: Listener | None = main._replace(path=below_context)
    if below_context == f"{main.path}/health":
        management = listeners.management(properties)
        endpoint = str(properties.get("management.endpoints.web.path-mapping.health") or "health").strip("/")
        target = management and management._replace(
            port=management.port or main.port, path=f"{management.path}/{endpoint}"
        )
    for key in ("readinessProbe", "livenessProbe"):
        probe = workload.main.get(key, {})
        request = _request(probe)
        is_generated = request and request.port == main.port and request.path in (given, below_context)
        if request and is_generated and not dig(settings, "kubernetes", key):
            _redirect(probe, target and target._replace(tls=target.tls or (request.tls and target.port == main.port)))
            if target is None or target.needs_client_certificate:
                probe["tcpSocket"] = {"port": main.port}


def _request(probe: Obj) -> Listener | None:
    command = dig(probe, "exec", "command", default=[])
    if command[:-1] == WGET and (url := _LOCAL_URL.fullmatch(command[-1])):
        return Listener(int(url[2]), url[1] == "https", path=url[3])
    get = probe.get("httpGet")
    return Listener(get.get("port"), get.get("scheme") == "HTTPS", path=get.get("path", "")) if get else None


def _redirect(probe: Obj, target: Listener | None) -> None:
    if target is None or target.needs_client_certificate:
        # Neither wget nor the kubelet has a client certificate.
        probe.pop("exec", None)
        probe.pop("httpGet", None)
    elif "exec" in probe:
        probe["exec"] = {
            "command": [*WGET, f"{'https' if target.tls else 'http'}://localhost:{target.port}{target.path}"]
        }
    else:
        scheme = {"scheme": "HTTPS"} if target.tls else {}
        probe["httpGet"] = probe["httpGet"] | {"port": target.port, "path": target.path} | scheme
