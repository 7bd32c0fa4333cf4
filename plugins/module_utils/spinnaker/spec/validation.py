"""Reads a SpinnakerService's spec, and checks all that can be judged without a cluster."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from ...kube.formats.yaml_dialect import YamlError, load, load_all
from ...kube.objects import Obj, dig, uid_of
from . import aws, exposure, files, misplaced, references, schema, upgrades
from .catalog import SECURITY_SECTIONS, SERVICES, X509, is_on
from .documents import decoded, merged, texts
from .findings import CONFIG, FILES, PROFILES, SETTINGS, Findings
from .model import Install
from .services import Services, given_url, is_path, running_names
from .shapes import ANY, MapOf, conform, suggestion

PROFILE_KEYS = (
    *(name for name, entry in SERVICES.items() if entry.jvm),
    "deck",
    "spinnaker",
    "spinnakerconfig",
    "spinnaker-monitoring",
)
_FOREIGN = "is a reference to another engine than k8s, which the operator cannot read"


def read_spec(resource: Obj, findings: Findings) -> Install:
    """What has the wrong shape is reported and left out, so that the other checks can still run."""
    spec = dig(resource, "spec", default={})
    given = dig(spec, "spinnakerConfig", default={})
    config = conform(given.get("config"), schema.CONFIG, CONFIG, findings, misplaced.in_config) or {}
    if not isinstance(config.get("version", ""), str):
        findings.reject(f"{CONFIG}.version", "must be text: put it in quotes, or YAML reads 1.30 as 1.3")
        del config["version"]
    entries = files.read_entries(conform(given.get("files"), MapOf(str), FILES, findings) or {}, findings)
    _add_base_images(config, entries, findings)
    kustomize = conform(spec.get("kustomize"), MapOf(ANY, SERVICES), "spec.kustomize", findings)
    profiles = _profiles(given.get("profiles") or {}, findings)
    return Install(
        namespace=dig(resource, "metadata", "namespace", default="default"),
        uid=uid_of(resource),
        config=config,
        profiles=profiles,
        written_profiles=list(profiles),
        settings=_settings(given.get("service-settings"), entries, findings),
        files=entries,
        expose=_expose(spec.get("expose"), findings),
        kustomize=kustomize or {},
        uses_accounts=dig(spec, "accounts", "enabled") is True,
        has_own_bom=bool(spec.get("bomRef")),
        redis_volume=conform(spec.get("redisVolume"), schema.REDIS_VOLUME, "spec.redisVolume", findings) or {},
        defaults_revision=upgrades.defaults_revision(dig(resource, "status", default={})),
    )


def _profiles(given: Obj, findings: Findings) -> Obj:
    profiles = {}
    for key, profile in given.items():
        path = f"{PROFILES}.{key}"
        if key == "deck":
            profiles[key] = conform(profile, {"settings-local.js": str}, path, findings) or {}
        elif not isinstance(profile, dict | None):
            findings.reject(path, f"must be a map of Spring properties{misplaced.in_profiles(key)}")
        elif profile:
            profiles[key] = merged(profile)
        if key not in PROFILE_KEYS and profile and isinstance(profile, dict):
            findings.warn(path, f"is not known{misplaced.in_profiles(key) or suggestion(key, PROFILE_KEYS)}")
    return profiles


def _settings(given: Any, entries: dict[str, str], findings: Findings) -> Obj:
    from_files = {}
    for path in entries:
        if match := re.fullmatch(r"service-settings/([^/]+)\.yml", path):
            from_files[match[1]] = _yaml_entry(path, entries, schema.SERVICE_SETTINGS, findings)
    shape = MapOf(schema.SERVICE_SETTINGS, [*SERVICES, "spinnaker"])
    return merged(from_files, conform(given, shape, SETTINGS, findings, misplaced.in_settings) or {})


def _add_base_images(config: Obj, entries: dict[str, str], findings: Findings) -> None:
    if files.BASE_IMAGES_FILE in entries:
        for name, provider in _yaml_entry(files.BASE_IMAGES_FILE, entries, schema.PROVIDER_SECTIONS, findings).items():
            if name in schema.PROVIDER_SECTIONS and name in config.get("providers", {}):
                bakery = config["providers"][name].setdefault("bakeryDefaults", {})
                bakery.setdefault("baseImages", []).extend(dig(provider, "bakeryDefaults", "baseImages", default=[]))


def _yaml_entry(path: str, entries: dict[str, str], shape: Obj, findings: Findings) -> Obj:
    try:
        return conform(load(decoded(entries[path])), shape, files.entry_field(path), findings) or {}
    except YamlError as error:
        findings.fault(files.entry_field(path), f"is not YAML: {error}")
        return {}


def _expose(given: Any, findings: Findings) -> Obj:
    expose = conform(given, ANY, "spec.expose", findings) or {}
    expose["type"] = expose.get("type", "").lower()
    if expose["type"] not in ("", "service", "ingress"):
        findings.fault("spec.expose.type", "must be service or ingress, or be left out")
    overrides = MapOf(ANY, [*SECURITY_SECTIONS, X509])
    conform(dig(expose, "service", "overrides"), overrides, "spec.expose.service.overrides", findings)
    return expose


def check(install: Install, services: Services, findings: Findings) -> None:
    if not install.version:
        findings.fault(f"{CONFIG}.version", "is missing: set it to a Spinnaker release, such as 2026.2.3")
    if not install.at(store := "persistentStorage.persistentStoreType"):
        findings.fault(f"{CONFIG}.{store}", "is missing: set it to azs, gcs, oracle, redis, s3 or sql")
    for rule in (_check_urls, _check_pods, _check_aws_keys, _check_exposure):
        rule(install, findings)
    if install.redis_volume and not services["redis"].deployed:
        findings.warn("spec.redisVolume", "has no effect, since the bundled Redis is not deployed: remove it")
    files.check_fields(install, findings)
    _check_profile_files(install, findings)
    _check_foreign_references(install, services, findings)


def _is_web_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False


def _check_urls(install: Install, findings: Findings) -> None:
    for name, section in SECURITY_SECTIONS.items():
        path = f"security.{section}.overrideBaseUrl"
        url = install.at(path)
        if url and not (_is_web_url(url) or (name == "gate" and is_path(url))):
            or_path = ", or a path on Deck's host such as /gate" if name == "gate" else ""
            findings.fault(f"{CONFIG}.{path}", f"must be a URL that starts with http:// or https://{or_path}")
    if is_on(install.config, "security.uiSecurity.ssl"):
        for key in ("sslCertificateFile", "sslCertificateKeyFile"):
            if not install.at(f"security.uiSecurity.ssl.{key}"):
                findings.fault(f"{CONFIG}.security.uiSecurity.ssl.{key}", "is missing, and Deck needs it for TLS")
    saml = install.at("security.authn.saml", {})
    if saml.get("enabled") and saml.get("serviceAddress") and not _is_web_url(saml["serviceAddress"]):
        path = f"{CONFIG}.security.authn.saml.serviceAddress"
        findings.fault(path, "must be Gate's public URL, starting with http:// or https://")


def _check_pods(install: Install, findings: Findings) -> None:
    def require(items: list[Obj], path: str, *keys: str) -> None:
        for index, item in enumerate(items):
            for key in keys:
                if not item.get(key):
                    findings.fault(f"{path}[{index}].{key}", "is missing")

    for name, settings in install.settings.items():
        volumes = dig(settings, "kubernetes", "volumes", default=[])
        require(volumes, f"{SETTINGS}.{name}.kubernetes.volumes", "id", "mountPath")
    for name, sidecars in install.at("deploymentEnvironment.sidecars", {}).items():
        path = f"{CONFIG}.deploymentEnvironment.sidecars.{name}"
        require(sidecars, path, "dockerImage")
        for index, sidecar in enumerate(sidecars):
            for key, source in (("configMapVolumeMounts", "configMapName"), ("secretVolumeMounts", "secretName")):
                require(sidecar.get(key, []), f"{path}[{index}].{key}", source, "mountPath")
            if isinstance(sidecar.get("env"), list):
                require(sidecar["env"], f"{path}[{index}].env", "name")


def _check_aws_keys(install: Install, findings: Findings) -> None:
    for name, entry in SERVICES.items():
        pair = aws.referenced_pair(name, entry.base, install)
        if pair and not pair[1]:
            findings.fault(f"{CONFIG}.{pair[0]}", "is missing, and the secret key beside it is of no use without it")


def _check_exposure(install: Install, findings: Findings) -> None:
    gives_no_url = install.expose["type"] == "service" and exposure.service_type("gate", install) != "LoadBalancer"
    if gives_no_url and not given_url("gate", install):
        findings.warn(
            f"{CONFIG}.security.apiSecurity.overrideBaseUrl",
            "is not set and only a LoadBalancer has an address of its own, so Deck will look for Gate on localhost",
        )


def _check_profile_files(install: Install, findings: Findings) -> None:
    """A file that cannot be read here cannot be checked. If Gate gets it, it may hide a request for login."""
    for path, content in install.files.items():
        name = path.removeprefix("profiles/")
        if name != path and "/" not in name and files.is_yaml(name) and path != files.BASE_IMAGES_FILE:
            try:
                load_all(decoded(content))
            except YamlError as error:
                report = findings.fault if files.route(name, "gate") else findings.warn
                report(files.entry_field(path), f"is not YAML, so its settings cannot be checked: {error}")


def _check_foreign_references(install: Install, services: Services, findings: Findings) -> None:
    """Finds references to other secret engines in places that no JVM service reads. Halyard resolved those itself."""
    if is_on(install.config, "security.uiSecurity.ssl"):
        for path, holder, key in texts(install.at("security.uiSecurity.ssl"), f"{CONFIG}.security.uiSecurity.ssl"):
            if references.is_foreign(holder[key]):
                findings.fault(path, f"{_FOREIGN}: copy the value to a Secret")
    places = [*texts(install.at("metricStores"), f"{CONFIG}.metricStores")]
    places += texts(install.at("deploymentEnvironment.sidecars"), f"{CONFIG}.deploymentEnvironment.sidecars")
    for name, settings in install.settings.items():
        places += texts(dig(settings, "env"), f"{SETTINGS}.{name}.env")
    with_keys = [aws.section_in_use(service.base, install) for service in services.values() if service.deployed]
    for path, holder, key in texts(install.config, CONFIG):
        if key in ("accessKeyId", "secretAccessKey") and any(holder is section for section in with_keys):
            places.append((path, holder, key))
    for path, holder, key in places:
        if references.is_foreign(holder[key]):
            findings.warn(path, f"{_FOREIGN}, so it is passed on unresolved: copy the value to a Secret")


def reference_texts(install: Install, services: Services) -> Iterator[tuple[str, str]]:
    """The path and text of all that may be a reference: in `config`, and in what reaches a service that is deployed."""
    running = running_names(services)

    sections = {CONFIG: install.config}
    sections |= {
        f"{PROFILES}.{key}": value
        for key, value in install.profiles.items()
        if files.is_routed(f"{key}-local.yml", running)
    }
    for name, settings in install.settings.items():
        # Every service's address is in spinnaker.yml, whether it is deployed or not.
        in_use = name in (*running, "spinnaker")
        sections[f"{SETTINGS}.{name}"] = {k: v for k, v in settings.items() if in_use or isinstance(v, str)}
    for prefix, section in sections.items():
        yield from ((path, holder[key]) for path, holder, key in texts(section, prefix))

    documents = [
        (files.entry_field(path), decoded(content))
        for path, content in install.files.items()
        if path.startswith("profiles/")
        and files.is_yaml(path)
        and files.is_routed(path.removeprefix("profiles/"), running)
    ]
    patches = {name: dig(install.kustomize, name, "deployment") for name in running}
    documents += [(path, holder[key]) for path, holder, key in texts(patches, "spec.kustomize")]
    for path, text in documents:
        yield from ((path, found) for found, _, _ in references.in_yaml_text(text))
