"""Login fails closed: what a resource asks for, the chosen release enforces, or nothing is deployed."""

from __future__ import annotations

import re

from ...kube.objects import dig
from ..spec import login_methods
from ..spec.documents import spring_value
from ..spec.findings import CONFIG, PROFILES, SETTINGS, Findings
from ..spec.login_methods import LEGACY_OAUTH2, REGISTRATION, SWITCHES
from ..spec.model import Install
from ..spec.properties import Properties, is_false, relaxed
from . import access_requests, login_settings
from .access_requests import Request
from .service import Configurations, Configured

_AUTHN = f"{CONFIG}.security.authn"
_AUTHZ = f"{CONFIG}.security.authz"
# The services that decide who may see or change an application or an account.
_ENFORCERS = ("clouddriver", "front50", "gate", "orca")
_ROLE_SOURCES = {
    "file": {"path": "path"},
    "github": {"baseUrl": "base-url", "organization": "organization"},
    "google": {"adminUsername": "admin-username", "domain": "domain"},
    "ldap": {"url": "url"},
}


def check(services: Configurations, install: Install, findings: Findings) -> None:
    without_fiat = [
        service
        for service in services.values()
        if service.base in _ENFORCERS and not service.properties.is_on("services.fiat.enabled")
    ]
    if gate := services.get("gate"):
        methods = login_methods.enabled(gate.properties, install.release)
        requests = access_requests.find(gate, install)
        _check_login([each for each in requests if each.kind == "login"], methods, gate, install)
        for request in requests:
            if request.kind == "restriction":
                _check_restriction(request, methods, gate, install)
            elif request.kind == "authorization":
                _check_authorization(request, without_fiat, services, install)
        login_settings.check(methods, gate, install)
        if not methods and not without_fiat:
            findings.warn(f"{_AUTHZ}.enabled", "is true, but Gate has no login, so every user is anonymous: add one")
    for service in services.values():
        if service.base in ("clouddriver", "igor") and not service.properties.is_on("services.fiat.enabled"):
            _check_permissions(service)
    if fiat := services.get("fiat"):
        source = str(fiat.properties.get("auth.group-membership.service")).lower()
        for field, name in _ROLE_SOURCES.get(source, {}).items():
            fiat.require(f"auth.group-membership.{source}.{name}", f"{_AUTHZ}.groupMembership.{source}.{field}")


def _check_login(requests: list[Request], methods: list[str], gate: Configured, install: Install) -> None:
    unmet = [each for each in requests if each.method not in methods and not (each.method == "authn" and methods)]
    # One finding for each method is enough, and one for a method says more than one for login in general.
    by_method = {each.method: each for each in reversed(unmet)}
    for method, request in by_method.items():
        if method == "authn" and len(by_method) > 1:
            continue
        if request.path == f"{_AUTHN}.oauth2.enabled" and not install.at("security.authn.oauth2.client.clientId"):
            gate.findings.fault(
                f"{_AUTHN}.oauth2.client.clientId",
                f"is missing, and without it Gate does not turn OAuth2 on: set it, here or in {PROFILES}.gate",
            )
        elif methods:
            gate.findings.warn(request.path, f"has no effect: Gate logs users in with {' and '.join(methods)} only")
        else:
            cure = _cure(request, gate.properties, install)
            gate.findings.fault(request.path, f"asks for login, but Gate {install.version} would have none: {cure}")


def _cure(request: Request, gate: Properties, install: Install) -> str:
    method = request.method
    if method == "authn":
        return f"enable one of oauth2, saml, ldap, iap and x509 in {_AUTHN}"
    if method == "header" and not install.release.has_header_login:
        return "use a newer release, or another method"
    switch = gate.find(SWITCHES.get(method, ""))
    if switch and not gate.is_on(SWITCHES[method]):
        return f"{switch.source} sets {switch.name} to something other than true"
    if "local" not in gate.profiles:
        return "add local to Gate's SPRING_PROFILES_ACTIVE, or it does not read its profile"
    if method == "oauth2":
        client = f"{REGISTRATION}.<name>" if install.release.oauth2 == "spring" else f"{LEGACY_OAUTH2}.client"
        return f"set enabled and client.clientId in {_AUTHN}.oauth2, or {client}.client-id in {PROFILES}.gate"
    if method == "basicform":
        return f"set {SWITCHES[method]}, and spring.security.user.name and .password, in {PROFILES}.gate"
    in_config = "" if method == "header" else f"{_AUTHN}.{method}.enabled, or "
    return f"set {in_config}{SWITCHES[method]} in {PROFILES}.gate"


