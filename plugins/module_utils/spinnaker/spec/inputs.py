"""Gathers all that an install is made from. No later step up to the apply reads the cluster."""

from __future__ import annotations

from dataclasses import replace

from ...kube.errors import Missing, Terminal
from ...kube.objects import Obj, Ref, Scope, controller_of, dig, is_deleting
from ...kube.reader import Reader
from . import (
    accounts,
    images,
    ingresses,
    live_exposure,
    provider_checks,
    services,
    unreached_settings,
    unused_settings,
    validation,
)
from .catalog import API_VERSION, SECURITY_SECTIONS, SELECTOR, X509, is_halyards
from .findings import Findings
from .model import Install
from .user_secrets import UserSecrets


def gather(resource: Obj, reader: Reader, registry: str, findings: Findings) -> tuple[Install, dict[str, str]]:
    """The install, which can be generated only if there is no fault, and the images for status to remember."""
    install = validation.read_spec(resource, findings)
    _check_alone(resource, install.namespace, reader)
    effective = replace(install, settings=services.with_global_settings(install.settings))
    resolved = services.resolve(effective)
    secrets = UserSecrets(reader, install.namespace, findings, install.secrets)

    validation.check(install, resolved, findings)
    unused_settings.check(dig(resource, "spec", default={}), install, findings)
    unreached_settings.check(install, resolved, findings)
    if install.uses_accounts:
        _read_accounts(install, reader, secrets, findings)
    provider_checks.check(install, dig(resource, "spec", "validation", default={}), findings)
    for path, text in validation.reference_texts(install, resolved):
        secrets.check(path, text)
    _read_exposure(install, resolved, reader, findings)

    # Also those of other owners, which may be about to be adopted.
    source = reader.unwatched("the install's Deployments join the read set later, as outputs")
    deployments = source.list(Scope("apps/v1", "Deployment", install.namespace), selector=SELECTOR)
    has_deployed = deployments or dig(resource, "status", "lastDeployed", "config")
    install.is_new = not (has_deployed or dig(resource, "spec", "adopt"))
    for deployment in deployments:
        if deployment["metadata"]["name"] == "spin-redis":
            annotations = dig(deployment, "metadata", "annotations", default={})
            install.live_redis = {"annotations": annotations, "template": deployment["spec"]["template"]}
    if dig(resource, "spec", "adopt") and any(map(is_halyards, deployments)):
        _read_halyards_services(install, reader)
    if resolved["gate"].deployed and install.expose.get("allowAnonymous") is not True:
        live_exposure.read(install, deployments, reader)
    sources = images.Sources(
        bom=_read_bom(dig(resource, "spec", "bomRef"), install, reader, findings),
        known=images.already_known(effective, dig(resource, "status", default={}), deployments),
        registry=dig(resource, "spec", "imageRegistry") or registry,
    )
    install.images = images.choose(effective, resolved, sources, findings)
    return install, sources.known


def _check_alone(resource: Obj, namespace: str, reader: Reader) -> None:
    """The objects' names are fixed, so a namespace holds one install: the one that has deployed, else the oldest."""

    def precedence(install: Obj) -> tuple[bool, str, str]:
        has_deployed = bool(dig(install, "status", "inventory") or dig(install, "status", "lastDeployed", "config"))
        return not has_deployed, dig(install, "metadata", "creationTimestamp", default="~"), install["metadata"]["name"]

    if reader.resource(API_VERSION, "SpinnakerService") is None:
        return
    name, scope = resource["metadata"]["name"], Scope(API_VERSION, "SpinnakerService", namespace)
    source = reader.unwatched("only an older install matters, and that one is watched")
    if all(other["metadata"]["name"] == name for other in source.list(scope, metadata_only=True)):
        return
    installs = {name: resource} | {other["metadata"]["name"]: other for other in source.list(scope)}
    first = min(installs.values(), key=precedence)
    # Only the refused install adds the other to its read set, or each would requeue the other for ever.
    if first["metadata"]["name"] != name and reader.get(Ref.of(first)):
        raise Terminal(
            "DuplicateInstall",
            f"SpinnakerService must be unique per namespace, and {namespace} already has {first['metadata']['name']}: "
            "delete one, or use another namespace",
        )


def _read_accounts(install: Install, reader: Reader, secrets: UserSecrets, findings: Findings) -> None:
    if reader.resource(API_VERSION, "SpinnakerAccount") is None:
        findings.warn("spec.accounts.enabled", "has no effect: the CRD of SpinnakerAccount is not installed")
        return
    configured = install.profile_value("clouddriver", "kubernetes.accounts")
    configured = configured if isinstance(configured, list) else install.at("providers.kubernetes.accounts", [])
    taken = [dig(account, "name") for account in configured]
    for account in reader.select(Scope(API_VERSION, "SpinnakerAccount", install.namespace)):
        subject = f"SpinnakerAccount {account['metadata']['name']}"
        if not dig(account, "spec", "enabled") or is_deleting(account):
            continue
        if dig(account, "spec", "type") != "Kubernetes":
            findings.warn(subject, "is left out: only the type Kubernetes is implemented")
            continue
        entry = accounts.entry_for(account, f"{subject}: spec", secrets, findings)
        if entry["name"] in taken:
            findings.warn(subject, f"is left out: there is already an account named {entry['name']}")
        else:
            taken.append(entry["name"])
            install.accounts.append(entry)


def _read_exposure(install: Install, resolved: services.Services, reader: Reader, findings: Findings) -> None:
    if not install.expose["type"]:
        return
    for name in (*SECURITY_SECTIONS, X509):
        # An output too, but the URL comes from this very version, and the run's own write can change it.
        if live := reader.follow(Ref("v1", "Service", install.namespace, f"spin-{name}")):
            annotations = dig(live, "metadata", "annotations", default={})
            install.live_services[name] = {
                "annotations": annotations,
                "spec": live["spec"],
                "status": live.get("status"),
            }
    if install.expose["type"] == "ingress":
        found = reader.select(Scope("networking.k8s.io/v1", "Ingress", install.namespace))
        install.ingresses = [
            {
                "name": ingress["metadata"]["name"],
                "annotations": dig(ingress, "metadata", "annotations", default={}),
                "spec": ingress.get("spec"),
                "status": ingress.get("status"),
            }
            for ingress in found
        ]
        ingresses.check(install, [name for name, service in resolved.items() if service.deployed], findings)


def _read_halyards_services(install: Install, reader: Reader) -> None:
    for name in SECURITY_SECTIONS:
        live = reader.follow(Ref("v1", "Service", install.namespace, f"spin-{name}"))
        if live and not controller_of(live):
            install.halyard_service_types[name] = dig(live, "spec", "type", default="ClusterIP")


def _read_bom(bom_ref: Obj | None, install: Install, reader: Reader, findings: Findings) -> Obj:
    if not bom_ref or not install.version:
        return {}
    ref = Ref("v1", "ConfigMap", install.namespace, bom_ref["name"])
    if config_map := reader.get(ref):
        return images.parse_bom(config_map, bom_ref.get("key"), install.version, findings)
    findings.fault(
        "spec.bomRef", f"names {ref}, which does not exist: create it", images.REASON, Missing(ref.kind, ref.name)
    )
    return {}
