"""The ports of containers, probes and Services."""

from __future__ import annotations

import re

from ...kube.objects import dig
from ..spec import listeners
from ..spec.catalog import SERVICES
from ..spec.findings import Findings
from ..spec.model import Install, Workload
from . import final_properties


def generated_port(workload: Workload, install: Install) -> int:
    return int(dig(install.settings, workload.name, "port") or SERVICES[workload.name].port)


def name_first_port(workload: Workload, _install: Install, _findings: Findings) -> None:
    """With several ports, Kubernetes requires a name on each. A patch may add one, so the first always has a name."""
    for service in workload.services:
        ports = service["spec"].get("ports", [])
        if ports and not ports[0].get("name") and all(port.get("name") != "http" for port in ports):
            ports[0]["name"] = "http"


def follow_server_port(workload: Workload, install: Install, _findings: Findings) -> None:
    """Moves everything that pointed at the generated port to the one that the service is configured to listen on."""
    old = generated_port(workload, install)
    new = listeners.main(final_properties.of(workload)).port if SERVICES[workload.name].jvm else None
    if new is None:
        return
    places = [(port, "containerPort") for port in workload.main.get("ports", [])[:1]]
    places += [(port, "targetPort") for port in workload.services[0]["spec"].get("ports", [])[:1]]
    for probe in filter(None, map(workload.main.get, ("readinessProbe", "livenessProbe", "startupProbe"))):
        places += [(probe[kind], "port") for kind in ("httpGet", "tcpSocket") if kind in probe]
        if command := dig(probe, "exec", "command"):
            command[:] = [re.sub(rf"(?<=://localhost:){old}\b", str(new), word) for word in command]
    for holder, key in places:
        if holder.get(key) == old:
            holder[key] = new