def _check_restriction(request: Request, methods: list[str], gate: Configured, install: Install) -> None:
    place = _where_gate_reads(request, gate.properties, install)
    if place == "":
        return
    if place is None:
        complaint = "looks like a restriction, but Gate has none of that name here: correct or remove it"
    elif request.method not in methods:
        complaint = f"restricts {request.method} login, which is not on: turn that on, or remove the restriction"
    elif not gate.properties.has(place):
        complaint = f"is a restriction that Gate {install.version} would not enforce: set {place} in {PROFILES}.gate"
    elif place.startswith(f"{REGISTRATION}.github.") and "github" not in login_methods.clients(gate.properties):
        complaint = "is enforced only for the provider GITHUB: use that provider, or remove the restriction"
    else:
        return
    gate.findings.fault(request.path, complaint)


def _where_gate_reads(request: Request, gate: Properties, install: Install) -> str | None:
    """The property that must be set for the restriction to hold. Empty if it needs none, and None if there is none."""
    is_spring, name = install.release.oauth2 == "spring", request.restriction
    if request.method in ("saml", "x509") and re.fullmatch(r"required\.?roles(\.\d+)?", name):
        return f"{request.method}.required-roles"
    if request.method != "oauth2":
        return None
    if match := re.fullmatch(r"user\.?info\.?requirements\.(.+)", name):
        return f"{REGISTRATION if is_spring else LEGACY_OAUTH2}.user-info-requirements.{match[1]}"
    if match := re.fullmatch(r"provider\.?requirements\.(type|organization)", name):
        if match[1] == "type":
            return ""
        if is_spring:
            return f"{REGISTRATION}.github.provider-requirements.organization"
        prefix = f"{LEGACY_OAUTH2}.provider-requirements"
        is_github = str(gate.get(f"{prefix}.type")).lower() == "github"
        return f"{prefix}.organization" if is_github else f"{prefix}.type=github"
    return None


def _check_authorization(
    request: Request, without_fiat: list[Configured], services: Configurations, install: Install
) -> None:
    gate = services["gate"]
    if without_fiat:
        names = ", ".join(service.workload.name for service in without_fiat)
        switch = without_fiat[0].properties.find("services.fiat.enabled")
        if dig(install.settings, "fiat", "enabled") is False:
            cure = f"remove {SETTINGS}.fiat.enabled"
        elif switch and switch.source != "spinnaker.yml":
            cure = f"remove {switch.name} from {switch.source}"
        else:
            cure = f"set {_AUTHZ}.enabled to true"
        gate.findings.fault(request.path, f"asks for authorization, but {names} would not consult Fiat: {cure}")
        return
    is_there = "fiat" in services or dig(install.settings, "fiat", "skipLifeCycleManagement")
    if not is_there and "//spin-fiat." in str(gate.properties.get("services.fiat.base-url")):
        gate.findings.fault(request.path, f"needs Fiat, which is not deployed: set {_AUTHZ}.enabled to true")


def _check_permissions(service: Configured) -> None:
    """Without Fiat, Clouddriver itself still limits WRITE on an account. Nothing else is enforced."""
    properties = service.properties
    for each in properties.all:
        is_in_use = not is_false(properties.get(f"{each.name.rpartition('.')[0]}.enabled"))
        if not (isinstance(each.value, list) and is_in_use and properties.find(each.name) == each):
            continue
        for account in each.value:
            permissions = spring_value(account, "permissions")
            asked = (
                [relaxed(key) for key, roles in permissions.items() if roles] if isinstance(permissions, dict) else []
            )
            if "read" in asked or (asked and service.base == "igor"):
                service.findings.fault(
                    f"{_AUTHZ}.enabled",
                    f"is not true, so nothing enforces the permissions of the account {spring_value(account, 'name')}: "
                    f"set it, or remove {'them' if service.base == 'igor' else 'its READ permission'}",
                )
