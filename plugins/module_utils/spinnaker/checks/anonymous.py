"""A Gate with no login lets whoever reaches it deploy with Spinnaker's accounts, so it is not published by accident."""

from __future__ import annotations

from ...kube.objects import Obj
from ..spec import live_exposure, load_balancers, login_methods
from ..spec.findings import CONFIG, Findings
from ..spec.model import Install, Workload
from ..transformers import final_properties

_PATH = "spec.expose"
_RISK = "so whoever reaches it can deploy with Spinnaker's accounts"
_LOGIN = f"turn a method on in {CONFIG}.security.authn"
_TRUSTS_HEADER = "takes each user's name from a header"
_ACCEPT = "or set spec.expose.allowAnonymous to true"


def check(workloads: list[Workload], install: Install, findings: Findings) -> None:
    gate = next((each for each in workloads if each.name == "gate"), None)
    if gate is None or install.expose.get("allowAnonymous") is True:
        return
    methods = login_methods.enabled(final_properties.of(gate), install.release)
    if "x509" in methods:
        return
    if set(methods) - {"header"}:
        for service in (each for each in gate.services if each["metadata"]["name"] == "spin-gate-x509"):
            _check_service(service, "asks for no login on that port unless x509 is on", install, findings)
        return
    proxies = [each for each in workloads if each.name == "deck" and live_exposure.proxies_to_gate(each.main)]
    for workload in (gate, *proxies):
        for service in workload.services:
            _check_service(service, _TRUSTS_HEADER if methods else "has no login", install, findings)


def _check_service(service: Obj, lack: str, install: Install, findings: Findings) -> None:
    risk = f"although Gate {lack}, {_RISK}"
    name = service["metadata"]["name"]
    subject = f"{name} (which passes /gate on to Gate)" if name == "spin-deck" else name
    # Header login is meant for an Ingress that logs users in.
    if lack != _TRUSTS_HEADER and (ingress := install.ingress_names.get(name)):
        findings.warn(f"the Ingress {ingress}", f"exposes {subject}, {risk}: {_LOGIN}, {_ACCEPT}")
    is_new = not (install.is_as_deployed or name in install.already_public)
    if load_balancers.is_public(service) and name not in install.limited_by_others:
        place = "a public load balancer"
        cure = f"{_LOGIN}, annotate the Service with {load_balancers.SOURCE_RANGES} or as an internal load balancer"
    elif load_balancers.is_on_nodes(service):
        place, cure, is_new = "the nodes' addresses", _LOGIN, is_new and name not in install.already_on_nodes
    else:
        return
    report, verb = (findings.fault, "would put") if is_new else (findings.warn, "has")
    report(_PATH, f"{verb} {subject} on {place}, {risk}: {cure}, {_ACCEPT}")
