"""A Gate with no login lets whoever reaches it deploy with Spinnaker's accounts, so it is not published by accident."""

from __future__ import annotations

from ...kube.objects import Obj, dig
from ..spec import live_exposure, load_balancers, login_methods
from ..spec.findings import CONFIG, Findings
from ..spec.model import Install, Workload
from ..transformers import final_properties

_PATH = "spec.expose"
_RISK = "although Gate has no login, so whoever reaches it can deploy with Spinnaker's accounts"
_LOGIN = f"turn a method on in {CONFIG}.security.authn"
_ACCEPT = "or set spec.expose.allowAnonymous to true"


def check(workloads: list[Workload], install: Install, findings: Findings) -> None:
    gate = next((each for each in workloads if each.name == "gate"), None)
    if gate is None or install.expose.get("allowAnonymous") is True:
        return
    if login_methods.enabled(final_properties.of(gate), install.release):
        return
    proxies = [each for each in workloads if each.name == "deck" and live_exposure.proxies_to_gate(each.main)]
    for workload in (gate, *proxies):
        for service in workload.services:
            _check_service(service, install, findings)


def _check_service(service: Obj, install: Install, findings: Findings) -> None:
    name = service["metadata"]["name"]
    subject = f"{name} (which passes /gate on to Gate)" if name == "spin-deck" else name
    if ingress := install.ingress_names.get(name):
        findings.warn(f"the Ingress {ingress}", f"exposes {subject}, {_RISK}: {_LOGIN}, {_ACCEPT}")
    if load_balancers.is_public(service) and name not in install.limited_by_others:
        is_new = not (install.is_as_deployed or name in install.already_public)
        (findings.fault if is_new else findings.warn)(
            _PATH,
            f"{'would put' if is_new else 'has'} {subject} on a public load balancer, {_RISK}: {_LOGIN}, annotate the "
            f"Service with {load_balancers.SOURCE_RANGES} or as an internal load balancer, {_ACCEPT}",
        )
    elif dig(service, "spec", "type") == "NodePort" or dig(service, "spec", "externalIPs"):
        findings.warn(_PATH, f"has {subject} on the nodes' addresses, {_RISK}: {_LOGIN}, {_ACCEPT}")
