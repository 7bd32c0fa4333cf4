"""Warns of each setting that is accepted and has no effect. A value that is only Halyard's default gives no warning."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...kube.objects import Obj, dig
from . import sql
from .catalog import CI_SYSTEMS, METRIC_STORES, PROVIDERS, SECURITY_SECTIONS, is_on
from .findings import CONFIG, SETTINGS, Findings
from .model import Install

_HALYARD_ONLY = "only Halyard used it, so remove it"


class _Unused(NamedTuple):
    advice: str = _HALYARD_ONLY
    # Values that ask for nothing, besides empty ones.
    defaults: tuple[Any, ...] = ()


UNUSED_CONFIG = {
    "name": _Unused(defaults=("default",)),
    "plugins": _Unused("use spinnaker.extensibility.plugins"),
    "telemetry": _Unused("use stats"),
    "deploymentEnvironment.consul": _Unused(),
    "deploymentEnvironment.gitConfig": _Unused(defaults=({"upstreamUser": "spinnaker"},)),
    "deploymentEnvironment.nodeSelectors": _Unused("use service-settings.<service>.kubernetes.nodeSelector"),
    "deploymentEnvironment.size": _Unused("use deploymentEnvironment.customSizing", ("SMALL",)),
    "deploymentEnvironment.type": _Unused("Spinnaker is always installed in the cluster", ("Distributed", "Operator")),
    "deploymentEnvironment.updateVersions": _Unused(defaults=(True,)),
    "deploymentEnvironment.vault": _Unused(),
    "features.auth": _Unused("security.authn turns login on"),
    "features.entityTags": _Unused(),
    "features.fiat": _Unused("security.authz turns authorization on"),
    "features.jobs": _Unused(),
    "security.uiSecurity.ssl.sslCACertificateFile": _Unused("append the chain to sslCertificateFile"),
    "stats.deploymentMethod": _Unused("Watchbill sets it"),
    "stats.spinnakerVersion": _Unused("Watchbill sets it"),
}
UNUSED_SETTINGS = ("internalPort", "location", "safeToUpdate", "sidecar")
# Switches that are worked out from the sections below them.
DERIVED_SWITCHES = {"metricStores": METRIC_STORES, "pubsub": ("google",)}
_SAML_KEYSTORE = dict.fromkeys(("keyStore", "keyStorePassword", "keyStoreAliasName"), "give PEM files in profiles.gate")
_SAML_DIGEST = {"signatureDigest": "remove it"}
# By login method and the form that the release reads: the fields that it ignores, with advice.
_UNUSED_LOGIN = {
    ("oauth2", "legacy"): dict.fromkeys(("issuerUri", "jwkSetUri", "client.clientAuthenticationMethod"), "remove it"),
    ("oauth2", "spring"): {
        "client.clientAuthenticationScheme": "use client.clientAuthenticationMethod, such as client_secret_post",
        "client.useCurrentUri": "the redirect URI is preEstablishedRedirectUri, or else comes from the request",
    },
    ("saml", "legacy"): dict.fromkeys(("signRequests", "signingCredentials"), "the keystore signs requests"),
    ("saml", "request"): _SAML_DIGEST
    | {"serviceAddress": "Gate takes its address from the request, so have your proxy send the X-Forwarded headers"},
    ("saml", "spring"): _SAML_DIGEST | _SAML_KEYSTORE,
}
# Sections that stay off without `enabled`, and the service whose profile can turn them on.
_SWITCHED = {
    **{f"providers.{name}": "clouddriver" for name in PROVIDERS},
    **{f"ci.{name}": "igor" for name in CI_SYSTEMS},
    **{f"notifications.{name}": "echo" for name in ("github-status", "slack", "twilio")},
    **{f"metricStores.{name}": "" for name in METRIC_STORES},
    "canary": "",
    "security.uiSecurity.ssl": "",
    "deploymentEnvironment.haServices.clouddriver": "",
    f"{sql.SECTION}.clouddriver": "",
    f"{sql.SECTION}.orca": "",
}


def says_nothing(value: Any) -> bool:
    if isinstance(value, dict):
        return all(says_nothing(item) for item in value.values())
    return value is None or value is False or value in ("", [])


def check(spec: Obj, install: Install, findings: Findings) -> None:
    for section, found in (
        (CONFIG, [*_in_config(install), *sorted(_in_login(install))]),
        (f"{CONFIG}.deploymentEnvironment", _in_environment(install)),
        (SETTINGS, _in_service_settings(install)),
        ("spec", _in_spec(spec, install)),
    ):
        for path, advice in found:
            findings.warn(f"{section}.{path}", f"has no effect: {advice}")


Found = Iterator[tuple[str, str]]


def _in_config(install: Install) -> Found:
    for path, unused in UNUSED_CONFIG.items():
        if not says_nothing(install.at(path)) and install.at(path) not in unused.defaults:
            yield path, unused.advice
    if install.at("telemetry.enabled") is False and install.at("stats.enabled") is None:
        yield "telemetry", "use stats.enabled, which is true by default"
    for section, parts in DERIVED_SWITCHES.items():
        if install.at(f"{section}.enabled") not in (None, any(is_on(install.config, f"{section}.{p}") for p in parts)):
            yield f"{section}.enabled", f"each section of {section} has its own switch"
    for section, service in _SWITCHED.items():
        given = install.at(section, {})
        in_profile = service and install.profile_value(service, f"{section.rpartition('.')[2]}.enabled") is not None
        is_for_accounts = section == "providers.kubernetes" and install.uses_accounts
        if "enabled" not in given and not (says_nothing(given) or in_profile or is_for_accounts):
            yield section, "set enabled to true"
    for section in install.release.removed:
        if is_on(install.config, section):
            yield section, f"Spinnaker {install.version} no longer has it"
    if install.at(sql.SECTION) and not any(sql.is_chosen(base, install) for base in sql.SERVICES):
        yield sql.SECTION, "set persistentStoreType to sql"
    owners = {"s3Enabled": ("aws",), "gcsEnabled": ("google",), "stackdriverEnabled": ("google",)}
    for index, integration in enumerate(install.at("canary.serviceIntegrations", [])):
        for key, names in (owners | {"metadataCachingIntervalMS": ("google", "prometheus")}).items():
            if integration.get(key) and integration.get("name") not in names:
                yield f"canary.serviceIntegrations[{index}].{key}", f"it is for {' and '.join(names)}"


def _in_login(install: Install) -> Found:
    for method, form in (("oauth2", install.release.oauth2), ("saml", install.release.saml)):
        section = f"security.authn.{method}"
        for field, advice in _UNUSED_LOGIN[method, form].items() if is_on(install.config, section) else ():
            if not says_nothing(install.at(f"{section}.{field}")):
                yield f"{section}.{field}", f"Gate {install.version} does not read it; {advice}"
    if install.release.oauth2 == "spring" and is_on(install.config, "security.authn.oauth2"):
        others = install.at("security.authn.oauth2.resource", {}).keys() - {"userInfoUri"}
        yield from ((f"security.authn.oauth2.resource.{key}", "this release reads only userInfoUri") for key in others)
    requirements = install.at("security.authn.oauth2.providerRequirements", {})
    if requirements and "organization" not in requirements:
        yield "security.authn.oauth2.providerRequirements", "set organization"
    if install.at("security.authn.saml.metadataRemote") and install.at("security.authn.saml.metadataLocal"):
        yield "security.authn.saml.metadataLocal", "metadataRemote is used in its place"
    methods = [name for name in install.at("security.authn", {}) if is_on(install.config, f"security.authn.{name}")]
    if install.at("security.authn.enabled") is False and methods:
        yield "security.authn.enabled", f"{methods[0]} has its own switch, which is on"


def _in_environment(install: Install) -> Found:
    given = install.at("deploymentEnvironment", {})
    if given.get("location") not in (None, "", install.namespace):
        yield "location", f"Spinnaker is installed in the resource's namespace, {install.namespace}"
    if given.get("accountName") and not given.get("bootstrapOnly"):
        yield "accountName", "it is used only with bootstrapOnly, so remove it"
    if given.get("bootstrapOnly") and not given.get("accountName"):
        yield "bootstrapOnly", "set accountName to the account that Clouddriver must not get"
    liveness = given.get("livenessProbeConfig", {})
    if liveness.get("enabled") and "initialDelaySeconds" not in liveness:
        yield "livenessProbeConfig.enabled", "set initialDelaySeconds too"
    if "initialDelaySeconds" in liveness and "enabled" not in liveness:
        yield "livenessProbeConfig", "set enabled to true"
    for name, sizing in given.get("customSizing", {}).items():
        if "replicas" in sizing and not name.startswith("spin-"):
            yield f"customSizing.{name}.replicas", f"move it under spin-{name}"


def _in_service_settings(install: Install) -> Found:
    for name, settings in install.settings.items():
        yield from ((f"{name}.{key}", _HALYARD_ONLY) for key in UNUSED_SETTINGS if not says_nothing(settings.get(key)))
        for key in ("basicAuthEnabled", "username", "password"):
            if settings.get(key):
                yield f"{name}.{key}", "no service reads it; Gate's form login is security.basicform.enabled"
        pod = settings.get("kubernetes", {})
        is_published = install.expose["type"] == "service" and name in SECURITY_SECTIONS
        if pod.get("nodePort") and pod.get("serviceType") != "NodePort" and not is_published:
            yield f"{name}.kubernetes.nodePort", "set serviceType to NodePort"
        if pod.get("serviceAnnotations") and is_published:
            yield f"{name}.kubernetes.serviceAnnotations", "use spec.expose.service.annotations"
        if dig(pod, "deploymentStrategy", "type") == "recreate" and dig(pod, "deploymentStrategy", "strategySettings"):
            yield f"{name}.kubernetes.deploymentStrategy.strategySettings", "it is for rollingUpdate"


def _in_spec(spec: Obj, install: Install) -> Found:
    service = install.expose.get("service", {})
    has_x509_service = install.expose["type"] and install.profile_value("gate", "default.apiPort")
    if install.expose["type"] != "service" and not says_nothing(service) and not has_x509_service:
        yield "expose.service", "set spec.expose.type to service"
    for name, override in service.get("overrides", {}).items():
        if name in SECURITY_SECTIONS and service.get("publicPort") and not override.get("publicPort"):
            yield f"expose.service.publicPort, for {name},", f"repeat it in overrides.{name}"
        if name == "gate-x509" and not says_nothing(override) and not has_x509_service:
            yield f"expose.service.overrides.{name}", "set default.apiPort in profiles.gate"
    if dig(spec, "accounts", "dynamic"):
        yield "accounts.dynamic", "Clouddriver is rolled when an account changes"
    validation = dig(spec, "validation", default={})
    if validation.get("failFast"):
        yield "validation.failFast", "all faults are reported together"
    if validation.get("frequencySeconds"):
        yield "validation.frequencySeconds", "the checks are part of every run"
    for section, switches in validation.items():
        for name, switch in switches.items() if isinstance(switches, dict) else ():
            if section != "providers" and not says_nothing(switch):
                yield f"validation.{section}.{name}", "Watchbill calls no outside service to check it"
            elif (section == "providers" and name not in (*PROVIDERS, "docker")) or name == "dockerRegistry":
                yield f"validation.{section}.{name}", "use a provider's name, with docker for dockerRegistry"
            elif dig(switch, "frequencySeconds"):
                yield f"validation.{section}.{name}.frequencySeconds", "the checks are part of every run"
