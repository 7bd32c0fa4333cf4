"""Reads how a Gate with no login is reached today, so that an exposure that exists can be told from a new one."""

from __future__ import annotations

from contextlib import suppress

from ...kube.errors import ApiError
from ...kube.objects import Obj, Ref, Scope, controller_of, dig
from ...kube.reader import Reader
from ...kube.rules import field_sets
from . import load_balancers, login_methods
from .catalog import CONFIG_DIRECTORY, SECURITY_SECTIONS, X509, is_on
from .model import Install
from .properties import Properties
from .user_properties import user_properties


def read(install: Install, deployments: list[Obj], reader: Reader) -> None:
    in_config = any(is_on(install.config, f"security.authn.{name}") for name in install.at("security.authn", {}))
    if in_config or login_methods.asks_for_proof(user_properties("gate", install), install.release):
        return
    # A service account need not be allowed to list Ingresses, and they only lead to a warning.
    with suppress(ApiError):
        if reader.resource("networking.k8s.io/v1", "Ingress"):
            for ingress in reader.select(Scope("networking.k8s.io/v1", "Ingress", install.namespace)):
                for name in _backends(ingress):
                    install.ingress_names.setdefault(name, ingress["metadata"]["name"])

    gate = next((each for each in deployments if each["metadata"]["name"] == "spin-gate"), None)
    for name in (*SECURITY_SECTIONS, X509):
        ref = Ref("v1", "Service", install.namespace, f"spin-{name}")
        live = reader.own(ref) if gate and _may_be_published(install) else None
        if not (gate and live):
            continue
        is_public = load_balancers.is_public(live)
        if load_balancers.is_load_balancer(live) and not is_public and _is_limited_by_others(live):
            install.limited_by_others.append(ref.name)
        is_open = is_public or load_balancers.is_on_nodes(live)
        if is_open and not _has_login(gate, install, reader) and (name != "deck" or _deck_proxies(deployments)):
            (install.already_public if is_public else install.already_on_nodes).append(ref.name)


def proxies_to_gate(deck: Obj) -> bool:
    """Whether Deck's container passes /gate on. By any address, since Deck also reaches an internal load balancer."""
    return any(each.get("name") == "API_HOST" for each in deck.get("env", []))


def _may_be_published(install: Install) -> bool:
    has_type = any(dig(settings, "kubernetes", "serviceType") for settings in install.settings.values())
    return bool(install.expose["type"] or install.kustomize or has_type)


def _deck_proxies(deployments: list[Obj]) -> bool:
    pods = (each["spec"]["template"]["spec"] for each in deployments if each["metadata"]["name"] == "spin-deck")
    return any(proxies_to_gate(container) for pod in pods for container in pod["containers"])


def _backends(ingress: Obj) -> list[str]:
    rules = dig(ingress, "spec", "rules", default=[])
    backends = [entry.get("backend") for rule in rules for entry in dig(rule, "http", "paths", default=[])]
    names = (dig(each, "service", "name") for each in (*backends, dig(ingress, "spec", "defaultBackend")))
    return [name for name in names if name in ("spin-gate", "spin-deck", f"spin-{X509}")]


def _is_limited_by_others(live: Obj) -> bool:
    """An apply keeps what other managers have set, unless it takes their fields over, as an adoption does."""
    ours = field_sets.owned_by(
        live, lambda entry: field_sets.is_ours(entry) or entry["manager"] == "spinnaker-operator"
    )
    limits = [path for path in ours if path[1:-1] == ("f:annotations",) or path[-1] == "f:loadBalancerSourceRanges"]
    has_record = bool(ours and controller_of(live))
    return has_record and not load_balancers.is_public(field_sets.without(live, limits))


def _has_login(gate: Obj, install: Install, reader: Reader) -> bool:
    pod = gate["spec"]["template"]["spec"]
    container = next((each for each in pod["containers"] if each["name"] == "gate"), pod["containers"][0])
    mounted = [each["name"] for each in container.get("volumeMounts", []) if each["mountPath"] == CONFIG_DIRECTORY]
    names = [dig(each, "secret", "secretName") for each in pod.get("volumes", []) if each["name"] in mounted]
    source = reader.unwatched("a Secret of configuration is named after its content, and so does not change")
    secret = source.get(Ref("v1", "Secret", install.namespace, names[0])) if any(names) else None
    properties = Properties("gate", dig(secret, "data", default={}), container)
    return login_methods.asks_for_proof(properties, install.release)
