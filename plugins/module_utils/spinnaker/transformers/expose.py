"""Exposure by Service and by Ingress, and Gate's second Service for client certificates."""

from __future__ import annotations

from ...kube.objects import Obj, dig
from ..spec import exposure, ingresses
from ..spec.catalog import SECURITY_SECTIONS, X509
from ..spec.documents import merged, nested
from ..spec.findings import Findings
from ..spec.model import Install, Workload
from ..spec.services import given_url, listener
from .ports import generated_port

_BEHIND_PROXY = {
    "server.tomcat.protocolHeader": "X-Forwarded-Proto",
    "server.tomcat.remoteIpHeader": "X-Forwarded-For",
    "server.tomcat.internalProxies": ".*",
    "server.tomcat.httpsServerPort": "X-Forwarded-Port",
}
_CONTEXT_PATH = "server.servlet.contextPath"


def _set_url(name: str, url: str, install: Install) -> None:
    install.config.setdefault("security", {}).setdefault(SECURITY_SECTIONS[name], {})["overrideBaseUrl"] = url


def use_load_balancer_urls(install: Install) -> None:
    for name in SECURITY_SECTIONS if install.expose["type"] == "service" else ():
        if not given_url(name, install) and (url := exposure.load_balancer_url(name, install)):
            # Pin the port first. Otherwise a patched port would be read back from the URL after the patch is removed.
            override = {"publicPort": exposure.public_port(name, install)}
            install.expose = merged(install.expose, nested(f"service.overrides.{name}", override))
            _set_url(name, url, install)


def publish_service(workload: Workload, install: Install, _findings: Findings) -> None:
    name = workload.name
    if install.expose["type"] != "service" or name not in SECURITY_SECTIONS:
        return
    service = workload.services[0]
    _set_type_and_annotations(service, name, install)
    for port in service["spec"].get("ports", [])[:1]:
        # A port that a patch has set stays as it is.
        is_generated = port.get("port") == generated_port(workload, install)
        if is_generated or not port.get("name"):
            port["name"] = f"{name}-tcp"
        if is_generated:
            port.setdefault("targetPort", port["port"])
            port["port"] = exposure.public_port(name, install)


def _set_type_and_annotations(service: Obj, name: str, install: Install) -> None:
    service["metadata"]["annotations"] = exposure.service_annotations(name, install)
    if wanted := exposure.service_type(name, install):
        service["spec"]["type"] = wanted
    if service["spec"].get("type") == "ClusterIP":
        for port in service["spec"].get("ports", []):
            port.pop("nodePort", None)
    elif node_port := dig(install.settings, name, "kubernetes", "nodePort"):
        for port in service["spec"].get("ports", [])[:1]:
            port.setdefault("nodePort", node_port)


def use_ingress_urls(install: Install) -> None:
    for name in SECURITY_SECTIONS:
        route = None if given_url(name, install) else ingresses.route(name, install)
        if route is None:
            continue
        _set_url(name, route.url, install)
        if name == "gate" and route.path and not route.has_capture_group:
            wanted = {_CONTEXT_PATH: route.context_path or None} | _BEHIND_PROXY
            unset = (nested(key, value) for key, value in wanted.items() if install.profile_value(name, key) is None)
            install.profiles[name] = merged(*unset, install.profiles.get(name, {}))
            install.gate_path = listener(name, install).path


def probe_below_path(workload: Workload, install: Install, _findings: Findings) -> None:
    if workload.name != "gate" or not install.gate_path:
        return
    health = dig(install.settings, "gate", "healthEndpoint") or "/health"
    path = health if health.startswith(f"{install.gate_path}/") else install.gate_path + health
    listening = listener("gate", install)
    port = listening.port or generated_port(workload, install)
    request = {"path": path, "port": port, "scheme": "HTTPS" if listening.tls else "HTTP"}
    workload.main.setdefault("readinessProbe", {"httpGet": request})
    for key in ("readinessProbe", "livenessProbe"):
        probe = workload.main.get(key, {})
        if any(word.endswith(f"://localhost:{port}{health}") for word in dig(probe, "exec", "command", default=[])):
            del probe["exec"]
            probe["httpGet"] = dict(request)
        elif dig(probe, "httpGet", "path") == health:
            probe["httpGet"]["path"] = path


def add_x509_service(workload: Workload, install: Install, _findings: Findings) -> None:
    target = exposure.x509_target_port(install) if workload.name == "gate" else None
    if target is None:
        return
    clone = merged(workload.services[0], nested("metadata.name", f"spin-{X509}"))
    port = {"name": X509, "protocol": "TCP", "port": exposure.public_port(X509, install), "targetPort": target}
    clone["spec"] = {key: value for key, value in clone["spec"].items() if not key.startswith("clusterIP")}
    clone["spec"]["ports"] = [port]
    _set_type_and_annotations(clone, X509, install)
    workload.services.append(clone)
